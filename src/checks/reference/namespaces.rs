//! Namespaces that are absent, terminating or created too late.

use super::ID;
use crate::base::finding::{Cause, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::shell_word;
use crate::dry_run::{self, Reason};
use crate::facts::Known;

use crate::plan::needs::{Absence, Needed, Needs, Presence};
use crate::plan::{Phase, Plan, Step};

pub fn check(needs: &Needs, findings: &mut Findings) {
    for (name, steps) in needs.plan.steps_by_namespace() {
        findings.judge(ID, fault(needs, name, &steps));
    }
}

fn fault(needs: &Needs, name: &str, steps: &[&Step]) -> Known<Option<Finding>> {
    let Needs { plan, facts, .. } = *needs;
    if let Ok(Some(live)) = facts.get(&Kind::NAMESPACE, None, name)
        && live.is_being_deleted()
    {
        return Ok(Some(terminating(name, live).places(places(steps))));
    }
    if ["default", "kube-system", "kube-public", "kube-node-lease"].contains(&name) {
        return Ok(None);
    }
    let needed = Needed { kind: &Kind::NAMESPACE, namespace: None, name };
    let presence = match needs.look_up(steps[0], plan.before(steps[0], facts), needed) {
        Ok(presence) => presence,
        // One who may not read the namespace can still learn of it from a dry run.
        Err(unknown) => {
            let Ok(trial) = dry_run::of_step(plan, facts, steps[0]) else {
                return late_if_absent(plan, name, steps[0]).map(Some).ok_or(unknown);
            };
            match trial.refusal().map(|refusal| &refusal.reason) {
                Some(Reason::NamespaceTerminating) => {
                    return Ok(Some(terminating(name, &Value::Null).places(places(steps))));
                }
                Some(Reason::NamespaceMissing) => Presence::Absent(Absence::Nowhere),
                Some(Reason::Forbidden) => return Err(unknown),
                _ if trial.is_in_own_namespace() => Presence::Provided,
                _ => return Err(unknown),
            }
        }
    };
    Ok(match presence {
        Presence::Present(_) | Presence::Provided => None,
        Presence::Absent(Absence::Late(creation)) => {
            let too_early = &steps[..steps.partition_point(|step| step.index < creation.index)];
            Some(late(plan, name, steps[0]).at(Place::of(&creation.object)).places(places(too_early)))
        }
        Presence::Absent(_) => Some(absent(plan, name, steps).places(places(steps))),
    })
}

fn places(steps: &[&Step]) -> Vec<Place> {
    steps.iter().filter_map(|step| step.place()).collect()
}

fn absent(plan: &Plan, name: &str, steps: &[&Step]) -> Finding {
    let own = plan.install.behaviour().advice.create_namespace.filter(|_| name == plan.install.namespace);
    let option = own.unwrap_or("add a Namespace to the install");
    let is_for_record = !steps.iter().any(|step| step.is_from_input());
    Finding::new(ID, Cause::Namespace(name.to_owned()), format!("namespace {name} does not exist"))
        .doubt(plan.installer_doubt().filter(|_| is_for_record))
        .evidence(is_for_record.then_some("Helm keeps its release record there"))
        .fix(format!("Run `kubectl create namespace {}`, or {option}.", shell_word(name)))
}

fn late(plan: &Plan, name: &str, first: &Step) -> Finding {
    let (message, fix) = match first.phase {
        Phase::ReleaseRecord => (
            format!("Helm writes its release record to namespace {name} before the chart creates it"),
            "Take the Namespace out of the chart, and install with --create-namespace.",
        ),
        Phase::PreHook => (
            format!("a hook runs in namespace {name} before the install creates it"),
            "Create the namespace beforehand, or make it a hook with a lower weight.",
        ),
        _ => (
            format!("namespace {name} is created after objects that go in it"),
            "Put the Namespace first in the input. Files of a folder are applied in the order of their names.",
        ),
    };
    Finding::new(ID, Cause::Namespace(name.to_owned()), message).doubt(plan.installer_doubt()).fix(fix)
}

/// The order is wrong for a first install, and nothing says whether this is one.
fn late_if_absent(plan: &Plan, name: &str, first: &Step) -> Option<Finding> {
    let creation = plan.steps_for(&Kind::NAMESPACE, None, name).next()?;
    let finding = late(plan, name, first).doubt(Doubt::PartialView);
    Some(finding.evidence(["this fails unless the namespace exists already"]).at(Place::of(&creation.object)))
}

fn terminating(name: &str, live: &Value) -> Finding {
    let word = shell_word(name);
    let obstacles = live["status"]["conditions"].items().iter().filter(|condition| condition["status"] == "True");
    let message = format!("namespace {name} is terminating, so nothing can be created in it");
    Finding::new(ID, Cause::Namespace(name.to_owned()), message)
        .evidence(obstacles.map(|condition| condition["message"].text()))
        .fix(format!(
            "Wait for it to go with `kubectl wait --for=delete namespace {word}`, then create it again. \
             If it is stuck, `kubectl describe namespace {word}` names what holds it."
        ))
}
