//! The rights that an install takes, each with its purpose.

use super::Want;
use crate::base::finding::{Doubt, Place};
use crate::base::json::Json;
use crate::base::object::Kind;
use crate::plan::needs::Needs;

use crate::installer::Right;

use crate::k8s::rbac::Permission;
use crate::plan::{Phase, Step};

pub fn of(needs: &Needs) -> Vec<Want> {
    let Needs { plan, facts, .. } = *needs;
    let of_step = |step| {
        let has_pods = |step: &Step| plan.workloads.iter().any(|workload| workload.step == step.index);
        let rights = (plan.install.behaviour().rights)(&plan.install, step, facts, has_pods(step));
        rights.into_iter().filter_map(move |right| want(needs, step, right))
    };
    plan.steps.iter().filter(|step| step.resource().is_some()).flat_map(of_step).chain(deletions(needs)).collect()
}

fn want(needs: &Needs, step: &Step, Right { verb, has_name, doubt }: Right) -> Option<Want> {
    let (object, resource) = (&step.object, step.resource()?);
    let name = has_name.then(|| object.name());
    let purpose = match step.phase {
        Phase::ReleaseRecord => step.title(),
        Phase::Namespace => "--create-namespace".to_owned(),
        _ => format!("{} objects", object.kind()),
    };
    // Every installer needs these, so they do not rest on a guess of which one it is.
    let is_common = step.is_from_input() && matches!(verb, "get" | "create");
    // A request that names a namespace counts as one within it.
    let own_name = name.filter(|_| Kind::NAMESPACE.matches(&**object) && step.live(needs.facts) != Ok(None));
    Some(Want {
        namespace: object.namespace().or(own_name).map(str::to_owned),
        permission: Permission::new(verb, &resource.group, &resource.plural, name),
        purpose,
        reason: String::new(),
        doubt: doubt.or(needs.plan.installer_doubt().filter(|_| !is_common)),
        step: step.index,
        place: step.place(),
    })
}

fn deletions<'a>(needs: &'a Needs) -> impl Iterator<Item = Want> + 'a {
    needs.plan.pruning.objects.iter().filter_map(|live| {
        let resource = needs.facts.discovery().ok()?.serving(live)?;
        Some(Want {
            namespace: live.namespace().map(str::to_owned),
            permission: Permission::new("delete", &resource.group, &resource.plural, Some(live.name())),
            purpose: format!("{} objects that the upgrade drops", live.kind()),
            reason: String::new(),
            doubt: needs.plan.install.behaviour().ignores_failed_prune.then_some(Doubt::Survivable),
            step: needs.plan.steps.len(),
            place: Some(Place::in_cluster(live)),
        })
    })
}
