//! What earlier installs left in the cluster, and this one runs into.

mod addresses;
mod immutable;
mod ownership;
mod recreate;
mod refused;
mod repeats;
#[cfg(test)]
mod tests;

use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text;
use crate::base::text::kubectl_target as arguments;
use crate::dry_run;
use crate::facts::Facts;
use crate::k8s::volume::CLAIM;
use crate::plan::{Plan, Served, Step};

const ID: CheckId = CheckId::Conflict;

pub const CHECK: Check =
    Check { id: ID, summary: "No existing object stands in the way", manual: include_str!("../conflict.md"), run };

/// A step, and the object of its name that the cluster has.
type Existing<'a> = (&'a Step, &'a Value);

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let steps = plan.steps.iter().filter(|step| step.is_from_input() && matches!(step.served, Served::Now(_)));
    let existing: Vec<Existing> =
        steps.filter_map(|step| Some((step, findings.known(ID, step.live(facts))??))).collect();
    findings.found.extend(existing.iter().filter_map(|&(step, live)| being_deleted(plan, step, live)));
    if plan.install.installer.is_helm() {
        ownership::check(plan, facts, &existing, findings);
        findings.found.extend(repeats::faults(plan, facts, &existing));
    }
    immutable::check(plan, facts, findings);
    let knows_services = addresses::check(plan, facts, findings);
    ask_the_server(plan, facts, knows_services, findings);
}

fn ask_the_server(plan: &Plan, facts: &Facts, knows_services: bool, findings: &mut Findings) {
    for step in plan.steps.iter().filter(|step| step.is_from_input() && matches!(step.served, Served::Now(_))) {
        let live = step.live(facts);
        if live == Ok(None) && !Kind::SERVICE.matches(&*step.object) {
            continue;
        }
        let live = live.ok().flatten();
        match dry_run::of_step(plan, facts, step) {
            Ok(trial) => {
                // A dry run does not know of an address that an earlier step frees.
                let refusal =
                    trial.refusal().filter(|it| !(knows_services && it.message.contains("already allocated")));
                findings.found.extend(refusal.and_then(|refusal| refused::report(plan, facts, step, live, refusal)));
            }
            Err(unknown) if live.is_some() => {
                let message =
                    "objects exist already, and only a dry run shows immutable fields and other managers' fields";
                findings.skip(Unchecked::new(ID, unknown.reason, message, unknown.fix).at(Place::of(&step.object)));
            }
            Err(_) => {}
        }
    }
}

fn being_deleted(plan: &Plan, step: &Step, live: &Value) -> Option<Finding> {
    if !live.is_being_deleted() || Kind::NAMESPACE.matches(live) {
        return None;
    }
    // Most objects still do their job until they vanish. These stop at once, and Helm waits for a hook to go.
    let is_defunct =
        Kind::CRD.matches(live) || CLAIM.matches(live) || plan.workloads.iter().any(|it| it.step == step.index);
    let finalizers = text::list(live["metadata"]["finalizers"].texts());
    let stops_the_install = is_defunct || step.is_hook() && !finalizers.is_empty();
    let message = format!("{} is still being deleted, and what the install writes to it goes with it", live.title());
    let target = arguments(live);
    let fix = format!(
        "Wait with `kubectl wait --for=delete {target}`. If the finalizer's controller is gone, run \
         `kubectl patch {target} --type merge -p '{{\"metadata\":{{\"finalizers\":null}}}}'`."
    );
    let finding = Finding::new(ID, Cause::deleting(live), message)
        .doubt_if(!stops_the_install, Doubt::Survivable)
        .evidence((!finalizers.is_empty()).then(|| format!("held by {finalizers}")))
        .follows_from(Cause::namespace_of(live));
    Some(finding.fix(fix).at(Place::of(&step.object)))
}
