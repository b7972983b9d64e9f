use std::collections::BTreeSet;

use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place};
use crate::base::json::Json;
use crate::base::object::Kind;
use crate::base::text;
use crate::facts::{Facts, Known, Reason};
use crate::k8s::cel;
use crate::k8s::rbac::{CLUSTER_ROLE, ROLE};
use crate::knowledge::apis;
use crate::knowledge::format::{KnownIssue, Need, ObjectName};
use crate::plan::Plan;
use crate::plan::products::application::{Application, applications};
use crate::plan::products::planning::implied_workload;
use crate::plan::products::scope::{trust_absence, will_serve};

const ID: CheckId = CheckId::KnownIssue;

pub const CHECK: Check = Check {
    id: ID,
    summary: "Each known product has what it needs at run time, and none of its known issues applies",
    manual: include_str!("known_issue.md"),
    run,
};

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    cel::on_one_stack(|| {
        for application in applications(plan, facts, |rule| rule.provides.is_none()) {
            let judged = judge(&application, findings);
            findings.known_at(ID, judged, || application.place());
        }
    });
    note_rights_to_unserved_groups(plan, facts, findings);
}

fn judge(application: &Application, findings: &mut Findings) -> Known<()> {
    let rule = application.rule;
    if rule.implies.is_some() {
        // The checks of workloads judge it. Only a failure to derive it is reported here.
        return implied_workload(application).map(drop);
    }
    if !application.holds()? {
        return Ok(());
    }
    let citation = application.citation()?;
    let finding = match &rule.known_issue {
        Some(issue) => known_issue(application, issue)?,
        None => unmet_needs(application)?,
    };
    if let Some(finding) = finding {
        let message = format!("{}{}", citation.product, finding.message);
        findings.add(citation.cite(Finding { message, ..finding }).at(application.place()));
    }
    Ok(())
}

/// A finding whose message follows the product's name.
fn about_product(application: &Application, message: String) -> Finding {
    Finding::new(ID, Cause::Rule(application.scope.product.id_of(application.rule)), message)
}

fn known_issue(application: &Application, issue: &KnownIssue) -> Known<Option<Finding>> {
    let scope = &application.scope;
    let names_files = !issue.present.is_empty() || !issue.absent.is_empty();
    let struck = |nodes| if names_files { scope.nodes_by_files(nodes, issue) } else { scope.node_names(nodes) };
    let nodes = match issue.nodes.as_ref().map(struck).transpose()? {
        Some(nodes) if nodes.is_empty() && !issue.also_without_nodes => return Ok(None),
        nodes => nodes.unwrap_or_default(),
    };
    let message = match &issue.message {
        Some(message) => scope.text(message)?,
        None => application.rule.summary.trim_end_matches('.').to_owned(),
    };
    let mut finding = about_product(application, format!(": {message}")).nodes(nodes);
    let pods = issue.pods.as_ref().map(|pods| scope.evaluate(pods)).transpose()?.unwrap_or_default();
    finding = pods.items().iter().map(Place::in_cluster).fold(finding, Finding::related);
    finding.broken_link = scope.product.accelerator.clone().zip(issue.link);
    if !scope.subject.is_found {
        // A product that is only partly in the cluster is one cause, which the kinds check reports.
        finding = finding.follows_from(apis::absence_of(&Kind::of(&**scope.subject.planned.object)));
    }
    Ok(Some(finding))
}

enum Lack {
    Unserved(Kind),
    /// There is no cluster to ask, and the kind cannot be installed on one that lacks it.
    PlatformOnly(Kind),
    Absent(String),
}

