//! Flux's kustomize-controller. A HelmRelease is installed by [`super::helm`].

use super::{Advice, Apply, Behaviour, Install, Installer, LeftOut, Method, Phase, Schedule, helm, kubectl};
use crate::base::json::{Json, Value, join_api_version, json};
use crate::base::object::{Kind, Object};
use crate::facts::{Facts, Known};
use crate::knowledge::apis;

pub const FLUX: Behaviour = Behaviour {
    id: "flux",
    schedule,
    inventory,
    keeps: |live| is_marked(live, "prune", "disabled") || is_ignored(live),
    is_controller: true,
    dry_runs_first: true,
    resolves_all_kinds_first: false,
    enforces_namespace_flag: false,
    missing_namespace: |_| Some(("Flux", "`targetNamespace` in the Flux Kustomization")),
    field_managers: &["kustomize-controller", "kubectl", "kubectl-client-side-apply"],
    advice: Advice {
        send_earlier: |needed, _, _| format!("Move {needed} to a Kustomization that this one depends on."),
        keep_annotation: Some("kustomize.toolkit.fluxcd.io/prune=disabled"),
        ..kubectl::ADVICE
    },
    ..kubectl::KUBECTL
};

const PREFIX: &str = "kustomize.toolkit.fluxcd.io";

/// By a label or an annotation, in any case.
fn is_marked(object: &impl Json, key: &str, value: &str) -> bool {
    let key = format!("{PREFIX}/{key}");
    [object.label(&key), object.annotation(&key)].into_iter().flatten().any(|set| set.eq_ignore_ascii_case(value))
}

fn is_ignored(object: &impl Json) -> bool {
    is_marked(object, "reconcile", "disabled") || is_marked(object, "ssa", "Ignore")
}

/// Cluster definitions, then classes, then the rest with webhook configurations last.
fn schedule(install: &Install, facts: &Facts) -> Schedule {
    let stage = |kind: &str| match kind {
        "CustomResourceDefinition" | "Namespace" | "ClusterRole" => 0,
        _ if kind.ends_with("Class") => 1,
        _ if kind.ends_with("WebhookConfiguration") => 3,
        _ => 2,
    };
    let live = |object: &Object| facts.counterpart(object).ok().flatten();
    let is_passed_over = |object: &Object| {
        is_ignored(object) || live(object).is_some_and(|it| is_ignored(it) || is_marked(object, "ssa", "IfNotPresent"))
    };
    let (left_out, mut objects): (Vec<_>, Vec<_>) = install.objects.iter().cloned().partition(|it| is_passed_over(it));
    objects.sort_by_cached_key(|object| (stage(object.kind()), helm::kind_rank(object.kind(), Installer::Flux)));
    let left_out = left_out.into_iter().map(|object| (object, LeftOut::PassedOver)).collect();
    let mut schedule = Schedule { left_out, ..Schedule::default() };
    schedule.send(Phase::Main, objects.into_iter().map(|object| (apply(install, &object, live(&object)), object)));
    schedule
}

fn apply(install: &Install, object: &Object, live: Option<&Value>) -> Apply {
    let is_forced = install.declared_by.as_ref().is_some_and(|it| it.body["spec"]["force"].is_true());
    // Flux reads an object into its Go type where it has one, which drops unknown fields. It spares roles.
    let has_go_type = apis::is_built_in(object.group())
        && !["CustomResourceDefinition", "APIService", "Role", "ClusterRole"].contains(&object.kind());
    Apply {
        method: Method::ServerSide,
        field_manager: "kustomize-controller",
        is_strict: !has_go_type,
        forces_conflicts: true,
        frees_name: is_forced || live.into_iter().chain([&object.body]).any(|it| is_marked(it, "force", "enabled")),
        is_awaited: install.options.wait,
        ..Apply::default()
    }
}

/// What the live Kustomization lists, and what goes with each Kustomization or HelmRelease among those.
fn inventory(install: &Install, facts: &Facts) -> Known<Vec<Value>> {
    let prunes = |it: &&Object| it.body["spec"]["prune"].is_true() && it.body["spec"]["kubeConfig"].is_null();
    let Some(own) = install.declared_by.as_deref().filter(prunes) else { return Ok(Vec::new()) };
    Ok(install.with_cascade(facts.counterpart(own)?, facts, listed_by, |owner, live| {
        live.filter(|live| is_deleted_by(owner, live)).map(takes_its_objects_along)
    }))
}

/// The status has each as `namespace_name_group_kind`.
pub fn listed_by(owner: &Value) -> Vec<Value> {
    let outlines = owner["status"]["inventory"]["entries"].items().iter().filter_map(|entry| {
        let (namespace, rest) = entry["id"].text().split_once('_')?;
        let [kind, group, name] = rest.rsplitn(3, '_').collect::<Vec<_>>()[..] else { return None };
        let metadata = json!({ "name": name.replace("__", ":"), "namespace": namespace });
        Some(json!({ "apiVersion": join_api_version(group, entry["v"].text()), "kind": kind, "metadata": metadata }))
    });
    outlines.collect()
}

/// Flux leaves one that another has labelled since.
fn is_deleted_by(owner: &Value, live: &Value) -> bool {
    let label = |key: &str| live.label(&format!("{}/{key}", owner.group()));
    let is_kept = match owner.group() {
        PREFIX => (FLUX.keeps)(live),
        _ => (helm::HELM_4.keeps)(live) || Kind::CRD.matches(live),
    };
    !is_kept && label("name") == Some(owner.name()) && label("namespace").is_none_or(|it| Some(it) == owner.namespace())
}

fn takes_its_objects_along(live: &Value) -> bool {
    let spec = &live["spec"];
    let deletes = match (live.group(), spec["deletionPolicy"].text()) {
        ("helm.toolkit.fluxcd.io", _) | (PREFIX, "Delete" | "WaitForTermination") => true,
        (PREFIX, "" | "MirrorPrune") => spec["prune"].is_true(),
        _ => false,
    };
    deletes && !spec["suspend"].is_true() && spec["kubeConfig"].is_null()
}
