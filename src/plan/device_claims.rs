//! The DRA claims that a workload's pods name.

use super::{Plan, Workload};
use crate::base::json::{Json, Value};
use crate::facts::{Facts, Known};
use crate::k8s::devices::{self, RESOURCE_CLAIM, RESOURCE_CLAIM_TEMPLATE};

/// An entry of a pod's `resourceClaims`.
pub struct Claim<'a> {
    /// `ResourceClaim name` or `ResourceClaimTemplate name`.
    pub title: String,
    pub name: &'a str,
    pub is_shared: bool,
    /// The claim's `spec`; `None` when the object does not exist.
    pub spec: Option<&'a Value>,
    pub allocation: Option<&'a Value>,
}

pub fn device_classes(plan: &Plan, facts: &Facts, workload: &Workload) -> Vec<String> {
    let specs = claims_of(plan, facts, workload).unwrap_or_default().into_iter().filter_map(|claim| claim.spec);
    let requests = specs.flat_map(|spec| spec["devices"]["requests"].items()).flat_map(devices::alternatives);
    requests.map(|request| request["deviceClassName"].text().to_owned()).collect()
}

pub fn claims_of<'a>(plan: &'a Plan, facts: &'a Facts<'a>, workload: &'a Workload) -> Known<Vec<Claim<'a>>> {
    let (state, namespace) = (workload.settled(plan, facts), Some(workload.namespace.as_str()));
    let claim = |entry: &'a Value| {
        let shared = entry["resourceClaimName"].non_empty();
        let (kind, name) = shared
            .map_or((RESOURCE_CLAIM_TEMPLATE, entry["resourceClaimTemplateName"].text()), |it| (RESOURCE_CLAIM, it));
        let spec = state
            .get(&kind, namespace, name)?
            .map(|it| if shared.is_some() { &it["spec"] } else { &it["spec"]["spec"] });
        let live = shared.map_or(Ok(None), |name| facts.get(&kind, namespace, name))?;
        let allocation = live.and_then(|claim| claim["status"].get("allocation"));
        Ok(Claim { title: format!("{} {name}", kind.name), name, is_shared: shared.is_some(), spec, allocation })
    };
    let all: Vec<Known<Claim>> = workload.spec()["resourceClaims"].items().iter().map(claim).collect();
    all.into_iter().collect()
}
