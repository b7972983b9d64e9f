//! The pods that an install leads to.

use std::sync::{Arc, OnceLock};

use super::{Plan, Served, State, Step, embedded};
use crate::base::finding::Place;
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Object};
use crate::facts::{Facts, Known};
use crate::k8s::node_filter::NodeFilter;
use crate::k8s::pod_defaults::RUNTIME_CLASS;
use crate::knowledge::scheduling::SCHEDULING;

use crate::plan::products::application::Citation;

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
    /// What messages call it, where it is a copy of a pod that `diagnose` has found stuck.
    pub stands_for: Option<String>,
    pub(super) first_pod: OnceLock<Value>,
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
    pub(super) fn new(step: &Step, controller: Controller, name: &str, field: Field, replicas: usize) -> Self {
        let object = &step.object;
        Self {
            step: step.index,
            object: Arc::clone(object),
            controller,
            name: name.to_owned(),
            namespace: object.namespace().unwrap_or_default().to_owned(),
            replicas: if is_suspended(&object.body) && queue_of(&object.body).is_none() { 0 } else { replicas },
            template: field.read(&object.body).clone(),
            field,
            stands_for: None,
            implied: None,
            first_pod: OnceLock::new(),
        }
    }

    pub fn spec(&self) -> &Value {
        &self.template["spec"]
    }

    /// `Deployment web`, for messages.
    pub fn title(&self) -> String {
        if let Some(title) = &self.stands_for {
            return title.clone();
        }
        let (kind, name) = (self.object.kind(), self.object.name());
        match self.name.strip_prefix(name).and_then(|rest| rest.strip_prefix('-')) {
            _ if self.implied.is_some() => format!("{:?} {}", self.controller, self.name),
            Some(part) if self.controller == Controller::Custom => format!("{kind} {name} ({part})"),
            _ => format!("{kind} {}", self.name),
        }
    }

    /// The queue in which its pods wait for their turn.
    pub fn queue(&self) -> Option<&str> {
        queue_of(&self.object.body).or(queue_of(&self.template))
    }

    /// The nodes that its pods may land on, whatever runs there.
    pub fn node_filter(&self, plan: &Plan, facts: &Facts) -> NodeFilter {
        let class = self.runtime_class(plan, facts).ok().flatten();
        NodeFilter::of_template(self.spec(), self.controller == Controller::DaemonSet, class)
    }

    /// The nodes that its selectors, affinity and tolerations allow.
    pub fn nodes<'a>(&self, plan: &Plan, facts: &Facts<'a>) -> Known<Vec<&'a Value>> {
        let node_filter = self.node_filter(plan, facts);
        Ok(facts.nodes()?.iter().filter(|node| node_filter.allows(node)).collect())
    }

    pub(super) fn is_suspended(&self) -> bool {
        is_suspended(&self.object.body)
    }

    pub fn runtime_class<'a>(&self, plan: &'a Plan, facts: &'a Facts<'a>) -> Known<Option<&'a Value>> {
        self.settled(plan, facts).get(&RUNTIME_CLASS, None, self.spec()["runtimeClassName"].text())
    }

    /// The cluster when its pods can start at the latest.
    pub fn settled<'a>(&self, plan: &'a Plan, facts: &'a Facts<'a>) -> State<'a> {
        plan.settled(&plan.steps[self.step], facts)
    }

    /// The cluster that admission sees. A controller tries again until its pod is admitted; a bare Pod is sent once.
    pub fn when_admitted<'a>(&self, plan: &'a Plan, facts: &'a Facts<'a>) -> State<'a> {
        if self.controller == Controller::Pod {
            plan.before(&plan.steps[self.step], facts)
        } else {
            self.settled(plan, facts)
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

fn is_suspended(object: &Value) -> bool {
    object["spec"]["suspend"].is_true() || object["spec"]["runPolicy"]["suspend"].is_true()
}

fn queue_of(object: &Value) -> Option<&str> {
    SCHEDULING.queue_labels.iter().find_map(|key| object.label(key))
}

pub fn of_steps(steps: &[Step]) -> Vec<Workload> {
    let served = steps.iter().filter(|step| step.served != Served::No);
    served.flat_map(|step| built_in(step).map_or_else(|| custom(step), |workload| vec![workload])).collect()
}

fn built_in(step: &Step) -> Option<Workload> {
    let object = &step.object;
    let spec = Field::of(&["spec"]);
    let (controller, spec) = match (object.group(), object.kind()) {
        ("", "Pod") => (Controller::Pod, spec),
        ("apps", "Deployment") => (Controller::Deployment, spec),
        ("apps", "ReplicaSet") | ("", "ReplicationController") => (Controller::ReplicaSet, spec),
        ("apps", "StatefulSet") => (Controller::StatefulSet, spec),
        ("apps", "DaemonSet") => (Controller::DaemonSet, spec),
        ("batch", "Job") => (Controller::Job, spec),
        ("batch", "CronJob") => (Controller::CronJob, spec.key("jobTemplate").key("spec")),
        _ => return None,
    };
    let count = |field: &str| spec.read(&object.body)[field].as_u64().map(|count| count as usize);
    let replicas = match controller {
        Controller::Pod | Controller::DaemonSet => 1,
        Controller::Job | Controller::CronJob => {
            count("parallelism").unwrap_or(1).min(count("completions").unwrap_or(usize::MAX))
        }
        _ => count("replicas").unwrap_or(1),
    };
    let field = if controller == Controller::Pod { Field::default() } else { spec.key("template") };
    Some(Workload::new(step, controller, object.name(), field, replicas))
}

fn custom(step: &Step) -> Vec<Workload> {
    let name = step.object.name();
    let workload = |embedded::Template { part, field, replicas }| {
        let name = if part.is_empty() { name } else { &format!("{name}-{part}") };
        Workload::new(step, Controller::Custom, name, field, replicas)
    };
    embedded::templates(&step.object).into_iter().map(workload).collect()
}
