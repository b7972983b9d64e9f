//! Changes of immutable fields, where no dry run can be sent: against a snapshot, or the base of a change.

use std::collections::HashMap;

use super::{ID, recreate};
use crate::base::finding::{Cause, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::facts::Facts;
use crate::k8s::change::immutable::{self, Old};
use crate::plan::{Plan, Step, identity};

pub fn check(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let deployed = plan.install.since_base.deployed.iter();
    let deployed: HashMap<_, _> = deployed.map(|object| (identity(&object.body), &object.body)).collect();
    for step in plan.steps.iter().filter(|step| !facts.target.can_send && is_updated(step)) {
        let new = &step.object.body;
        findings.found.extend(match step.live(facts) {
            Ok(live) => live.and_then(|live| report(facts, step, Old::Stored(live), plan.as_recorded(facts, step))),
            Err(_) => deployed.get(&identity(new)).and_then(|old| report(facts, step, Old::Applied(old), new)),
        });
    }
}

fn is_updated(step: &Step) -> bool {
    step.is_from_input() && !step.is_hook() && !step.apply.frees_name && !step.apply.is_always_created
}

fn report(facts: &Facts, step: &Step, old: Old, new: &Value) -> Option<Finding> {
    let (refusal, object) = (immutable::refusal(old, new)?, &step.object);
    let title = object.title();
    let message = format!("the install changes {} of {title}, which {}", refusal.field, refusal.reason);
    // A Job is often deleted between two installs, by its own timer or by the pipeline.
    let (holder, may_be_gone) = match old {
        Old::Stored(_) => ("the cluster", false),
        Old::Applied(_) => ("the base", object.kind() == "Job"),
    };
    let finding = Finding::new(ID, Cause::of_object("immutable", &object.body), message)
        .doubt_if(may_be_gone, Doubt::PartialView)
        .evidence([format!("{holder} has {title} with another value")]);
    Some(finding.fix(recreate::advice(facts, &object.body, Some(old.object()))).at(Place::at(object, &refusal.field)))
}
