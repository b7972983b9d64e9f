//! What Operator Lifecycle Manager makes of a Subscription or a ClusterServiceVersion, for any operator.

use super::recognize::{self, Planned};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::facts::Facts;
use crate::facts::olm::{self, CSV, SUBSCRIPTION};
use crate::plan::workloads::Controller;
use crate::plan::{Plan, Provided, Provision, Workload};

pub fn workloads(plan: &Plan) -> Vec<Workload> {
    let entries = Field::of(&["spec", "install", "spec", "deployments"]);
    let bundled = plan.steps_of(&CSV).flat_map(|step| {
        olm::deployments(&step.object.body).iter().enumerate().map(move |(index, deployment)| (step, index, deployment))
    });
    let workloads = bundled.map(|(step, index, deployment)| {
        let field = entries.index(index).key("spec").key("template");
        let replicas = deployment["spec"]["replicas"].as_u64().map_or(1, |replicas| replicas as usize);
        let namespace = step.object.namespace().unwrap_or(&plan.install.namespace).to_owned();
        Workload {
            namespace,
            ..Workload::new(step, Controller::Deployment, deployment["name"].text(), field, replicas)
        }
    });
    workloads.collect()
}

pub fn provisions(plan: &Plan, facts: &Facts) -> Vec<Provision> {
    let mut provisions = Vec::new();
    for planned in recognize::planned(plan, &CSV).chain(recognize::planned(plan, &SUBSCRIPTION)) {
        let provided = match &planned.object.body {
            object if CSV.matches(object) => bundled_objects(object),
            object if SUBSCRIPTION.matches(object) => subscribed_groups(planned, facts),
            _ => continue,
        };
        let by = planned.object.title();

        provisions.extend(provided.into_iter().map(|what| Provision { by: by.clone(), step: planned.step, what }));
    }
    provisions
}

/// The service accounts of its permissions, and the certificates that OLM mounts for its webhooks.
fn bundled_objects(csv: &Value) -> Vec<Provided> {
    let object = |kind, name: &str| Provided::Object {
        kind,
        namespace: csv.namespace().map(str::to_owned),
        name: name.to_owned(),
    };
    let install = &csv["spec"]["install"]["spec"];
    let permissions = install["permissions"].items().iter().chain(install["clusterPermissions"].items());
    let accounts = permissions.map(|entry| object(Kind::SERVICE_ACCOUNT, entry["serviceAccountName"].text()));
    // OLM replaces the volumes at the paths where it mounts its certificates.
    let has_webhooks = !csv["spec"]["webhookdefinitions"].items().is_empty();
    accounts.chain(has_webhooks.then(|| object(Kind::SECRET, "*-cert"))).collect()
}

/// Where the catalog cannot say what an earlier Subscription brought, it may have been any group.
fn subscribed_groups(subscription: Planned, facts: &Facts) -> Vec<Provided> {
    let body = &subscription.object.body;
    match olm::package_manifest(body, facts).ok().flatten().and_then(|manifest| olm::channel(body, manifest)) {
        Some(channel) => {
            let owned = channel["currentCSVDesc"]["customresourcedefinitions"]["owned"].items();
            owned.iter().map(|crd| Provided::ApiGroup(olm::group_of(crd).to_owned())).collect()
        }
        None if subscription.step.is_none() => vec![Provided::ApiGroup("*".to_owned())],
        None => Vec::new(),
    }
}
