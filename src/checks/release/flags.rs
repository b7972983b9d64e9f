//! Flags that Helm 4 refuses together with the release's apply method.

use super::ID;
use crate::base::finding::{Cause, Finding};
use crate::facts::Facts;
use crate::installer::Installer;
use crate::plan::{Phase, Plan};

pub fn fault(plan: &Plan, facts: &Facts) -> Option<Finding> {
    let (install, options) = (&plan.install, &plan.install.options);
    let has_flag = options.force_conflicts || options.force_replace;
    if !has_flag || install.installer != Installer::Helm4 || install.declared_by.is_some() {
        return None;
    }
    let is_server_side = plan.steps.iter().find(|step| step.is_from_input())?.is_server_side();
    let in_phase = |phase| plan.steps.iter().filter(move |step| step.phase == phase);
    // A first install only creates, and minds neither flag in that, unless it adopts an object.
    let updates = plan.is_upgrade || in_phase(Phase::Main).any(|step| matches!(step.live(facts), Ok(Some(_))));
    let (message, fix) = match (options.force_conflicts, options.force_replace) {
        (true, true) => ("--force-conflicts together with --force-replace", "Leave out one of them."),
        (true, _) if !is_server_side && (updates || in_phase(Phase::Crds).count() > 0) => (
            "--force-conflicts, since it applies this release client-side",
            "Leave out --force-conflicts, or pass --server-side=true.",
        ),
        (_, true) if is_server_side && updates => (
            "--force-replace, since it applies this release server-side",
            "Leave out --force-replace, or pass --server-side=false.",
        ),
        _ => return None,
    };
    let finding = Finding::new(ID, Cause::of("force-flags", &[&install.id]), format!("Helm refuses {message}"));
    let origin =
        (plan.is_upgrade && options.server_side.is_none()).then_some("an upgrade keeps the last revision's method");
    Some(finding.doubt(plan.installer_doubt()).evidence(origin).fix(fix))
}
