//! Puts a cause to the cluster: whether it still holds, and what the checks know of the reason behind it.

use std::sync::Arc;

use super::cause::Cause;
use super::products::Worded;
use super::signature::Weight;
use crate::base::finding::{self, CheckId, Doubt, Finding, Findings, Unchecked};
use crate::base::json::{Json, Value, json};
use crate::base::object::{Kind, Object};
use crate::checks::CHECKS;
use crate::dry_run;
use crate::facts::{Facts, Reason};
use crate::installer::Install;
use crate::plan::Plan;

pub fn explain(cause: &Cause, facts: &Facts, gaps: &mut Findings) -> Vec<Worded> {
    let mut finding = cause.finding();
    if exists_now(cause, cause.fields.get("namespace"), facts) {
        finding.fix = format!("It exists now: run the install again. For the next time: {}", finding.fix);
    }
    if cause.is("image-pull") && facts.target.images.registries {
        finding = super::image::with_the_registrys_word(finding, cause, facts, gaps);
    }
    if cause.fields.get("recovered").is_some() {
        "The workloads are ready now: run the install again, with a longer time-out.".clone_into(&mut finding.fix);
    }
    if cause.fields.get("gone").is_some() && cause.weight() < Weight::Cause {
        "Its pod is gone, and its log with it. Install again with `kube-precheck diagnose --wait 5m` beside it."
            .clone_into(&mut finding.fix);
    }
    // With no more to go on, pods that the scheduler turns down in the same words have one cause.
    if let Some(reasons) = cause.fields.get("reasons") {
        let without_counts = reasons.split(' ').filter(|word| word.parse::<usize>().is_err());
        finding.cause = finding::Cause::of("unschedulable", &[&Vec::from_iter(without_counts).join(" ")]);
    }
    let findings = match &cause.blocked {
        Some(pod) if cause.is_error() => with_checks(cause, finding, &plan_of(pod, cause, facts), facts, gaps),
        _ => with_stored_manifest(cause, finding, facts),
    };
    findings.into_iter().map(|finding| Worded::of(cause, finding)).collect()
}

/// Whether the object or key that was missing has been created since.
pub fn exists_now(cause: &Cause, namespace: Option<&str>, facts: &Facts) -> bool {
    let field = |name| cause.fields.get(name).unwrap_or_default();
    if cause.is("key-missing") {
        let store = facts.get(&Kind::new("", field("store")), namespace, field("source")).ok().flatten();
        return store.is_some_and(|store| cause.fields.all("key").iter().all(|key| !store["data"][key].is_null()));
    }
    lacked(cause, namespace)
        .is_some_and(|(kind, namespace, name)| matches!(facts.get(&kind, namespace, name), Ok(Some(_))))
}

/// The object that is missing, or that lacks a key.
pub fn lacked<'a>(cause: &'a Cause, namespace: Option<&'a str>) -> Option<(Kind, Option<&'a str>, &'a str)> {
    let lacks = cause.signature.lacks.as_deref().or(cause.fields.get("store"))?;
    let (name, group) = lacks.split_once('.').unwrap_or((lacks, ""));
    let kind = Kind::new(group, name);
    let namespace = if group.is_empty() && kind != Kind::NAMESPACE { Some(namespace?) } else { None };
    Some((kind, namespace, cause.fields.get("missing").or(cause.fields.get("source"))?))
}

pub fn plan_from(objects: Vec<Value>, adjust: impl FnOnce(&mut Install), facts: &Facts) -> Plan {
    let namespace = objects.iter().find_map(Json::namespace).unwrap_or("default").to_owned();
    let objects = objects.into_iter().map(|object| Arc::new(Object::unwritten(object))).collect();
    let mut install = Install::new("the cluster", &namespace, objects);
    adjust(&mut install);
    Plan::build(&Arc::new(install), facts)
}

pub fn run_checks(ids: &[CheckId], plan: &Plan, facts: &Facts) -> Findings {
    let mut findings = Findings::default();
    CHECKS.iter().filter(|check| ids.contains(&check.id)).for_each(|check| (check.run)(plan, facts, &mut findings));
    findings.merged()
}

