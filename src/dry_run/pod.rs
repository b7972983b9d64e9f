//! A workload's pod as the scheduler and the quota will see it.

use super::of_pod;
use crate::base::json::{Json, Value};
use crate::facts::{Facts, Unknown};
use crate::k8s::pod_defaults::{self, LIMIT_RANGE};
use crate::plan::{Plan, Workload};

pub struct EffectivePod {
    pub pod: Value,
    /// The server has shown the pod as admission leaves it.
    pub is_from_server: bool,
    /// Why it may lack some of its defaults.
    pub gap: Option<Unknown>,
}

/// Only a dry run shows what webhooks add, and only the plan what the install itself changes, so both go into it.
pub fn effective_pod(plan: &Plan, facts: &Facts, workload: &Workload) -> EffectivePod {
    let mut pod = workload.first_pod().clone();
    let spec = &mut pod["spec"];
    let mut gap = plan.add_pod_defaults(facts, &plan.steps[workload.step], &workload.namespace, spec).err();
    let trial = workload.implied.is_none().then(|| of_pod(plan, facts, workload).ok()).flatten();
    let Some((admitted, trial)) = trial.and_then(|trial| Some((&trial.accepted()?["spec"], trial))) else {
        return EffectivePod { pod, is_from_server: false, gap };
    };
    pod_defaults::add_tolerations(spec, admitted["tolerations"].items().iter().cloned());
    if trial.is_in_own_namespace() {
        if plan.sent_in(&LIMIT_RANGE, Some(&workload.namespace)).next().is_none() {
            ["containers", "initContainers"].into_iter().for_each(|list| spec[list] = admitted[list].clone());
            gap = None;
        }
        for list in ["containers", "initContainers"] {
            let own = spec[list].items();
            let injected = admitted[list].items().iter().filter(|it| own.iter().all(|own| own["name"] != it["name"]));
            spec[list] = own.iter().chain(injected).cloned().collect();
        }
        for field in ["nodeSelector", "overhead"].into_iter().filter(|field| admitted[field].is_object()) {
            spec[field].merge(&admitted[field]);
        }
        if spec["priorityClassName"].is_null() {
            spec["priorityClassName"] = admitted["priorityClassName"].clone();
        }
    }
    EffectivePod { pod, is_from_server: true, gap }
}
