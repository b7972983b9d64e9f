//! The namespace's LimitRanges, as they will be, against each pod and claim.

use super::Subject;
use crate::base::finding::{Cause, CheckId, Doubt, Findings, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text;
use crate::dry_run::{DryRunResult, Reason, Trial};
use crate::k8s::pod_defaults::{self, LIMIT_RANGE};
use crate::k8s::quantity::Resources;
use crate::k8s::{limit_range, pod};

pub fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let object = subject.object;
    let claims = match object.kind() {
        "PersistentVolumeClaim" => std::slice::from_ref(object),
        "StatefulSet" if subject.step.live(subject.facts) == Ok(None) => object["spec"]["volumeClaimTemplates"].items(),
        _ => &[],
    };
    let Some(namespace) = object.namespace().filter(|_| Kind::POD.matches(object) || !claims.is_empty()) else {
        return;
    };
    // A rule does not say what an operator's pod requests.
    if subject.workload.is_some_and(|workload| workload.implied.is_some()) {
        return;
    }
    let is_changed = subject.state.sent_in(&LIMIT_RANGE, Some(namespace)).next().is_some();
    let trial = subject
        .trial
        .as_ref()
        .ok()
        .filter(|trial| trial.is_in_own_namespace() && !is_changed && object.kind() != "StatefulSet");
    let server_says = match trial {
        Some(Trial { verdict: DryRunResult::Refused(refusal), .. }) => {
            Some(&refusal.message).filter(|_| refusal.reason == Reason::LimitRange)
        }
        Some(_) => return,
        None => None,
    };
    let ranges = match subject.state.list(&LIMIT_RANGE, Some(namespace)) {
        Err(unknown) if server_says.is_none() => {
            return findings.skip(Unchecked::because(CheckId::Admission, &unknown));
        }
        ranges => ranges.unwrap_or_default(),
    };
    let mut breaches = if claims.is_empty() { of_pod(&object["spec"], &ranges) } else { of_claims(claims, &ranges) };
    if breaches.is_empty() {
        breaches.extend(server_says.map(|message| (ranges.first().map_or("", |range| range.name()), message.clone())));
    }
    for (name, breach) in breaches {
        // A LimitRange that comes after the workload may be too late for its first pods.
        let earlier = subject.plan.before(subject.step, subject.facts).get(&LIMIT_RANGE, Some(namespace), name);
        let is_certain = server_says.is_some() || matches!(earlier, Ok(Some(_)));
        let message = format!("LimitRange {name} of namespace {namespace} refuses {}: {breach}", subject.title());
        let fix = format!(
            "Set requests and limits within the bounds that this shows: kubectl describe limitrange -n {}",
            text::shell_word(namespace)
        );
        let finding =
            subject.refused(Cause::of("limit-range", &[namespace, name]), message).doubt_if(!is_certain, Doubt::Timing);
        findings.add(finding.fix(fix).evidence([format!("{}: {breach}", subject.title())]));
    }
}

/// Each breach with the name of its LimitRange.
fn of_pod<'a>(spec: &Value, ranges: &[&'a Value]) -> Vec<(&'a str, String)> {
    let mut defaulted = spec.clone();
    pod_defaults::apply_limit_ranges(&mut defaulted, ranges.iter().copied());
    let mut found = Vec::new();
    for range in ranges {
        for (container, written) in pod::containers(&defaulted).zip(pod::containers(spec)) {
            let requests = pod::container_requests(container.value);
            let limits = Resources::of(&container.value["resources"]["limits"]);
            let own_limits = Resources::of(&written.value["resources"]["limits"]);
            let mut breaches = limit_range::breaches(range, "Container", &requests, &limits);
            breaches.extend(limit_range::above_default_limit(range, &requests, &limits, &own_limits));
            found.extend(
                breaches
                    .iter()
                    .map(|breach| (range.name(), format!("container {}: {breach}", container.value["name"].text()))),
            );
        }
        let breaches = limit_range::breaches(range, "Pod", &pod::requests(&defaulted), &pod::limits(&defaulted));
        found.extend(breaches.into_iter().map(|breach| (range.name(), breach)));
    }
    found
}

fn of_claims<'a>(claims: &[Value], ranges: &[&'a Value]) -> Vec<(&'a str, String)> {
    let mut found = Vec::new();
    for (claim, range) in claims.iter().flat_map(|claim| ranges.iter().map(move |range| (claim, range))) {
        let requests = Resources::of(&claim["spec"]["resources"]["requests"]);
        let breaches = limit_range::breaches(range, "PersistentVolumeClaim", &requests, &requests);
        found.extend(breaches.iter().map(|breach| (range.name(), format!("claim {}: {breach}", claim.name()))));
    }
    found
}
