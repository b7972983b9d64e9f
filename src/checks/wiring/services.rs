//! A Service's selector and target ports, against the pods of the install, or else those that run.

use std::collections::{BTreeSet, HashMap};

use super::{ID, Wire};
use crate::base::finding::{Cause, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::base::text;
use crate::facts::List;
use crate::k8s::pod;
use crate::k8s::rbac::Permission;
use crate::knowledge::apis;
use crate::plan::needs::Needs;
use crate::plan::{Plan, Workload};

/// The install's workloads by namespace, label and value.
pub struct Pods<'a>(HashMap<(&'a str, &'a str, &'a str), Vec<&'a Workload>>);

impl<'a> Pods<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let mut by_label: HashMap<_, Vec<_>> = HashMap::new();
        for workload in &plan.workloads {
            for (key, value) in workload.template.labels().entries() {
                by_label.entry((workload.namespace.as_str(), key, value.text())).or_default().push(workload);
            }
        }
        Self(by_label)
    }

    /// Controllers, and pods themselves, add labels later. So a label that a template lacks rules nothing out.
    fn selected_by(&self, service: &'a Value) -> Vec<&'a Workload> {
        let (selector, namespace) = (&service["spec"]["selector"], service.namespace().unwrap_or_default());
        let lists = selector.entries().filter_map(|(key, value)| self.0.get(&(namespace, key, value.text())));
        let agrees = |workload: &&Workload| {
            selector.entries().all(|(key, value)| workload.template.label(key).is_none_or(|own| *value == own))
        };
        lists.min_by_key(|list| list.len()).into_iter().flatten().copied().filter(agrees).collect()
    }
}

pub fn check<'a>(wire: &mut Wire<'a, '_>, pods: &Pods<'a>) {
    let selector = &wire.body()["spec"]["selector"];
    if selector.entries().next().is_none() || wire.body()["spec"]["type"] == "ExternalName" {
        return;
    }
    let mut selected = pods.selected_by(wire.body());
    if selected.is_empty() {
        return among_running_pods(wire, selector);
    }
    selected.retain(|it| selector.entries().all(|(key, _)| it.template.label(key).is_some()));
    if let Some(first) = selected.first() {
        let whose = format!("no pod of {}", first.title());
        require_ports(wire, selected.iter().map(|workload| workload.spec()), &whose);
    }
}

fn require_ports<'a>(wire: &mut Wire<'a, '_>, specs: impl Iterator<Item = &'a Value>, whose: &str) {
    let (service, containers) = (wire.body(), specs.flat_map(pod::containers));
    let declared = Vec::from_iter(containers.flat_map(|container| container.value["ports"].items()));
    let target = |port: &'a Value| port.get("targetPort").filter(|it| !it.is_null()).unwrap_or(&port["port"]);
    let is_declared =
        |port| declared.iter().any(|it| it["containerPort"] == *target(port) || it["name"] == *target(port));
    // A pod may listen on a number that it does not declare. Only a Service that meets none of its ports is suspect.
    let is_incidental = |port: &&Value| ["metric", "health"].iter().any(|word| port["name"].text().contains(word));
    let meets_none = !declared.iter().all(is_incidental)
        && service["spec"]["clusterIP"] != "None"
        && !service["spec"]["ports"].items().iter().any(is_declared);
    for (port, field) in wire.each(Field::of(&["spec", "ports"])) {
        if !is_declared(port) && (target(port).is_string() || meets_none) {
            let problem = format!("has the targetPort {}, which {whose} declares", target(port));
            let fix = match &declared[..] {
                [] => "Declare that port in the container, or give its number.".to_owned(),
                all => format!(
                    "Set targetPort to one of {}.",
                    text::list(BTreeSet::from_iter(all.iter().map(|it| it["containerPort"].to_string())))
                ),
            };
            wire.warn(Cause::of_object("target-port", service), &field, &problem, fix);
        }
    }
}

fn among_running_pods<'a>(wire: &mut Wire<'a, '_>, selector: &Value) {
    let (Needs { plan, facts, .. }, service) = (wire.needs, wire.body());
    if !plan.kinds().all(|kind| apis::is_built_in(&kind.group)) || !plan.earlier.is_empty() {
        return;
    }
    let all = List::new(&Kind::POD, service.namespace());
    let running = facts.select(selector.entries().fold(all, |list, (key, value)| list.label(key, value.text())));
    let brings_pods = || plan.workloads.iter().any(|it| Some(&*it.namespace) == service.namespace());
    // A label that no template has at all is no slip in its value, and a pod may add it to itself.
    let is_in_a_template = |key| plan.workloads.iter().any(|it| it.template.label(key).is_some());
    let may = |verb| wire.is_allowed_to_a_pod(&Permission::new(verb, "", "pods", None), service.namespace());
    let may_label_pods =
        || !selector.entries().any(|(key, _)| is_in_a_template(key)) && (may("patch") || may("update"));
    match running {
        Ok(pods @ [_, ..]) => require_ports(wire, pods.iter().map(|pod| &pod["spec"]), "none of its running pods"),
        _ if !brings_pods() => {}
        Ok([]) if may_label_pods() => {}
        Ok([]) => {
            let labels = text::list(selector.entries().map(|(key, value)| format!("{key}={}", value.text())));
            let problem = format!("selects {labels}, which no pod has");
            let fix = "Make the selector match the pod template's labels.";
            wire.warn(Cause::of_object("selector", service), &Field::of(&["spec", "selector"]), &problem, fix);
        }
        Err(unknown) => wire.findings.skip(Unchecked::because(ID, &unknown)),
    }
}
