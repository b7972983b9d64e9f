//! Whether an install starts a workload's pods now, later or never.

use super::workloads::Controller;
use super::{Plan, Workload};
use crate::base::finding::Doubt;
use crate::base::json::{Json, Value};
use crate::facts::{Facts, Source};
use crate::installer::Step;
use crate::k8s::rollout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Now,
    /// Its pods exist and stay, but are not up yet.
    Pending,
    Later(Later),
    /// It is scaled to zero, suspended or paused.
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Later {
    OnSchedule,
    WhenDequeued,
    OnANewNode,
    /// It runs in full, and the install leaves its pods as they are.
    AsReplacement,
}

impl Later {
    /// Follows the workload's title.
    pub fn reason(self) -> &'static str {
        match self {
            Self::OnSchedule => "starts no pod before its first scheduled run",
            Self::WhenDequeued => "starts no pod before its queue admits it",
            Self::OnANewNode => "has no node to run on yet",
            Self::AsReplacement => "keeps its running pods, so this hits the next one that it starts",
        }
    }
}

impl Workload {
    pub fn start(&self, plan: &Plan, facts: &Facts) -> Start {
        let has_no_node = || self.nodes(plan, facts).is_ok_and(|nodes| nodes.is_empty());
        match self.controller {
            _ if self.never_starts() => Start::Never,
            Controller::CronJob => Start::Later(Later::OnSchedule),
            Controller::DaemonSet if has_no_node() => Start::Later(Later::OnANewNode),
            _ => match self.live(plan, facts).and_then(|live| self.kept_pods_are_up(plan, facts, live)) {
                Some(true) => Start::Later(Later::AsReplacement),
                Some(false) => Start::Pending,
                None if self.is_suspended() => Start::Later(Later::WhenDequeued),
                None => Start::Now,
            },
        }
    }

    /// The doubt that a pod will be created at all. Admission never looks at those that exist.
    pub fn admission_doubt(&self, plan: &Plan, facts: &Facts) -> Option<Doubt> {
        let is_sure =
            matches!(self.start(plan, facts), Start::Now | Start::Later(Later::OnSchedule | Later::WhenDequeued));
        (!is_sure).then_some(Doubt::NotStartedNow)
    }

    /// The part of [`Self::start`] that the manifest alone decides.
    pub fn never_starts(&self) -> bool {
        self.replicas == 0 || self.object.body["spec"]["paused"].is_true()
    }

    /// `None` where the controller has pods to create.
    fn kept_pods_are_up(&self, plan: &Plan, facts: &Facts, live: &Value) -> Option<bool> {
        let count = |field: &str| live["status"][field].as_u64().unwrap_or_default() as usize;
        let (wanted, created, is_up) = match self.controller {
            Controller::Pod => return Some(matches!(live["status"]["phase"].text(), "Running" | "Succeeded")),
            Controller::Job => return Some(count("succeeded") > 0),
            Controller::DaemonSet => {
                let wanted = count("desiredNumberScheduled").max(1);
                (wanted, count("updatedNumberScheduled"), count("numberReady") >= wanted)
            }
            _ => {
                let wanted = self.wanted_replicas(Some(live));
                // Only a controller that rolls out counts its updated pods.
                let created = match self.controller {
                    Controller::ReplicaSet => count("replicas"),
                    Controller::Custom => wanted,
                    _ => count("updatedReplicas"),
                };
                (wanted, created, count("readyReplicas") >= wanted && created >= count("replicas"))
            }
        };
        ((is_up || created >= wanted) && self.replaces_pods(plan, facts, live) != Some(true)).then_some(is_up)
    }

    /// The object that this workload's step updates. A hook is made anew each time.
    pub fn live<'a>(&self, plan: &'a Plan, facts: &Facts) -> Option<&'a Value> {
        Some(&plan.steps[self.step]).filter(|step| self.implied.is_none() && !step.is_hook())?.live(facts).ok()?
    }

    /// A manifest without `replicas` leaves the count to an autoscaler.
    pub fn wanted_replicas(&self, live: Option<&Value>) -> usize {
        let live = live.filter(|_| self.object.body["spec"]["replicas"].is_null());
        live.and_then(|live| live["spec"]["replicas"].as_u64()).map_or(self.replicas, |replicas| replicas as usize)
    }

    /// Whether the update changes the pod template. `None` where that hangs on what a snapshot leaves out.
    pub fn replaces_pods(&self, plan: &Plan, facts: &Facts, live: &Value) -> Option<bool> {
        let is_unchanged = |template: &Value| rollout::is_unchanged(template, self.field.read(live));
        if is_unchanged(&self.template) {
            return Some(false);
        }
        (!is_unchanged(self.field.read(plan.as_recorded(facts, &plan.steps[self.step])))).then_some(true)
    }
}

impl Plan {
    /// The step's object less what the source of the facts leaves out, so that it compares with a live one.
    pub fn as_recorded<'a>(&self, facts: &Facts, step: &'a Step) -> &'a Value {
        match facts.target.source {
            Source::Snapshot => {
                step.as_recorded.get_or_init(|| self.install.rules.recorder().object(&step.object.body))
            }
            _ => &step.object.body,
        }
    }
}
