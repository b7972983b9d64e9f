//! What rules add to a plan: things that appear later, and workloads that an operator will make.

use std::sync::Arc;

use super::application::{Application, applications, applications_of};
use super::{bundle, recognize};
use crate::base::finding::StackLink;
use crate::base::json::{Json, Value, json};
use crate::base::object::{Field, Kind, Object};
use crate::facts::{Facts, Known};
use crate::k8s::cel;
use crate::knowledge::expression::Expression;
use crate::knowledge::format::{ImpliedWorkload, Provides, WorkloadKind};
use crate::plan::workloads::{Controller, Implied};
use crate::plan::{Plan, Provided, Provision, Workload};

pub fn extend(plan: &mut Plan, facts: &Facts) {
    plan.provisions.extend(bundle::provisions(plan, facts));
    plan.workloads.extend(bundle::workloads(plan));

    let provisions = provisions_of(recognize::products(plan, facts), plan, facts);
    plan.provisions.extend(provisions);

    // The known-issue check reports the rules that could not be evaluated.
    let implying = applications(plan, facts, |rule| rule.implies.is_some());
    let workloads: Vec<Workload> = implying.iter().filter_map(|it| implied_workload(it).ok()?).collect();
    drop(implying);
    plan.workloads.extend(workloads);
}

/// What the products that run in the cluster will make, by the rules that they would follow in the install.
pub fn of_running(plan: &Plan, facts: &Facts) -> Vec<Provision> {
    // Anything else that a resource of the cluster leads to would be there by now.
    let is_data = |provision: &Provision| matches!(&provision.what, Provided::Object { kind, .. } if [Kind::SECRET, Kind::CONFIG_MAP].contains(kind));
    let mut all = provided_by(&recognize::running(plan, facts), plan, facts);
    let mut working = recognize::live_resources(plan, facts);
    working.retain(|resource| !has_failed(resource));
    all.extend(provided_by(&working, plan, facts).into_iter().filter(is_data));
    all
}

/// The cluster's resource that would have made the object, had it not failed.
pub fn failed_maker(plan: &Plan, facts: &Facts, is_wanted: impl Fn(&Provided) -> bool) -> Option<Arc<Object>> {
    let mut failed = recognize::live_resources(plan, facts).into_iter().filter(|resource| has_failed(resource));
    failed.find(|it| provided_by(std::slice::from_ref(it), plan, facts).iter().any(|made| is_wanted(&made.what)))
}

/// A Certificate is not ready while it is being issued.
fn has_failed(resource: &Object) -> bool {
    resource.condition("Ready").is_some_and(|ready| ready["status"] == "False") && !resource.has_condition("Issuing")
}

fn provided_by(objects: &[Arc<Object>], plan: &Plan, facts: &Facts) -> Vec<Provision> {
    provisions_of(recognize::products_among(objects, plan, facts), plan, facts)
}

/// In doubt a thing is provided: its absence would be an error that we cannot stand behind.
fn provisions_of<'a>(products: Vec<recognize::Recognized<'a>>, plan: &'a Plan, facts: &'a Facts<'a>) -> Vec<Provision> {
    let providing = applications_of(products, plan, facts, |rule| rule.provides.is_some());
    let provided = providing.iter().filter(|it| it.holds() != Ok(false)).flat_map(provisions);
    cel::on_one_stack(|| provided.collect())
}

/// The product of this install whose chart ships the group's CRDs in `crds/`.
pub fn shipper_of_group<'a>(plan: &'a Plan, facts: &Facts, group: &str) -> Option<&'a str> {
    let mut deployed = (recognize::products(plan, facts).into_iter())
        .filter(|recognized| recognized.runners.iter().any(|runner| runner.planned.step.is_some()));
    deployed.find(|it| it.product.api_groups.iter().any(|own| own == group)).map(|it| it.product.name.as_str())
}

/// A link of an accelerator's stack that a product of this install, or of an earlier one, brings.
#[derive(Debug)]
pub struct BroughtLink<'a> {
    pub accelerator: &'a str,
    pub link: StackLink,
    pub by: &'a str,
    pub step: Option<usize>,
}