/// Host files are left to the host-path check.
fn unmet_needs(application: &Application) -> Known<Option<Finding>> {
    let lacks = application.rule.needs.iter().map(|need| match need {
        Need::Api(kind) => lacking_api(application, kind.kind()),
        Need::Object(object) => lacking_object(application, object),
        Need::HostFile(_) => Ok(None),
    });
    let (known, unknown): (Vec<_>, Vec<_>) = lacks.partition(Result::is_ok);
    let lacks: Vec<Lack> = known.into_iter().flatten().flatten().collect();
    if lacks.is_empty() {
        return unknown.into_iter().try_for_each(|lack| lack.map(drop)).map(|()| None);
    }
    let is_certain = lacks.iter().any(|lack| !matches!(lack, Lack::PlatformOnly(_)));
    let phrases = lacks.iter().map(|lack| match lack {
        Lack::Unserved(kind) => format!("{} ({}), which this cluster does not serve", kind.name, kind.group),
        Lack::PlatformOnly(kind) => format!("{} ({}), which plain Kubernetes does not serve", kind.name, kind.group),
        Lack::Absent(object) => format!("{object}, which does not exist"),
    });
    let finding = about_product(application, format!(" needs {}", phrases.collect::<Vec<_>>().join(", and ")));
    Ok(Some(finding.doubt_if(!is_certain, Doubt::PartialView)))
}

fn lacking_api(application: &Application, kind: Kind) -> Known<Option<Lack>> {
    let is_from_platform = apis::provider_of(&kind).is_some_and(|it| it.platform.is_some());
    match will_serve(application.scope.plan, application.scope.facts, &kind) {
        Ok(served) => Ok((!served).then_some(Lack::Unserved(kind))),
        Err(unknown) if unknown.reason == Reason::NotRequested && is_from_platform => {
            Ok(Some(Lack::PlatformOnly(kind)))
        }
        Err(unknown) => Err(unknown),
    }
}

fn lacking_object(application: &Application, object: &ObjectName) -> Known<Option<Lack>> {
    let (scope, kind) = (&application.scope, object.kind.kind());
    let name = scope.text(&object.name)?;
    if name.is_empty() {
        return Ok(None);
    }
    if let Some(lack) = lacking_api(application, kind.clone())? {
        return Ok(Some(lack));
    }
    let namespace = scope.namespace_for(&kind, object.namespace.as_ref())?;
    if scope.plan.provider_of(&kind, namespace.as_deref(), &name).is_some()
        || scope.plan.finished(scope.facts).get(&kind, namespace.as_deref(), &name)?.is_some()
    {
        return Ok(None);
    }
    trust_absence(scope.plan)?;
    let within = namespace.map(|namespace| format!(" in namespace {namespace}")).unwrap_or_default();
    Ok(Some(Lack::Absent(format!("{kind} {name}{within}"))))
}

/// Many operators ask for rights to optional APIs, so this is a lead for a crash and never more.
fn note_rights_to_unserved_groups(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let Ok(discovery) = facts.discovery() else { return };
    let state = plan.finished(facts);
    let definitions = state.sent(&Kind::CRD).chain(state.sent(&Kind::API_SERVICE));
    let defined: BTreeSet<&str> = definitions.map(|definition| definition.body["spec"]["group"].text()).collect();
    let used: BTreeSet<&str> = plan.steps.iter().map(|step| step.object.group()).collect();
    // A group with no dot is Kubernetes' own, such as the retired `extensions`.
    let is_unserved = |group: &&str| {
        group.contains('.')
            && !group.contains('*')
            && !discovery.has_group(group)
            && discovery.is_certain_of(group)
            && !defined.contains(group)
            && plan.provider_of_group(group).is_none()
            && !used.contains(group)
    };
    let (mut groups, mut places) = (BTreeSet::new(), Vec::new());
    for role in [CLUSTER_ROLE, ROLE].iter().flat_map(|kind| plan.steps_of(kind)).map(|step| &step.object) {
        let named: BTreeSet<&str> =
            role.body["rules"].items().iter().flat_map(|rule| rule["apiGroups"].texts()).collect();
        let mut unserved = named.into_iter().filter(is_unserved).peekable();
        places.extend(unserved.peek().map(|_| Place::of(role)));
        groups.extend(unserved);
    }
    if !groups.is_empty() {
        let message = format!("roles grant rights to API groups that are not served: {}", text::list_some(&groups, 6));
        let note = Finding::new(ID, Cause::of("optional-apis", &[&plan.install.id]), message).doubt(Doubt::Incidental);
        let fix = "Usually nothing, as such APIs tend to be optional. If a pod exits with `no matches for kind`, it needs one.";
        findings.add(note.fix(fix).places(places));
    }
}
