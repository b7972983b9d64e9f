//! Asks the API server what it would do with each object and each pod of an install.
//!
//! Equal requests are sent once, so every check can read the verdicts and report the refusals of its own kind.

mod causes;
mod changes;
mod method;
mod patch;
mod pod;
mod refusal;
mod stand_in;
#[cfg(test)]
mod tests;

pub use changes::{Changes, changes_more_than_metadata, replaces_pods};
pub use method::oversized_last_applied;
pub use pod::{EffectivePod, effective_pod};
pub use refusal::{Reason, Refusal};
pub use stand_in::{StandIn, namespace as stand_in_namespace};

use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::cluster::built_in;
use crate::facts::{self, Facts, Known, Reply, Request, Resource, Source, Unknown};
use crate::k8s::schema::Schema;
use crate::plan::workloads::Controller;
use crate::plan::{Phase, Plan, Served, Step, Workload};

/// The outcome of one dry run.
#[derive(Clone, Debug)]
pub struct Trial<'a> {
    pub verdict: DryRunResult<'a>,
    /// What was replaced because the install has not created it yet.
    pub stand_ins: Vec<StandIn>,
    pub warnings: &'a [String],
}

#[derive(Clone, Debug)]
pub enum DryRunResult<'a> {
    /// With the object as the server would store it.
    Accepted(&'a Value),
    /// Valid and admitted, and then stopped by a name that will be free when the installer sends it.
    NameInUse,
    /// The installer has nothing to change, and sends nothing.
    Unchanged,
    Refused(Refusal),
}

impl<'a> Trial<'a> {
    fn of(reply: &'a Reply, object: &Value) -> Self {
        let verdict = match reply.is_success() {
            true => DryRunResult::Accepted(&reply.body),
            false => DryRunResult::Refused(Refusal::of(&reply.body, object)),
        };
        Self { verdict, stand_ins: Vec::new(), warnings: &reply.warnings }
    }

    /// The refusal, unless it may be about a stand-in.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.any_refusal().filter(|refusal| self.stand_ins.iter().all(|stand_in| !stand_in.may_cause(refusal)))
    }

    /// Even one that may be about a stand-in.
    pub fn any_refusal(&self) -> Option<&Refusal> {
        if let DryRunResult::Refused(refusal) = &self.verdict { Some(refusal) } else { None }
    }

    pub fn accepted(&self) -> Option<&'a Value> {
        if let DryRunResult::Accepted(object) = self.verdict { Some(object) } else { None }
    }

    pub fn is_in_own_namespace(&self) -> bool {
        !self.stand_ins.contains(&StandIn::Namespace)
    }

    fn reason(&self) -> Option<&Reason> {
        self.any_refusal().map(|refusal| &refusal.reason)
    }

    /// A server that could not answer has given no verdict.
    fn answered(self) -> Known<Self> {
        let (reason, message) = match &self.verdict {
            DryRunResult::Refused(Refusal { reason: Reason::Unavailable, message, .. }) => {
                (facts::Reason::Unreachable, format!("a dry run got no verdict: {message}"))
            }
            DryRunResult::Refused(Refusal { reason: Reason::WebhookHasNoDryRun(name), .. }) => {
                (facts::Reason::NotModelled, format!("webhook {name} has side effects, so the server refuses dry runs"))
            }
            _ => return Ok(self),
        };
        Err(Unknown::new(reason, message, "Run the check again, or try the install on a test cluster."))
    }
}

/// The step, sent as its installer would send it.
pub fn of_step<'a>(plan: &'a Plan, facts: &'a Facts<'a>, step: &Step) -> Known<Trial<'a>> {
    let resource = endpoint(facts, step)?;
    let Some(request) = method::request(plan, facts, step, resource)? else {
        return Ok(Trial { verdict: DryRunResult::Unchanged, stand_ins: Vec::new(), warnings: &[] });
    };
    let mut trial = Trial::of(facts.send(request)?, &step.object.body);
    if trial.reason() == Some(&Reason::AlreadyExists) && step.apply.frees_name {
        trial.verdict = DryRunResult::NameInUse;
    }
    if trial.reason() == Some(&Reason::Invalid) && new_crd(plan, facts, step).is_some() {
        return Err(not_asked("the cluster still has the old schema of a CRD that the install changes"));
    }
    let body = || method::manifest(plan, step);
    let create = |body: Value| method::create(step, resource, body);
    stand_in::retry(plan.settled(step, facts), facts, trial, body, create)?.answered()
}

