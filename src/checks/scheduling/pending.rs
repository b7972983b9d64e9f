//! A workload whose pods need nodes, and the demand that it makes of them.

use std::collections::HashSet;

use super::ID;
use super::upgrade::History;
use crate::base::finding::{Findings, Place, Unchecked};
use crate::base::json::{Json, Value, json};
use crate::base::text::{list, name_matches};
use crate::dry_run::{self, EffectivePod};
use crate::facts::{Facts, Reason};
use crate::k8s::fit::{Count, Demand, Host};
use crate::k8s::pod;
use crate::k8s::pod_defaults::PRIORITY_CLASS;
use crate::k8s::selector::Requirement;
use crate::knowledge::accelerators::{self, Vendor};
use crate::knowledge::distribution::is_virtual;
use crate::knowledge::scheduling::SCHEDULING;
use crate::plan::workloads::Controller;
use crate::plan::{Plan, Provided, Workload};

pub struct PendingWorkload<'a> {
    pub workload: &'a Workload,
    pub history: History<'a>,
    /// The server has shown the pod as admission leaves it.
    pub is_admitted: bool,
    pub vendor: Option<&'static Vendor>,
    /// Why a failure to place its pods would not be certain.
    pub doubts: Vec<String>,
    /// The namespace and name of each running pod that it replaces.
    pub replaced: HashSet<(&'a str, &'a str)>,
}

impl<'a> PendingWorkload<'a> {
    /// `None` when the install makes no pod of this workload.
    pub fn of(
        workload: &'a Workload,
        plan: &'a Plan,
        facts: &'a Facts<'a>,
        findings: &mut Findings,
    ) -> Option<(Self, Demand<'a>)> {
        if !workload.spec().is_object() {
            return None;
        }
        let history = History::of(workload, plan, facts);
        let replicas = workload.wanted_replicas(history.live());
        if history.leaves_nodes_alone(workload, workload.start(plan, facts)) {
            return None;
        }
        let EffectivePod { pod, is_from_server: is_admitted, gap } = dry_run::effective_pod(plan, facts, workload);
        findings.known(ID, gap.map_or(Ok(()), Err));
        let demand = Demand::new(&workload.namespace, pod.labels().clone(), &pod["spec"]);
        let demand = Demand { count: Count::Replicas(replicas), ..demand };
        let vendors = demand.footprint.requests.iter().filter_map(|(name, _)| accelerators::vendor_of(name));
        let vendor = vendors.min_by_key(|vendor| vendor.is_network);
        Some((
            Self {
                workload,
                history,
                is_admitted,
                vendor,
                doubts: doubts(workload, plan, facts),
                replaced: HashSet::new(),
            },
            demand,
        ))
    }

    /// Whether its pods end by themselves and give their room back.
    pub fn finishes(&self) -> bool {
        match self.workload.controller {
            Controller::Job | Controller::CronJob => true,
            Controller::Pod => pod::runs_to_completion(self.workload.spec()),
            _ => false,
        }
    }

    /// Fits the demand to the nodes as the install will leave them.
    pub fn adapt(&self, demand: &mut Demand, plan: &Plan, hosts: &[Host], findings: &mut Findings) {
        let note = |message: String, fix: &str| {
            Unchecked::new(ID, Reason::NotModelled, message, fix).at(Place::of(&self.workload.object))
        };
        if plan.provisions.iter().any(|provision| matches!(provision.what, Provided::NodeReadiness)) {
            demand.awaits_readiness = true;
            let keys = SCHEDULING.network_taints.iter();
            demand.node_filter.tolerations.extend(keys.map(|key| json!({"key": key, "operator": "Exists"})));
        }
        let is_daemon_set = self.workload.controller == Controller::DaemonSet;
        if is_daemon_set {
            let is_target = |host: &Host| demand.node_filter.allows(host.node) && !is_virtual(host.node);
            demand.count = Count::OnEach((0..hosts.len()).filter(|&at| is_target(&hosts[at])).collect());
        }
        if is_daemon_set && demand.wanted() == 0 {
            let fix = "If it should run now, compare its node selector, affinity and tolerations with the nodes.";
            if !hosts.iter().all(|host| demand.node_filter.is_for_another_platform(host.node)) || hosts.is_empty() {
                findings.skip(note("a DaemonSet matches no node today, so its pods were not placed".to_owned(), fix));
            }
            return;
        }
        let mut awaited = forget_provided_resources(demand, plan, hosts);
        awaited.extend(forget_provided_labels(demand, plan, hosts));
        if !awaited.is_empty() {
            let message = format!("pods wait for nodes with {}", list(awaited));
            findings.skip(note(message, "Run the check again once that has started."));
        }
    }

