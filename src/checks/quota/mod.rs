//! The whole install against what each ResourceQuota has left.

mod demand;
mod ledger;
mod refused;
mod required;
mod row;
#[cfg(test)]
mod tests;

use super::Check;
use crate::base::finding::{Cause, CheckId, Finding, Findings, Place};
use crate::base::json::Json;
use crate::base::object::{Field, Kind};
use crate::base::{group, text};
use crate::dry_run;
use crate::facts::Facts;
use crate::k8s::quota::{self, QUOTA};
use crate::plan::needs::{Needs, Revision};
use crate::plan::{Plan, Step, Workload};
use demand::Demand;

const ID: CheckId = CheckId::Quota;

pub const CHECK: Check =
    Check { id: ID, summary: "The install fits in the resource quotas", manual: include_str!("../quota.md"), run };

/// What the install puts in one namespace.
struct Additions<'a> {
    steps: Vec<&'a Step>,
    workloads: Vec<&'a Workload>,
}

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let needs = Needs::new(plan, facts);
    let described = plan.workloads.iter().filter(|workload| workload.implied.is_none());
    let mut workloads = group::by_key(described.map(|workload| (workload.namespace.as_str(), workload)));
    for (namespace, steps) in plan.steps_by_namespace() {
        let additions = Additions { steps, workloads: workloads.remove(namespace).unwrap_or_default() };
        let live = findings.known(ID, facts.list(&QUOTA, Some(namespace)));
        let quotas = needs.revisions(&QUOTA, Some(namespace), live.unwrap_or_default());
        findings.found.extend(additions.workloads.iter().filter_map(|workload| required::judge(&needs, workload)));
        if live.is_none() && quotas.is_empty() {
            findings.found.extend(refused::in_namespace(&needs, namespace, &additions));
        }
        if quotas.is_empty() {
            continue;
        }
        let demands = demand::of_namespace(&needs, &additions, findings);
        for quota in &quotas {
            findings.found.extend(demands.iter().filter_map(|demand| unstated(&needs, quota, demand)));
            ledger::check(&needs, quota, &demands, findings);
        }
    }
}

fn cause(namespace: &str, quota: &str) -> Cause {
    Cause::of("quota", &[namespace, quota])
}

fn unstated(needs: &Needs, quota: &Revision, demand: &Demand) -> Option<Finding> {
    let (workload, spec) = (demand.workload.filter(|_| demand.new.kind == Kind::POD)?, &demand.new.spec);
    if !demand.is_held_to(quota) || !quota::applies(quota.object, &Kind::POD, spec) {
        return None;
    }
    let gaps = quota::unstated(quota.object, spec);
    let (_, first) = gaps.first()?;
    if quota.sent_by.is_none()
        && dry_run::of_pod(needs.plan, needs.facts, workload).is_ok_and(|it| it.accepted().is_some())
    {
        return None;
    }
    let mut entries: Vec<&str> = gaps.iter().map(|(entry, _)| *entry).collect();
    entries.dedup();
    let name = quota.object.name();
    let message = format!("ResourceQuota {name} refuses containers that do not state {}", text::list(entries));
    let lines = gaps.iter().map(|(entry, container)| {
        format!("container {} of {} has no {entry}", container.value["name"].text(), workload.title())
    });
    let finding = Finding::new(ID, Cause::of("quota", &[&workload.namespace, name, "unstated"]), message)
        .evidence(lines)
        .fix("Set them under `resources` in each container, or give the namespace a LimitRange with defaults.")
        .at(workload.place(&Field::of(&[first.list]).index(first.index).key("resources")))
        .related(Place::in_cluster(quota.object));
    Some(demand.at_stake(needs, quota, finding))
}
