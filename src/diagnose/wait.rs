//! `diagnose --wait`: follows a deploy until it is ready, is certain to fail, or the time is up.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::cause::Cause;
use super::live::{Scope, Surveyed};
use super::log::{self, TRANSCRIPT};
use super::{Diagnosis, signature::Weight};
use crate::base::finding::{self, Doubt, Severity};
use crate::base::progress;
use crate::facts::Driver;

/// A container without probes is ready for a moment before it crashes.
const STEADY: Duration = Duration::from_secs(4);
const STEADY_AFTER_A_RESTART: Duration = Duration::from_secs(12);
/// An install may bring no workload at all, or bring it last.
const STEADY_WITH_NO_WORKLOAD: Duration = Duration::from_secs(20);
/// Patience runs out while nothing changes, so what is known is judged again this often. That sends no request.
const TICK: Duration = Duration::from_secs(1);
/// The kubelet lets the third run end after about 10 s, the fourth after 30, the fifth after 70 and the seventh after 310.
const CRASHES_WITH_AN_ERROR: u64 = 3;
const CRASHES_IN_SILENCE: u64 = 4;
const CRASHES_WITHOUT_A_PEER: u64 = 5;
const CRASHES_BEYOND_DOUBT: u64 = 7;
/// A cause with no more patience than this is a refusal, which the rest of an install seldom mends.
const REFUSAL_SECONDS: u64 = 5;
const GRACE_SECONDS: u64 = 60;

/// Where the wait stands.
#[derive(Debug, PartialEq)]
pub enum Wait {
    Following,
    Ready,
    /// With the causes that will not mend.
    Failed(HashSet<finding::Cause>),
    TimedOut,
}

/// Since when each cause has held without a break, and since when all has been ready.
#[derive(Default)]
pub(super) struct Clocks {
    causes: HashMap<finding::Cause, Duration>,
    ready: Option<Duration>,
    had_workloads: bool,
}

impl Diagnosis {
    /// Afterwards [`Self::run`] reports how it ended, from what the driver knew then.
    pub fn wait(&mut self, scope: &Scope, driver: &mut Driver, limit: Duration) {
        driver.watch();
        self.wait = Some(Wait::Following);
        let (started, mut clocks) = (Instant::now(), Clocks::default());
        let ending = loop {
            let surveyed = driver.settle(|facts| self.survey(scope, facts));
            match clocks.judge(&surveyed, started.elapsed()) {
                Wait::Following if started.elapsed() >= limit => break Wait::TimedOut,
                Wait::Following => {}
                ending => break ending,
            }
            progress::show(in_words(&surveyed));
            driver.refresh(TICK.min(limit.saturating_sub(started.elapsed())));
        };
        self.wait = Some(ending);
    }
}

impl Clocks {
    pub(super) fn judge(&mut self, surveyed: &Surveyed, now: Duration) -> Wait {
        let errors = || surveyed.causes.iter().filter(|cause| cause.is_error());
        self.causes =
            errors().map(Cause::key).map(|key| (key.clone(), *self.causes.get(&key).unwrap_or(&now))).collect();
        let is_certain = |cause: &&Cause| {
            let held = now.saturating_sub(self.causes[&cause.key()]);
            patience(cause, &surveyed.causes).is_some_and(|seconds| held.as_secs() >= seconds)
        };
        let certain: HashSet<_> = errors().filter(is_certain).map(Cause::key).collect();
        let is_ready =
            (surveyed.is_found || surveyed.has_inert_objects) && surveyed.causes.iter().all(|cause| !holds_up(cause));
        self.ready = self.ready.take().filter(|_| self.had_workloads == surveyed.is_found);
        (self.ready, self.had_workloads) = (is_ready.then(|| self.ready.unwrap_or(now)), surveyed.is_found);
        let steady = match () {
            () if !surveyed.is_found => STEADY_WITH_NO_WORKLOAD,
            () if surveyed.has_fresh_restart => STEADY_AFTER_A_RESTART,
            () => STEADY,
        };
        match self.ready {
            _ if !certain.is_empty() => Wait::Failed(certain),
            Some(since) if now - since >= steady => Wait::Ready,
            _ => Wait::Following,
        }
    }
}

/// For how many seconds a cause must hold while the rest of the deploy is as it is. `None` is for as long as that lasts.
fn patience(cause: &Cause, all: &[Cause]) -> Option<u64> {
    if cause.patience() == Some(0) || cause.crashes >= CRASHES_BEYOND_DOUBT {
        return Some(0);
    }
    let (seconds, may_be_brought) = match cause.crashes >= crashes_of_a_loop(cause) {
        true => (0, lacks_peer(cause)),
        false => cause.patience().map(|seconds| (seconds, seconds > REFUSAL_SECONDS))?,
    };
    // A Job or an operator may yet bring what is missing, and so may a pod that is starting.
    let is_at_work = |other: &Cause| {
        !other.is_error() && (other.is("job-running") || other.is("resource-unready"))
            || other.crashes == 0 && super::stack::is_coming_up(other)
    };
    let is_starting = |other: &Cause| {
        other.workload() != cause.workload()
            && (other.is("waiting") || other.is("probe-not-ready") && lacks_peer(cause))
    };
    match all.iter().any(is_at_work) {
        true if may_be_brought || seconds == 0 => None,
        false if !may_be_brought || !all.iter().any(is_starting) => Some(seconds),
        _ => Some(seconds + GRACE_SECONDS),
    }
}