/// Creating the pod once more, under another name, so that the checks do not take it for one that is in place.
fn plan_of(pod: &Value, cause: &Cause, facts: &Facts) -> Plan {
    let name = format!("{}-twin", pod.name());
    let metadata = json!({"name": name, "namespace": pod.namespace(), "labels": pod.labels()});
    let twin = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod["spec"]});
    let mut plan = plan_from(vec![twin], |_| (), facts);
    for workload in &mut plan.workloads {
        cause.workload().unwrap_or(pod.name()).clone_into(&mut workload.name);
        workload.stands_for = Some(cause.fields.get("object").unwrap_or(pod.name()).to_owned());
    }
    plan
}

fn with_checks(cause: &Cause, seen: Finding, plan: &Plan, facts: &Facts, gaps: &mut Findings) -> Vec<Finding> {
    let checks: &[CheckId] = match cause.signature.check {
        CheckId::Scheduling if cause.is("unschedulable") => {
            &[CheckId::Accelerator, CheckId::Scheduling, CheckId::Storage]
        }
        CheckId::Storage if cause.is("claim-unbound") => &[CheckId::Storage],
        CheckId::Reference => &[CheckId::Reference],
        // What an SCC admits depends on who asks.
        CheckId::PodSecurity | CheckId::Quota | CheckId::Webhook if !cause.is("security-context-constraints") => {
            return vec![unless_admitted(seen, plan, facts)];
        }
        _ => return vec![seen],
    };
    let Findings { found, unchecked } = run_checks(checks, plan, facts);
    let subject = lacked(cause, cause.fields.get("namespace"));
    let subject = subject.map(|(kind, namespace, name)| finding::Cause::absent(&kind, namespace, name));
    let is_reason = |finding: &Finding| finding.is_certain() && subject.as_ref().is_none_or(|it| *it == finding.cause);
    let (reasons, doubts): (Vec<Finding>, Vec<Finding>) = found.into_iter().partition(is_reason);
    if reasons.is_empty() {
        let needed = unchecked.into_iter().filter(|gap| gap.reason != Reason::NotRequested && subject.is_none());
        gaps.unchecked.extend(needed.map(|gap| Unchecked { objects: seen.objects.clone(), ..gap }));
        let doubts = doubts.into_iter().filter(|_| subject.is_none());
        return vec![doubts.fold(seen, |seen, doubt| seen.evidence([doubt.message]).nodes(doubt.nodes))];
    }
    reasons.into_iter().map(|reason| cause.support(Finding { objects: cause.places.clone(), ..reason })).collect()
}

/// Where no event is left of a revision that was rolled back, the checks look at its workloads.
fn with_stored_manifest(cause: &Cause, seen: Finding, facts: &Facts) -> Vec<Finding> {
    let Some(attempted) = cause.attempted.as_ref().filter(|it| !it.workloads.is_empty()) else { return vec![seen] };
    let home = cause.fields.get("namespace").unwrap_or_default();
    let plan = plan_from(attempted.workloads.clone(), |install| home.clone_into(&mut install.namespace), facts);
    // The rollback took away what that revision brought along.
    let absence = |it: &Value| finding::Cause::absent(&Kind::of(it), it.namespace().or(Some(home)), it.name());
    let brought: Vec<finding::Cause> = attempted.objects.iter().map(absence).collect();
    let found = run_checks(&[CheckId::Reference, CheckId::Scheduling], &plan, facts).found;
    let reasons = found.into_iter().filter(|finding| finding.is_certain() && !brought.contains(&finding.cause));
    let reasons: Vec<Finding> = reasons.map(|reason| cause.support(reason.doubt(cause.doubt))).collect();
    if reasons.is_empty() { vec![seen] } else { reasons }
}

/// A controller backs off for many minutes, so its last refusal can outlast the fault.
fn unless_admitted(refused: Finding, plan: &Plan, facts: &Facts) -> Finding {
    let trial = plan.workloads.first().and_then(|pod| dry_run::of_pod(plan, facts, pod).ok());
    if !trial
        .is_some_and(|trial| trial.accepted().is_some() && trial.is_in_own_namespace() && trial.stand_ins.is_empty())
    {
        return refused;
    }
    let fix = "The API server admits such a pod now. The controller tries again by itself, or after `kubectl rollout restart`.";
    refused.doubt(Doubt::Harmless).fix(fix)
}
