//! What an installer will send, in which order, and the pods that follow from it.

pub mod claims;
pub mod device_claims;
mod earlier;
pub mod embedded;
pub mod images;
mod index;

pub mod needs;
mod pod;
pub mod products;
mod pruning;
mod requests;
mod scopes;
mod start;
mod state;

#[cfg(test)]
mod tests;
pub mod workloads;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub use pruning::Pruning;
pub use start::{Later, Start};
pub use state::State;
pub use workloads::Workload;

use self::earlier::{Earlier, Shared};
use self::index::Index;
use self::products::recognize::runs_a_product;
use self::requests::Requests;
use crate::base::finding::Doubt;
use crate::base::group;
use crate::base::json::{Json, Value};
use crate::base::object::{Kind, Object};
use crate::base::text::name_matches;
use crate::facts::{Driver, Facts};
use crate::installer::{Install, Schedule};
pub use crate::installer::{LeftOut, Phase, Provided, Provision, Served, Step};
use crate::knowledge::apis;

pub struct Plan {
    pub install: Arc<Install>,
    /// Helm finds an earlier revision of this release.
    pub is_upgrade: bool,
    pub steps: Vec<Step>,
    /// Objects of the input that the installer does not send.
    pub left_out: Vec<(Arc<Object>, LeftOut)>,
    /// The objects of the installs that come first, each with its namespace filled in.
    pub earlier: Earlier,
    pub workloads: Vec<Workload>,
    pub provisions: Vec<Provision>,
    pub pruning: Pruning,
    index: Index,
    /// The positions of the steps that may run a known product.
    runners: Vec<usize>,
    /// For each product of the rules, whether this install or an earlier one holds resources of it.
    holds_resources: OnceLock<Vec<bool>>,
    requests: OnceLock<Requests>,
}

type Sent<'a> = (&'a Object, Option<&'a Step>);

/// How many steps are worth a thread of their own.
pub const BATCH: usize = 256;

impl Plan {
    pub fn build_all(driver: &mut Driver, installs: &[Arc<Install>]) -> Vec<Self> {
        let shared = Arc::new(driver.settle(|facts| Shared::of(installs, facts)));
        driver.settle_each(installs, |install, facts| Self::build_with(install, &shared, facts))
    }

    pub fn build(install: &Arc<Install>, facts: &Facts) -> Self {
        Self::build_with(install, &Arc::new(Shared::of(std::slice::from_ref(install), facts)), facts)
    }

    fn build_with(install: &Arc<Install>, shared: &Arc<Shared>, facts: &Facts) -> Self {
        let earlier = Earlier::new(install, shared);
        let own_types = scopes::defined_by(install.objects.iter().map(Arc::as_ref));
        let Schedule { is_upgrade, mut steps, left_out } = (install.behaviour().schedule)(install, facts);
        let total = steps.len();
        steps.par_iter_mut().with_min_len(BATCH).for_each(|step| {
            step.served = earlier.served(&step.object, &own_types);
            step.object = step.served.place(Arc::clone(&step.object), &install.namespace);
            step.awaited_after = step.awaited_after.min(total);
        });

        let index = || Index::of(steps.iter().map(|step| &*step.object));
        let (index, workloads) = rayon::join(index, || workloads::of_steps(&steps));
        let (provisions, install) = (install.assumed.clone(), Arc::clone(install));
        let runners = steps.par_iter().with_min_len(BATCH).filter(|step| runs_a_product(&step.object, &install.rules));
        let runners = runners.map(|step| step.index).collect();
        let mut plan = Self {
            install,
            is_upgrade,
            steps,
            left_out,
            earlier,
            workloads,
            provisions,
            pruning: Pruning::default(),
            index,
            runners,
            holds_resources: OnceLock::new(),
            requests: OnceLock::new(),
        };
        plan.pruning = Pruning::of(&plan, facts);
        products::planning::extend(&mut plan, facts);
        plan
    }

