//! Places all of an install's pods on the nodes' free capacity.

mod advice;
mod autoscalers;
mod claims;
mod device_supply;
mod install_order;
mod node_pools;
mod notes;
mod occupants;
mod pending;
mod running_pods;
#[cfg(test)]
pub mod tests;
mod unschedulable;
mod upgrade;
mod volumes;
mod wording;

use std::collections::HashMap;

pub use autoscalers::read_autoscalers;

use self::pending::PendingWorkload;
use self::running_pods::RunningPods;
use super::Check;
use crate::base::finding::{CheckId, Findings};
use crate::base::json::Json;
use crate::base::object::Kind;
use crate::facts::{Facts, Source};
use crate::k8s::fit::{Cluster, Demand, Host};
use crate::plan::Plan;

const ID: CheckId = CheckId::Scheduling;

pub const CHECK: Check =
    Check { id: ID, summary: "Every pod has a node to run on", manual: include_str!("../scheduling.md"), run };

/// The install and the cluster, once every fact is in.
struct Scene<'a> {
    plan: &'a Plan,
    facts: &'a Facts<'a>,
    cluster: &'a Cluster<'a>,
    workloads: &'a [PendingWorkload<'a>],
    /// One for each workload.
    demands: &'a [Demand<'a>],
}

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    notes::unknown_pods(plan, findings);
    if facts.target.source == Source::BuiltIn && !plan.workloads.is_empty() {
        // It has no nodes, so working out each pod would be time lost.
        findings.known(ID, facts.nodes());
        return;
    }
    let (mut workloads, mut demands): (Vec<_>, Vec<_>) =
        plan.workloads.iter().filter_map(|workload| PendingWorkload::of(workload, plan, facts, findings)).unzip();
    if workloads.is_empty() {
        return;
    }
    let Some(nodes) = findings.known(ID, facts.nodes()).filter(|_| !facts.is_waiting()) else { return };
    let mut hosts: Vec<Host> = nodes.iter().map(Host::of).collect();
    device_supply::offer_as_extended_resources(plan, facts, &mut hosts, &mut workloads, &demands);
    for (pending, demand) in workloads.iter_mut().zip(&mut demands) {
        pending.adapt(demand, plan, &hosts, findings);
    }

    let relevant = occupants::relevant_nodes(&hosts, &workloads, &demands);
    let running = findings.known(ID, facts.pods_on(&relevant));
    if running.is_none() {
        // Empty nodes still show what can never fit, but not whom a pod could join.
        for demand in &mut demands {
            demand.affinity.clear();
            demand.spread.clear();
        }
    }
    let mut running_pods = RunningPods::new(running.unwrap_or_default());
    upgrade::drop_pruned(plan, &mut running_pods);
    for (pending, demand) in workloads.iter_mut().zip(&mut demands) {
        upgrade::take_over(pending, demand, &mut running_pods, &hosts);
    }
    let pods = running_pods.into_staying();
    volumes::add(plan, facts, &mut hosts, &mut workloads, &mut demands, findings);
    claims::add(plan, facts, &mut hosts, &mut workloads, &mut demands, findings);

    let mut namespaces = HashMap::new();
    if occupants::selects_namespaces(&pods, &demands) {
        let Some(all) = findings.known(ID, facts.list(&Kind::NAMESPACE, None)) else { return };
        let sent = plan.steps_of(&Kind::NAMESPACE).map(|step| step.object.name());
        namespaces.extend(all.iter().map(|namespace| (namespace.name(), namespace.labels().clone())));
        namespaces.extend(sent.filter_map(|name| Some((name, plan.finished(facts).namespace_labels(name).ok()?))));
    }
    if !facts.is_waiting() {
        let cluster = Cluster { hosts, pods, namespaces };
        let scene = Scene { plan, facts, cluster: &cluster, workloads: &workloads, demands: &demands };
        let troubles = unschedulable::troubles(&scene);
        notes::other_deciders(&scene, &troubles, findings);
        wording::report(&scene, &troubles, findings);
    }
}
