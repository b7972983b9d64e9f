//! What an install does to the pods that its workloads already have.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::pending::PendingWorkload;
use super::running_pods::RunningPods;
use crate::base::json::{Json, Value};
use crate::facts::Facts;
use crate::k8s::fit::{Count, Demand, Host, Replacement};
use crate::k8s::placed::PlacedPod;
use crate::k8s::rollout::{self, Bounds};
use crate::plan::workloads::Controller;
use crate::plan::{Later, Plan, Start, Workload};

const REVISION_LABELS: [&str; 2] = ["pod-template-hash", "controller-revision-hash"];

pub enum History<'a> {
    New,
    Live {
        object: &'a Value,
        is_unchanged: bool,
    },
    /// It may have pods already, and how they are replaced is not known.
    Unknown,
}

impl<'a> History<'a> {
    pub fn of(workload: &Workload, plan: &'a Plan, facts: &Facts) -> Self {
        let object = &*workload.object;
        let is_operators = workload.implied.is_some() || !matches!(object.group(), "" | "apps" | "batch");
        match plan.steps[workload.step].live(facts) {
            _ if workload.controller == Controller::CronJob => Self::New,
            Ok(None) if workload.implied.is_none() => Self::New,
            // A hook is deleted and made again.
            Ok(Some(live)) if !is_operators && !plan.steps[workload.step].is_hook() => {
                Self::Live { object: live, is_unchanged: workload.replaces_pods(plan, facts, live) != Some(true) }
            }
            _ => Self::Unknown,
        }
    }

    /// Whether the workload neither needs room nor gives any back.
    pub fn leaves_nodes_alone(&self, workload: &Workload, start: Start) -> bool {
        match (self, start) {
            (Self::Live { .. }, _) if matches!(workload.controller, Controller::Pod | Controller::Job) => true,
            (Self::Live { object, .. }, Start::Later(Later::AsReplacement)) => {
                object["status"]["replicas"].as_u64() <= Some(workload.wanted_replicas(Some(object)) as u64)
            }
            (Self::New, Start::Never) => true,
            (Self::Unknown, Start::Never) => workload.replicas > 0,
            _ => false,
        }
    }

    pub fn live(&self) -> Option<&'a Value> {
        if let Self::Live { object, .. } = self { Some(object) } else { None }
    }
}

/// Moves the pods that the workload replaces from `pods` to its demand, and takes those that it keeps off its count.
pub fn take_over<'a>(
    pending: &mut PendingWorkload<'a>,
    demand: &mut Demand<'a>,
    pods: &mut RunningPods<'a>,
    hosts: &[Host],
) {
    let workload = pending.workload;
    if matches!(pending.history, History::New) {
        return;
    }
    let mut numbered = match workload.controller {
        Controller::Pod => pods.within(&workload.namespace),
        Controller::Custom | Controller::ReplicaSet => pods.under(&workload.namespace, workload.object.name()),
        _ => pods.under(&workload.namespace, &workload.name),
    };
    numbered.retain(|(_, pod)| owns(workload, pod));
    let own = Vec::from_iter(numbered.iter().map(|(_, pod)| *pod));
    let gone = match pending.history {
        History::Live { object, is_unchanged } => {
            let was_wanted = object["spec"]["replicas"].as_u64();
            if is_unchanged && was_wanted.is_none_or(|replicas| demand.wanted() as u64 <= replicas) {
                pending.doubts.push("these pods are missing already, and the install does not change them".to_owned());
            }
            roll_out(workload, is_unchanged, demand, own, hosts)
        }
        _ => own,
    };
    pending.replaced.extend(gone.into_iter().map(|pod| (pod.namespace(), &*pod.name)));
    numbered.retain(|(_, pod)| pending.replaced.contains(&(pod.namespace(), &*pod.name)));
    numbered.into_iter().for_each(|(number, _)| pods.take_away(number));
}

