//! Whether an object that a step needs will be there, and what is at stake if it is not.

mod ability;
#[cfg(test)]
pub mod fixtures;
mod revisions;

use std::cell::OnceCell;

pub use revisions::Revision;

use crate::base::finding::{Cause, CheckId, Doubt, Finding, Place};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::facts::{Facts, Known, Reason, Unknown};

use crate::plan::Provision;
use crate::plan::products::planning;
use crate::plan::{Phase, Plan, Start, State, Step, Workload};

#[derive(Clone, Copy)]
pub struct Needed<'a> {
    pub kind: &'a Kind,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
}

pub enum Presence<'a> {
    Present(&'a Value),
    /// It will be there, and we cannot look at it.
    Provided,
    Absent(Absence<'a>),
}

pub enum Absence<'a> {
    Nowhere,
    /// The install brings it, after it is needed.
    Late(&'a Step),
    /// A hook, which Helm deletes as soon as the hooks of its event have succeeded.
    DeletedHook(&'a Step),
    /// The upgrade deletes it.
    Dropped(&'a Value),
    /// The base of the change has it, and the change does not.
    Removed,
}

pub struct Needs<'a> {
    pub plan: &'a Plan,
    pub facts: &'a Facts<'a>,
    abilities: ability::Abilities,
    /// Finding them takes a list of all Deployments, so only an absence asks.
    of_running_products: OnceCell<Vec<Provision>>,
}

impl Needed<'_> {
    pub fn cause(&self) -> Cause {
        Cause::absent(self.kind, self.namespace, self.name)
    }

    pub fn is(&self, object: &impl Json) -> bool {
        object.name() == self.name && object.namespace() == self.namespace && self.kind.matches(object)
    }
}

impl<'a> Needs<'a> {
    pub fn new(plan: &'a Plan, facts: &'a Facts<'a>) -> Self {
        Self { plan, facts, abilities: Default::default(), of_running_products: OnceCell::new() }
    }

    pub fn workloads(&self) -> impl Iterator<Item = &'a Workload> + Clone + use<'a> {
        self.plan.workloads.iter().filter(|workload| is_described_and_starts(workload))
    }

    pub fn look_up(&self, user: &Step, state: State<'a>, needed: Needed) -> Known<Presence<'a>> {
        let own_step = || self.plan.steps_for(needed.kind, needed.namespace, needed.name).next_back();
        let provider = self.plan.provider_of(needed.kind, needed.namespace, needed.name);
        let late_provider = provider
            .and_then(|it| it.step)
            .filter(|step| *step >= user.awaited_after)
            .map(|step| &self.plan.steps[step]);
        let is_provided = provider.is_some() && late_provider.is_none();
        let is_made_again =
            || own_step().is_some_and(|it| it.phase == Phase::PostHook && it.index < user.awaited_after);
        let is_removed = || self.plan.install.since_base.removes(needed.kind, needed.namespace, needed.name);
        let absence = match state.get(needed.kind, needed.namespace, needed.name) {
            Ok(Some(object)) if user.phase > Phase::PreHook && self.plan.prunes(object) && !is_made_again() => {
                Absence::Dropped(object)
            }
            Ok(Some(object)) => match self.deleted_hook(user, needed) {
                Some(hook) => Absence::DeletedHook(hook),
                None => return Ok(Presence::Present(object)),
            },
            _ if is_provided => return Ok(Presence::Provided),
            Err(unknown) => return Err(unknown),
            Ok(None) if own_step().is_none() && self.comes_from_the_cluster(needed) => return Ok(Presence::Provided),
            Ok(None) if own_step().is_none() && is_removed() => Absence::Removed,
            Ok(None) => own_step().or(late_provider).map_or(Absence::Nowhere, Absence::Late),
        };
        let within = needed.namespace.or((*needed.kind == Kind::NAMESPACE).then_some(needed.name));
        // The install that brings a missing kind brings its operator, which makes objects beside its resources.
        let is_unserved = |step: &Step| step.resource().is_none() && step.object.namespace() == within;
        let awaits_operator = || self.plan.steps.iter().any(is_unserved);
        match self.plan.earlier.opaque().find(|earlier| earlier.may_hold_in(within) || awaits_operator()) {
            _ if is_provided => Ok(Presence::Provided),
            None if self.plan.install.is_opaque && matches!(absence, Absence::Nowhere) => {
                let message =
                    format!("a part of {} was not read, so what it provides is unknown", self.plan.install.id);
                Err(Unknown::new(Reason::NotModelled, message, "Check it as its installer gets it, with every part."))
            }
            Some(earlier) if matches!(absence, Absence::Nowhere) => Err(earlier.hides("what it provides")),
            _ => Ok(Presence::Absent(absence)),
        }
    }

    pub fn is_provided(&self, needed: Needed) -> bool {
        self.plan.provider_of(needed.kind, needed.namespace, needed.name).is_some()
    }

    /// Whether a product that runs in the cluster already will make it.
    fn comes_from_the_cluster(&self, needed: Needed) -> bool {
        let provisions = || self.of_running_products.get_or_init(|| planning::of_running(self.plan, self.facts));
        *needed.kind != Kind::NAMESPACE
            && provisions().iter().any(|it| it.what.is_object(needed.kind, needed.namespace, needed.name))
    }

    fn deleted_hook(&self, user: &Step, needed: Needed) -> Option<&'a Step> {
        if user.phase <= Phase::PreHook {
            return None;
        }
        let last =
            self.plan.steps_for(needed.kind, needed.namespace, needed.name).rfind(|step| step.phase <= user.phase);
        last.filter(|step| step.phase == Phase::PreHook && step.apply.is_deleted_on_success)
    }

    /// The finding for an object that a workload needs and will not find. `create` is the advice for making it.
    pub fn report(
        &self,
        check: CheckId,
        workload: &Workload,
        needed: Needed,
        absence: &Absence,
        create: &str,
    ) -> Finding {
        let (user, object) = (workload.title(), format!("{} {}", needed.kind.name, needed.name));
        let advice = &self.plan.install.behaviour().advice;
        let (message, fix, own_step) = match absence {
            Absence::Nowhere => {
                let within = needed.namespace.map(|name| format!(" in namespace {name}")).unwrap_or_default();
                (format!("{user} needs {object}, which does not exist{within}"), create.to_owned(), None)
            }
            Absence::Late(step) => {
                let message = format!("{user} needs {object}, which the install creates only later");
                (message, (advice.send_earlier)(&object, &user, self.plan.steps[workload.step].is_hook()), Some(step))
            }
            Absence::DeletedHook(step) => {
                let message = format!("{user} needs {object}, a hook that Helm has deleted by then");
                (message, format!("Take hook-succeeded out of the helm.sh/hook-delete-policy of {object}."), Some(step))
            }
            Absence::Removed => {
                let message = format!("{user} needs {object}, which this change deletes");
                (message, format!("Keep {object}, or take it out of {user} in the same change."), None)
            }
            Absence::Dropped(live) => {
                (format!("{user} needs {object}, which this upgrade deletes"), advice.keep(live), None)
            }
        };
        let finding = self.at_stake(workload, Finding::new(check, needed.cause(), message)).fix(fix);
        match own_step {
            Some(step) => finding.doubt(self.plan.installer_doubt()).related(Place::of(&step.object)),
            None => finding,
        }
    }

    /// Lowers a fault of a workload's pods to a warning where the install itself starts none of them.
    pub fn at_stake(&self, workload: &Workload, finding: Finding) -> Finding {
        let finding = finding.follows_from(Cause::Namespace(workload.namespace.clone()));
        let Start::Later(later) = workload.start(self.plan, self.facts) else { return finding };
        finding.doubt_because(Doubt::NotStartedNow, format!("{} {}", workload.title(), later.reason()))
    }
}

/// Whether the manifests describe its pods, and it starts any.
fn is_described_and_starts(workload: &Workload) -> bool {
    workload.implied.is_none() && !workload.never_starts()
}