    /// Those of this install and of the earlier ones.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds_where(|_| true)
    }

    /// Cheaper than a filter on [`Self::kinds`], where many installs come first.
    pub fn kinds_where(&self, is_wanted: impl Fn(&Kind) -> bool + Copy) -> impl Iterator<Item = &Kind> {
        self.index.kinds().filter(move |kind| is_wanted(kind)).chain(self.earlier.kinds_where(is_wanted))
    }

    pub fn steps_of<'a>(&'a self, kind: &Kind) -> impl DoubleEndedIterator<Item = &'a Step> + use<'a> {
        self.steps_among(self.index.of_kind(kind, None))
    }

    /// The steps that send one object: several, if the input repeats it.
    pub fn steps_for<'a>(
        &'a self,
        kind: &Kind,
        namespace: Option<&str>,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = &'a Step> {
        self.steps_among(self.index.named(namespace, name)).filter(|step| kind.matches(&*step.object))
    }

    /// Objects of a kind, each with its step unless an earlier install sends it. With no namespace: in any.
    pub fn sent_in<'a>(
        &'a self,
        kind: &Kind,
        namespace: Option<&str>,
    ) -> impl DoubleEndedIterator<Item = Sent<'a>> + use<'a> {
        self.sent(self.earlier.of_kind(kind, namespace), self.index.of_kind(kind, namespace))
    }

    /// The same for one object.
    pub fn sent_as<'a>(
        &'a self,
        kind: &Kind,
        namespace: Option<&str>,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = Sent<'a>> {
        let named = self.sent(self.earlier.named(namespace, name), self.index.named(namespace, name));
        named.filter(|(object, _)| kind.matches(*object))
    }

    fn sent<'a>(
        &'a self,
        earlier: impl DoubleEndedIterator<Item = &'a Arc<Object>>,
        positions: &'a [usize],
    ) -> impl DoubleEndedIterator<Item = Sent<'a>> {
        let own = self.steps_among(positions).map(|step| (&*step.object, Some(step)));
        earlier.map(|object| (&**object, None)).chain(own)
    }

    fn steps_among<'a>(&'a self, positions: &'a [usize]) -> impl DoubleEndedIterator<Item = &'a Step> {
        positions.iter().map(|position| &self.steps[*position])
    }

    /// The cluster when the installer sends this step.
    pub fn before<'a>(&'a self, step: &Step, facts: &'a Facts<'a>) -> State<'a> {
        State::new(self, facts, step.index)
    }

    /// The cluster when the installer waits for this step's pods. Controllers retry, so a pod can use all of it.
    pub fn settled<'a>(&'a self, step: &Step, facts: &'a Facts<'a>) -> State<'a> {
        State::new(self, facts, step.awaited_after)
    }

    /// The cluster after the last step.
    pub fn finished<'a>(&'a self, facts: &'a Facts<'a>) -> State<'a> {
        State::new(self, facts, self.steps.len())
    }

    /// The doubt about a fault that another installer would not hit.
    pub fn installer_doubt(&self) -> Option<Doubt> {
        self.install.installer_is_guessed.then_some(Doubt::InstallerGuessed)
    }

    /// Only Helm writes a release record.
    pub fn doubt_of_record(&self, step: &Step) -> Option<Doubt> {
        self.installer_doubt().filter(|_| step.phase == Phase::ReleaseRecord)
    }

    /// Their controllers may make things that no manifest shows.
    pub fn has_custom_resources(&self) -> bool {
        self.steps.iter().any(|step| !apis::is_built_in(step.object.group()))
    }

    /// The steps whose kind is served, by the namespace of their object.
    pub fn steps_by_namespace(&self) -> BTreeMap<&str, Vec<&Step>> {
        let served = self.steps.iter().filter(|step| step.served != Served::No);
        group::by_key(served.filter_map(|step| Some((step.object.namespace()?, step))))
    }

    pub fn provider_of(&self, kind: &Kind, namespace: Option<&str>, name: &str) -> Option<&Provision> {
        let providers = self.provisions.iter().filter(|provision| provision.what.is_object(kind, namespace, name));
        providers.min_by_key(|provision| provision.step)
    }

    pub fn provider_of_group(&self, group: &str) -> Option<&Provision> {
        (self.provisions.iter())
            .filter(|it| matches!(&it.what, Provided::ApiGroup(pattern) if name_matches(pattern, group)))
            .max_by_key(|provision| provision.step.is_none())
    }

    /// An earlier install whose objects are unknown. After one, an absence is unchecked.
    pub fn opaque_predecessor(&self) -> Option<&Install> {
        self.earlier.opaque().next()
    }
}

/// What makes two manifests the same object.
pub fn identity(object: &Value) -> (&str, &str, Option<&str>, &str) {
    (object.group(), object.kind(), object.namespace(), object.name())
}
