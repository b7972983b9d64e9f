//! Pods that will not become ready by waiting, and what in the install may mend them.

use jiff::Timestamp;

use super::Rollout;
use crate::base::finding::{Doubt, Finding};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::shell_word;
use crate::dry_run;
use crate::facts::Known;
use crate::k8s::pod;
use crate::k8s::selector::Selector;
use crate::plan::Step;
use crate::plan::workloads::Controller;

const IMAGE_FAULTS: [&str; 4] = ["ErrImageNeverPull", "ErrImagePull", "ImagePullBackOff", "InvalidImageName"];
const START_FAULTS: [&str; 4] =
    ["CrashLoopBackOff", "CreateContainerConfigError", "CreateContainerError", "RunContainerError"];
/// A pod whose containers have not all started counts as starting for as long as Helm waits by default.
const STARTING_SECONDS: i64 = 300;
/// This long after its probes have given up, a pod no longer passes for one that is slow.
const SLOW_SECONDS: i64 = 1800;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symptom {
    Image,
    Start,
    Unschedulable,
    /// It shows no fault, and may yet get ready.
    Slow,
    Overdue,
}

pub struct Stuck<'a> {
    pub pod: &'a Value,
    pub symptom: Symptom,
    pub reason: &'a str,
    /// Empty where the fault is that of the whole pod.
    pub container: &'a str,
}

impl<'a> Stuck<'a> {
    fn of(pod: &'a Value, now: Timestamp) -> Option<Self> {
        let (status, ready) = (&pod["status"], pod.condition("Ready").unwrap_or(&Value::Null));
        // The controller replaces a pod that has ended.
        if ready["status"] == "True" || pod.is_being_deleted() || pod::has_finished(pod) {
            return None;
        }
        let mut containers = ["initContainerStatuses", "containerStatuses"].iter().flat_map(|it| status[it].items());
        let of_container = containers.find_map(|container| {
            let has_crashed = container["state"]["terminated"]["exitCode"].as_i64().is_some_and(|code| code != 0);
            let (symptom, reason) = match container["state"]["waiting"]["reason"].text() {
                reason if IMAGE_FAULTS.contains(&reason) => (Symptom::Image, reason),
                reason if START_FAULTS.contains(&reason) => (Symptom::Start, reason),
                _ if has_crashed && container["restartCount"].as_u64() > Some(0) => {
                    (Symptom::Start, "CrashLoopBackOff")
                }
                _ => return None,
            };
            Some(Self { pod, symptom, reason, container: container["name"].text() })
        });
        let since = ready["lastTransitionTime"].timestamp().or(pod.created_at());
        let patience = if status["phase"] == "Running" { probing_seconds(pod) } else { STARTING_SECONDS };
        let late_by = since.map_or(0, |since| now.as_second() - since.as_second() - patience);
        let (symptom, reason) = match pod.condition("PodScheduled").filter(|it| it["reason"] == "Unschedulable") {
            _ if of_container.is_some() => return of_container,
            // It waits for a volume, which no new template brings. The `storage` check speaks for that.
            Some(it) if it["message"].text().contains("unbound immediate PersistentVolumeClaims") => return None,
            Some(_) => (Symptom::Unschedulable, "Unschedulable"),
            None if late_by > SLOW_SECONDS => (Symptom::Overdue, "not ready for over half an hour"),
            None if late_by > 0 => (Symptom::Slow, "not ready"),
            None => return None,
        };
        Some(Self { pod, symptom, reason, container: "" })
    }
}

/// How long the probes of a running pod let it take.
fn probing_seconds(pod: &Value) -> i64 {
    let allowed = |probe: &Value| {
        let number =
            |field: &str, default: i32| probe[field].as_i64().and_then(|it| it.try_into().ok()).unwrap_or(default);
        let tries = number("periodSeconds", 10).saturating_mul(number("failureThreshold", 3));
        if probe.is_null() { 0 } else { i64::from(tries) + i64::from(number("initialDelaySeconds", 0)) }
    };
    let each = pod::containers(&pod["spec"])
        .map(|it| allowed(&it.value["startupProbe"]) + allowed(&it.value["readinessProbe"]));
    each.max().filter(|seconds| *seconds > 0).unwrap_or(STARTING_SECONDS)
}

