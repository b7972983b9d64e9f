//! Pods that stand in the way of their StatefulSet.

use super::{ID, Rollout};
use crate::base::finding::{Cause, Finding};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::{list_some, shell_word};
use crate::facts::Known;
use crate::k8s::selector::Selector;
use crate::k8s::stateful_set;
use crate::plan::workloads::Controller;

impl Rollout<'_> {
    /// A StatefulSet adopts a pod only if it has no controller and its labels match.
    pub(super) fn taken_names(&self) -> Known<Option<Finding>> {
        let set = &self.workload.object.body;
        if self.workload.controller != Controller::StatefulSet {
            return Ok(None);
        }
        let selects = |pod: &Value| Selector::of(&set["spec"]["selector"]).is_none_or(|it| it.matches(pod.labels()));
        let is_in_the_way = |pod: &&Value| match pod.controller() {
            Some(owner) => owner.kind() != "StatefulSet" && !self.plan.prunes_owner(owner, pod.namespace()),
            None => !selects(pod) && !self.plan.prunes(pod),
        };
        let pods = self.facts.list(&Kind::POD, Some(&self.workload.namespace))?.iter();
        let named = pods.filter(|pod| self.wanted_ordinal(pod).is_some() && !pod.is_being_deleted());
        let pods = Vec::from_iter(named.filter(is_in_the_way));
        let (title, names) = (self.workload.title(), list_some(pods.iter().map(|pod| pod.name()), 3));
        let message = format!("{title} cannot create {names}: a pod that it cannot adopt has that name");
        let finding = Finding::new(ID, Cause::of_object("pod-name", set), message)
            .evidence(["its labels do not match the selector, or it has another controller"])
            .fix(format!("Run `{}`. Its claims stay.", self.deletion_of(&pods)));
        Ok((!pods.is_empty()).then_some(finding))
    }

    /// Under `OrderedReady` the controller does nothing more while a pod is not ready.
    pub(super) fn blocked_repair(&self) -> Known<Option<Finding>> {
        let set = &self.workload.object.body;
        let is_ordered = set["spec"]["podManagementPolicy"] != "Parallel" && !self.is_on_delete();
        if self.workload.controller != Controller::StatefulSet || !is_ordered {
            return Ok(None);
        }
        // An earlier upgrade may have brought the repair already.
        let is_outdated = |pod: &Value| match (self.live, pod.label("controller-revision-hash")) {
            (Some(live), Some(own)) if self.replaces_pods != Some(true) => {
                live["status"]["updateRevision"].non_empty().is_some_and(|wanted| wanted != own)
            }
            (Some(_), None) => self.replaces_pods == Some(true),
            _ => true,
        };
        let mut stuck = self.stuck_pods()?;
        stuck.retain(|it| self.wanted_ordinal(it.pod) >= Some(stateful_set::partition(set)) && is_outdated(it.pod));
        let pods = Vec::from_iter(stuck.iter().map(|it| it.pod));
        let (title, names) = (self.workload.title(), list_some(pods.iter().map(|pod| pod.name()), 3));
        let message = format!("{title} will not be updated: it replaces no pod while {names} is not ready");
        let fix = format!("Install without waiting, then run `{}`.", self.deletion_of(&pods));
        Ok(self.because_of(&stuck, Finding::new(ID, Cause::of_object("blocked-rollout", set), message).fix(fix)))
    }

    fn wanted_ordinal(&self, pod: &Value) -> Option<u64> {
        let set = &self.workload.object.body;
        let wanted = stateful_set::ordinals(set, self.workload.wanted_replicas(self.live));
        stateful_set::ordinal_of(set, pod.name()).filter(|ordinal| wanted.contains(ordinal))
    }

    fn deletion_of(&self, pods: &[&Value]) -> String {
        let names = Vec::from_iter(pods.iter().map(|pod| shell_word(pod.name()))).join(" ");
        format!("kubectl delete pod {names} -n {}", shell_word(&self.workload.namespace))
    }
}
