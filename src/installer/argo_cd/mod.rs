//! Argo CD's sync.

mod project;

use std::collections::HashMap;
use std::sync::Arc;

pub use project::Project;

use super::helm::{self, hooks};
use super::{Advice, Apply, Behaviour, Install, Installer, LeftOut, Method, Phase, Schedule, kubectl};
use crate::base::json::{Json, Value, join_api_version, json};
use crate::base::object::{Kind, Object};
use crate::facts::{Facts, Known};

pub const ARGO_CD: Behaviour = Behaviour {
    id: "argocd",
    schedule,
    inventory,
    keeps: |live| own_options(live).any(|option| matches!(option, "Prune=false" | "Prune=confirm")),
    is_controller: true,
    retries: true,
    only_templates_charts: true,
    resolves_all_kinds_first: false,
    enforces_namespace_flag: false,
    missing_namespace: |install| {
        let has_none = install.declared_by.as_ref()?.body["spec"]["destination"]["namespace"].non_empty().is_none();
        has_none.then_some(("Argo CD", "`destination.namespace` in the Application"))
    },
    field_managers: &["argocd-controller", "kubectl", "kubectl-client-side-apply"],
    advice: Advice {
        create_namespace: Some("set the sync option CreateNamespace=true"),
        apply_server_side: "Add the sync option ServerSideApply=true to the application or to the object.",
        send_earlier: |needed, user, _| format!("Give {needed} a sync phase and wave no later than those of {user}."),
        send_later: |_| "Put these objects in a later sync wave than the backend.".to_owned(),
        keep_annotation: Some("argocd.argoproj.io/sync-options=Prune=false"),
        ..kubectl::ADVICE
    },
    ..kubectl::KUBECTL
};

/// The sync option that lets Argo CD go on although a kind is not served yet.
pub const SKIP_DRY_RUN: &str = "SkipDryRunOnMissingResource=true";
const HOOK: &str = "argocd.argoproj.io/hook";
/// An object whose annotation names none of these, in this spelling, is never sent, unless it is a hook of Helm too.
const HOOK_TYPES: [&str; 5] = ["PreSync", "Sync", "PostSync", "SyncFail", "Skip"];

/// Whether a sync option, such as `Replace=true`, is set on the object or on its whole Application.
pub fn has_sync_option(install: &Install, object: &Object, option: &str) -> bool {
    let own = own_options(object);
    let shared = install.declared_by.iter().flat_map(|it| it.body["spec"]["syncPolicy"]["syncOptions"].texts());
    install.installer == Installer::ArgoCd && own.chain(shared).any(|set| set == option)
}

fn own_options(object: &impl Json) -> impl Iterator<Item = &str> {
    object.annotation("argocd.argoproj.io/sync-options").unwrap_or_default().split(',').map(str::trim)
}

/// Those that an Application renders or takes values from.
pub fn sources(spec: &Value) -> &[Value] {
    let one = spec["sourceHydrator"].get("drySource").or(spec.get("source"));
    Some(spec["sources"].items()).filter(|all| !all.is_empty()).or(one.map(std::slice::from_ref)).unwrap_or_default()
}

/// What the live Application lists, if it prunes by itself, and what goes with each Application among those.
fn inventory(install: &Install, facts: &Facts) -> Known<Vec<Value>> {
    let prunes = |it: &&Object| {
        let automated = &it.body["spec"]["syncPolicy"]["automated"];
        // By default it refuses to prune everything.
        automated["prune"].is_true()
            && automated["enabled"] != false
            && (automated["allowEmpty"].is_true() || !install.objects.is_empty())
            && !["Prune=false", "Prune=confirm"].iter().any(|option| has_sync_option(install, it, option))
            && is_local(&it.body)
    };
    let Some(own) = install.declared_by.as_deref().filter(prunes) else { return Ok(Vec::new()) };
    let application = facts.counterpart(own)?;
    Ok(install.with_cascade(application, facts, listed_by, |owner, live| {
        let stays = Some(owner) != application && live.is_some_and(outlives_its_application);
        (!stays).then(|| live.is_some_and(takes_its_objects_along))
    }))
}

fn is_local(application: &Value) -> bool {
    let to = &application["spec"]["destination"];
    to["name"] == "in-cluster" || to["server"].text().contains("kubernetes.default.svc")
}

fn listed_by(application: &Value) -> Vec<Value> {
    let outlines = application["status"]["resources"].items().iter().filter(|it| !it["hook"].is_true()).map(|it| {
        let api_version = join_api_version(it["group"].text(), it["version"].text());
        let metadata = json!({ "name": it["name"], "namespace": it["namespace"] });
        json!({ "apiVersion": api_version, "kind": it["kind"], "metadata": metadata })
    });
    outlines.collect()
}

fn takes_its_objects_along(live: &Value) -> bool {
    live["metadata"]["finalizers"].texts().any(|it| it.starts_with("resources-finalizer.argocd.argoproj.io"))
        && !live["spec"]["syncPolicy"]["syncOptions"].texts().any(forbids_deletion)
        && !(ARGO_CD.keeps)(live)
        && is_local(live)
}

fn outlives_its_application(live: &Value) -> bool {
    Kind::CRD.matches(live) || (helm::HELM_4.keeps)(live) || own_options(live).any(forbids_deletion)
}

