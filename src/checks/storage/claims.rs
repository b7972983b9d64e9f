//! The claims that an install brings, names or leads to.

use std::collections::BTreeMap;

use super::ID;
use crate::base::finding::{Cause, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::installer::Phase;
use crate::k8s::volume::CLAIM;
use crate::plan::needs::{Needed, Needs, Presence};
use crate::plan::workloads::Controller;
use crate::plan::{self, Served, Step, Workload};

pub struct Claim<'a> {
    /// As the cluster has it, else as it will be created.
    pub object: Value,
    pub is_bound: bool,
    /// The step that waits for it.
    pub step: &'a Step,
    pub users: Vec<&'a Workload>,
    pub place: Place,
}

impl Claim<'_> {
    pub fn cause(&self) -> Cause {
        Cause::of("claim", &[self.object.namespace().unwrap_or_default(), self.object.name()])
    }

    /// `claim data of StatefulSet db`, for messages.
    pub fn title(&self) -> String {
        let user = self.users.first().map(|user| format!(" of {}", user.title())).unwrap_or_default();
        format!("claim {}{user}", self.object.name())
    }

    pub fn being_deleted(&self, needs: &Needs) -> Finding {
        let message = format!("{} is being deleted, so no new pod can use it", self.title());
        let fix = "Stop the pods that still use it, wait until it is gone, then create it again.";
        self.at_stake(needs, Finding::new(ID, Cause::deleting(&self.object), message).fix(fix))
    }

    /// Places a fault of this claim, and lowers it to a warning where nothing waits for the claim.
    pub fn at_stake(&self, needs: &Needs, finding: Finding) -> Finding {
        let finding = finding.at(self.place.clone());
        let by_user = self.users.iter().map(|user| needs.at_stake(user, finding.clone()));
        by_user.max_by_key(Finding::severity).unwrap_or_else(|| {
            let finding = finding.follows_from(Cause::namespace_of(&self.object));
            if waits_for_claims(needs) {
                return finding;
            }
            finding.doubt_because(Doubt::NotStartedNow, format!("no pod of this install uses {}", self.title()))
        })
    }
}

pub fn waits_for_claims(needs: &Needs) -> bool {
    needs.plan.steps.iter().find(|step| step.phase == Phase::Main).is_some_and(|step| step.apply.is_awaited)
}

pub fn collect<'a>(needs: &Needs<'a>, findings: &mut Findings) -> Vec<Claim<'a>> {
    let mut claims = Claims { needs, findings, by_name: BTreeMap::new() };
    for workload in needs.workloads() {
        claims.add_named(workload);
        for (claim, place) in plan::claims::from_templates(workload) {
            claims.add(&claim, &needs.plan.steps[workload.step], Some(workload), place);
        }
    }
    for step in needs.plan.steps_of(&CLAIM).filter(|step| step.served != Served::No) {
        claims.add(&step.object.body, step, None, Place::of(&step.object));
    }
    let claims: Vec<_> = claims.by_name.into_values().collect();
    findings.found.extend(claims.iter().filter_map(|claim| shared_by_too_many(needs, claim)));
    claims
}

struct Claims<'a, 'b> {
    needs: &'b Needs<'a>,
    findings: &'b mut Findings,
    by_name: BTreeMap<(String, String), Claim<'a>>,
}

impl<'a> Claims<'a, '_> {
    fn add_named(&mut self, workload: &'a Workload) {
        let (needs, step) = (self.needs, &self.needs.plan.steps[workload.step]);
        for (name, field) in plan::claims::named(workload) {
            let needed = Needed { kind: &CLAIM, namespace: Some(&workload.namespace), name };
            let state = workload.settled(needs.plan, needs.facts);
            match self.findings.known(ID, needs.look_up(step, state, needed)) {
                Some(Presence::Present(claim)) => {
                    let sent = state.sent_object(&CLAIM, needed.namespace, name);
                    self.add(claim, step, Some(workload), sent.map_or_else(|| workload.place(&field), Place::of));
                }
                Some(Presence::Absent(absence)) if !self.comes_from_a_template(needed) => {
                    let advice = "Add the claim to the install, or name one from `kubectl get pvc`.";
                    self.findings.add(needs.report(ID, workload, needed, &absence, advice).at(workload.place(&field)));
                }
                _ => {}
            }
        }
    }

    fn comes_from_a_template(&self, needed: Needed) -> bool {
        let neighbours = self.needs.plan.workloads.iter().filter(|it| Some(it.namespace.as_str()) == needed.namespace);
        neighbours.flat_map(plan::claims::from_templates).any(|(claim, _)| claim.name() == needed.name)
    }

    fn add(&mut self, written: &Value, step: &'a Step, user: Option<&'a Workload>, place: Place) {
        let Some(live) = self.findings.known(ID, self.needs.facts.counterpart(written)) else { return };
        let object = live.unwrap_or(written);
        let key = (object.namespace().unwrap_or_default().to_owned(), object.name().to_owned());
        let is_bound = live.is_some_and(|live| live["status"]["phase"] == "Bound");
        let claim = self.by_name.entry(key).or_insert(Claim {
            object: object.clone(),
            is_bound,
            step,
            users: Vec::new(),
            place,
        });
        if user.is_some_and(|user| claim.users.last().is_none_or(|last| !std::ptr::eq(*last, user))) {
            claim.users.extend(user);
        }
    }
}

/// The scheduler lets one pod at a time use a ReadWriteOncePod claim.
fn shared_by_too_many(needs: &Needs, claim: &Claim) -> Option<Finding> {
    if !claim.object["spec"]["accessModes"].texts().any(|mode| mode == "ReadWriteOncePod") {
        return None;
    }
    let is_named = |user: &Workload| plan::claims::named(user).any(|(name, _)| name == claim.object.name());
    let lasting = claim.users.iter().filter(|user| !matches!(user.controller, Controller::Job | Controller::CronJob));
    let pods: usize = lasting.filter(|user| is_named(user)).map(|user| user.replicas).sum();
    let message = format!("{} is ReadWriteOncePod, and {pods} pods need it at once", claim.title());
    let fix = "Run one replica, give each pod its own claim with a StatefulSet, or use a mode that can be shared.";
    (pods > 1).then(|| claim.at_stake(needs, Finding::new(ID, claim.cause(), message).fix(fix)))
}
