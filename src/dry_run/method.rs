//! The request with which each installer writes an object.

use super::patch;
use crate::base::json::{Json, Value, json};
use crate::base::redact::LAST_APPLIED;
use crate::facts::{Facts, Known, Request, Resource};
use crate::installer::helm::history;
use crate::installer::{Apply, Method};
use crate::k8s::validation::{MAX_ANNOTATION_BYTES, annotation_bytes};
use crate::plan::{Plan, Step};

/// The request that stands for the step. `None` when the installer would find nothing to change.
///
/// No dry run can hand Helm the fields that it once set client-side, as Helm does before its first apply. A patch has
/// the same outcome, once the apply has shown that it meets no other manager and no fault of its own.
pub fn request(plan: &Plan, facts: &Facts, step: &Step, resource: &Resource) -> Known<Option<Request>> {
    let own_request = by_its_method(plan, facts, step, resource)?;
    let manager = step.apply.field_manager;
    let has_patched = |live: &Value| {
        live["metadata"]["managedFields"]
            .items()
            .iter()
            .any(|it| it["manager"] == manager && it["operation"] == "Update")
    };
    let migrates = step.apply.migrates_own_fields && step.live(facts).ok().flatten().is_some_and(has_patched);
    let Some(apply) = own_request.clone().filter(|_| migrates) else { return Ok(own_request) };
    let reply = facts.send(apply)?;
    let mut causes = reply.body["details"]["causes"].items().iter().map(|cause| cause["message"].text());
    let stands = match reply.code {
        409 => causes.any(|cause| !cause.starts_with(&format!("conflict with \"{manager}\""))),
        422 => !is_strategic(&resource.group),
        _ => !reply.is_success(),
    };
    let patching = Step { apply: Apply { method: Method::HelmClientSide, ..step.apply }, ..step.clone() };
    if stands { Ok(own_request) } else { by_its_method(plan, facts, &patching, resource) }
}

fn by_its_method(plan: &Plan, facts: &Facts, step: &Step, resource: &Resource) -> Known<Option<Request>> {
    let Apply { method, forces_conflicts, frees_name, is_always_created, .. } = step.apply;
    let mut body = manifest(plan, step);
    let path = resource.path(body.namespace(), Some(body.name()));
    let patch = |content_type, body| {
        with_parameters(step, Request { method: http::Method::PATCH, content_type, ..Request::post(path, body) })
    };
    let live = step.live(facts);
    let is_recreated = frees_name && !matches!(live, Ok(None));
    if method == Method::ServerSide && !is_recreated && !body.name().is_empty() {
        return Ok(Some(patch("application/apply-patch+yaml", body).parameter("force", &forces_conflicts.to_string())));
    }
    let live = if is_recreated || is_always_created { None } else { live? };
    let Some(live) = live else { return Ok(Some(create(step, resource, body))) };

    if method == Method::Replace {
        body["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        let path = resource.path(body.namespace(), Some(body.name()));
        return Ok(Some(with_parameters(step, Request { method: http::Method::PUT, ..Request::post(path, body) })));
    }
    let applied = match method {
        Method::ClientSide => {
            serde_json::from_str(live.annotation(LAST_APPLIED).unwrap_or_default()).unwrap_or_default()
        }
        _ => history::stored_object(&plan.install, facts, &body)?.cloned().unwrap_or_default(),
    };
    let is_strategic = is_strategic(&resource.group);
    if patch::three_way(&applied, &body, live, is_strategic).is_empty() {
        return Ok(None);
    }
    annotate(step, &mut body);
    let content_type =
        if is_strategic { "application/strategic-merge-patch+json" } else { "application/merge-patch+json" };
    Ok(Some(patch(content_type, patch::three_way(&applied, &body, live, is_strategic).into())))
}

pub fn create(step: &Step, resource: &Resource, mut body: Value) -> Request {
    annotate(step, &mut body);
    // Clients clear it, as the server takes none in a create.
    body.get_mut("metadata").and_then(Value::as_object_mut).map(|metadata| metadata.remove("resourceVersion"));
    with_parameters(step, Request::post(resource.path(body.namespace(), None), body))
}

fn with_parameters(step: &Step, request: Request) -> Request {
    let (manager, validation) = (step.apply.field_manager, if step.apply.is_strict { "Strict" } else { "Warn" });
    request.parameter("dryRun", "All").parameter("fieldManager", manager).parameter("fieldValidation", validation)
}

/// A copy that is too long is left out: the schema check reports it, and the server can judge the rest.
fn annotate(step: &Step, body: &mut Value) {
    let copy = (step.apply.method == Method::ClientSide).then(|| last_applied(body));
    if let Some(copy) = copy.filter(|copy| bytes_with(body, copy) <= MAX_ANNOTATION_BYTES) {
        body.merge(&json!({"metadata": {"annotations": {LAST_APPLIED: copy}}}));
    }
}

/// The step's object, with the marks of ownership that its installer adds.
pub fn manifest(plan: &Plan, step: &Step) -> Value {
    let mut body = step.object.body.clone();
    (plan.install.behaviour().marks)(&plan.install, step).inspect(|marks| body.merge(marks));
    body
}

/// The size of all annotations once client-side apply has added its copy of the object, if that is over the limit.
pub fn oversized_last_applied(object: &Value) -> Option<usize> {
    // Most objects are far too small to be worth writing out.
    let may_be_over = 2 * most_bytes(object) + LAST_APPLIED.len() > MAX_ANNOTATION_BYTES;
    may_be_over.then(|| bytes_with(object, &last_applied(object))).filter(|bytes| *bytes > MAX_ANNOTATION_BYTES)
}

/// What a value takes as JSON if each byte of text needs a `\u` escape.
fn most_bytes(value: &Value) -> usize {
    let items = value.items().iter().map(most_bytes);
    let entries = value.entries().map(|(key, child)| 6 * key.len() + most_bytes(child));
    32 + 6 * value.text().len() + items.chain(entries).sum::<usize>()
}

fn bytes_with(object: &Value, copy: &str) -> usize {
    let replaced = object.annotation(LAST_APPLIED).map_or(0, |old| LAST_APPLIED.len() + old.len());
    annotation_bytes(&object["metadata"]) - replaced + LAST_APPLIED.len() + copy.len()
}

fn last_applied(object: &Value) -> String {
    let mut copy = object.clone();
    copy.merge(&json!({"metadata": {"annotations": {LAST_APPLIED: null}}}));
    // As Go writes JSON.
    format!("{copy}\n").replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026")
}

/// Clients know the merge keys of the kinds that are compiled into them.
fn is_strategic(group: &str) -> bool {
    crate::cluster::built_in::has_group(group) && !["apiextensions.k8s.io", "apiregistration.k8s.io"].contains(&group)
}
