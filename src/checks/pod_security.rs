//! Whether Pod Security admits the install's pods.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, json};
use crate::base::object::Kind;
use crate::base::text;
use crate::dry_run::{self, DryRunResult, Reason, Trial};
use crate::facts::{self, Facts, Known, Unknown};
use crate::k8s::locate;
use crate::k8s::pod_security::{ENFORCE_LABEL, Level, Policy, Violation};
use crate::knowledge::distribution;
use crate::plan::workloads::Controller;
use crate::plan::{Plan, Step, Workload};

pub const CHECK: Check = Check {
    id: CheckId::PodSecurity,
    summary: "Pod Security admits every pod",
    manual: include_str!("pod_security.md"),
    run,
};

const STANDARDS: &str = "https://kubernetes.io/docs/concepts/security/pod-security-standards/";
const EVIDENCE_PER_WORKLOAD: usize = 6;

/// A workload whose pods are refused.
struct Refused<'a> {
    workload: &'a Workload,
    level: Level,
    /// The namespace has no label, and the level is the API server's setting.
    is_cluster_default: bool,
    /// The strictest level that would admit it.
    needs: Level,
    violations: Vec<Violation>,
    /// For when admission changed the pod in a way that the template does not show.
    server_says: Option<String>,
    doubt: Option<Doubt>,
}

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let mut groups: BTreeMap<(&str, bool), Vec<Refused<'_>>> = BTreeMap::new();
    for workload in plan.workloads.iter().filter(|it| it.implied.as_ref().is_none_or(|it| !it.escapes_pod_security)) {
        if let Some(refused) = findings.known(CheckId::PodSecurity, judge(plan, facts, workload)).flatten() {
            groups.entry((&workload.namespace, refused.doubt.is_none())).or_default().push(refused);
        }
    }
    for ((namespace, _), refused) in groups {
        let parts = refused.chunks(1).map(|one| finding(namespace, one));
        let mut finding = finding(namespace, &refused).parts(parts);
        if let Some(implied) = &refused[0].workload.implied {
            let fix = finding.fix.clone();
            finding = implied.citation.cite(finding).fix(fix);
        }
        findings.add(finding);
    }
}

/// The first pods may be in before a later step raises the level.
fn doubt(plan: &Plan, facts: &Facts, workload: &Workload) -> Option<Doubt> {
    let step = &plan.steps[workload.step];
    let sets_level = |later: &Step| later.object.label(ENFORCE_LABEL).is_some();
    let label_now = || facts.get(&Kind::NAMESPACE, None, &workload.namespace).ok().flatten()?.label(ENFORCE_LABEL);
    let may_come_first = (plan.steps_for(&Kind::NAMESPACE, None, &workload.namespace))
        .any(|later| later.index > step.index && sets_level(later) && later.object.label(ENFORCE_LABEL) != label_now());
    match &workload.implied {
        Some(implied) => implied.citation.doubt.or(implied.nodes_are_guessed.then_some(Doubt::NotModelled)),
        None if may_come_first => Some(Doubt::Timing),
        None => workload.admission_doubt(plan, facts),
    }
}

fn judge<'a>(plan: &Plan, facts: &Facts, workload: &'a Workload) -> Known<Option<Refused<'a>>> {
    let labels = workload.when_admitted(plan, facts).namespace_labels(&workload.namespace);
    let (trial, version) = (dry_run::of_pod(plan, facts, workload), facts.version());
    let minor = version?.minor().unwrap_or(u32::MAX);
    let planned = labels.map(|labels| Policy::of_namespace(&json!({"metadata": {"labels": labels}}), minor));
    let trial = trial.and_then(|trial| under_same_policy(facts, trial, workload, &planned, minor));

    let (policy, server_says) = match trial.as_ref().map(|trial| &trial.verdict) {
        Ok(DryRunResult::Refused(refusal)) if let Reason::PodSecurity(level) = &refusal.reason => {
            let minor = planned.as_ref().ok().copied().flatten().map_or(minor, |policy| policy.minor);
            (Policy { level: Level::named(level), minor }, Some(refusal.message.clone()))
        }
        Ok(DryRunResult::Refused(_)) | Err(_) => match planned.clone()? {
            Some(policy) => (policy, None),
            None => match default_of_system(facts, &workload.namespace).filter(|_| trial.is_err()) {
                Some(level) => (Policy { level, minor }, None),
                None => return trial.map(|_| None),
            },
        },
        Ok(_) => return Ok(None),
    };
    // A dry run in a stand-in namespace still shows what mutating webhooks add.
    let admitted = dry_run::of_pod(plan, facts, workload).ok().and_then(|trial| trial.accepted());
    let pod = admitted.unwrap_or(workload.first_pod());
    let (needs, violations) = (Policy::strictest_for(pod, policy.minor), policy.violations(pod));
    if violations.is_empty() && server_says.is_none() {
        return Ok(None);
    }
    if let Some(unknown) = completed_by_others(plan, facts, workload).filter(|_| needs == Level::Baseline) {
        return Err(unknown);
    }
    let is_cluster_default = planned == Ok(None);
    let is_presumed = is_cluster_default && server_says.is_none();
    let doubt = doubt(plan, facts, workload).or(is_presumed.then_some(Doubt::PartialView));
    Ok(Some(Refused { workload, level: policy.level, is_cluster_default, needs, violations, server_says, doubt }))
}

