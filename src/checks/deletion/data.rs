//! Data that goes with a deleted object, or is left behind by it.

use super::{Deletions, ID, Loss};
use crate::base::finding::{Cause, Doubt, Finding, Place};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::{count, list_some};
use crate::facts::{Known, List};
use crate::k8s::stateful_set::{self, STATEFUL_SET};
use crate::k8s::volume::{CLAIM, VOLUME};
use crate::knowledge::apis;
use crate::plan::{Workload, claims};

const MOST_NAMES: usize = 4;

pub fn may_hold_data(object: &Value) -> bool {
    [CLAIM, Kind::NAMESPACE, Kind::CRD, STATEFUL_SET].iter().any(|kind| kind.matches(object))
}

impl<'a> Deletions<'a> {
    pub(super) fn data_lost_with(&self, live: &Value) -> Known<Option<Loss>> {
        match live.kind() {
            _ if !may_hold_data(live) => self.of_owner(live),
            "PersistentVolumeClaim" => Ok(self.of_claim(live)),
            "Namespace" => Ok(Some(self.of_namespace(live))),
            "StatefulSet" => self.of_stateful_set(live),
            _ => self.of_crd(live),
        }
    }

    fn of_claim(&self, claim: &Value) -> Option<Loss> {
        let name = claim["spec"]["volumeName"].non_empty()?;
        let volume = self.facts.get(&VOLUME, None, name).ok().flatten();
        Some(Loss::new(match volume.and_then(|it| it["spec"]["persistentVolumeReclaimPolicy"].non_empty()) {
            Some("Retain") => format!("; its volume {name} keeps the data, but no new claim can bind to it"),
            Some(policy) => format!(" and its data: the reclaim policy of volume {name} is {policy}"),
            None => format!(", and its data unless the reclaim policy of volume {name} is Retain"),
        }))
    }

    fn of_namespace(&self, namespace: &Value) -> Loss {
        let claims = self.facts.list(&CLAIM, Some(namespace.name())).unwrap_or_default();
        let evidence = (!claims.is_empty()).then(|| format!("its claims: {}", names(claims)));
        Loss { evidence: Vec::from_iter(evidence), ..Loss::new(" and everything in it") }
    }

    /// An operator's resource, such as a database, takes the claims that it owns along.
    fn of_owner(&self, owner: &Value) -> Known<Option<Loss>> {
        if apis::is_built_in(owner.group()) || owner.namespace().is_none() {
            return Ok(None);
        }
        let is_owner = |it: &Value| it["uid"] == owner["metadata"]["uid"] && it["name"] == owner.name();
        let claims = self.facts.list(&CLAIM, owner.namespace())?.iter().filter(|claim| is_bound(claim));
        let owned = Vec::from_iter(claims.filter(|it| it["metadata"]["ownerReferences"].items().iter().any(is_owner)));
        Ok((!owned.is_empty()).then(|| Loss::new(format!(", and with it the claims {}", names(owned)))))
    }

    fn of_crd(&self, crd: &Value) -> Known<Option<Loss>> {
        let kind = Kind::defined_by(crd);
        let mut objects = Vec::from_iter(self.facts.select(List::new(&kind, None).metadata_only())?);
        objects.retain(|object| !self.plan.prunes(object));
        let consequence = format!(", and with it {}", count(objects.len(), &format!("{} object", kind.name)));
        Ok((!objects.is_empty()).then(|| Loss { evidence: vec![names(objects)], ..Loss::new(consequence) }))
    }