/// Returns the pods that go.
fn roll_out<'a>(
    workload: &Workload,
    is_unchanged: bool,
    demand: &mut Demand<'a>,
    own: Vec<&'a PlacedPod>,
    hosts: &[Host],
) -> Vec<&'a PlacedPod> {
    let wanted = demand.wanted();
    let bounds = rollout::bounds(&workload.object.body, wanted)
        .filter(|_| !is_unchanged && !workload.object.body["spec"]["paused"].is_true());
    let partition = workload.object.body["spec"]["updateStrategy"]["rollingUpdate"]["partition"].as_u64();
    let (kept, mut replaced): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|pod| bounds.is_none() || partition.is_some_and(|first| ordinal(pod) < first));

    keep(demand, &kept, hosts);
    let is_daemon_set = workload.controller == Controller::DaemonSet;
    // Which pods a scale-down removes is the controller's choice, so all count as gone.
    if kept.len() > wanted && !is_daemon_set {
        return [kept, replaced].concat();
    }
    // Without a surge, a DaemonSet's old pod leaves its node before the new one comes.
    let overlaps =
        |bounds: &Bounds| if is_daemon_set { bounds.surge > 0 } else { *bounds != Bounds::all_at_once(wanted) };
    replaced.sort_by_key(|pod| Reverse(ordinal(pod)));
    demand.replaces = bounds.filter(overlaps).map(|bounds| Replacement {
        pods: replaced.iter().map(|&pod| (pod, pod.footprint.requests.clone())).collect(),
        bounds,
        is_ordered: workload.controller == Controller::StatefulSet,
    });
    replaced
}

fn keep(demand: &mut Demand, kept: &[&PlacedPod], hosts: &[Host]) {
    match &mut demand.count {
        Count::Replicas(replicas) => *replicas = replicas.saturating_sub(kept.len()),
        Count::OnEach(targets) => {
            let served: HashSet<&str> = kept.iter().map(|pod| &*pod.node).collect();
            targets.retain(|&host| !served.contains(hosts[host].node.name()));
        }
    }
    // More pods of the same revision: terms that go by the revision's label must count the running ones.
    let Some(sibling) = kept.first() else { return };
    for key in REVISION_LABELS {
        if let Some(revision) = sibling.identity.labels.get(key) {
            demand.relabel(key, revision);
        }
    }
}

/// Takes out the pods of the workloads that the installer prunes.
pub fn drop_pruned(plan: &Plan, pods: &mut RunningPods) {
    for live in &plan.pruning.objects {
        let own = pods.under(live.namespace().unwrap_or_default(), live.name()).into_iter();
        own.filter(|(_, pod)| is_controlled_by(pod, live.kind(), live.name())).for_each(|(at, _)| pods.take_away(at));
    }
}

fn owns(workload: &Workload, pod: &PlacedPod) -> bool {
    let (name, owner) = (workload.object.name(), pod.identity.controller.as_ref());
    match workload.controller {
        // An operator names what it makes after the resource.
        Controller::Custom => {
            owner.and_then(|it| it.name.strip_prefix(name)).is_some_and(|it| it.is_empty() || it.starts_with('-'))
        }
        Controller::Pod => *pod.name == *name,
        Controller::ReplicaSet => is_controlled_by(pod, workload.object.kind(), name),
        controller => is_controlled_by(pod, &format!("{controller:?}"), &workload.name),
    }
}

fn is_controlled_by(pod: &PlacedPod, kind: &str, name: &str) -> bool {
    pod.identity.controller.as_ref().is_some_and(|owner| match kind {
        "Deployment" => {
            let hash = owner.name.strip_prefix(name).and_then(|rest| rest.strip_prefix('-'));
            owner.kind == "ReplicaSet" && hash.is_some_and(|hash| pod.identity.labels[REVISION_LABELS[0]] == hash)
        }
        _ => owner.kind == kind && owner.name == name,
    })
}

fn ordinal(pod: &PlacedPod) -> u64 {
    pod.name.rsplit('-').next().and_then(|number| number.parse().ok()).unwrap_or_default()
}
