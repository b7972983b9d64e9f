//! A pod as its controller makes it from the template, and as admission completes it.

use super::workloads::Controller;
use super::{Plan, Step, Workload};
use crate::base::json::{Json, Value, json};
use crate::facts::{Facts, Known};
use crate::k8s::pod_defaults::{self, LIMIT_RANGE, PRIORITY_CLASS, RUNTIME_CLASS};
use crate::k8s::quota::QUOTA;
use crate::k8s::scc;

/// As long as a controller's hash, so that names and labels get their true length.
const HASH: &str = "bcdfghjklm";
const UID: &str = "00000000-0000-0000-0000-000000000000";
/// The server cuts a generated name's prefix to this.
const MAX_PREFIX: usize = 58;

impl Workload {
    /// As its controller sends it.
    pub fn first_pod(&self) -> &Value {
        self.first_pod.get_or_init(|| self.make_first_pod())
    }

    fn make_first_pod(&self) -> Value {
        let (template, name) = (&self.template, &self.name);
        if self.controller == Controller::Pod && self.implied.is_none() {
            return template.clone();
        }
        let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": template["spec"], "metadata": {
            "namespace": self.namespace,
            "labels": template["metadata"]["labels"],
            "annotations": template["metadata"]["annotations"],
        }});
        let owner_name = match self.controller {
            Controller::Deployment => format!("{name}-{HASH}"),
            Controller::CronJob => format!("{name}-00000000"),
            _ if name.is_empty() => "generated".to_owned(),
            _ => name.clone(),
        };
        let (api_version, kind, labels) = match self.controller {
            Controller::Deployment => ("apps/v1", "ReplicaSet", json!({"pod-template-hash": HASH})),
            Controller::DaemonSet => {
                ("apps/v1", "DaemonSet", json!({"controller-revision-hash": HASH, "pod-template-generation": "1"}))
            }
            Controller::StatefulSet => ("apps/v1", "StatefulSet", stateful_labels(name)),
            Controller::Job | Controller::CronJob => ("batch/v1", "Job", job_labels(&owner_name)),
            _ => (self.object.api_version(), self.object.kind(), json!({})),
        };
        // A fixed name keeps the request, and so the report, the same from run to run.
        let prefix: String = format!("{owner_name}-").chars().take(MAX_PREFIX).collect();
        let owner =
            json!({"apiVersion": api_version, "kind": kind, "name": owner_name, "uid": UID, "controller": true});
        let metadata = json!({"name": format!("{prefix}xxxxx"), "generateName": prefix, "labels": labels, "ownerReferences": [owner]});
        pod["metadata"].merge(&metadata);
        match self.controller {
            Controller::DaemonSet => pod_defaults::add_daemon_tolerations(&mut pod["spec"]),
            Controller::StatefulSet if self.implied.is_none() => add_identity(&mut pod["spec"], &self.object.body),
            _ => {}
        }
        pod
    }

    /// Whether OpenShift's SecurityContextConstraints judge its pods, and fill in their security context.
    pub fn faces_constraints(&self, plan: &Plan, facts: &Facts) -> bool {
        let labels = || plan.finished(facts).namespace_labels(&self.namespace).unwrap_or_default();
        facts.discovery().is_ok_and(|served| served.preferred(&scc::CONSTRAINTS).is_some())
            && !scc::is_exempt(&self.template, &self.namespace, &labels())
    }
}

impl Plan {
    /// Adds to a pod's `spec` what Kubernetes' own admission plugins will. What is known is added even on an error.
    pub fn add_pod_defaults(&self, facts: &Facts, step: &Step, namespace: &str, spec: &mut Value) -> Known<()> {
        let settled = self.settled(step, facts);
        let runtime = settled.get(&RUNTIME_CLASS, None, spec["runtimeClassName"].text());
        runtime.iter().flatten().for_each(|class| pod_defaults::apply_runtime_class(spec, class));
        let priority = settled.list_known(&PRIORITY_CLASS, None).into_iter().find(|it| it["globalDefault"].is_true());
        if let (Some(fields), Some(class)) = (spec.as_object_mut(), priority) {
            fields.insert_if_absent("priorityClassName", &class.name().into());
        }
        // The first pods are made at once, so a later LimitRange misses them, unless a quota refuses them until then.
        let may_wait = settled.sent_in(&LIMIT_RANGE, Some(namespace)).next().is_some()
            && !settled.list_known(&QUOTA, Some(namespace)).is_empty();
        let state = if may_wait { settled } else { self.before(step, facts) };
        pod_defaults::apply_limit_ranges(spec, state.list(&LIMIT_RANGE, Some(namespace))?);
        runtime.map(drop)
    }
}

fn stateful_labels(name: &str) -> Value {
    json!({
        "controller-revision-hash": format!("{name}-{HASH}"),
        "statefulset.kubernetes.io/pod-name": format!("{name}-0"),
        "apps.kubernetes.io/pod-index": "0",
    })
}

fn job_labels(name: &str) -> Value {
    json!({"job-name": name, "batch.kubernetes.io/job-name": name, "controller-uid": UID, "batch.kubernetes.io/controller-uid": UID})
}

/// A StatefulSet's pod has a host name, and a volume for each claim template in place of any of that name.
fn add_identity(spec: &mut Value, set: &Value) {
    let mut volumes = spec["volumes"].items().to_vec();
    for claim in set["spec"]["volumeClaimTemplates"].items().iter().map(Json::name) {
        let volume =
            json!({"name": claim, "persistentVolumeClaim": {"claimName": format!("{claim}-{}-0", set.name())}});
        match volumes.iter_mut().find(|volume| volume["name"] == claim) {
            Some(same_name) => *same_name = volume,
            None => volumes.push(volume),
        }
    }
    let identity =
        json!({"hostname": format!("{}-0", set.name()), "subdomain": set["spec"]["serviceName"], "volumes": volumes});
    spec.merge(&identity);
}
