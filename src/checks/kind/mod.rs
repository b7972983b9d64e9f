//! Kinds that will not be served when the installer sends them.

pub mod absence;
pub mod api_version;
mod lateness;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use self::absence::{Absence, Wanted};
use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::cluster::built_in;
use crate::facts::{Discovery, Facts, Reason, Resource};
use crate::installer::argo_cd::{SKIP_DRY_RUN, has_sync_option};
use crate::knowledge::apis;
use crate::plan::{Plan, Served, Step};

pub const CHECK: Check = Check {
    id: CheckId::Kind,
    summary: "Every kind is served when the installer sends it",
    manual: include_str!("../kind.md"),
    run,
};

/// One analysis serves two checks: `api-version` takes what a change of `apiVersion` mends, and `kind` the rest.
fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    analyse(plan, facts, findings);
    findings.found.sort_by_key(|finding| finding.check);
}

fn analyse(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let Some(discovery) = findings.known(CheckId::Kind, facts.discovery()) else { return };
    let minor = facts.minor();
    let mut unserved = Vec::new();
    for step in plan.steps.iter().filter(|step| step.is_from_input()) {
        match &step.served {
            Served::Now(_) => findings.found.extend(lateness::of_dropped_version(plan, step, facts)),
            Served::ByCrd(_) => findings.found.extend(lateness::of_crd(plan, step, discovery)),
            Served::No => unserved.push(step),
        }
    }
    if unserved.is_empty() {
        return;
    }
    let eventual = with_crds_of(plan, facts, discovery);
    let newest_known =
        minor.map(built_in::recorded_minor).filter(|known| discovery.built_in_only && Some(*known) < minor);
    let (mut wanted, mut perhaps_new, mut judged) = (Vec::new(), Vec::new(), HashMap::new());
    for step in unserved {
        let object = &*step.object;
        let absence = Absence::of(object.api_version(), object.kind(), Some(&eventual), minor);
        let is_open = matches!(absence, Absence::Group | Absence::Kind) && !apis::is_built_in(object.group());
        let place = || {
            Place::at(
                object,
                &Field::of(&[if matches!(absence, Absence::Misspelt(_)) { "kind" } else { "apiVersion" }]),
            )
        };
        if discovery.unavailable.contains(object.api_version()) {
            report_dead_api(step, facts, findings);
        } else if is_open && let Some(outcome) = lateness::of_provided(plan, step, facts, &mut judged) {
            findings.found.extend(outcome);
        } else if let Some(doubt) = doubt(plan, step, discovery, &absence) {
            // With no cluster, all that can be asked of a custom resource is that it meets a schema.
            let has_schema = discovery.built_in_only && matches!(facts.custom_schemas.of(object), Some(Ok(_)));
            findings.skip(if has_schema { doubt } else { doubt.at(Place::of(object)) });
        } else {
            let may_be_new =
                newest_known.is_some() && apis::is_built_in(object.group()) && !matches!(absence, Absence::Removed(_));
            (if may_be_new { &mut perhaps_new } else { &mut wanted }).push(Wanted {
                api_version: object.api_version().into(),
                kind: object.kind().into(),
                place: Some(place()),
            });
        }
    }
    let hint = " If an earlier install does that, name it with --after.";
    findings.found.extend(absence::explain(wanted, Some(&eventual), minor, hint));
    for finding in absence::explain(perhaps_new, Some(&eventual), minor, hint) {
        let why = format!("the newest version whose kinds are known here is 1.{}", newest_known.unwrap_or_default());
        findings.add(finding.doubt_because(Doubt::PartialView, why));
    }
}

/// Discovery once the install's own CRDs are in, so that a wrong version of one of them is named as such.
fn with_crds_of(plan: &Plan, facts: &Facts, discovery: &Discovery) -> Discovery {
    let mut eventual = discovery.clone();
    let defined = plan.finished(facts).sent(&Kind::CRD).flat_map(|crd| Resource::defined_by(&crd.body));
    eventual.resources.extend(defined.filter(|new| !discovery.resources.contains(new)));
    eventual
}

/// Why the kind might be served after all.
fn doubt(plan: &Plan, step: &Step, discovery: &Discovery, absence: &Absence) -> Option<Unchecked> {
    let group = step.object.group();
    if apis::is_built_in(group) || matches!(absence, Absence::Misspelt(_) | Absence::OfTool(_)) {
        return None;
    }
    if discovery.built_in_only && !matches!(absence, Absence::Version(_)) {
        let message = "only a real cluster knows its other API groups";
        let fix = "Give their CRDs with --crds, or a cluster's state with --snapshot.";
        return Some(Unchecked::new(CheckId::Kind, Reason::NotRequested, message, fix));
    }
    if has_sync_option(&plan.install, &step.object, SKIP_DRY_RUN) {
        let message = "Argo CD is told to go on without these kinds, so something may bring them during the sync";
        return Some(Unchecked::new(CheckId::Kind, Reason::NotModelled, message, "Give their CRDs with --crds."));
    }
    plan.opaque_predecessor().map(|_| {
        let message = "an earlier install that was not rendered may bring these kinds";
        Unchecked::new(CheckId::Kind, Reason::NotModelled, message, "Let it render, or give its CRDs with --crds.")
    })
}

fn report_dead_api(step: &Step, facts: &Facts, findings: &mut Findings) {
    let object = &*step.object;
    let name = format!("{}.{}", object.version(), object.group());
    let service = facts.get(&Kind::API_SERVICE, None, &name);
    let available = service.as_ref().ok().copied().flatten().and_then(|service| service.condition("Available"));
    let is_our_failure = available.is_some_and(|condition| condition["status"] == "True")
        || service.as_ref().is_err_and(|unknown| unknown.reason == Reason::Unreachable);
    if is_our_failure {
        let message = format!("discovery of {} gave no answer", object.api_version());
        return findings
            .skip(Unchecked::new(CheckId::Kind, Reason::Unreachable, message, "Run again.").at(Place::of(object)));
    }
    let backend = service.ok().flatten().map_or(&Value::Null, |service| &service["spec"]["service"]);
    let repair = match backend["name"].non_empty() {
        Some(backend_name) => {
            format!("Get the pods behind Service {}/{backend_name} ready", backend["namespace"].text())
        }
        None => "Repair the server behind it".to_owned(),
    };
    findings.add(
        Finding::new(
            CheckId::Kind,
            Cause::of("api-service", &[&name]),
            format!("APIService {name} is not available, so its kinds are not served"),
        )
        .evidence(available.map(|condition| format!("{}: {}", condition["reason"].text(), condition["message"].text())))
        .fix(format!("{repair}; see `kubectl describe apiservice {}`.", crate::base::text::shell_word(&name)))
        .at(Place::of(object)),
    );
}
