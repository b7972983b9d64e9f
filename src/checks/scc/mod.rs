//! Whether OpenShift lets each pod's service account run it. An administrator's dry run passes on the administrator's
//! own constraints, so this is evaluated here.

mod rights;
#[cfg(test)]
mod tests;

use self::rights::Rights;
use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::{self, shell_word};
use crate::dry_run::{self, Reason};
use crate::facts::{Facts, Identity, Known, Source, Unknown};
use crate::k8s::pod_references::service_account;
use crate::k8s::rbac::{self, CLUSTER_ROLE_BINDING, Permission, ROLE_BINDING};
use crate::k8s::scc::{self, Allocation, CONSTRAINTS, Violation};
use crate::plan::needs::Needs;
use crate::plan::products::scope::trust_absence;
use crate::plan::workloads::Controller;
use crate::plan::{Plan, State, Workload};

const ID: CheckId = CheckId::Scc;
/// OpenShift lets every account use the first of these that it has.
const OPEN_TO_ALL: [&str; 2] = ["restricted-v2", "restricted"];

pub const CHECK: Check = Check {
    id: ID,
    summary: "On OpenShift, a SecurityContextConstraints admits every pod",
    manual: include_str!("../scc.md"),
    run,
};

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let Ok(served) = facts.discovery() else { return };
    if served.preferred(&CONSTRAINTS).is_none() {
        let is_openshift = served.resources.iter().any(|it| it.group.ends_with(".openshift.io"));
        if is_openshift && facts.target.source == Source::Dump && !plan.workloads.is_empty() {
            findings.known(ID, facts.list(&CONSTRAINTS, None));
        }
        return;
    }
    let needs = Needs::new(plan, facts);
    for workload in needs.workloads().filter(|workload| workload.faces_constraints(plan, facts)) {
        let state = workload.when_admitted(plan, facts);
        let review = Review { needs: &needs, workload, state, pod: workload.first_pod() };
        let verdict = review.judge().or_else(|unknown| review.ask_server(unknown));
        let fault = findings.known_at(ID, verdict, || Place::of(&workload.object));
        findings.found.extend(fault.flatten());
    }
}

struct Review<'a> {
    needs: &'a Needs<'a>,
    workload: &'a Workload,
    state: State<'a>,
    pod: &'a Value,
}

/// A constraint, and what it refuses in the pod.
type Attempt<'a> = (&'a Value, Vec<Violation>);

impl<'a> Review<'a> {
    fn judge(&self) -> Known<Option<Finding>> {
        let (Needs { plan, facts, .. }, namespace) = (self.needs, self.workload.namespace.as_str());
        let rights = Rights::of(rbac::service_account(namespace, self.account()), self.workload, self.state);
        let live = facts.get(&Kind::NAMESPACE, None, namespace);
        let versions = [self.state.get(&Kind::NAMESPACE, None, namespace), live.clone()];
        let allocation = Allocation::of(|key| versions.iter().flatten().flatten().find_map(|it| it.annotation(key)));
        let mut constraints = self.state.list(&CONSTRAINTS, None)?;
        // Only the CRD is there, and so no admission plugin.
        if facts.list(&CONSTRAINTS, None)?.is_empty() {
            return Ok(None);
        }
        let open = OPEN_TO_ALL.into_iter().find(|name| constraints.iter().any(|it| it.name() == *name));
        constraints.retain(|it| self.pod.annotation(scc::REQUIRED).is_none_or(|name| it.name() == name));
        constraints.sort_by_key(|constraint| scc::order(constraint));
        let attempts = constraints.into_iter().map(|it| (it, scc::violations(it, self.pod, &allocation)));
        let (usable, others): (Vec<Attempt>, Vec<Attempt>) =
            attempts.partition(|(it, _)| rights.may_use(it) || rights.gap.is_some() && Some(it.name()) == open);
        if usable.iter().any(|(_, violations)| violations.is_empty()) {
            return Ok(None);
        }
        let admitting = Vec::from_iter(others.iter().filter(|(_, refused)| refused.is_empty()).map(|(it, _)| *it));
        // Leaving a field to OpenShift is a smaller change than doing without what it asks for.
        let nearest =
            usable.iter().min_by_key(|(_, all)| (all.iter().filter(|it| !it.is_assignable).count(), all.len()));
        let Some(finding) = self.unless_creator_may(self.report(nearest, &admitting), &admitting) else {
            return Ok(None);
        };
        trust_absence(plan)?;
        match live.err().or(rights.gap.clone()) {
            Some(gap) => {
                let doubted = finding.doubt_because(Doubt::PartialView, &gap.message);
                self.ask_server(gap).or(Ok(Some(doubted)))
            }
            None => Ok(Some(self.with_later_grants(finding, rights.identity, &admitting))),
        }
    }

