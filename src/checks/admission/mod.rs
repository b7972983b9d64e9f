//! Whether admission policies, policy webhooks and LimitRanges let the install's objects and pods in.

mod denial;
mod limit_range;
mod managed;
mod policy;
#[cfg(test)]
mod tests;

use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::Field;
use crate::dry_run::{self, Trial};
use crate::facts::{Facts, Known, Reason};
use crate::k8s::webhook;
use crate::plan::workloads::Controller;
use crate::plan::{Phase, Plan, State, Step, Workload};

pub const CHECK: Check = Check {
    id: CheckId::Admission,
    summary: "Admission policies, policy webhooks and LimitRanges admit every object and pod",
    manual: include_str!("../admission.md"),
    run,
};

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let is_sent =
        |step: &&Step| step.resource().is_some() && (step.phase != Phase::Namespace || step.live(facts) == Ok(None));
    let objects = plan.steps.iter().filter(is_sent).map(|step| Subject::of_step(plan, facts, step));
    let templates = plan.workloads.iter().filter(|it| it.controller != Controller::Pod || it.implied.is_some());
    let subjects: Vec<Subject<'_>> = objects.chain(templates.map(|it| Subject::of_pod(plan, facts, it))).collect();
    if facts.is_waiting() {
        return;
    }
    for subject in &subjects {
        denial::check(subject, findings);
        policy::check(subject, findings);
        limit_range::check(subject, findings);
        managed::check(subject, findings);
    }
}

/// One write that admission will judge: an object of the install, or a pod that a controller makes.
struct Subject<'a> {
    plan: &'a Plan,
    facts: &'a Facts<'a>,
    step: &'a Step,
    workload: Option<&'a Workload>,
    object: &'a Value,
    trial: Known<Trial<'a>>,
    /// The cluster at the last moment at which the write can succeed.
    state: State<'a>,
}

impl<'a> Subject<'a> {
    fn of_step(plan: &'a Plan, facts: &'a Facts<'a>, step: &'a Step) -> Self {
        let (object, trial) = (&step.object.body, dry_run::of_step(plan, facts, step));
        Self { plan, facts, step, workload: None, object, trial, state: plan.before(step, facts) }
    }

    fn of_pod(plan: &'a Plan, facts: &'a Facts<'a>, workload: &'a Workload) -> Self {
        let step = &plan.steps[workload.step];
        let (object, trial) = (workload.first_pod(), dry_run::of_pod(plan, facts, workload));
        Self { plan, facts, step, workload: Some(workload), object, trial, state: plan.settled(step, facts) }
    }

    fn title(&self) -> String {
        match self.workload {
            Some(workload) => format!("the pods of {}", workload.title()),
            None if self.step.phase == Phase::ReleaseRecord => "the Secret that records Helm's release".to_owned(),
            None => self.object.title(),
        }
    }

    fn place(&self) -> Place {
        self.workload.map_or_else(|| Place::of(&self.step.object), |workload| workload.place(&Field::default()))
    }

    /// The labels that a namespace selector will see, or `None` where it always matches.
    fn namespace_labels(&self) -> Known<Option<Value>> {
        match self.object.namespace() {
            Some(namespace) => self.state.namespace_labels(namespace).map(Some),
            None => Ok((self.object.kind() == "Namespace").then(|| self.object.labels().clone())),
        }
    }

    fn request<'b>(&'b self, object: &'b Value) -> webhook::Request<'b> {
        let (plural, old_object) = match (self.workload, self.step.resource()) {
            (None, Some(resource)) => (resource.plural.as_str(), self.step.live(self.facts).ok().flatten()),
            _ => ("pods", None),
        };
        webhook::Request { object, old_object, plural, namespace: self.object.namespace() }
    }

    /// A refusal is only a warning for a pod that nothing makes yet, or that an operator will complete.
    fn refused(&self, cause: Cause, message: String) -> Finding {
        let is_an_operators = |it: &Workload| it.implied.is_some() || it.controller == Controller::Custom;
        Finding::new(CheckId::Admission, cause, message)
            .doubt_if(self.workload.is_some_and(is_an_operators), Doubt::NotModelled)
            .doubt(self.workload.and_then(|it| it.admission_doubt(self.plan, self.facts)))
            .at(self.place())
    }

    fn unchecked(&self, message: String) -> Unchecked {
        let fix =
            "Check again once the earlier steps are installed, or run `kube-precheck diagnose` after the install.";
        Unchecked::new(CheckId::Admission, Reason::NotModelled, message, fix).at(self.place())
    }
}
