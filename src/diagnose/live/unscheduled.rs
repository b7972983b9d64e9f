//! Why a pod has no node, or a claim no volume.

use super::Survey;
use super::pod::STEADY_SECONDS;
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::diagnose::cause::Cause;
use crate::diagnose::chain::Link;
use crate::diagnose::names::workload_of;
use crate::k8s::volume::{CLAIM, SELECTED_NODE};

/// A scheduler that runs answers within a moment.
const SCHEDULER_SECONDS: i64 = 20;

impl<'a> Survey<'a> {
    pub fn causes_of_claim(&mut self, claim: &'a Value) -> Vec<Cause> {
        let mut causes = Vec::new();
        for event in self.events_of(claim).into_iter().rev() {
            causes = self.recognize_event(event);
            if !causes.is_empty() {
                break;
            }
        }
        let provisioner = claim.annotation("volume.kubernetes.io/storage-provisioner");
        if let Some(provisioner) = provisioner.filter(|_| causes.is_empty()) {
            let waiting = Cause::named("provisioner-silent", &[("provisioner", provisioner)]);
            causes.push(self.in_time(waiting, claim.created_at()));
        }
        for cause in &mut causes {
            cause.fields.offer("object", &claim.title());
            cause.chains.push(vec![Link::of(claim).in_state(Some("Pending"))]);
        }
        causes
    }

    pub fn unscheduled(&mut self, pod: &'a Value) -> Vec<Cause> {
        if let Some(gate) = pod["spec"]["schedulingGates"].items().first() {
            let gated = Cause::named("scheduling-gate", &[("gate", gate["name"].text())]);
            return vec![self.in_time(gated, pod.created_at())];
        }
        let scheduler = pod["spec"]["schedulerName"].non_empty().filter(|name| *name != "default-scheduler");
        if let Some(scheduler) = scheduler.filter(|_| pod.condition("PodScheduled").is_none()) {
            let silent = Cause::named("scheduler-absent", &[("scheduler", scheduler)]);
            return vec![self.within(silent, pod.created_at(), Some(SCHEDULER_SECONDS))];
        }
        let verdict = pod.condition("PodScheduled").map_or("", |scheduled| scheduled["message"].text());
        let mut causes = self.recognize("scheduler", verdict);
        if causes.iter().any(|cause| cause.is("unschedulable"))
            && let Some(room) = self.room_on_its_way(pod, verdict)
        {
            let waiting = Cause::named("awaits-room", &[("state", &room)]);
            return vec![self.in_time(waiting, pod.created_at())];
        }
        if !causes.iter().all(|cause| cause.is("claim-unbound")) {
            return causes;
        }
        let pending = self.pending_claims(pod).into_iter();
        let mut of_claims: Vec<Cause> = pending.flat_map(|claim| self.causes_of_claim(claim)).collect();
        if of_claims.is_empty() {
            return causes;
        }
        // Until its provisioner is overdue, an unbound claim is no failure.
        let evidence = causes.pop().map(|unbound| unbound.evidence).unwrap_or_default();
        of_claims.iter_mut().for_each(|cause| cause.evidence.extend(evidence.iter().cloned()));
        of_claims
    }

    fn pending_claims(&mut self, pod: &Value) -> Vec<&'a Value> {
        let volumes = pod["spec"]["volumes"].items().iter();
        let names = volumes.filter_map(|volume| volume["persistentVolumeClaim"]["claimName"].non_empty());
        let claims = names.filter_map(|name| self.known(self.facts.get(&CLAIM, pod.namespace(), name))?);
        claims.filter(|claim| claim["status"]["phase"] == "Pending").collect()
    }

    /// `nodeName` takes a pod past the scheduler, which alone binds a claim that waits for its first consumer.
    pub fn bypassed_claim(&mut self, pod: &Value) -> Option<Cause> {
        let mut claims = self.pending_claims(pod).into_iter().filter(|it| it.annotation(SELECTED_NODE).is_none());
        let claim = claims.find(|claim| {
            self.events_of(claim).last().is_some_and(|event| event["reason"] == "WaitForFirstConsumer")
        })?;
        Some(Cause::named("claim-bypassed", &[("claim", claim.name())]))
    }

    fn room_on_its_way(&mut self, pod: &Value, verdict: &str) -> Option<String> {
        const TAKEN_BY_PODS: [&str; 6] =
            ["anti-affinity", "Insufficient ", "free ports", "topology spread", "Too many pods", "ReadWriteOncePod"];
        if let Some(node) = pod["status"]["nominatedNodeName"].non_empty() {
            return Some(format!("the scheduler makes room on {node}"));
        }
        let of_autoscaler = |event: &&Value| {
            matches!(event["reason"].text(), "TriggeredScaleUp" | "Nominated" | "NotTriggerScaleUp" | "FailedScaleUp")
        };
        let last = self.events_of(pod).into_iter().rfind(of_autoscaler);
        if last.is_some_and(|event| matches!(event["reason"].text(), "TriggeredScaleUp" | "Nominated")) {
            return Some("an autoscaler adds a node".to_owned());
        }
        // The time of a pod's deletion is the end of its grace period.
        let is_leaving = |other: &&Value| {
            let overdue = self.age(other["metadata"]["deletionTimestamp"].timestamp());
            workload_of(other.name()) == workload_of(pod.name()) && overdue.is_some_and(|it| it < STEADY_SECONDS)
        };
        let leaving = self.facts.list(&Kind::POD, pod.namespace()).ok()?.iter().find(is_leaving)?;
        TAKEN_BY_PODS
            .iter()
            .any(|words| verdict.contains(words))
            .then(|| format!("pod {} is terminating", leaving.name()))
    }
}
