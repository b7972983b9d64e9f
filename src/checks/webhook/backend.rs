//! Whether anything answers behind a webhook's `clientConfig`, now or later in the install.

use crate::base::finding::Doubt;
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::shell_word;
use crate::facts::{Known, List};
use crate::installer::Installer;
use crate::k8s::change;
use crate::k8s::selector::Selector;
use crate::plan::needs::{Needed, Needs};
use crate::plan::{Plan, Step, Workload};

/// A Service that does not answer today.
pub struct Outage<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    /// Completes "its Service ...".
    pub problem: String,
    pub repair: Repair<'a>,
}

pub enum Repair<'a> {
    None,
    /// This install starts pods behind the Service.
    By(&'a Workload),
    /// An operator may start them.
    Perhaps,
}

/// `None` where the backend is ready, or is no Service: only a call can tell then.
pub fn outage<'a>(needs: &Needs<'a>, client: &'a Value) -> Known<Option<Outage<'a>>> {
    let (Some(namespace), Some(name)) =
        (client["service"]["namespace"].non_empty(), client["service"]["name"].non_empty())
    else {
        return Ok(None);
    };
    let Needs { plan, facts, .. } = *needs;
    let needed = Needed { kind: &Kind::SERVICE, namespace: Some(namespace), name };
    if plan.earlier.named(Some(namespace), name).any(|object| needed.is(&**object)) {
        return Ok(None);
    }
    let slices =
        facts.select(List::new(&Kind::ENDPOINT_SLICE, Some(namespace)).label("kubernetes.io/service-name", name));
    let port = client["service"]["port"].as_u64().unwrap_or(443);
    let has_port =
        |service: &Value| service["spec"]["ports"].items().iter().any(|it| it["port"].as_u64() == Some(port));
    let live = facts.get(&Kind::SERVICE, Some(namespace), name)?;
    let service = plan.finished(facts).get(&Kind::SERVICE, Some(namespace), name)?;
    let problem = match service {
        Some(service) if service["spec"]["type"] == "ExternalName" => return Ok(None),
        Some(service) if !has_port(service) => {
            return Ok(Some(Outage { namespace, name, problem: format!("has no port {port}"), repair: Repair::None }));
        }
        Some(_) if live.is_some() && has_ready_endpoint(slices?) => return Ok(None),
        Some(_) => "has no ready endpoint",
        None => "does not exist",
    };
    let repair = match service.and_then(|service| backing_workload(needs, service)) {
        Some(workload) => Repair::By(workload),
        None if needs.is_provided(needed) || plan.earlier.opaque().any(|it| it.may_hold_in(Some(namespace))) => {
            Repair::Perhaps
        }
        None => Repair::None,
    };
    Ok(Some(Outage { namespace, name, problem: problem.to_owned(), repair }))
}

fn has_ready_endpoint(slices: &[Value]) -> bool {
    slices.iter().flat_map(|slice| slice["endpoints"].items()).any(|endpoint| endpoint["conditions"]["ready"] != false)
}

fn backing_workload<'a>(needs: &Needs<'a>, service: &Value) -> Option<&'a Workload> {
    let selector = Selector::of_labels(&service["spec"]["selector"]);
    let is_behind = |workload: &&Workload| {
        !selector.0.is_empty()
            && service.namespace() == Some(&workload.namespace)
            && selector.matches(workload.template.labels())
    };
    let workload = needs.workloads().find(is_behind)?;
    // Applying a broken backend again, just as it is, mends nothing.
    let is_the_same = |object: &Value| {
        let live = needs.facts.counterpart(object).ok().flatten();
        live.is_some_and(|live| !change::differs(&object["spec"], &live["spec"]))
    };
    (!is_the_same(&workload.object.body) || !is_the_same(service)).then_some(workload)
}

impl Outage<'_> {
    /// Whether the backend is up when the installer sends this step.
    pub fn is_over_at(&self, plan: &Plan, step: &Step) -> bool {
        matches!(self.repair, Repair::By(backend) if plan.steps[backend.step].awaited_after <= step.index)
    }

    pub fn doubt_at(&self, plan: &Plan, step: &Step) -> Option<Doubt> {
        let backend = match self.repair {
            Repair::None => return None,
            Repair::Perhaps => return Some(Doubt::MayBeProvided),
            Repair::By(workload) => &plan.steps[workload.step],
        };
        // A Job in between takes time, and often is there to wait for the webhook. Argo CD tries again.
        let has_time =
            plan.steps[..step.index].iter().skip(backend.index).any(|between| between.awaited_after <= step.index);
        let is_retried = plan.install.behaviour().retries && backend.index < step.awaited_after;
        if has_time || is_retried { Some(Doubt::Timing) } else { plan.installer_doubt() }
    }

    pub fn describe(&self) -> String {
        match self.repair {
            Repair::By(workload) => format!("its backend, {}, is not ready by then", workload.title()),
            _ => format!("its Service {}/{} {}", self.namespace, self.name, self.problem),
        }
    }

    pub fn advice(&self, installer: Installer, way_out: &str) -> String {
        match self.repair {
            Repair::By(workload) => (installer.behaviour().advice.send_later)(&workload.title()),
            _ => format!(
                "Bring the backend up (`kubectl describe service {} -n {}`). {way_out}",
                shell_word(self.name),
                shell_word(self.namespace)
            ),
        }
    }
}
