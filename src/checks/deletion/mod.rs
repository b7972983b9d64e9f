//! What an install deletes that cannot be brought back, or that is still in use.

mod data;
#[cfg(test)]
mod gitops_tests;
#[cfg(test)]
mod tests;
mod users;

use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place, Unchecked};
use crate::base::json::{Json, Value};

use crate::facts::Facts;
use crate::plan::Plan;

const ID: CheckId = CheckId::Deletion;

pub const CHECK: Check = Check {
    id: ID,
    summary: "Nothing is deleted that holds data or is still in use",
    manual: include_str!("../deletion.md"),
    run,
};

struct Deletions<'a> {
    plan: &'a Plan,
    facts: &'a Facts<'a>,
}

/// What is lost with an object.
struct Loss {
    /// Completes "the install deletes Kind name".
    consequence: String,
    evidence: Vec<String>,
    /// In place of the advice to keep the object.
    fix: Option<String>,
}

impl Loss {
    fn new(consequence: impl Into<String>) -> Self {
        Self { consequence: consequence.into(), evidence: Vec::new(), fix: None }
    }
}

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    if plan.install.is_opaque {
        return;
    }
    plan.pruning.gaps.iter().for_each(|gap| findings.skip(Unchecked::because(ID, gap)));
    let deletions = Deletions { plan, facts };
    for live in &plan.pruning.objects {
        let losses = [deletions.data_lost_with(live), deletions.users_of(live)];
        let loss = losses.into_iter().find_map(|loss| findings.known(ID, loss).flatten());
        findings.found.extend(loss.map(|loss| report(live, loss, &plan.install.behaviour().advice.keep(live))));
    }
    let hooks = plan.steps.iter().filter(|it| it.is_hook() && (it.apply.frees_name || it.apply.is_deleted_on_success));
    for hook in hooks.filter(|hook| data::may_hold_data(&hook.object.body)) {
        let Ok(Some(live)) = hook.live(facts) else { continue };
        let fix = "It is a hook, which is deleted each time that it runs: run it only on the first install.";
        let loss = findings.known(ID, deletions.data_lost_with(live)).flatten();
        findings.found.extend(loss.map(|loss| report(live, loss, fix).at(Place::of(&hook.object))));
    }
    for workload in &plan.workloads {
        findings.judge(ID, deletions.claims_lost_by_scaling(workload));
    }
}

fn report(live: &Value, Loss { consequence, evidence, fix }: Loss, keep: &str) -> Finding {
    let message = format!("the install deletes {}{consequence}", live.title());
    Finding::new(ID, Cause::of_object("deletion", live), message)
        .doubt(Doubt::Survivable)
        .evidence(evidence)
        .fix(fix.as_deref().unwrap_or(keep))
        .at(Place::in_cluster(live))
}
