//! What an install creates, changes, restarts and deletes.

use rayon::prelude::*;

use super::DryRunResult;
use crate::base::finding::Place;
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::facts::{Facts, Source};
use crate::installer::helm::history;
use crate::installer::helm::hooks::HOOK;
use crate::k8s::{change, rollout, stateful_set};
use crate::plan::workloads::Controller;
use crate::plan::{BATCH, Plan, Step, Workload};

/// Hooks are left out: they run anew each time.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// The chart version that an upgrade starts from.
    pub from_version: Option<String>,
    pub is_upgrade: bool,
    pub created: Vec<Place>,
    pub changed: Vec<Place>,
    /// Those of the changed whose pods are replaced.
    pub restarted: Vec<Place>,
    pub deleted: Vec<Place>,
}

impl Changes {
    /// `None` unless all that the install sends, and all that it meets in the cluster, is known.
    pub fn of(plan: &Plan, facts: &Facts) -> Option<Self> {
        if plan.install.is_opaque || facts.target.source == Source::BuiltIn {
            return None;
        }
        let mut changes = Self { is_upgrade: plan.is_upgrade, ..Self::default() };
        let mut is_known = plan.pruning.gaps.is_empty();
        let lasting = plan.steps.par_iter().with_min_len(BATCH).filter(|step| step.is_from_input() && !step.is_hook());
        let change = |step| Step::live(step, facts).map(|live| live.map(|live| is_changed(plan, facts, step, live)));
        for (step, change) in lasting.map(|step| (step, change(step))).collect::<Vec<_>>() {
            match change {
                Ok(None) => changes.created.push(Place::of(&step.object)),
                Ok(Some(true)) => changes.changed.push(Place::of(&step.object)),
                Ok(Some(false)) => {}
                Err(_) => is_known = false,
            }
        }
        let restarted =
            plan.workloads.par_iter().with_min_len(BATCH).filter(|workload| restarts(plan, facts, workload));
        changes.restarted = restarted.map(|workload| Place::of(&workload.object)).collect();
        changes.deleted = plan.pruning.objects.iter().map(Place::in_cluster).collect();
        // A hook also deletes what has its name, and was no hook before.
        for hook in plan.steps.iter().filter(|it| it.is_hook() && !plan.install.behaviour().tracks_hooks) {
            let deletes = hook.apply.frees_name || hook.apply.is_deleted_on_success;
            let live = hook.live(facts).ok().flatten().filter(|it| deletes && it.annotation(HOOK).is_none());
            let place = live.map(Place::in_cluster).filter(|place| !changes.deleted.contains(place));
            changes.deleted.extend(place);
        }
        if plan.is_upgrade {
            let base = history::base_record(&history::of(&plan.install, facts).ok()?);
            changes.from_version = base.and_then(|it| history::stored_release(facts, it).ok()?.chart_version);
        }
        is_known.then_some(changes)
    }
}

fn restarts(plan: &Plan, facts: &Facts, workload: &Workload) -> bool {
    let Some(live) = workload.live(plan, facts).filter(|_| !workload.never_starts()) else { return false };
    let (object, replicas) = (&workload.object.body, workload.wanted_replicas(Some(live)));
    rollout::bounds(object, replicas).is_some()
        && !stateful_set::is_held_by_partition(object, replicas)
        && replaces_pods(plan, facts, workload, live) == Some(true)
}

/// Whether the update changes the pod template. Unlike the manifest, a dry run also shows each field that is removed.
pub fn replaces_pods(plan: &Plan, facts: &Facts, workload: &Workload, live: &Value) -> Option<bool> {
    // A bare pod is its own template.
    let field = if workload.controller == Controller::Pod { &Field::of(&["spec"]) } else { &workload.field };
    match stored(plan, facts, &plan.steps[workload.step], live) {
        Some(stored) => Some(field.read(stored) != field.read(live)),
        None => workload.replaces_pods(plan, facts, live),
    }
}

/// True of an object that is new, too. Where no dry run tells, a Secret may hold anything new.
pub fn changes_more_than_metadata(plan: &Plan, facts: &Facts, step: &Step) -> bool {
    let Some(live) = step.live(facts).ok().flatten().filter(|_| !step.is_hook()) else { return true };
    let is_content = |key: &str| !matches!(key, "metadata" | "status");
    match stored(plan, facts, step, live) {
        stored if Kind::SECRET.matches(live) => stored.is_none_or(|stored| content(stored) != content(live)),
        Some(stored) => {
            stored.entries().chain(live.entries()).any(|(key, _)| is_content(key) && stored[key] != live[key])
        }
        None => step.object.body.entries().any(|(key, sent)| is_content(key) && change::differs(sent, &live[key])),
    }
}

fn is_changed(plan: &Plan, facts: &Facts, step: &Step, live: &Value) -> bool {
    match stored(plan, facts, step, live) {
        Some(stored) => content(stored) != content(live),
        None => change::differs(plan.as_recorded(facts, step), live),
    }
}

/// The object as it will be stored, where a dry run shows that.
fn stored<'a>(plan: &'a Plan, facts: &'a Facts<'a>, step: &Step, live: &'a Value) -> Option<&'a Value> {
    match super::of_step(plan, facts, step).ok()?.verdict {
        DryRunResult::Accepted(stored) => Some(stored),
        DryRunResult::Unchanged => Some(live),
        _ => None,
    }
}

/// The object less the server's bookkeeping. A Secret comes without its values, so only the times at which its
/// managers last wrote tell of a change.
fn content(object: &Value) -> Value {
    let mut content = object.clone();
    content["status"] = Value::Null;
    let managers = (!Kind::SECRET.matches(object)).then_some("managedFields");
    for key in ["resourceVersion", "generation"].into_iter().chain(managers) {
        content["metadata"][key] = Value::Null;
    }
    content
}
