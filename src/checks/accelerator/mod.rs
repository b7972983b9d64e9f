//! Sick nodes among those that the install's pods could get their devices from. Pods that cannot get them at all are
//! found by the scheduling check, under the same cause, so that both make one finding.

pub mod overview;
mod pools;
mod runtime;
mod stack;
#[cfg(test)]
mod stack_tests;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use self::stack::PluginInstall;
use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::text::{count, list_some};
use crate::facts::Facts;
use crate::k8s::devices::{self, Device, RESOURCE_SLICE};
use crate::k8s::node_filter::NodeFilter;
use crate::k8s::quantity::Resources;
use crate::k8s::{pod, taint};
use crate::knowledge::accelerator_node::{self, AcceleratorNode, ProblemKind};
use crate::knowledge::accelerators::{self, Vendor};
use crate::knowledge::signs::has_any_label;
use crate::plan::device_claims::device_classes;
use crate::plan::products::planning::brought_links;
use crate::plan::workloads::Controller;
use crate::plan::{Plan, Provided, Workload};

const ID: CheckId = CheckId::Accelerator;

pub const CHECK: Check = Check {
    id: ID,
    summary: "Pods get their GPUs and other devices, on healthy nodes",
    manual: include_str!("../accelerator.md"),
    run,
};

/// A workload that depends on one vendor's nodes.
struct User<'a> {
    workload: &'a Workload,
    node_filter: NodeFilter,
}

struct Wants<'a> {
    workload: &'a Workload,
    requests: Resources,
    classes: Vec<String>,
}

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let wants = plan.workloads.iter().filter(|workload| !workload.never_starts()).map(|workload| Wants {
        workload,
        requests: pod::requests(workload.spec()),
        classes: device_classes(plan, facts, workload),
    });
    let (wants, vendors) = (Vec::from_iter(wants), accelerators::vendors().iter());
    let users: Vec<_> = vendors.map(|vendor| (vendor, users_of(vendor, &wants, plan, facts))).collect();
    let links = brought_links(plan, facts);
    let plugins =
        Vec::from_iter(accelerators::vendors().iter().map(|vendor| PluginInstall::of(vendor, &links, plan, facts)));
    if users.iter().all(|(_, users)| users.is_empty()) && plugins.iter().all(Option::is_none) {
        return;
    }
    let slices = findings.known(ID, facts.list(&RESOURCE_SLICE, None));
    let Some(nodes) = findings.known(ID, facts.nodes()) else { return };
    let surveyed = survey(nodes, &devices::inventory(slices.unwrap_or_default(), &[]), facts, findings);
    for ((vendor, users), plugin) in users.iter().zip(plugins) {
        let equipped: Vec<_> = surveyed.iter().filter(|it| it.vendor.name == vendor.name).collect();
        plugin.iter().for_each(|plugin| plugin.judge(nodes, &equipped, findings));
        let could_use = |entry: &&AcceleratorNode| users.iter().any(|user| user.could_use(entry.node));
        let usable: Vec<_> = equipped.into_iter().filter(could_use).collect();
        let places = || users.iter().map(|user| Place::of(&user.workload.object));
        let expects_plugin = slices.is_some() && !brings_plugin(plan, vendor);
        findings.found.extend(sick_nodes(vendor, &usable, expects_plugin).map(|finding| finding.places(places())));
        findings.found.extend(users.iter().filter_map(|user| too_many_shares(vendor, user, &usable)));
        findings.found.extend(runtime::class_left_out(vendor, users, &usable, plan, facts));
        findings.found.extend(runtime::user_namespaces(vendor, users));
    }
}

/// The stack is judged without the nodes' files unless a probe was asked for, so only one that failed is a gap.
fn survey<'a>(
    nodes: &'a [Value],
    devices: &[Device<'a>],
    facts: &Facts,
    findings: &mut Findings,
) -> Vec<AcceleratorNode<'a>> {
    let findings = RefCell::new(findings);
    accelerator_node::survey(nodes, devices, facts.now(), &|node, path, wanted| {
        facts.host_path(node, path, wanted).inspect_err(|gap| {
            if gap.reason.is_failure() {
                let note = Unchecked { nodes: [node.to_owned()].into(), ..Unchecked::because(ID, gap) };
                findings.borrow_mut().skip(note);
            }
        })
    })
}