    /// The constraints of whoever creates a pod count too. Kubernetes' own controllers have none.
    fn unless_creator_may(&self, finding: Finding, admitting: &[&Value]) -> Option<Finding> {
        let facts = self.needs.facts;
        match self.workload.controller {
            Controller::Pod => match facts.identity().ok().filter(|_| facts.target.can_send) {
                Some(installer) => {
                    let rights = Rights::of(installer.clone(), self.workload, self.state);
                    (rights.gap.is_none() && !admitting.iter().any(|it| rights.may_use(it))).then_some(finding)
                }
                None => Some(finding.doubt_because(Doubt::PartialView, "the installer's own constraints count too")),
            },
            Controller::Custom => Some(
                finding.doubt_because(Doubt::NotModelled, "its operator may change the pods, or grant a constraint"),
            ),
            _ => Some(finding),
        }
    }

    fn with_later_grants(&self, mut finding: Finding, account: Identity, admitting: &[&Value]) -> Finding {
        let Needs { plan, facts, .. } = *self.needs;
        let eventual = Rights::of(account, self.workload, plan.finished(facts));
        if let Some(late) = admitting.iter().find(|it| eventual.may_use(it)) {
            let fix = format!("The install grants {} only later. Send that grant ahead of the pods.", late.name());
            finding = finding.fix(fix).doubt(plan.installer_doubt());
        }
        let (step, namespace) = (&plan.steps[self.workload.step], Some(&*self.workload.namespace));
        let grant = Permission::new("create", rbac::GROUP, "rolebindings", None);
        let able = self.needs.workload_that_may(step, &grant, namespace);
        let job = able.filter(|job| job.step != step.index && job.controller == Controller::Job);
        finding.doubt_for(Doubt::MayBeProvided, job.map(|job| format!("{} may grant a constraint", job.title())))
    }

    /// A dry run tries the user's constraints and the account's, so its refusal holds unless the install adds one.
    fn ask_server(&self, unknown: Unknown) -> Known<Option<Finding>> {
        let kinds = [CONSTRAINTS, ROLE_BINDING, CLUSTER_ROLE_BINDING, rbac::ROLE, rbac::CLUSTER_ROLE];
        let names_constraints = |object: &Value| {
            CONSTRAINTS.matches(object)
                || object["roleRef"]["name"].text().contains("scc")
                || object["rules"].items().iter().any(|rule| rule["verbs"].texts().any(|it| it == "use" || it == "*"))
        };
        let may_grant = kinds.iter().flat_map(|kind| self.state.sent(kind)).any(|it| names_constraints(&it.body));
        let refusal = dry_run::pod_refusal(self.needs.plan, self.needs.facts, self.workload);
        let refusal =
            refusal.filter(|it| it.reason == Reason::SecurityContextConstraints && !may_grant).ok_or(unknown)?;
        let message = format!("no SecurityContextConstraints admits the pods of {}", self.workload.title());
        let fix =
            format!("Remove the fields that the refusal names, or have an administrator run `{}`.", self.grant("SCC"));
        Ok(Some(self.finding(message).evidence([refusal.message]).fix(fix).at(Place::of(&self.workload.object))))
    }

    fn report(&self, nearest: Option<&Attempt>, admitting: &[&Value]) -> Finding {
        let (title, account) = (self.workload.title(), self.account());
        let least = (admitting.iter())
            .min_by_key(|it| (!scc::STANDARD.contains(&it.name()), scc::permissiveness(it), it.name()));
        let grant = match least {
            Some(constraint) => format!("have an administrator run `{}`", self.grant(constraint.name())),
            None => "add a SecurityContextConstraints that allows the pods, and let the account use it".to_owned(),
        };
        let Some((constraint, violations)) = nearest else {
            let wanted =
                self.pod.annotation(scc::REQUIRED).map_or("any".to_owned(), |name| format!("the required {name}"));
            let message =
                format!("service account {account} of {title} may not use {wanted} SecurityContextConstraints");
            let fix = format!("See `oc get scc` for those that exist, and {grant}.");
            return self.finding(message).fix(fix).at(Place::of(&self.workload.object));
        };
        let lines = Vec::from_iter(violations.iter().map(|it| format!("{} {}", it.field, it.problem)));
        let name = constraint.name();
        let message = format!("no SecurityContextConstraints admits {title}: under the nearest, {name}, {}", lines[0]);
        let fields = text::list_some(violations.iter().map(|it| it.field.to_string()), 4);
        let fix = match violations.iter().all(|it| it.is_assignable) {
            true => format!("Remove {fields}, so that OpenShift chooses. If the pods need these values, {grant}."),
            false => format!("Do without {fields}, or {grant}."),
        };
        let places = violations.iter().map(|it| self.workload.place(&it.field));
        self.finding(message).evidence(lines.iter().map(|line| format!("{title}: {line}"))).fix(fix).places(places)
    }

    /// One grant mends all pods of an account.
    fn finding(&self, message: String) -> Finding {
        let (Needs { plan, facts, .. }, namespace) = (self.needs, &self.workload.namespace);
        Finding::new(ID, Cause::of("scc", &[namespace, self.account()]), message)
            .doubt(self.workload.admission_doubt(plan, facts))
            .follows_from(Cause::Namespace(namespace.clone()))
    }

    fn grant(&self, constraint: &str) -> String {
        let [constraint, account, namespace] = [constraint, self.account(), &self.workload.namespace].map(shell_word);
        format!("oc adm policy add-scc-to-user {constraint} -z {account} -n {namespace}")
    }

    fn account(&self) -> &str {
        service_account(self.workload.spec())
    }
}
