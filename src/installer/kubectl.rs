//! `kubectl apply`: each object as written, with no hooks, no waiting and no pruning.

use super::{Advice, Apply, Behaviour, Install, Method, Phase, Right, Schedule, Step};
use crate::base::finding::Doubt;
use crate::facts::Facts;
use crate::k8s::change;

pub const KUBECTL: Behaviour = Behaviour {
    id: "kubectl",
    schedule,
    lasts: |_| true,
    marks: |_, _| None,
    rights: |_, step, facts, _| {
        (!step.is_server_side()).then(|| Right::to("get")).into_iter().chain(rights_to_write(step, facts)).collect()
    },
    inventory: |_, _| Ok(Vec::new()),
    keeps: |_| false,
    tracks_hooks: true,
    ignores_failed_prune: false,
    is_controller: false,
    retries: false,
    dry_runs_first: false,
    only_templates_charts: false,
    resolves_all_kinds_first: true,
    resolves_hooks_late: false,
    enforces_namespace_flag: true,
    missing_namespace: |_| None,
    field_managers: &["kubectl", "kubectl-client-side-apply"],
    advice: ADVICE,
};

pub const ADVICE: Advice = Advice {
    create_namespace: None,
    apply_server_side: "Install with `kubectl apply --server-side`, and check with --server-side.",
    force_conflicts: "apply with --force-conflicts",
    send_earlier: |needed, user, _| format!("Put {needed} ahead of {user} in the input."),
    send_later: |backend| format!("Apply these objects in a second step, once {backend} is ready."),
    keep_annotation: None,
};

fn schedule(install: &Install, _: &Facts) -> Schedule {
    let (method, field_manager) = match install.options.server_side {
        Some(true) => (Method::ServerSide, "kubectl"),
        _ => (Method::ClientSide, "kubectl-client-side-apply"),
    };
    let forces_conflicts = install.options.force_conflicts;
    let apply = Apply { method, field_manager, is_strict: true, forces_conflicts, ..Apply::default() };
    let mut schedule = Schedule::default();
    schedule.send(Phase::Main, install.objects.iter().map(|object| (apply, object.clone())));
    schedule
}

pub fn rights_to_write(step: &Step, facts: &Facts) -> Vec<Right> {
    let is_applied = step.is_server_side();
    let patch = |is_sure: bool| Right { doubt: (!is_sure).then_some(Doubt::PartialView), ..Right::to("patch") };
    match step.live(facts) {
        Ok(None) => rights_to_create(step),
        Ok(Some(_)) if step.apply.method == Method::Replace => vec![Right::to("update")],
        // A client-side apply sends no empty patch.
        Ok(Some(live)) => vec![patch(is_applied || change::differs(&step.object.body, live))],
        Err(_) => vec![Right { verb: "create", has_name: is_applied, ..patch(false) }, patch(is_applied)],
    }
}

pub fn rights_to_create(step: &Step) -> Vec<Right> {
    if step.is_server_side() { vec![Right::to("patch"), Right::to("create")] } else { vec![Right::POST] }
}
