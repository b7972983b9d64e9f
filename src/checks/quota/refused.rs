//! What dry runs tell of quotas that we cannot read.

use super::{Additions, ID, cause};
use crate::base::finding::{Doubt, Finding, Place};
use crate::base::text::shell_word;
use crate::dry_run::{self, Reason, Refusal};
use crate::plan::needs::Needs;

pub fn in_namespace(needs: &Needs, namespace: &str, additions: &Additions) -> Vec<Finding> {
    let workloads = additions.workloads.iter().filter(|workload| !workload.never_starts());
    let mut findings = Vec::new();
    for workload in workloads.clone() {
        let Some(refusal) = dry_run::pod_refusal(needs.plan, needs.facts, workload) else { continue };
        let Some(finding) = report(namespace, &format!("the pods of {}", workload.title()), &refusal) else {
            continue;
        };
        let may_give_back =
            needs.plan.is_upgrade || workloads.clone().any(|other| other.live(needs.plan, needs.facts).is_some());
        let may_fit = refusal.message.contains("exceeded quota") && may_give_back;
        let finding = finding
            .doubt_for(Doubt::MayBeProvided, may_fit.then_some("the pods that the install replaces may make room"));
        findings.push(needs.at_stake(workload, finding.at(Place::of(&workload.object))));
    }
    for step in additions.steps.iter().filter(|step| step.is_from_input()) {
        let finding = dry_run::step_refusal(needs.plan, needs.facts, step)
            .and_then(|refusal| report(namespace, "objects of the install", &refusal));
        findings.extend(finding.map(|finding| finding.at(Place::of(&step.object))));
    }
    findings
}

fn report(namespace: &str, subject: &str, refusal: &Refusal) -> Option<Finding> {
    let fix = format!(
        "Meet the quota, or have it changed. An administrator sees it with `kubectl describe quota -n {}`.",
        shell_word(namespace)
    );
    let message = format!("the quota of namespace {namespace} refuses {subject}");
    matches!(refusal.reason, Reason::QuotaExceeded | Reason::QuotaMustSpecify)
        .then(|| Finding::new(ID, cause(namespace, ""), message).evidence([&refusal.message]).fix(fix))
}