impl<'a> Rollout<'a> {
    /// Those that the workload has, or will adopt.
    pub(super) fn stuck_pods(&self) -> Known<Vec<Stuck<'a>>> {
        let (object, now) = (self.live.unwrap_or(&self.workload.object.body), self.facts.now());
        if self.workload.controller == Controller::Pod {
            return Ok(Vec::from_iter(self.live.and_then(|pod| Stuck::of(pod, now))));
        }
        let counts = [("readyReplicas", "replicas"), ("numberReady", "currentNumberScheduled"), ("ready", "active")];
        let count = |field: &str| object["status"][field].as_u64().unwrap_or_default();
        if self.live.is_some() && counts.iter().all(|(ready, all)| count(ready) >= count(all)) {
            return Ok(Vec::new());
        }
        let selector = Selector::of(&object["spec"]["selector"]);
        let is_own = |pod: &&Value| {
            let is_owned = pod.controller().is_none_or(|owner| match object.kind() {
                "Deployment" => owner["name"].text().rsplit_once('-').is_some_and(|(name, _)| name == object.name()),
                kind => owner.kind() == kind && owner["name"] == object.name(),
            });
            let may_adopt = pod.controller().is_some() || self.workload.controller == Controller::StatefulSet;
            is_owned && may_adopt && selector.as_ref().is_some_and(|it| it.matches(pod.labels()))
        };
        let pods = self.facts.list(&Kind::POD, object.namespace())?.iter().filter(is_own);
        Ok(pods.filter_map(|pod| Stuck::of(pod, now)).collect())
    }

    /// The finding, if any pod is stuck. It is in doubt if each of them may recover.
    pub(super) fn because_of(&self, stuck: &[Stuck], finding: Finding) -> Option<Finding> {
        let doubts = Vec::from_iter(stuck.iter().map(|it| self.hope_for(it)));
        let finding = finding.evidence(stuck.iter().map(|it| format!("Pod {}: {}", it.pod.name(), it.reason)));
        match doubts.first()? {
            Some((doubt, why)) if doubts.iter().all(Option::is_some) => Some(finding.doubt_because(*doubt, why)),
            _ => Some(finding),
        }
    }

    pub(super) fn how_to_diagnose(&self) -> String {
        format!("`kube-precheck diagnose -n {}` tells the cause.", shell_word(&self.workload.namespace))
    }

    fn hope_for(&self, stuck: &Stuck) -> Option<(Doubt, String)> {
        let Self { plan, facts, workload, .. } = *self;
        let others = plan.steps.iter().filter(|step| step.index != workload.step && step.is_from_input());
        let mut relevant = others.filter(|step| self.may_bear_on(step, stuck));
        let sent = relevant.find(|step| dry_run::changes_more_than_metadata(plan, facts, step));
        let frees_room = |it: &&Value| stuck.symptom == Symptom::Unschedulable && it["spec"]["template"].is_object();
        if let Some(it) = sent.map(|step| &step.object.body).or(plan.pruning.objects.iter().find(frees_room)) {
            return Some((Doubt::MayBeProvided, format!("{} of this install may mend it", it.title())));
        }
        let has_given_up = |live: &Value| live.condition("Progressing").is_some_and(|it| it["status"] == "False");
        let may_be_slow = stuck.symptom == Symptom::Slow && !self.live.is_some_and(has_given_up);
        may_be_slow.then(|| (Doubt::Timing, "it may only be slow to start".to_owned()))
    }

    fn may_bear_on(&self, step: &Step, stuck: &Stuck) -> bool {
        let (plan, object) = (self.plan, &step.object.body);
        let is_served = || {
            let mut selectors = plan.steps_of(&Kind::SERVICE).map(|it| &it.object.body["spec"]["selector"]);
            selectors.any(|it| it.is_object() && Selector::of_labels(it).matches(object["spec"]["template"].labels()))
        };
        match (stuck.symptom, object.kind()) {
            (Symptom::Image, kind) => kind == "Secret" && names(&stuck.pod["spec"]["imagePullSecrets"], object.name()),
            (Symptom::Unschedulable, kind) => !matches!(kind, "ConfigMap" | "Secret" | "Service" | "ServiceAccount"),
            (_, "ConfigMap" | "Secret") => plan.workloads.iter().any(|it| names(it.spec(), object.name())),
            // A pod takes from its account only when it is created.
            (_, "ServiceAccount") => false,
            // A pod depends on other pods through a Service.
            (_, "Deployment" | "StatefulSet") => is_served(),
            _ => true,
        }
    }
}

/// Whether any text in the value holds the name, as a reference or an argument does.
fn names(value: &Value, name: &str) -> bool {
    let mut children = value.items().iter().chain(value.entries().map(|(_, child)| child));
    value.text().split(['=', '/']).any(|word| word == name) || children.any(|child| names(child, name))
}
