//! What an autoscaler scales, and where it reads its metrics.

use super::Wire;
use crate::base::finding::Cause;
use crate::base::json::{Json, Value, split_api_version};
use crate::base::object::{Field, Kind};
use crate::base::text::shell_word;
use crate::dry_run;
use crate::k8s::pod;
use crate::plan::needs::{Needed, Needs};

/// Returns the kind and name of the target, which is a Deployment unless it says otherwise.
pub fn follow_target<'a>(wire: &mut Wire<'a, '_>, key: &str) -> (Kind, &'a str) {
    let (autoscaler, field) = (wire.body(), Field::of(&["spec"]).key(key));
    let target = field.read(autoscaler);
    let group = split_api_version(target["apiVersion"].non_empty().unwrap_or("apps/v1")).0;
    let (kind, name) = (Kind::new(group, target["kind"].non_empty().unwrap_or("Deployment")), target["name"].text());
    let fix = format!("Correct the apiVersion, kind and name in {key}.");
    if !wire.may_come_from_an_operator(&kind, autoscaler.namespace(), name) {
        wire.follow(Needed { kind: &kind, namespace: autoscaler.namespace(), name }, &field, &fix);
    }
    (kind, name)
}

pub fn check(wire: &mut Wire) {
    let (autoscaler, (kind, name)) = (wire.body(), follow_target(wire, "scaleTargetRef"));
    let needed = Needed { kind: &kind, namespace: autoscaler.namespace(), name };
    let metrics = autoscaler["spec"]["metrics"].items();
    if metrics.is_empty() {
        require_api(wire, "Resource");
        require_requests(wire, needed, "cpu");
    }
    for metric in metrics {
        require_api(wire, metric["type"].text());
        if metric["resource"]["target"]["type"] == "Utilization" {
            require_requests(wire, needed, metric["resource"]["name"].text());
        }
    }
}

fn require_api(wire: &mut Wire, source: &str) {
    let (group, server) = match source {
        "Pods" | "Object" => ("custom.metrics.k8s.io", "an adapter that serves it, such as prometheus-adapter"),
        "External" => ("external.metrics.k8s.io", "an adapter that serves it, such as KEDA"),
        _ => ("metrics.k8s.io", "metrics-server"),
    };
    let Needs { plan, facts, .. } = *wire.needs;
    let Some(served) = facts.discovery().ok().filter(|it| !it.built_in_only) else { return };
    let has_resources = served.resources.iter().any(|it| it.group == group);
    if has_resources || plan.opaque_predecessor().is_some() || plan.provider_of_group(group).is_some() {
        return;
    }
    // Discovery shows no resources for an adapter with no metrics yet.
    let Ok(mut registered) = plan.finished(facts).list(&Kind::API_SERVICE, None) else { return };
    registered.retain(|it| it["spec"]["group"] == group);
    let is_down = |it: &&Value| it.condition("Available").is_some_and(|available| available["status"] == "False");
    let (state, fix) = match registered[..] {
        [] => ("is not served", format!("Install {server}.")),
        [first, ..] if registered.iter().all(is_down) => {
            ("is down", format!("Find out why with `kubectl describe apiservice {}`.", shell_word(first.name())))
        }
        _ => return,
    };
    let problem = format!("reads its metrics from {group}, which {state}, so it will not scale");
    wire.warn(Cause::of("metrics-api", &[group]), &Field::of(&["spec"]), &problem, fix);
}

/// Utilization is a share of the requests, so it is unknown if one container has none.
fn require_requests(wire: &mut Wire, target: Needed, resource: &str) {
    let Needs { plan, facts, .. } = *wire.needs;
    let Some(step) = plan.steps_for(target.kind, target.namespace, target.name).next_back() else { return };
    let Some(workload) = plan.workloads.iter().find(|it| it.step == step.index && it.implied.is_none()) else { return };
    let effective = dry_run::effective_pod(plan, facts, workload);
    let spec: &Value = &effective.pod["spec"];
    let mut running = pod::containers(spec).filter(pod::Container::keeps_running);
    let lacking = running.find(|container| !pod::container_requests(container.value).contains(resource));
    if let Some(container) = lacking.filter(|_| effective.gap.is_none() && spec["resources"].is_null()) {
        let name = container.value["name"].text();
        let problem = format!("scales by {resource} utilization, and container {name} requests no {resource}");
        let fix = format!("Give each container of {} a request for {resource}.", workload.title());
        wire.warn(Cause::of_object("utilization", wire.body()), &Field::of(&["spec"]), &problem, fix);
    }
}
