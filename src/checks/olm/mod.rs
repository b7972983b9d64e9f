mod catalog;
mod extension;
mod group;
mod neighbours;
mod requirements;
#[cfg(test)]
mod tests;

use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Object};
use crate::base::text::shell_word;
use crate::facts::olm::{self, CSV, SUBSCRIPTION};
use crate::facts::{Facts, Known};
use crate::plan::{Plan, State};

const ID: CheckId = CheckId::Olm;

pub const CHECK: Check = Check {
    id: ID,
    summary: "Operator Lifecycle Manager can install the operator",
    manual: include_str!("../olm.md"),
    run,
};

/// A Subscription or ClusterServiceVersion of the input. OLM retries, so it is judged on the finished install.
struct Operator<'a> {
    plan: &'a Plan,
    facts: &'a Facts<'a>,
    state: State<'a>,
    object: &'a Object,
    namespace: &'a str,
    package: &'a str,
}

type MaybeFinding = Known<Option<Finding>>;

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    extension::check(plan, facts, findings);
    for step in plan.steps_of(&SUBSCRIPTION).chain(plan.steps_of(&CSV)).filter(|step| step.resource().is_some()) {
        let object = &*step.object;
        let (Some(package), Some(namespace)) = (olm::package(&object.body), object.namespace()) else { continue };
        let operator = Operator { plan, facts, state: plan.finished(facts), object, namespace, package };
        for verdict in operator.verdicts() {
            let fault = findings.known_at(ID, verdict, || Place::of(object));
            findings.found.extend(fault.flatten());
        }
    }
}

impl<'a> Operator<'a> {
    fn verdicts(&self) -> Vec<MaybeFinding> {
        let spec = &self.object.body["spec"];
        if CSV.matches(self.object) {
            return vec![group::judge(self, spec), requirements::version(self, spec), requirements::apis(self, spec)];
        }
        let (offer, bundle) = match catalog::resolve(self) {
            Ok(Ok(bundle)) => (Ok(None), bundle),
            Ok(Err(finding)) => (Ok(Some(*finding)), &Value::Null),
            Err(unknown) => (Err(unknown), &Value::Null),
        };
        let (version, apis) = (requirements::version(self, bundle), requirements::apis(self, bundle));
        vec![offer, group::judge(self, bundle), version, apis, self.orphan(), self.approval()]
            .into_iter()
            .chain(neighbours::judge(self))
            .collect()
    }

    /// Whether the cluster has this Subscription with its operator installed.
    fn is_installed(&self) -> bool {
        matches!(self.facts.counterpart(self.object), Ok(Some(live)) if live["status"]["installedCSV"].non_empty().is_some())
    }

    fn place(&self, key: &str) -> Place {
        Place::at(self.object, &Field::of(&["spec", key]))
    }

    fn orphan(&self) -> MaybeFinding {
        let (installed, subscriptions) =
            (self.facts.list(&CSV, Some(self.namespace)), self.facts.list(&SUBSCRIPTION, Some(self.namespace)));
        if subscriptions?.iter().any(|subscription| olm::package(subscription) == Some(self.package)) {
            return Ok(None);
        }
        let is_copy = |csv: &Value| csv["status"]["reason"] == "Copied" || csv.label("olm.copiedFrom").is_some();
        let mut own = installed?.iter().filter(|csv| olm::is_of_package(csv, self.package));
        Ok(own.find(|csv| !is_copy(csv) && !csv.is_being_deleted()).map(|csv| {
            let (name, namespace) = (csv.name(), self.namespace);
            let message =
                format!("ClusterServiceVersion {name} has no Subscription, and blocks a new one for {}", self.package);
            Finding::new(ID, Cause::of("olm/orphan", &[namespace, name]), message)
                .evidence(["OLM fails to resolve with `exists and is not referenced by a subscription`."])
                .fix(format!("Delete it: `kubectl delete csv {} -n {}`.", shell_word(name), shell_word(namespace)))
                .at(self.place("name"))
                .related(Place::in_cluster(csv))
        }))
    }

    /// One manual Subscription makes the InstallPlan of its whole namespace manual.
    fn approval(&self) -> MaybeFinding {
        let is_manual = |subscription: &Value| subscription["spec"]["installPlanApproval"] == "Manual";
        let subscriptions = self.state.list(&SUBSCRIPTION, Some(self.namespace))?;
        Ok(subscriptions.into_iter().find(|subscription| is_manual(subscription)).map(|manual| {
            let (name, namespace) = (manual.name(), self.namespace);
            let message =
                format!("operators in namespace {namespace} wait for approval, as Subscription {name} is manual");
            let approve = r#"--type merge -p '{"spec":{"approved":true}}'"#;
            Finding::new(ID, Cause::of("olm/approval", &[namespace]), message)
                .doubt(Doubt::Survivable)
                .fix(format!(
                    "After the install: `kubectl patch installplan NAME -n {} {approve}`.",
                    shell_word(namespace)
                ))
                .at(self.place("installPlanApproval"))
        }))
    }
}
