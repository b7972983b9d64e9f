//! From failed objects, events and logs to causes.
//!
//! `log` and `live` each yield causes, by the signatures of `rules/`. Equal causes are merged, the lighter ones become
//! evidence of the heavier, and `refine`, `kinds` and `products` word the rest with the help of the checks.

mod cause;
mod chain;
mod condition;
mod image;
mod kinds;
mod live;
mod log;
mod names;
mod pattern;
mod products;
mod recognizer;
mod refine;
mod signature;
mod stack;
mod template;
mod wait;

use std::sync::Arc;

use jiff::Timestamp;

pub use live::Scope;

use self::cause::{Cause, explain_by, heaviest, merged};
use self::live::{Outlook, Surveyed};
use self::recognizer::Recognizer;
use self::wait::Wait;
use crate::base::finding::{CheckId, Findings, Place, Severity, Unchecked};
use crate::cluster::store::Store;
use crate::facts::{Facts, Reason, Source, Target, Unknown};
use crate::knowledge::catalog::Catalog;

pub struct Diagnosis {
    catalog: Arc<Catalog>,
    recognizer: Recognizer,
    logs: Vec<(String, log::Reading)>,
    /// Whether lines of a log are shown that no signature has captured.
    pub shows_log_lines: bool,
    wait: Option<Wait>,
}

impl Diagnosis {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        Self { recognizer: Recognizer::new(&catalog), catalog, logs: Vec::new(), shows_log_lines: true, wait: None }
    }

    pub fn add_log(&mut self, file: &str, text: &str) {
        self.logs.push((file.to_owned(), log::read_pasted(file, text, &self.recognizer)));
    }

    #[cfg(any(test, feature = "fuzz"))]
    pub fn forget_logs(&mut self) {
        self.logs.clear();
    }

    /// The words of a container's log that give its cause, so that the rest need not be kept.
    pub fn telling_words(&self, log: &str) -> Option<String> {
        log::last_cause(log, &self.recognizer)?.evidence.pop()
    }

    /// With no scope, only the logs are read.
    pub fn run(&self, scope: Option<&Scope>, facts: &Facts) -> Findings {
        let mut surveyed = scope.map(|scope| self.survey(scope, facts)).unwrap_or_default();
        self.wait.iter().for_each(|wait| wait.conclude(&mut surveyed));
        let mut logged = self.logged_causes(scope);
        for cause in logged.iter_mut().filter(|cause| surveyed.is_all_ready && cause.is_timeout()) {
            cause.fields.offer("recovered", "yes");
        }
        let mut causes = stack::keep_lowest(together(surveyed.causes, logged));
        causes.iter_mut().filter(|_| !self.shows_log_lines).for_each(|cause| cause.lines.clear());
        let mut findings = surveyed.gaps;
        if !self.logs.is_empty() && !causes.iter().any(Cause::is_error) {
            findings.unchecked.extend(self.unrecognized_logs());
        }
        let (missing_kinds, others): (Vec<Cause>, Vec<Cause>) =
            causes.into_iter().partition(|it| it.is("missing-kind"));
        let mut verdicts = kinds::explain(missing_kinds, facts);
        verdicts.extend(others.iter().flat_map(|cause| refine::explain(cause, facts, &mut findings)));
        let explained = products::apply(verdicts, surveyed.neighbours, self, facts, &mut findings.unchecked);
        findings.found.splice(0..0, explained);
        findings
    }

    fn survey(&self, scope: &Scope, facts: &Facts) -> Surveyed {
        let looks_back = self.logs.iter().flat_map(|(_, log)| &log.causes).any(|it| it.fields.get("undone").is_some());
        live::survey(scope, Outlook { follows: self.wait.is_some(), looks_back }, self, facts)
    }

    fn logged_causes(&self, scope: Option<&Scope>) -> Vec<Cause> {
        let mut causes: Vec<Cause> = self.logs.iter().flat_map(|(_, log)| log.causes.iter().cloned()).collect();
        if let Some(Scope { namespaces, .. }) = scope
            && let [Some(namespace)] = namespaces.as_slice()
        {
            causes.iter_mut().for_each(|cause| cause.fields.offer("namespace", namespace));
        }
        heaviest(causes)
    }

    /// A log that shows neither a known failure nor a success proves nothing.
    fn unrecognized_logs(&self) -> impl Iterator<Item = Unchecked> {
        self.logs.iter().filter_map(|(file, log)| {
            let (message, fix) = match log.unrecognized.as_slice() {
                [] if log.causes.iter().any(|cause| cause.severity() == Severity::Info) => (
                    format!("{file} shows something that is not ready yet, and not how that ended"),
                    "Look again later, or follow it with `kube-precheck diagnose --wait 5m`.",
                ),
                [] if log.shows_success => return None,
                [] => (
                    "no known failure and no success is recognised in the log, which does not mean that all is well"
                        .to_owned(),
                    "Pass the installer's whole output, stderr included, or `kubectl describe` of the failing pods.",
                ),
                lines => {
                    let shown = lines.iter().map(|(line, quote)| match self.shows_log_lines {
                        true => format!("line {line}: {quote}"),
                        false => format!("line {line}"),
                    });
                    (
                        format!(
                            "{file} has errors that may have done no harm, on {}",
                            Vec::from_iter(shown).join("; ")
                        ),
                        "Read those lines, or run `kube-precheck diagnose` on the cluster.",
                    )
                }
            };
            let place = Place::in_file(file, log.unrecognized.first().map(|(line, _)| *line));
            Some(Unchecked::new(CheckId::Workload, Reason::NotModelled, message, fix).at(place))
        })
    }
}

/// Knows nothing, for logs that are read alone.
pub fn no_facts() -> Box<Store> {
    let gap = |_: &_| Unknown::new(Reason::NotRequested, "no cluster was asked", "Run without --offline.");
    Box::new(Store::new(Target::of(Source::Offline, Timestamp::now()), gap))
}

#[cfg(any(test, feature = "fuzz"))]
pub fn no_cluster() -> crate::facts::Driver {
    crate::facts::Driver::new(no_facts())
}

/// What the cluster shows explains a log's time-outs, and what a log shows explains a pod that merely waits or exits.
fn together(live: Vec<Cause>, logged: Vec<Cause>) -> Vec<Cause> {
    let (consequences, logged): (Vec<Cause>, Vec<Cause>) = logged.into_iter().partition(Cause::is_consequence);
    let (mut known, mut open): (Vec<Cause>, Vec<Cause>) =
        merged(live.into_iter().chain(logged)).into_iter().partition(Cause::is_explanation);
    let explains = |known: &Cause, open: &Cause| {
        known.chains.is_empty() && (known.workload() == open.workload() || open.fields.get("release").is_some())
    };
    let explained: Vec<Cause> =
        open.extract_if(.., |open| open.is_consequence() && known.iter().any(|known| explains(known, open))).collect();
    explain_by(&mut known, &explained);

    let mut causes: Vec<Cause> = known.into_iter().chain(open).collect();
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.severity()));
    let errors = causes.iter().filter(|cause| cause.is_error()).count();
    let waiting = causes.iter().position(|cause| cause.severity() == Severity::Info);
    match (errors, waiting) {
        (0, None) => causes.extend(consequences),
        (0, Some(first)) => explain_by(&mut causes[first..], &consequences),
        _ => explain_by(&mut causes[..errors], &consequences),
    }
    causes
}
