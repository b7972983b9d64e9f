//! Custom resources whose conditions say that they are not ready, and the objects that they owe.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::Survey;
use super::installer::Installer;
use super::undone::RECENT_SECONDS;
use super::workload::controller_of;
use crate::base::finding::{CheckId, Doubt, Place, Severity, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::redact::{Secrets, excerpt};
use crate::base::text::{list_some, name_matches};
use crate::cluster::built_in;
use crate::diagnose::cause::Cause;
use crate::diagnose::chain::Link;
use crate::diagnose::condition::{Health, health, outweighs_ready};
use crate::diagnose::log::TRANSCRIPT;
use crate::diagnose::refine::{lacked, plan_from};
use crate::diagnose::signature::Weight;
use crate::facts::{List, Resource, Source};
use crate::plan::Provided;

impl<'a> Survey<'a> {
    /// Those in the scope, less the installers' own. Cluster-wide ones count when all namespaces do.
    pub fn custom_resources(&mut self) -> Vec<&'a Value> {
        let Ok(discovery) = self.facts.discovery() else { return Vec::new() };
        // Only a CRD is sure to be listable, and to hold what users have asked for.
        let crds = self.facts.select(List::new(&Kind::CRD, None).metadata_only()).ok();
        let crds: Option<HashSet<&str>> = crds.map(|crds| crds.iter().map(Json::name).collect());
        let is_custom = |it: &&Resource| match &crds {
            Some(crds) => crds.contains(&*format!("{}.{}", it.plural, it.group)),
            None => !built_in::has_group(&it.group) && !it.group.ends_with("metrics.k8s.io"),
        };
        if self.facts.is_waiting() {
            return Vec::new();
        }
        let resources = discovery.resources.iter().filter(is_custom).filter(|it| has_own_state(it));
        let kinds: BTreeSet<(Kind, bool)> =
            resources.map(|it| (Kind::new(&it.group, &it.kind), it.namespaced)).collect();
        let (mut objects, mut unread) = (Vec::new(), Vec::new());
        for (kind, is_namespaced) in &kinds {
            for namespace in self.scope.namespaces.iter().filter(|namespace| *is_namespaced || namespace.is_none()) {
                match self.facts.list(kind, namespace.as_deref()) {
                    Ok(listed) => objects.extend(listed),
                    Err(unknown) => unread.push((&*kind.name, unknown)),
                }
            }
        }
        if self.facts.target.source == Source::Dump {
            unread.drain(..).for_each(|(_, unknown)| self.gaps.skip(Unchecked::because(CheckId::Workload, &unknown)));
        }
        if let Some((_, unknown)) = unread.first() {
            let names = list_some(unread.iter().map(|(name, _)| *name).collect::<BTreeSet<_>>(), 3);
            let message = format!("the state of {names} objects is not known");
            self.gaps.skip(Unchecked::new(CheckId::Workload, unknown.reason, message, &unknown.fix));
        }
        objects
    }

    /// What a ready object has made and left behind, such as an old request for a certificate, is no failure.
    pub fn unready_resources(&self) -> Vec<Installer<'a>> {
        let ready = self.custom.iter().filter(|it| it.has_condition("Ready"));
        let ready: HashSet<_> = ready.map(|it| (it.namespace(), it.kind(), it.name())).collect();
        let is_left_over = |object: &Value| {
            controller_of(object).is_some_and(|it| ready.contains(&(object.namespace(), it.kind(), it["name"].text())))
        };
        let current = self.custom.iter().copied().filter(|object| !object.is_being_deleted() && !is_left_over(object));
        let installer = |object: &'a Value| {
            let cause = self.cause_of_resource(object)?;
            let state = cause.fields.get("state").map(str::to_owned);
            let mut causes = self.recognize(&object.title(), cause.fields.get("detail").unwrap_or_default());
            causes.retain(|known| known.weight() == Weight::Cause && cause.severity() > Severity::Info);
            let causes = if causes.is_empty() { vec![cause] } else { causes };
            Some(Installer { state, causes, ..Installer::of(object) })
        };
        current.filter_map(installer).collect()
    }

    fn cause_of_resource(&self, object: &Value) -> Option<Cause> {
        let is_ready = object.has_condition("Ready");
        let is_paused = ["suspend", "paused"].iter().any(|switch| object["spec"][switch].is_true());
        let status = &object["status"];
        let ended =
            ["completionTime", "completionTimestamp", "finishedAt"].iter().find_map(|it| status[it].timestamp());
        if self.age(ended).is_some_and(|age| age > RECENT_SECONDS) {
            return None;
        }
        // The Gateway API keeps conditions for each parent and listener.
        let parts = ["parents", "listeners", "ancestors"].into_iter().flat_map(|list| status[list].items());
        let mut conditions = [status].into_iter().chain(parts).flat_map(|it| it["conditions"].items()).peekable();
        if conditions.peek().is_none() {
            return self.cause_of_phase(object).filter(|_| !is_paused);
        }
        let counted = conditions.filter(|it| !is_paused && (!is_ready || outweighs_ready(it["type"].text())));
        let judged = counted.map(|it| (health(it["type"].text(), it["status"].text(), it["reason"].text()), it));
        let has_summary = ["Ready", "Available", "Healthy"].iter().any(|name| object.condition(name).is_some());
        // Without a summary, a false condition may be a feature that is switched off.
        let least = |condition: &Value| match condition["type"].text() {
            _ if has_summary => Health::Progressing,
            "Accepted" | "Programmed" | "ResolvedRefs" => Health::Unready,
            _ => Health::Failed,
        };
        let (health, condition) =
            judged.filter(|(health, it)| *health >= least(it)).min_by_key(|(health, _)| Reverse(*health))?;

        let reason = condition["reason"].non_empty().map(|reason| format!(", {}", excerpt(reason))).unwrap_or_default();
        let state = format!("{} is {}{reason}", condition["type"].text(), condition["status"].text());
        let cause = unready(object, &state, condition["message"].text());
        let observed = condition["observedGeneration"].as_u64().or(object["status"]["observedGeneration"].as_u64());
        let is_outdated = observed.is_some_and(|seen| Some(seen) < object["metadata"]["generation"].as_u64());
        let since = condition["lastTransitionTime"].timestamp().or(object.created_at());
        Some(match health {
            Health::Failed if is_ready => Cause { doubt: Some(Doubt::Survivable), ..cause },
            Health::Failed if !is_outdated => Cause { patience: object.has_condition("Stalled").then_some(0), ..cause },
            Health::Unready if !is_outdated && !self.outlook.follows => {
                let waiting = self.in_time(cause, since);
                Cause { doubt: waiting.doubt.and(Some(Doubt::Timing)), ..waiting }
            }
            _ => self.in_time(cause, since),
        })
    }

    /// Older operators keep one word in place of conditions. It has no time, so an old object may be mere history.
    fn cause_of_phase(&self, object: &Value) -> Option<Cause> {
        let first = |keys: [&str; 4]| keys.into_iter().find_map(|key| object["status"][key].non_empty());
        let phase = first(["phase", "state", "status", "health"])?;
        let cause = unready(object, phase, first(["message", "error", "failureMessage", "reason"]).unwrap_or_default());
        let doubt = (self.age(object.created_at()) > Some(RECENT_SECONDS)).then_some(Doubt::Survivable);
        (TRANSCRIPT.health_of(phase) == Some(Health::Failed)).then_some(Cause { doubt, ..cause })
    }

    /// A Secret or a ConfigMap that a custom resource is to write is missing for that resource's reason.
    pub fn trace_to_providers(&self, mut causes: Vec<Cause>) -> Vec<Cause> {
        let mut providers = Vec::new();
        for cause in &mut causes {
            let Some(provider) = self.provider_of(cause) else { continue };
            let own = self.cause_of_resource(provider);
            let resource = Kind::of(provider).to_string().to_lowercase();
            let store = cause.signature.lacks.as_deref().unwrap_or_default();
            let title = provider.title();
            let fields = [("provider", &*title), ("resource", &resource), ("name", provider.name()), ("store", store)];
            let mut owed = Cause::named("object-owed", &fields);
            [&*cause].into_iter().chain(&own).for_each(|known| owed.fields.fill_from(&known.fields));
            owed.explain(cause);
            let link = Link::of(provider).in_state(own.as_ref().and_then(|own| own.fields.get("state")));
            owed.chains.iter_mut().for_each(|chain| chain.push(link.clone()));
            owed.places = cause.places.iter().cloned().chain([Place::in_cluster(provider)]).collect();
            *cause = match own {
                Some(own) => Cause { doubt: own.doubt, ..owed },
                None => self.in_time(owed, provider.created_at()),
            };
            providers.push(Place::in_cluster(provider));
        }
        causes.retain(|it| !it.is("resource-unready") || !it.places.iter().any(|place| providers.contains(place)));
        causes
    }

    fn provider_of(&self, cause: &Cause) -> Option<&'a Value> {
        cause.signature.lacks.as_ref()?;
        let (wanted, home, missing) = lacked(cause, cause.fields.get("namespace"))?;
        let neighbours = || self.custom.iter().copied().filter(|object| object.namespace() == home);
        neighbours().next()?;
        let plan = plan_from(neighbours().cloned().collect(), |it| it.rules = Arc::clone(self.catalog), self.facts);
        let provision = plan.provisions.iter().find(|provision| {
            matches!(&provision.what, Provided::Object { kind, name, .. } if *kind == wanted && name_matches(name, missing))
        })?;
        let provider = &plan.steps[provision.step?].object;
        neighbours().find(|object| object.kind() == provider.kind() && object.name() == provider.name())
    }
}

fn unready(object: &Value, state: &str, message: &str) -> Cause {
    let detail = excerpt(&Secrets::of_object(object).redact(message));
    let resource = Kind::of(object).to_string().to_lowercase();
    Cause::named(
        "resource-unready",
        &[("resource", &resource), ("name", object.name()), ("state", state), ("detail", &detail)],
    )
}

/// The installers' objects are read in their own ways, and reports are many and only describe others.
fn has_own_state(resource: &Resource) -> bool {
    let is_installers = resource.group == "argoproj.io" && resource.kind == "Application"
        || ["kustomize", "helm", "source"].iter().any(|part| resource.group == format!("{part}.toolkit.fluxcd.io"))
        || resource.group.ends_with("operators.coreos.com");
    !is_installers && !resource.kind.ends_with("Report")
}
