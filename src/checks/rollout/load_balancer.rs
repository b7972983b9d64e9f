//! Helm 3 waits until each `LoadBalancer` Service has an address.

use super::ID;
use crate::base::finding::{Cause, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::facts::{Facts, Known};
use crate::installer::Readiness;
use crate::k8s::rbac::{CLUSTER_ROLE, Permission};
use crate::plan::Plan;

pub fn check(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let needs_address = plan.install.readiness() == Readiness::Helm3;
    for step in plan.steps_of(&Kind::SERVICE).filter(|step| step.apply.is_awaited && needs_address) {
        let service = &step.object;
        let spec = &service.body["spec"];
        if spec["type"] != "LoadBalancer" || !spec["externalIPs"].items().is_empty() {
            continue;
        }
        if findings.known(ID, has_provider(plan, facts)) != Some(false) {
            return;
        }
        let message = format!("Helm waits for an address for Service {}, and nothing here gives one", service.name());
        let finding = Finding::new(ID, Cause::of_object("load-balancer", &service.body), message)
            .doubt(plan.installer_doubt())
            .evidence(["no Service has a load balancer, and no node names a cloud provider"])
            .fix(
                "Give it the type ClusterIP or NodePort, install a load balancer such as MetalLB, or leave out --wait.",
            );
        let Some(role) = findings.known(ID, role_that_may_provide(plan, facts)) else { return };
        let hope = role.map(|role| format!("ClusterRole {role} may set such addresses"));
        findings
            .add(finding.doubt_for(Doubt::MayBeProvided, hope).at(Place::at(service, &Field::of(&["spec", "type"]))));
    }
}

fn has_provider(plan: &Plan, facts: &Facts) -> Known<bool> {
    let (services, nodes) = (facts.list(&Kind::SERVICE, None), facts.nodes());
    let has_address = |service: &Value| !service["status"]["loadBalancer"]["ingress"].items().is_empty();
    let is_in_cloud = |node: &Value| node["spec"]["providerID"].non_empty().is_some_and(|id| !id.starts_with("kind:"));
    Ok(nodes?.iter().any(is_in_cloud) || services?.iter().any(has_address) || plan.opaque_predecessor().is_some())
}

/// Whatever gives out addresses must write the status of Services. Kubernetes' own roles do nothing without a cloud.
fn role_that_may_provide<'a>(plan: &'a Plan, facts: &'a Facts<'a>) -> Known<Option<&'a str>> {
    let writes = ["update", "patch"].map(|verb| Permission::new(verb, "", "services/status", None));
    let mut roles = plan.finished(facts).list(&CLUSTER_ROLE, None)?.into_iter();
    let found = roles.find(|role| {
        role.label("kubernetes.io/bootstrapping").is_none()
            && writes.iter().any(|write| write.is_granted_by(role["rules"].items()))
    });
    Ok(found.map(Json::name))
}