fn forbids_deletion(option: &str) -> bool {
    matches!(option, "Delete=false" | "Delete=confirm")
}

/// By phase, wave, kind and name. A wave must be healthy before the next one starts.
fn schedule(install: &Install, _: &Facts) -> Schedule {
    let id =
        |it: &Object| (Kind::of(it), it.namespace().unwrap_or(&install.namespace).to_owned(), it.name().to_owned());
    let last: HashMap<_, _> = install.objects.iter().enumerate().map(|(position, it)| (id(it), position)).collect();
    let (mut schedule, mut tasks) = (Schedule::default(), Vec::new());
    for (position, object) in install.objects.iter().cloned().enumerate() {
        match wave(&object) {
            _ if last[&id(&object)] != position && !object.name().is_empty() => {
                schedule.left_out.push((object, LeftOut::PassedOver))
            }
            Some(wave) => tasks.push((wave, object)),
            None => schedule.left_out.push((object, LeftOut::Hook)),
        }
    }
    pull_ahead_of_first_use(&mut tasks, &install.namespace);
    tasks.sort_by_cached_key(|(wave, it)| {
        (*wave, helm::kind_rank(it.kind(), Installer::ArgoCd).0, it.name().to_owned())
    });
    schedule.send(Phase::Namespace, install.implicit_namespace().map(|it| (apply(install, Phase::Namespace, &it), it)));
    for wave in tasks.chunk_by(|one, next| one.0 == next.0) {
        schedule.send(wave[0].0.0, wave.iter().map(|((phase, _), it)| (apply(install, *phase, it), Arc::clone(it))));
    }
    schedule
}

fn apply(install: &Install, phase: Phase, object: &Object) -> Apply {
    let has = |option| has_sync_option(install, object, option);
    let method = match has("ServerSideApply=true") || install.options.server_side == Some(true) {
        _ if has("Replace=true") => Method::Create,
        true if !has("ServerSideApply=false") => Method::ServerSide,
        _ => Method::ClientSide,
    };
    // The Application's own list does not give this one.
    let is_forced = own_options(object).any(|option| option == "Force=true");
    let is_hook = phase != Phase::Main || object.annotation(HOOK).is_some();
    let is_always_created = is_hook && (object.name().is_empty() || is_deleted_first(object));
    Apply {
        method,
        field_manager: "argocd-controller",
        is_strict: method == Method::ServerSide,
        forces_conflicts: true,
        // `kubectl auth reconcile` runs first, and makes a binding anew if its role changes.
        frees_name: is_always_created
            || method != Method::ServerSide && (is_forced || object.kind().ends_with("RoleBinding")),
        is_always_created,
        // Argo CD deletes hooks only when the whole sync has ended.
        is_deleted_on_success: false,
        generates_name: is_always_created,
        migrates_own_fields: false,
        is_awaited: phase != Phase::Namespace,
    }
}

/// Any other hook is applied over what its last run left.
fn is_deleted_first(hook: &Object) -> bool {
    let annotations = ["argocd.argoproj.io/hook-delete-policy", "helm.sh/hook-delete-policy"];
    let policies: Vec<_> =
        annotations.iter().flat_map(|key| hooks::words(hook, key)).filter(|it| !it.is_empty()).collect();
    policies.is_empty() || policies.iter().any(|policy| policy.replace('-', "") == "beforehookcreation")
}

/// The phase and wave in which the object is sent, if it is.
pub fn wave(object: &Object) -> Option<(Phase, i64)> {
    let types = object.annotation(HOOK).unwrap_or_default().split(',').map(str::trim);
    let types: Vec<_> = types.filter(|it| HOOK_TYPES.contains(it)).collect();
    let phases = [("PreSync", Phase::PreHook), ("Sync", Phase::Main), ("PostSync", Phase::PostHook)];
    let phase = match (object.annotation(HOOK), object.annotation(hooks::HOOK)) {
        _ if !types.is_empty() => phases.into_iter().find(|(name, _)| types.contains(name))?.1,
        (None, None | Some("crd-install")) => Phase::Main,
        _ => hooks::phases(object, "install").chain(hooks::phases(object, "upgrade")).min()?,
    };
    let wave = object.annotation("argocd.argoproj.io/sync-wave").and_then(|wave| wave.parse().ok());
    Some((phase, wave.unwrap_or_else(|| hooks::weight(object))))
}

/// Argo CD moves a Namespace or a CRD to the wave of the first object that needs it.
fn pull_ahead_of_first_use(tasks: &mut [((Phase, i64), Arc<Object>)], default_namespace: &str) {
    let mut first_use: HashMap<String, (Phase, i64)> = HashMap::new();
    for (wave, object) in tasks.iter() {
        for needed in [object.namespace().unwrap_or(default_namespace).to_owned(), Kind::of(&**object).to_string()] {
            first_use.entry(needed).and_modify(|first| *first = (*first).min(*wave)).or_insert(*wave);
        }
    }
    for (wave, object) in tasks {
        let provided = match object.kind() {
            "Namespace" => object.name().to_owned(),
            "CustomResourceDefinition" => Kind::defined_by(&**object).to_string(),
            _ => continue,
        };
        *wave = first_use.get(&provided).map_or(*wave, |first| (*first).min(*wave));
    }
}