/// Those that ask for the devices, and the DaemonSets of an install that looks after them.
fn users_of<'a>(vendor: &Vendor, wants: &[Wants<'a>], plan: &Plan, facts: &Facts) -> Vec<User<'a>> {
    let manages_devices = brings_plugin(plan, vendor);
    let users = wants.iter().filter(|Wants { workload, requests, classes }| {
        manages_devices && workload.controller == Controller::DaemonSet
            || requests.iter().any(|(name, amount)| vendor.owns(name) && !amount.is_zero())
            || classes.iter().any(|class| vendor.dra_drivers.contains(class))
    });
    users.map(|&Wants { workload, .. }| User { workload, node_filter: workload.node_filter(plan, facts) }).collect()
}

fn brings_plugin(plan: &Plan, vendor: &Vendor) -> bool {
    let provides = |pattern: &str| vendor.owns(pattern) && !vendor.is_network;
    plan.provisions.iter().any(|it| matches!(&it.what, Provided::NodeResource(pattern) if provides(pattern)))
}

impl User<'_> {
    /// Were the node healthy. A taint that dedicates it to others still counts.
    fn could_use(&self, node: &Value) -> bool {
        let is_dedication = |taint: &Value| {
            let key = taint["key"].text();
            let is_fault = accelerators::vendors().iter().any(|vendor| vendor.fault_taints.iter().any(|it| it == key));
            !key.starts_with("node.kubernetes.io/") && !is_fault && accelerators::vendor_of(key).is_none()
        };
        self.node_filter.mismatch(node).is_none()
            && !taint::untolerated(node["spec"]["taints"].items(), &self.node_filter.tolerations).any(is_dedication)
    }
}

fn sick_nodes(vendor: &Vendor, usable: &[&AcceleratorNode], expects_plugin: bool) -> Option<Finding> {
    let faults = usable.iter().flat_map(|entry| entry.faults().map(|fault| (entry.node.name(), fault)));
    let faults: Vec<_> = faults.filter(|(_, fault)| expects_plugin || fault.kind != ProblemKind::Stack).collect();
    let mut names: Vec<&str> = faults.iter().map(|(name, _)| *name).collect();
    names.dedup();
    let (_, first) = faults.first()?;
    let message = format!(
        "{} of the {} that this install could use {} sick: {}",
        names.len(),
        count(usable.len(), &format!("{} node", vendor.name)),
        if names.len() == 1 { "is" } else { "are" },
        list_some(&names, 3),
    );
    let evidence = faults.iter().map(|(name, fault)| format!("{name}: {}", fault.text));
    Some(
        Finding::new(ID, vendor.cause(), message)
            .doubt(Doubt::SomeNodes)
            .fix(&first.fix)
            .evidence(evidence)
            .nodes(names),
    )
}

/// The scheduler places such a pod, and the kubelet then refuses it.
fn too_many_shares(vendor: &Vendor, user: &User, usable: &[&AcceleratorNode]) -> Option<Finding> {
    let workload = user.workload;
    let resource = pod::containers(workload.spec()).find_map(|container| {
        let requests = pod::container_requests(container.value);
        requests.iter().find(|(name, amount)| vendor.owns(name) && amount.units() > 1).map(|it| it.0.to_owned())
    })?;
    let shares_it = |entry: &AcceleratorNode| {
        has_any_label(entry.node, &vendor.single_share) && entry.stocks.iter().any(|stock| stock.name == resource)
    };
    let sharing = usable.iter().filter(|entry| shares_it(entry) && user.could_use(entry.node));
    let nodes: Vec<&str> = sharing.map(|entry| entry.node.name()).collect();
    let message = format!(
        "{} asks for more than one {resource} in a container, which the kubelet refuses where the devices are shared",
        workload.title()
    );
    let finding = Finding::new(ID, Cause::of("device-shares", &[&resource]), message)
        .doubt(Doubt::SomeNodes)
        .fix("Ask for one share, or keep the pods off these nodes with a node selector.")
        .at(Place::of(&workload.object));
    (!nodes.is_empty()).then(|| finding.nodes(nodes))
}