    fn of_stateful_set(&self, set: &Value) -> Known<Option<Loss>> {
        let claims = Vec::from_iter(self.claims_of(set)?.into_iter().map(|(claim, _)| claim));
        if claims.is_empty() {
            return Ok(None);
        }
        let listed = names(claims.iter().copied());
        if set["spec"]["persistentVolumeClaimRetentionPolicy"]["whenDeleted"] == "Delete" {
            return Ok(Some(Loss::new(format!(", and by its retention policy the claims {listed}"))));
        }
        let is_reused = |it: &Workload| {
            let made = claims::from_templates(it).into_iter().map(|(claim, _)| claim.name().to_owned());
            let mut used = made.chain(claims::named(it).map(|(name, _)| name.to_owned()));
            set.namespace() == Some(&it.namespace) && used.any(|name| claims.iter().any(|claim| claim.name() == name))
        };
        if self.plan.workloads.iter().any(is_reused) {
            return Ok(None);
        }
        let mut new = self.plan.steps_of(&STATEFUL_SET).map(|step| &step.object.body);
        let is_successor = |it: &&Value| {
            !it["spec"]["volumeClaimTemplates"].items().is_empty()
                && programs(it).any(|new| programs(set).any(|old| old == new))
                && self.facts.counterpart(*it) == Ok(None)
        };
        let Some(successor) = new.find(is_successor) else {
            return Ok(Some(Loss {
                fix: Some("If the data is still needed, keep the StatefulSet, or copy the data first.".to_owned()),
                ..Loss::new(format!(", and nothing then uses the data in {listed}"))
            }));
        };
        let (old, new) = (set.name(), successor.name());
        let fix = format!(
            "Keep the name {old} (many charts take `fullnameOverride`), or copy the data to the claims of {new} first."
        );
        Ok(Some(Loss { fix: Some(fix), ..Loss::new(format!("; {new} starts empty, and the data stays in {listed}")) }))
    }

    pub(super) fn claims_lost_by_scaling(&self, workload: &Workload) -> Known<Option<Finding>> {
        let set = &workload.object.body;
        let deletes = set["spec"]["persistentVolumeClaimRetentionPolicy"]["whenScaled"] == "Delete";
        let Some(live) = deletes.then(|| workload.live(self.plan, self.facts)).flatten() else { return Ok(None) };
        let kept = stateful_set::ordinals(set, workload.wanted_replicas(Some(live)));
        let running = stateful_set::ordinals(live, live["spec"]["replicas"].as_u64().unwrap_or(1) as usize);
        let mut lost = self.claims_of(live)?;
        lost.retain(|(_, ordinal)| running.contains(ordinal) && !kept.contains(ordinal));
        let listed = names(lost.iter().map(|(claim, _)| *claim));
        let message = format!("{} is scaled down, and its retention policy deletes {listed}", workload.title());
        let finding = Finding::new(ID, Cause::of_object("scale-down", set), message)
            .doubt(Doubt::Survivable)
            .fix("Keep the number of replicas, or set persistentVolumeClaimRetentionPolicy.whenScaled to Retain.");
        Ok((!lost.is_empty()).then(|| finding.at(Place::of(&workload.object))))
    }

    /// The bound ones, each with its pod's ordinal.
    fn claims_of(&self, set: &Value) -> Known<Vec<(&'a Value, u64)>> {
        if set["spec"]["volumeClaimTemplates"].items().is_empty() {
            return Ok(Vec::new());
        }
        let claims = self.facts.list(&CLAIM, set.namespace())?.iter();
        let bound = claims.filter(|claim| is_bound(claim));
        Ok(bound.filter_map(|claim| Some((claim, stateful_set::template_of(set, claim.name())?.1))).collect())
    }
}

fn is_bound(claim: &Value) -> bool {
    claim["spec"]["volumeName"].non_empty().is_some()
}

fn names<'a>(objects: impl IntoIterator<Item = &'a Value>) -> String {
    list_some(objects.into_iter().map(Json::name), MOST_NAMES)
}

/// The last part of each image's name, which outlives a new registry or tag.
fn programs(set: &Value) -> impl Iterator<Item = &str> {
    let images = set["spec"]["template"]["spec"]["containers"].items().iter().map(|it| it["image"].text());
    images.filter_map(|image| image.rsplit('/').next()?.split([':', '@']).next())
}