/// The level that the nodes' operating system sets up for namespaces with no label, unless it was changed.
fn default_of_system(facts: &Facts, namespace: &str) -> Option<Level> {
    let system = distribution::system(facts.nodes().ok()?.first()?)?;
    system.pod_security.as_deref().filter(|_| namespace != "kube-system").map(Level::named)
}

/// A dry run counts only if the namespace that it ran in enforces what the pod's own will.
fn under_same_policy<'a>(
    facts: &Facts,
    trial: Trial<'a>,
    workload: &Workload,
    planned: &Known<Option<Policy>>,
    minor: u32,
) -> Known<Trial<'a>> {
    let name = if trial.is_in_own_namespace() { &workload.namespace } else { dry_run::stand_in_namespace(facts) };
    let tried = facts.get(&Kind::NAMESPACE, None, name).map(|namespace| Policy::of_namespace(namespace?, minor));
    let is_same = match (&tried, planned) {
        (Ok(tried), Ok(planned)) => tried == planned,
        (_, Ok(Some(_))) => false,
        _ => trial.is_in_own_namespace(),
    };
    let message = "the cluster's default Pod Security level could not be tried";
    let fix = "Create the namespace, and check again.";
    if is_same { Ok(trial) } else { Err(Unknown::new(facts::Reason::NotModelled, message, fix)) }
}

/// `restricted` asks for settings, which something else may supply where the template has none.
fn completed_by_others(plan: &Plan, facts: &Facts, workload: &Workload) -> Option<Unknown> {
    let who = match workload.implied.is_some() || workload.controller == Controller::Custom {
        true => "an operator",
        false if workload.faces_constraints(plan, facts) => "a SecurityContextConstraints",
        false => return None,
    };
    let message = format!("{who} completes the security context of some pods, so the restricted level was not judged");
    Some(Unknown::new(facts::Reason::NotModelled, message, "After the install, run `kube-precheck diagnose`."))
}

fn finding(namespace: &str, refused: &[Refused<'_>]) -> Finding {
    let first = &refused[0];
    let titles = text::list_some(refused.iter().map(|refused| refused.workload.title()), 3);
    let source = if first.is_cluster_default { ", the cluster's default" } else { "" };
    let when = if first.doubt.is_none() { "the pods" } else { "any new pod" };
    let message = format!(
        "namespace {namespace} enforces Pod Security {}{source}, which refuses {when} of {titles}",
        first.level
    );
    let needs = refused
        .iter()
        .map(|it| if it.needs < it.level { it.needs } else { Level::Privileged })
        .min()
        .unwrap_or(Level::Privileged);
    let fix = format!(
        "Change the pods to meet the standard or, if they need these rights, relabel the namespace where it is defined: \
         kubectl label namespace {} {ENFORCE_LABEL}={needs} --overwrite",
        text::shell_word(namespace)
    );
    Finding::new(CheckId::PodSecurity, Cause::of("pod-security", &[namespace]), message)
        .doubt(first.doubt)
        .fix(fix)
        .links([STANDARDS])
        .evidence(refused.iter().flat_map(Refused::evidence))
        .places(refused.iter().map(Refused::place))
}

impl Refused<'_> {
    fn evidence(&self) -> Vec<String> {
        let mut lines: Vec<String> =
            self.violations.iter().map(|it| format!("{}: {} {}", it.control, it.field, it.problem)).collect();
        if lines.len() > EVIDENCE_PER_WORKLOAD {
            let rest = lines.split_off(EVIDENCE_PER_WORKLOAD - 1).len();
            lines.push(format!("{rest} more violations"));
        }
        lines.extend(self.server_says.clone().filter(|_| self.violations.is_empty()));
        lines.into_iter().map(|line| format!("{}: {line}", self.workload.title())).collect()
    }

    fn place(&self) -> Place {
        let field = self.violations.first().and_then(|violation| violation.field.strip_prefix("spec."));
        self.workload.place(&locate::field(self.workload.spec(), field.unwrap_or_default()))
    }
}