    /// `None` when its pods never preempt. An unknown class may be the highest.
    pub fn preempts_below(&self, plan: &Plan, facts: &Facts) -> Option<i64> {
        let (spec, state) = (self.workload.spec(), self.workload.settled(plan, facts));
        let class = match spec["priorityClassName"].non_empty() {
            Some(name) => state.get(&PRIORITY_CLASS, None, name).ok().flatten().or(Some(&Value::Null)),
            None => state
                .list(&PRIORITY_CLASS, None)
                .unwrap_or_default()
                .into_iter()
                .find(|it| it["globalDefault"].is_true()),
        };
        let is_polite =
            spec["nodeName"].non_empty().is_some() || class.is_some_and(|it| it["preemptionPolicy"] == "Never");
        (!is_polite).then(|| class.map_or(0, |class| class["value"].as_i64().unwrap_or(i64::MAX)))
    }
}

fn doubts(workload: &Workload, plan: &Plan, facts: &Facts) -> Vec<String> {
    let class = workload.spec()["runtimeClassName"].non_empty();
    let lacks_class = class.filter(|_| !matches!(workload.runtime_class(plan, facts), Ok(Some(_))));
    let all = [
        other_decider(workload),
        (workload.controller == Controller::CronJob)
            .then(|| "a CronJob's pods come later, and the install does not wait for them".to_owned()),
        workload.implied.as_ref().map(|_| "an operator makes these pods, and may make them otherwise".to_owned()),
        plan.opaque_predecessor().map(|earlier| format!("{} comes first, and may change the nodes", earlier.id)),
        lacks_class.map(|name| format!("RuntimeClass {name} may add tolerations")),
    ];
    all.into_iter().flatten().collect()
}

/// Who, other than the default scheduler, decides when and where the pods run.
pub fn other_decider(workload: &Workload) -> Option<String> {
    let spec = workload.spec();
    let scheduler = spec["schedulerName"].non_empty().filter(|name| *name != "default-scheduler");
    let gate = spec["schedulingGates"][0]["name"].non_empty();
    (workload.queue().map(|queue| format!("the queue {queue} decides when the pods start")))
        .or(scheduler.map(|name| format!("the scheduler {name} decides where the pods go")))
        .or(gate.map(|name| format!("the pods wait until something removes the scheduling gate {name}")))
}

/// Drops requests for resources that a product of the install will advertise. Returns what the pods wait for.
fn forget_provided_resources(demand: &mut Demand, plan: &Plan, hosts: &[Host]) -> Vec<String> {
    let mut awaited = Vec::new();
    let is_to_come = |name: &str| {
        let lacks_it = |host: &Host| host.allocatable.get(name).is_zero();
        let has_hardware = |host: &Host| accelerators::vendor_of(name).is_some_and(|it| it.has_hardware_in(host.node));
        hosts.iter().all(lacks_it) || hosts.iter().any(|host| lacks_it(host) && has_hardware(host))
    };
    let kept = demand.footprint.requests.iter().filter(|(name, _)| {
        let provides = |what: &Provided| matches!(what, Provided::NodeResource(pattern) if name_matches(pattern, name));
        let provider = plan.provisions.iter().find(|it| provides(&it.what)).filter(|_| is_to_come(name));
        awaited.extend(provider.map(|provider| format!("{name}, which {} advertises later", provider.by)));
        provider.is_none()
    });
    demand.footprint.requests = kept.collect();
    awaited
}

/// Drops requirements on labels that no node has yet and that a product of the install will set.
fn forget_provided_labels(demand: &mut Demand, plan: &Plan, hosts: &[Host]) -> Vec<String> {
    let mut awaited = Vec::new();
    let mut is_kept = |requirement: &Requirement| {
        let key = &requirement.key;
        let provides = |what: &Provided| matches!(what, Provided::NodeLabel(pattern) if name_matches(pattern, key));
        let is_to_come = || !requirement.accepts(None) && hosts.iter().all(|host| host.node.label(key).is_none());
        let provider = plan.provisions.iter().find(|it| provides(&it.what)).filter(|_| is_to_come());
        awaited.extend(provider.map(|provider| format!("the label {key}, which {} sets later", provider.by)));
        provider.is_none()
    };
    if matches!(demand.count, Count::Replicas(_)) {
        demand.node_filter.selector.0.retain(&mut is_kept);
        let terms = demand.node_filter.affinity.iter_mut().flat_map(|affinity| &mut affinity.0);
        terms.for_each(|term| term.labels.0.retain(&mut is_kept));
    }
    awaited
}
