//! What each part of an install asks of a quota, and what it gives back.

use super::{Additions, ID};
use crate::base::finding::{Cause, Doubt, Finding, Findings};
use crate::base::json::{Json, Value, json};
use crate::base::object::Kind;
use crate::dry_run;
use crate::facts::Known;
use crate::installer::helm::history;
use crate::k8s::devices::{RESOURCE_CLAIM, RESOURCE_CLAIM_TEMPLATE};
use crate::k8s::quantity::{Quantity, Resources};
use crate::k8s::rollout;
use crate::k8s::volume::{self, CLAIM, STORAGE_CLASS};
use crate::k8s::{pod, quota};
use crate::plan::needs::{Needs, Revision};
use crate::plan::workloads::Controller;
use crate::plan::{self, Later, Phase, Start, Step, Workload};

/// Some equal objects.
pub struct Load {
    pub kind: Kind,
    pub spec: Value,
    each: Resources,
    pub count: usize,
}

impl Load {
    pub fn of(needs: &Needs, object: &Value) -> Self {
        let (kind, spec) = (Kind::of(object), &object["spec"]);
        let each = if kind == Kind::POD {
            return Self::pods(spec.clone(), usize::from(!pod::has_finished(object)));
        } else if kind == CLAIM {
            let classes = needs.plan.finished(needs.facts).list_known(&STORAGE_CLASS, None);
            quota::claim_usage(object, volume::default_class(classes).map(Json::name))
        } else if kind == Kind::SERVICE {
            quota::service_usage(spec)
        } else if kind == RESOURCE_CLAIM {
            quota::device_usage(spec)
        } else {
            let sent = needs.plan.steps_of(&kind).find_map(Step::resource);
            let resource = sent.or_else(|| needs.facts.discovery().ok()?.preferred(&kind));
            resource.map(|it| quota::count(&it.group, &it.plural)).unwrap_or_default()
        };
        Self { kind, spec: spec.clone(), each, count: 1 }
    }

    fn pods(spec: Value, count: usize) -> Self {
        Self { kind: Kind::POD, each: quota::pod_usage(&spec), spec, count }
    }

    /// The charge for one of them.
    pub fn each(&self, quota: &Value, entry: &str) -> Quantity {
        if quota::applies(quota, &self.kind, &self.spec) { self.each.get(entry) } else { Quantity::ZERO }
    }

    pub fn total(&self, quota: &Value, entry: &str) -> Quantity {
        self.each(quota, entry).times(self.count)
    }
}

pub struct Demand<'a> {
    pub step: &'a Step,
    /// Whose controller makes the objects. `None` where the installer sends them.
    pub workload: Option<&'a Workload>,
    pub title: String,
    pub new: Load,
    /// What it replaces.
    pub old: Option<Load>,
    pub pace: Pace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// The old ones go first, or at least one of them.
    Replaces,
    /// A new pod must be ready before an old one goes.
    Surges { is_certain: bool },
    /// Pods that finish, so that room for one at a time will do.
    Passes,
}

impl Demand<'_> {
    pub fn is_sent(&self) -> bool {
        self.workload.is_none_or(|workload| workload.controller == Controller::Pod)
    }

    pub fn is_deleted_on_success(&self) -> bool {
        self.step.apply.is_deleted_on_success
    }

    /// How many steps have been taken when it must fit. A controller keeps trying until the installer waits for it.
    pub fn moment(&self) -> usize {
        if self.is_sent() { self.step.index } else { self.step.awaited_after }
    }

    pub fn is_held_to(&self, quota: &Revision) -> bool {
        quota.in_force.contains(&self.moment())
    }

    pub fn at_stake(&self, needs: &Needs, quota: &Revision, finding: Finding) -> Finding {
        let finding = match self.workload {
            Some(workload) => needs.at_stake(workload, finding),
            None => finding.follows_from(Cause::namespace_of(&*self.step.object)),
        };
        let later = quota.sent_by.filter(|step| step.index > self.step.index);
        let race =
            later.map(|_| format!("the quota is sent after {}, whose first pods may get ahead of it", self.title));
        finding.doubt_for(Doubt::Timing, race)
    }
}

pub fn of_namespace<'a>(needs: &Needs<'a>, additions: &Additions<'a>, findings: &mut Findings) -> Vec<Demand<'a>> {
    let objects = additions.steps.iter().filter(|step| !Kind::POD.matches(&*step.object));
    let workloads = additions.workloads.iter().map(|workload| of_workload(needs, workload));
    let all = objects.map(|step| of_object(needs, step)).chain(workloads);
    all.filter_map(|demands| findings.known(ID, demands)).flatten().collect()
}

fn of_object<'a>(needs: &Needs<'a>, step: &'a Step) -> Known<Vec<Demand<'a>>> {
    let object = &step.object;
    let old = if step.phase == Phase::ReleaseRecord {
        history::of(&needs.plan.install, needs.facts)?;
        history::oldest_to_go(&needs.plan.install, needs.facts)
    } else {
        let repeated =
            needs.plan.before(step, needs.facts).sent_object(&Kind::of(&**object), object.namespace(), object.name());
        repeated.map(Json::json).or(step.live(needs.facts)?)
    };
    let (new, old) = (Load::of(needs, &object.body), old.map(|old| Load::of(needs, old)));
    Ok(vec![Demand { step, workload: None, title: step.title(), new, old, pace: Pace::Replaces }])
}