fn crashes_of_a_loop(cause: &Cause) -> u64 {
    match () {
        () if lacks_peer(cause) => CRASHES_WITHOUT_A_PEER,
        () if cause.weight() >= Weight::Clue || cause.lines.iter().any(|it| log::is_failure(it)) => {
            CRASHES_WITH_AN_ERROR
        }
        () => CRASHES_IN_SILENCE,
    }
}

fn lacks_peer(cause: &Cause) -> bool {
    cause.signature.peer || cause.is("crash") && cause.lines.iter().any(|line| TRANSCRIPT.awaits_something(line))
}

fn holds_up(cause: &Cause) -> bool {
    cause.severity() != Severity::Warning
        && !cause.is("runs-nowhere")
        && (cause.is_error() || !cause.is("node-not-ready"))
}

impl Wait {
    /// When the time is up, what still waits has failed. Before that, what is only slow has not.
    pub(super) fn conclude(&self, surveyed: &mut Surveyed) {
        if *self == Self::TimedOut && !surveyed.is_found && !surveyed.has_inert_objects && !surveyed.is_hidden {
            surveyed.causes.push(Cause::named("nothing-deployed", &[]));
        }
        for cause in surveyed.causes.iter_mut().filter(|cause| holds_up(cause)) {
            match self {
                Self::TimedOut if !cause.is_error() => {
                    cause.doubt = None;
                    cause.evidence.push("the time of --wait is up".to_owned());
                }
                Self::Failed(certain) if cause.weight() < Weight::Cause && !certain.contains(&cause.key()) => {
                    cause.doubt = Some(Doubt::Harmless);
                }
                _ => {}
            }
        }
    }
}

fn in_words(surveyed: &Surveyed) -> String {
    let waiting = Vec::from_iter(surveyed.causes.iter().filter(|cause| holds_up(cause)));
    match waiting.iter().rev().max_by_key(|cause| cause.severity()) {
        None if surveyed.is_found => "all is ready; making sure that it stays so".to_owned(),
        None => "waiting for the install to begin".to_owned(),
        Some(cause) => format!("waiting for {}: {}", waiting.len(), cause.finding().message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(signature: &str, workload: &str) -> Cause {
        Cause::named(signature, &[("object", workload)])
    }

    fn crash(crashes: u64, line: &str) -> Cause {
        Cause { crashes, lines: vec![line.to_owned()], ..of("crash", "web") }
    }

    #[test]
    fn an_install_without_workloads_is_ready_once_none_has_come_for_a_while() {
        let mut clocks = Clocks::default();
        let mut at = |seconds, has_inert_objects, is_found| {
            clocks.judge(&Surveyed { has_inert_objects, is_found, ..Surveyed::default() }, Duration::from_secs(seconds))
        };
        assert_eq!([at(0, false, false), at(60, false, false)], [Wait::Following, Wait::Following]);
        assert_eq!([at(61, true, false), at(80, true, false)], [Wait::Following, Wait::Following]);
        assert_eq!(
            [at(81, true, false), at(82, false, true), at(86, false, true)],
            [Wait::Ready, Wait::Following, Wait::Ready]
        );
    }

    #[test]
    fn a_namespace_that_may_not_be_read_is_not_called_empty() {
        for is_hidden in [false, true] {
            let mut surveyed = Surveyed { is_hidden, ..Surveyed::default() };
            Wait::TimedOut.conclude(&mut surveyed);
            assert_eq!(surveyed.causes.is_empty(), is_hidden);
        }
    }

    #[test]
    fn a_crash_is_a_loop_sooner_the_more_it_says_of_itself() {
        for (line, loop_at) in [("Error: no licence", 3), ("bye", 4), ("Error: the queue is not ready", 5)] {
            assert_eq!(patience(&crash(loop_at - 1, line), &[]), None, "{line}");
            assert_eq!(patience(&crash(loop_at, line), &[]), Some(0), "{line}");
        }
    }

    #[test]
    fn the_rest_of_the_deploy_is_given_time_to_bring_what_is_missing() {
        let at_work = [Cause { doubt: Some(Doubt::Harmless), ..of("job-running", "migrate") }];
        let starting = [of("waiting", "db")];
        assert_eq!(patience(&crash(4, "bye"), &at_work), None);
        assert_eq!(patience(&crash(7, "bye"), &at_work), Some(0));
        assert_eq!(patience(&crash(4, "bye"), &starting), Some(0));
        let driver = Cause { crashes: 4, ..of("crash", "nvidia-driver-daemonset") };
        assert_eq!(patience(&driver, std::slice::from_ref(&driver)), Some(0));
        let secret = of("secret-missing", "web");
        assert_eq!([&[][..], &starting, &at_work].map(|rest| patience(&secret, rest)), [Some(45), Some(105), None]);
        let refused = of("pod-security", "web");
        assert_eq!([&starting, &at_work].map(|rest| patience(&refused, rest)), [Some(5), Some(65)]);
    }
}
