//! OLM's chain from a Subscription over its InstallPlan and ClusterServiceVersion to the Deployments.

use super::Survey;
use super::installer::Installer;
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::list;
use crate::diagnose::cause::Cause;
use crate::facts::olm::{CSV, SUBSCRIPTION, deployments};

const INSTALL_PLAN: Kind = Kind::fixed("operators.coreos.com", "InstallPlan");

const FAILURES: [&str; 5] =
    ["CatalogSourcesUnhealthy", "ResolutionFailed", "BundleUnpackFailed", "InstallPlanFailed", "InstallPlanMissing"];

impl<'a> Survey<'a> {
    pub fn operators_in(&mut self, namespace: Option<&str>) -> Vec<Installer<'a>> {
        let subscriptions = self.list(&SUBSCRIPTION, namespace);
        let plans = self.list(&INSTALL_PLAN, namespace).iter().filter_map(|plan| {
            let is_its = |it: &&Value| it.namespace() == plan.namespace() && plan_of(it) == plan.name();
            Some(install_plan(plan, subscriptions.iter().find(is_its)?))
        });
        let versions = self.list(&CSV, namespace).iter().filter(|csv| csv["status"]["reason"] != "Copied");
        subscriptions.iter().map(subscription).chain(plans).chain(versions.map(service_version)).collect()
    }
}

fn plan_of(subscription: &Value) -> &str {
    subscription["status"]["installPlanRef"]["name"].text()
}

fn subscription(object: &Value) -> Installer<'_> {
    let (mut subscription, status) = (Installer::of(object), &object["status"]);
    subscription.add_member(&INSTALL_PLAN.name, None, plan_of(object));
    for version in [&status["currentCSV"], &status["installedCSV"]] {
        subscription.add_member(&CSV.name, None, version.text());
    }
    let is_installed = status["installedCSV"].non_empty().is_some();
    let failures = FAILURES.into_iter().filter_map(|name| object.condition(name)).filter(|it| it["status"] == "True");
    // An operator that runs is not hurt by a catalog that is down, or by an old plan that was cleaned away.
    let is_harmless =
        |it: &Value| is_installed && matches!(it["type"].text(), "CatalogSourcesUnhealthy" | "InstallPlanMissing");
    let failures: Vec<&Value> = failures.filter(|failure| !is_harmless(failure)).collect();
    subscription.messages = failures.iter().map(|failure| failure["message"].text().to_owned()).collect();
    subscription.state = match failures.first() {
        Some(failure) => Some(failure["type"].text().to_owned()),
        None => (!is_installed).then(|| status["state"].non_empty().unwrap_or("not installed").to_owned()),
    };
    subscription
}

fn install_plan<'a>(object: &'a Value, subscription: &Value) -> Installer<'a> {
    let (mut plan, status) = (Installer::of(object), &object["status"]);
    object["spec"]["clusterServiceVersionNames"].texts().for_each(|name| plan.add_member(&CSV.name, None, name));
    let is_upgrade = subscription["status"]["installedCSV"].non_empty().is_some();
    match status["phase"].text() {
        "Complete" => return plan,
        // Holding upgrades back is what manual approval is for.
        "RequiresApproval" if is_upgrade => return plan,
        "RequiresApproval" => {
            plan.causes
                .push(Cause::named("olm-approval", &[("plan", object.name()), ("object", &subscription.title())]));
        }
        _ => {}
    }
    plan.state = Some(status["phase"].non_empty().unwrap_or("Planning").to_owned());
    let failures = status["conditions"].items().iter().filter(|condition| condition["status"] == "False");
    plan.messages = failures.chain([status]).map(|failure| failure["message"].text().to_owned()).collect();
    plan
}

fn service_version(object: &Value) -> Installer<'_> {
    let (mut csv, status) = (Installer::of(object), &object["status"]);
    for deployment in deployments(object) {
        csv.add_member("Deployment", None, deployment["name"].text());
    }
    let phase = status["phase"].non_empty().unwrap_or("Pending");
    if matches!(phase, "Succeeded" | "Replacing" | "Deleting") {
        return csv;
    }
    csv.state = Some(status["reason"].non_empty().map_or(phase.to_owned(), |reason| format!("{phase}: {reason}")));
    // A failed install loops back to Pending, so its last time-out still counts.
    let history = status["conditions"].items().iter().rev().take_while(|entry| entry["phase"] != "Succeeded");
    let timeouts = history.filter(|entry| entry["reason"] == "InstallCheckFailed").take(2);
    let current = (status["reason"] != "RequirementsNotMet").then_some(status);
    csv.messages = current
        .into_iter()
        .chain(timeouts)
        .map(|it| format!("{} {}", it["reason"].text(), it["message"].text()))
        .collect();

    // What the plan itself brings is missing for a moment in every install.
    let owned: Vec<&str> =
        object["spec"]["customresourcedefinitions"]["owned"].items().iter().map(|crd| crd["name"].text()).collect();
    let unmet = status["requirementStatus"].items().iter().filter(|it| it["status"] != "Present" && phase == "Pending");
    let (versions, apis): (Vec<&Value>, Vec<&Value>) = unmet.partition(|it| it.kind() == CSV.name);
    csv.messages.extend(versions.iter().map(|version| version["message"].text().to_owned()));
    let foreign = apis.iter().filter(|it| it.kind() != "ServiceAccount" && !owned.contains(&it["name"].text()));
    let requirements =
        list(foreign.map(|it| format!("{} {}", it.kind(), it["name"].non_empty().unwrap_or(it["group"].text()))));
    if !requirements.is_empty() {
        csv.causes.push(Cause::named("olm-requirement", &[("requirement", &requirements)]));
    }
    csv
}
