//! Objects that the cluster accepts and that lead nowhere. The install goes on, so each is a warning.

mod autoscalers;
mod gateways;
mod routes;
mod services;
#[cfg(test)]
mod tests;

use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind, Object};
use crate::base::text::name_matches;
use crate::facts::Facts;
use crate::k8s::rbac::Permission;
use crate::knowledge::apis;
use crate::plan::needs::{Needed, Needs, Presence};
use crate::plan::{Plan, Step};

const ID: CheckId = CheckId::Wiring;

pub const CHECK: Check = Check {
    id: ID,
    summary: "Ingresses, routes, Services and autoscalers lead somewhere",
    manual: include_str!("../wiring.md"),
    run,
};

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let needs = Needs::new(plan, facts);
    let pods = services::Pods::of(plan);
    for step in plan.steps.iter().filter(|step| step.resource().is_some() && step.is_from_input()) {
        let mut wire = Wire { needs: &needs, step, findings };
        match (step.object.group(), step.object.kind()) {
            ("", "Service") => services::check(&mut wire, &pods),
            ("networking.k8s.io", "Ingress") => routes::check_ingress(&mut wire),
            (gateways::GROUP, "Gateway") => gateways::check_gateway(&mut wire),
            (gateways::GROUP, kind) if kind.ends_with("Route") => gateways::check_route(&mut wire),
            ("route.openshift.io", "Route") => routes::check_openshift_route(&mut wire),
            ("autoscaling", "HorizontalPodAutoscaler") => autoscalers::check(&mut wire),
            ("keda.sh", "ScaledObject") => _ = autoscalers::follow_target(&mut wire, "scaleTargetRef"),
            ("autoscaling.k8s.io", "VerticalPodAutoscaler") => _ = autoscalers::follow_target(&mut wire, "targetRef"),
            _ => {}
        }
    }
}

/// One object whose references are followed.
struct Wire<'a, 'b> {
    needs: &'b Needs<'a>,
    step: &'a Step,
    findings: &'b mut Findings,
}

impl<'a> Wire<'a, '_> {
    fn body(&self) -> &'a Value {
        &self.step.object.body
    }

    /// The items of a list, each with its field.
    fn each(&self, list: Field) -> impl Iterator<Item = (&'a Value, Field)> + use<'a> {
        list.read(self.body()).items().iter().enumerate().map(move |(index, item)| (item, list.index(index)))
    }

    /// `problem` follows the object's name.
    fn warn(&mut self, cause: Cause, field: &Field, problem: &str, fix: impl Into<String>) {
        let object = &*self.step.object;
        let finding = Finding::new(ID, cause, format!("{} {problem}", object.title()));
        let finding = finding.doubt(Doubt::Survivable).follows_from(Cause::namespace_of(object));
        self.findings.add(finding.fix(fix).at(Place::at(object, field)));
    }

    /// The object as it is after the install, since controllers keep trying. Warns if it is absent.
    fn follow(&mut self, needed: Needed, field: &Field, fix: &str) -> Option<&'a Value> {
        let Needs { plan, facts, .. } = *self.needs;
        let last = plan.steps.last().filter(|_| !needed.name.is_empty())?;
        match self.findings.known(ID, self.needs.look_up(last, plan.finished(facts), needed))? {
            Presence::Present(object) => return Some(object),
            Presence::Provided => {}
            Presence::Absent(_) if self.may_be_made(needed) => {}
            Presence::Absent(_) => {
                let problem = format!("names {} {}, which does not exist", needed.kind.name, needed.name);
                self.warn(needed.cause(), field, &problem, fix);
            }
        }
        None
    }

    /// An operator names what it makes after its resource.
    fn may_come_from_an_operator(&self, kind: &Kind, namespace: Option<&str>, name: &str) -> bool {
        let plan = self.needs.plan;
        let is_passive = |kind: &Kind| {
            apis::platforms().passive_kinds.iter().any(|pattern| name_matches(pattern, &kind.to_string()))
        };
        let mut operated = plan.kinds().filter(|it| !apis::is_built_in(&it.group) && !is_passive(it));
        let is_named_after = |resource: &Object| {
            !resource.name().is_empty() && name.contains(resource.name()) || name.ends_with("-operated")
        };
        plan.sent_as(kind, namespace, name).next().is_none()
            && operated.any(|custom| plan.sent_in(custom, namespace).any(|(resource, _)| is_named_after(resource)))
    }

    /// Whether a pod of the install has the right to create it.
    fn may_be_made(&self, needed: Needed) -> bool {
        let resource = self.needs.facts.discovery().ok().and_then(|served| served.preferred(needed.kind));
        resource.is_some_and(|resource| {
            let creates = Permission::new("create", &resource.group, &resource.plural, None);
            self.is_allowed_to_a_pod(&creates, needed.namespace)
        })
    }

    fn is_allowed_to_a_pod(&self, permission: &Permission, namespace: Option<&str>) -> bool {
        self.needs
            .plan
            .steps
            .last()
            .is_some_and(|last| self.needs.workload_that_may(last, permission, namespace).is_some())
    }
}
