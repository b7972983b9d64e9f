//! The pods that an install leads to.

use std::sync::Arc;

use serde_json::Value;

use super::{Served, Step};
use crate::finding::Place;
use crate::json::Json;
use crate::object::{Field, Object};
use crate::rules::application::Citation;

#[derive(Clone, Debug)]
pub struct Workload {
    /// The position in `Plan::steps` of the object that leads to it.
    pub step: usize,
    pub object: Arc<Object>,
    pub controller: Controller,
    pub name: String,
    pub namespace: String,
    /// How many pods run at once; 1 for a DaemonSet, which has one on each of its nodes.
    pub replicas: usize,
    /// The pod's `metadata` and `spec`.
    pub template: Value,
    /// Where the template is in the object.
    pub field: Field,
    /// Present when no manifest holds it, and a product rule says that an operator will make it.
    pub implied: Option<Implied>,
}

#[derive(Clone, Debug)]
pub struct Implied {
    /// `cite` puts the rule on a finding, and lowers it to a warning where the rule is in doubt.
    pub citation: Citation,
    /// Only some of its nodes will turn out to get a pod, so it may not come to exist at all.
    pub nodes_are_guessed: bool,
    /// The operator labels its namespace as privileged, or that namespace is unknown.
    pub escapes_pod_security: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controller {
    Pod,
    Deployment,
    ReplicaSet,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
    /// The operator of a custom resource.
    Custom,
}

impl Workload {
    pub fn spec(&self) -> &Value {
        &self.template["spec"]
    }

    /// `Deployment web`, for messages.
    pub fn title(&self) -> String {
        match self.implied {
            Some(_) => format!("{:?} {}", self.controller, self.name),
            None => format!("{} {}", self.object.kind(), self.name),
        }
    }

    /// The place of a field of the pod's spec.
    pub fn place(&self, in_spec: &Field) -> Place {
        match self.implied {
            Some(_) => Place::of(&self.object),
            None => Place::at(&self.object, &self.field.key("spec").join(in_spec)),
        }
    }
}

pub fn of_steps(steps: &[Step]) -> Vec<Workload> {
    steps.iter().filter(|step| step.served != Served::No).filter_map(built_in).collect()
}

fn built_in(step: &Step) -> Option<Workload> {
    let object = &step.object;
    let spec = Field::of(&["spec"]);
    let (controller, spec, count) = match (object.group(), object.kind()) {
        ("", "Pod") => (Controller::Pod, spec, ""),
        ("apps", "Deployment") => (Controller::Deployment, spec, "replicas"),
        ("apps", "ReplicaSet") | ("", "ReplicationController") => (Controller::ReplicaSet, spec, "replicas"),
        ("apps", "StatefulSet") => (Controller::StatefulSet, spec, "replicas"),
        ("apps", "DaemonSet") => (Controller::DaemonSet, spec, ""),
        ("batch", "Job") => (Controller::Job, spec, "parallelism"),
        ("batch", "CronJob") => (Controller::CronJob, spec.key("jobTemplate").key("spec"), "parallelism"),
        _ => return None,
    };
    let field = if controller == Controller::Pod { Field::default() } else { spec.key("template") };
    Some(Workload {
        step: step.index,
        object: Arc::clone(object),
        controller,
        name: object.name().to_owned(),
        namespace: object.namespace().unwrap_or_default().to_owned(),
        replicas: spec.read(&object.body)[count].as_u64().map_or(1, |replicas| replicas as usize),
        template: field.read(&object.body).clone(),
        field,
        implied: None,
    })
}