/// One pod of the workload, made as its controller would make it.
pub fn of_pod<'a>(plan: &'a Plan, facts: &'a Facts<'a>, workload: &Workload) -> Known<Trial<'a>> {
    let step = &plan.steps[workload.step];
    if workload.controller == Controller::Pod && workload.implied.is_none() {
        return of_step(plan, facts, step);
    }
    can_send(facts)?;
    let pods = facts.discovery()?.preferred(&Kind::POD).ok_or_else(|| not_asked("the server lists no Pod kind"))?;
    let create = |pod: Value| Request::post(pods.path(pod.namespace(), None), pod).parameter("dryRun", "All");
    let pod = workload.first_pod();
    let trial = Trial::of(facts.send(create(pod.clone()))?, pod);
    if trial.reason() == Some(&Reason::Forbidden) {
        let message = "this user may not create pods, so none was tried against the cluster's admission rules";
        return Err(Unknown::new(facts::Reason::Forbidden, message, "Grant `create` on pods. Only dry runs are sent."));
    }
    stand_in::retry(plan.settled(step, facts), facts, trial, || pod.clone(), create)?.answered()
}

pub fn step_refusal(plan: &Plan, facts: &Facts, step: &Step) -> Option<Refusal> {
    of_step(plan, facts, step).ok()?.refusal().cloned()
}

pub fn pod_refusal(plan: &Plan, facts: &Facts, workload: &Workload) -> Option<Refusal> {
    of_pod(plan, facts, workload).ok()?.refusal().cloned()
}

/// The CRD that defines the step's kind, when the install brings it or changes its versions.
pub fn new_crd<'a>(plan: &'a Plan, facts: &'a Facts<'a>, step: &Step) -> Option<&'a Value> {
    let name = step.resource()?.crd_name();
    if matches!(step.served, Served::ByCrd(_)) {
        return plan.finished(facts).sent_object(&Kind::CRD, None, &name).map(Json::json);
    }
    let sent = plan.before(step, facts).sent_object(&Kind::CRD, None, &name)?;
    let schemas = |crd: &'a Value| crd["spec"]["versions"].items().iter().map(|it| (&it["name"], &it["schema"]));
    let is_same = matches!(facts.get(&Kind::CRD, None, &name), Ok(Some(live)) if schemas(live).eq(schemas(&sent.body)));
    (!is_same).then_some(&sent.body)
}

fn endpoint<'a>(facts: &Facts, step: &'a Step) -> Known<&'a Resource> {
    can_send(facts)?;
    let Served::Now(resource) = &step.served else { return Err(not_asked("the kind is not served yet")) };
    if step.object.name().is_empty() && step.object.body["metadata"]["generateName"].non_empty().is_none() {
        return Err(not_asked("the object has no name"));
    }
    if step.phase == Phase::Namespace && step.live(facts)?.is_some() {
        return Err(not_asked("the namespace exists"));
    }
    if is_aggregated(facts, resource, &step.object.body)? {
        return Err(not_asked("an aggregated API may not honour a dry run, so none is sent to one"));
    }
    Ok(resource)
}

fn is_aggregated(facts: &Facts, resource: &Resource, object: &Value) -> Known<bool> {
    if built_in::has_group(&resource.group) {
        return Ok(false);
    }
    match facts.get(&Kind::API_SERVICE, None, &format!("{}.{}", resource.version, resource.group)) {
        Ok(service) => Ok(service.is_some_and(|service| service["spec"]["service"].is_object())),
        Err(unknown) if unknown.reason != facts::Reason::Forbidden => Err(unknown),
        // Everyone may read the schemas, and those of CRDs are named in a way of their own.
        Err(_) => Ok(!Schema::in_document(facts.schema(object.api_version())?, object).is_some_and(Schema::is_custom)),
    }
}

fn can_send(facts: &Facts) -> Known<()> {
    if facts.target.can_send {
        return Ok(());
    }
    if facts.target.source == Source::BuiltIn {
        return Err(built_in::only_a_cluster_knows());
    }
    let message = "no dry runs were sent, so only schemas and common rules were applied, and no admission webhook";
    let fix = match facts.target.source {
        Source::Live => "Run as the installer, without --read-only.",
        _ => "Run against the cluster, as the installer.",
    };
    Err(Unknown::new(facts::Reason::NotRequested, message, fix))
}

fn not_asked(why: &str) -> Unknown {
    Unknown::new(
        facts::Reason::NotModelled,
        format!("no dry run: {why}"),
        "Check again once the earlier steps are installed.",
    )
}
