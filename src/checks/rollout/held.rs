//! New pod templates that reach no pod, or mend nothing.

use super::stuck::Symptom;
use super::{ID, Rollout};
use crate::base::finding::{Cause, Doubt, Finding};
use crate::base::json::Json;
use crate::base::text::shell_word;
use crate::facts::Known;
use crate::installer::Readiness;
use crate::k8s::pod_references::service_account;
use crate::k8s::{pod, stateful_set};
use crate::plan::workloads::Controller;

impl Rollout<'_> {
    pub(super) fn held_by_strategy(&self) -> Option<Finding> {
        let (object, live, title) = (&self.workload.object.body, self.live?, self.workload.title());
        let count = |field: &str| live["status"][field].as_u64().unwrap_or_default();
        let finding = |why: &str| {
            Finding::new(ID, Cause::of_object("on-delete", object), format!("no pod of {title} changes: {why}"))
        };
        // To kstatus a DaemonSet is ready only once all its pods are new, whatever its strategy.
        let hangs = self.workload.controller == Controller::DaemonSet
            && self.is_awaited()
            && self.plan.install.readiness() == Readiness::Kstatus;
        let is_behind = count("updatedNumberScheduled") < count("currentNumberScheduled");
        let has_pods = count("replicas") + count("currentNumberScheduled") > 0;
        if !has_pods || self.replaces_pods != Some(true) && !(hangs && is_behind) {
            return None;
        }
        if stateful_set::is_held_by_partition(object, self.workload.wanted_replicas(self.live)) {
            let fix = "Lower spec.updateStrategy.rollingUpdate.partition when the pods are to follow.";
            return Some(finding("its partition is above all of them").doubt(Doubt::Survivable).fix(fix));
        }
        let labels = object["spec"]["selector"]["matchLabels"].entries();
        let selector = Vec::from_iter(labels.map(|(key, value)| format!("{key}={}", value.text()))).join(",");
        let listing =
            format!("kubectl get pods -n {} -l {}", shell_word(&self.workload.namespace), shell_word(&selector));
        let (why, when) = match hangs {
            true => (", and the installer waits until all have", "Install without waiting, then"),
            false => ("", "After the install,"),
        };
        let finding = finding(&format!("its update strategy is OnDelete{why}"))
            .doubt_if(!hangs, Doubt::Survivable)
            .fix(format!("{when} delete its pods one at a time. `{listing}` lists them."));
        self.is_on_delete().then_some(finding)
    }

    /// The running pods show that the image cannot be had, and the new ones ask for it in the same way.
    pub(super) fn same_broken_image(&self) -> Known<Option<Finding>> {
        let Some(live) = self.live.filter(|_| self.replaces_pods == Some(true)) else { return Ok(None) };
        let (old, new) = (&self.workload.field.read(live)["spec"], self.workload.spec());
        let pulls_alike = service_account(old) == service_account(new)
            && old["imagePullSecrets"].items() == new["imagePullSecrets"].items()
            && old["nodeSelector"].entries().eq(new["nodeSelector"].entries());
        let mut stuck = if pulls_alike && !self.is_on_delete() { self.stuck_pods()? } else { Vec::new() };
        stuck.retain(|it| {
            let own = pod::containers(&it.pod["spec"]).find(|own| own.value["name"] == it.container);
            let is_kept = |own: pod::Container| {
                pod::containers(new).any(|new| {
                    let never_pulls = |it: pod::Container| it.value["imagePullPolicy"] == "Never";
                    new.value["image"] == own.value["image"] && never_pulls(new) == never_pulls(own)
                })
            };
            it.symptom == Symptom::Image && own.is_some_and(is_kept)
        });
        let message = format!("{} keeps an image that its pods cannot get", self.workload.title());
        let may_be_pushed = stuck.iter().all(|it| matches!(it.reason, "ErrImagePull" | "ImagePullBackOff"));
        let finding = Finding::new(ID, Cause::of_object("already-broken", live), message)
            .doubt_if(may_be_pushed, Doubt::Timing)
            .fix(format!("Correct the image or its pull secret. {}", self.how_to_diagnose()));
        Ok(self.because_of(&stuck, finding))
    }
}