pub fn brought_links<'a>(plan: &'a Plan, facts: &'a Facts<'a>) -> Vec<BroughtLink<'a>> {
    let bringing = applications(plan, facts, |rule| rule.provides.as_ref().is_some_and(|it| !it.links.is_empty()));
    let links = bringing.iter().filter(|it| it.holds() != Ok(false)).flat_map(|Application { rule, scope }| {
        let (product, step) = (scope.product, scope.subject.planned.step);
        let accelerator = product.accelerator.as_deref().unwrap_or_default();
        let links = rule.provides.iter().flat_map(|provides| &provides.links);
        links.map(move |&link| BroughtLink { accelerator, link, by: &product.name, step })
    });
    cel::on_one_stack(|| links.collect())
}

fn provisions(application: &Application) -> Vec<Provision> {
    let Some(Provides { objects, api_groups, node_labels, node_resources, node_readiness, .. }) =
        &application.rule.provides
    else {
        return Vec::new();
    };
    let scope = &application.scope;
    let objects = objects.iter().filter_map(|object| {
        let (kind, names) = (object.kind.kind(), scope.names(&object.name).ok()?);
        let namespace =
            scope.namespace_for(&kind, object.namespace.as_ref()).ok()?.filter(|namespace| namespace != "*");
        let provided = move |name| Provided::Object { kind: kind.clone(), namespace: namespace.clone(), name };
        Some(names.into_iter().filter(|name| !name.is_empty()).map(provided))
    });
    let all = objects
        .flatten()
        .chain(api_groups.iter().cloned().map(Provided::ApiGroup))
        .chain(node_labels.iter().cloned().map(Provided::NodeLabel))
        .chain(node_resources.iter().cloned().map(Provided::NodeResource))
        .chain(node_readiness.then_some(Provided::NodeReadiness));

    all.map(|what| Provision { by: scope.product.name.clone(), step: scope.subject.planned.step, what }).collect()
}

pub fn implied_workload(application: &Application) -> Known<Option<Workload>> {
    let (scope, subject) = (&application.scope, &application.scope.subject);
    let (Some(implied), Some(step)) = (&application.rule.implies, subject.planned.step) else { return Ok(None) };
    if !application.holds()? {
        return Ok(None);
    }
    let nodes = scope.node_names(&implied.nodes)?;
    if nodes.is_empty() {
        return Ok(None);
    }
    let optional =
        |expression: &Option<Expression>| expression.as_ref().map_or(Ok(Value::Null), |it| scope.evaluate(it));
    let mut spec = pod_spec(implied, nodes.iter());
    spec["tolerations"] = optional(&implied.tolerations)?;
    spec["nodeSelector"] = optional(&implied.node_selector)?;
    let controller = match implied.kind {
        WorkloadKind::DaemonSet => Controller::DaemonSet,
        WorkloadKind::Deployment => Controller::Deployment,
    };
    Ok(Some(Workload {
        namespace: subject.namespace.to_owned(),
        replicas: 1,
        template: json!({"metadata": {}, "spec": spec}),
        implied: Some(Implied {
            citation: application.citation()?,
            nodes_are_guessed: scope.holds_or(implied.nodes_are_guessed.as_ref(), false)?,
            escapes_pod_security: !subject.is_found && subject.planned.object.namespace().is_none()
                || scope.holds_or(implied.labels_its_namespace.as_ref(), false)?,
        }),
        ..Workload::new(&scope.plan.steps[step], controller, &implied.name, Field::default(), 1)
    }))
}

fn pod_spec<'a>(implied: &ImpliedWorkload, nodes: impl Iterator<Item = &'a String>) -> Value {
    let typed = || implied.host_paths.iter().map(|it| json!({"path": it.path, "type": Value::encode(&it.wanted)}));
    let sources = || typed().chain(implied.untyped_host_paths.iter().map(|path| json!({"path": path})));
    let volumes = || sources().enumerate().map(|(index, mount)| (format!("host-{index}"), mount));
    let terms =
        nodes.map(|node| json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}));
    json!({
        "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {
            "nodeSelectorTerms": Value::from_iter(terms),
        }}},
        "containers": [{
            "name": implied.name,
            "image": implied.name,
            "securityContext": {"privileged": implied.privileged},
            "volumeMounts": Value::from_iter(
                volumes().map(|(name, mount)| json!({"name": name, "mountPath": mount["path"], "readOnly": true}))
            ),
        }],
        "volumes": Value::from_iter(
            volumes().map(|(name, mount)| json!({"name": name, "hostPath": mount}))
        ),
    })
}