fn of_workload<'a>(needs: &Needs<'a>, workload: &'a Workload) -> Known<Vec<Demand<'a>>> {
    let step = &needs.plan.steps[workload.step];
    let live = step.live(needs.facts)?.filter(|_| !step.is_hook());
    // Running pods are counted without what webhooks gave them, so those that replace them are too.
    let spec = match live {
        Some(_) => with_defaults(needs, step, &workload.namespace, workload.spec()),
        None => {
            let effective = dry_run::effective_pod(needs.plan, needs.facts, workload);
            effective.gap.map_or(Ok(effective.pod["spec"].clone()), Err)
        }
    };
    let start = workload.start(needs.plan, needs.facts);
    let count = match workload.controller {
        _ if matches!(start, Start::Never | Start::Later(Later::WhenDequeued)) => 0,
        Controller::DaemonSet => workload.nodes(needs.plan, needs.facts)?.len(),
        _ => workload.replicas,
    };
    let replaces_pods = live.map_or(Some(true), |live| workload.replaces_pods(needs.plan, needs.facts, live));
    let (old, pace) = match (workload.controller, live) {
        // A custom resource does not say how many pods it has already.
        _ if live.is_some() && workload.object.group().contains('.') => return Ok(Vec::new()),
        // An update gives these no new pods.
        (Controller::Pod | Controller::Job, Some(_)) => return Ok(Vec::new()),
        (Controller::Job | Controller::CronJob, _) => (None, Pace::Passes),
        (Controller::Pod, _) if step.is_hook() => (None, Pace::Passes),
        (_, None) => (None, Pace::Replaces),
        (_, Some(live)) => {
            let old = running_pods(needs, step, live)?;
            let keeps_all = rollout::bounds(&workload.object.body, count).is_some_and(|bounds| bounds.unavailable == 0);
            let surges = replaces_pods != Some(false) && old.count >= count && keeps_all;
            (Some(old), if surges { Pace::Surges { is_certain: replaces_pods.is_some() } } else { Pace::Replaces })
        }
    };
    let demand = |new, old, pace| Demand { step, workload: Some(workload), title: workload.title(), new, old, pace };
    let running = old.as_ref().map_or(0, |old| old.count);
    let mut demands = vec![demand(Load::pods(spec?, count), old, pace)];
    let revision = match workload.controller {
        Controller::Deployment => Some("ReplicaSet"),
        Controller::StatefulSet | Controller::DaemonSet => Some("ControllerRevision"),
        _ => None,
    };
    if let Some(kind) = revision.filter(|_| replaces_pods == Some(true)) {
        demands.push(demand(Load::of(needs, &json!({"apiVersion": "apps/v1", "kind": kind})), None, Pace::Replaces));
    }
    for claim in claims(needs, workload, count.saturating_sub(running))? {
        demands.push(demand(claim, None, if pace == Pace::Passes { pace } else { Pace::Replaces }));
    }
    Ok(demands)
}

/// The claims for volumes and devices that this many additional pods bring.
fn claims(needs: &Needs, workload: &Workload, pods: usize) -> Known<Vec<Load>> {
    let namespace = Some(workload.namespace.as_str());
    let mut loads = Vec::new();
    let templated = if pods == 0 { Vec::new() } else { plan::claims::from_templates(workload) };
    for (claim, _) in templated {
        if needs.facts.list(&CLAIM, namespace)?.iter().all(|live| live.name() != claim.name()) {
            loads.push(Load::of(needs, &claim));
        }
    }
    for name in
        workload.spec()["resourceClaims"].items().iter().filter_map(|it| it["resourceClaimTemplateName"].non_empty())
    {
        let template = workload.settled(needs.plan, needs.facts).get(&RESOURCE_CLAIM_TEMPLATE, namespace, name)?;
        let each = template.map(|template| quota::device_usage(&template["spec"]["spec"]));
        loads.extend(each.map(|each| Load { kind: RESOURCE_CLAIM, spec: Value::Null, each, count: pods }));
    }
    Ok(loads)
}

/// The pods of a live Deployment, StatefulSet, DaemonSet or ReplicaSet. None for any other object.
pub fn running_pods(needs: &Needs, step: &Step, live: &Value) -> Known<Load> {
    let counted = if live.kind() == "DaemonSet" { "currentNumberScheduled" } else { "replicas" };
    let spec = with_defaults(needs, step, live.namespace().unwrap_or_default(), &live["spec"]["template"]["spec"])?;
    Ok(Load::pods(spec, live["status"][counted].as_u64().unwrap_or_default() as usize))
}

fn with_defaults(needs: &Needs, step: &Step, namespace: &str, spec: &Value) -> Known<Value> {
    let mut spec = spec.clone();
    needs.plan.add_pod_defaults(needs.facts, step, namespace, &mut spec).map(|()| spec)
}
