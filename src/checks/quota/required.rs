//! Pods that a cluster admits only where a quota covers them, as GKE does with the system-critical priority classes.

use super::ID;
use crate::base::finding::{Cause, Doubt, Finding};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::base::text::shell_word;
use crate::dry_run::{self, Reason};
use crate::k8s::quota::{self, QUOTA};
use crate::knowledge::distribution;
use crate::plan::Workload;
use crate::plan::needs::Needs;

pub fn judge(needs: &Needs, workload: &Workload) -> Option<Finding> {
    let (Needs { plan, facts, .. }, namespace) = (needs, workload.namespace.as_str());
    let class = workload.spec()["priorityClassName"].non_empty();
    // The limit is the API server's setting, so a refusal in a stand-in namespace holds in any.
    let (evidence, doubt) = match dry_run::of_pod(plan, facts, workload) {
        Ok(trial) => (trial.any_refusal().filter(|it| it.reason == Reason::QuotaRequired)?.message.clone(), None),
        Err(_) => {
            let class = class.filter(|_| namespace != "kube-system")?;
            let platform = distribution::distribution(facts.nodes().ok()?.first()?)?;
            platform.limited_priority_classes.iter().find(|limited| *limited == class)?;
            (format!("{} limits {class} outside kube-system", platform.name), Some(Doubt::PartialView))
        }
    };
    let is_by_scope = !evidence.contains("to consume");
    let covers = |quota: &Value| {
        let has_scope = quota["spec"]["scopeSelector"].is_object() || quota["spec"]["scopes"].is_array();
        (has_scope || !is_by_scope) && quota::applies(quota, &Kind::POD, workload.spec())
    };
    let state = workload.settled(needs.plan, needs.facts);
    let is_covered = match doubt {
        None => state.sent_in(&QUOTA, Some(namespace)).any(|quota| covers(&quota.body)),
        Some(_) => state.list_known(&QUOTA, Some(namespace)).into_iter().any(covers),
    };
    if is_covered || workload.never_starts() || plan.opaque_predecessor().is_some() {
        return None;
    }
    let (what, fix) = match class.filter(|_| is_by_scope) {
        Some(class) => {
            let scope = format!("{{scopeName: PriorityClass, operator: In, values: [{}]}}", shell_word(class));
            let spec = format!("{{hard: {{pods: 1000}}, scopeSelector: {{matchExpressions: [{scope}]}}}}");
            (
                format!("PriorityClass {class}"),
                format!("Add a ResourceQuota with `spec: {spec}`, or use another class."),
            )
        }
        None => ("them".to_owned(), "Add a ResourceQuota for what the refusal names.".to_owned()),
    };
    let title = workload.title();
    let message =
        format!("the pods of {title} are refused, as no ResourceQuota in namespace {namespace} covers {what}");
    let finding =
        Finding::new(ID, Cause::of("quota-required", &[namespace]), message).doubt(doubt).evidence([evidence]);
    Some(needs.at_stake(workload, finding.fix(fix).at(workload.place(&Field::of(&["priorityClassName"])))))
}
