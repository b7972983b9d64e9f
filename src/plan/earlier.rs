//! The objects of the installs that come first. The plans of a run share one index of them, and each sees its part.
//! A copy for each plan would take quadratic time and memory.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use once_map::OnceMap;

use super::index::Index;
use super::products::recognize;
use super::scopes::{Scopes, Types};
use crate::base::object::{Kind, Object};
use crate::facts::Facts;
use crate::installer::{Install, Served};

/// Every install that another one of the run follows or sees. They are numbered, earliest first.
#[derive(Default)]
pub struct Shared {
    installs: Vec<Arc<Install>>,
    /// By the address of an install that some `after` holds: its number, and those of all that it follows.
    lineages: HashMap<usize, FixedBitSet>,
    /// By the address of a cohort: the numbers of its installs.
    cohorts: HashMap<usize, Range<usize>>,
    /// What lasts of each install, with its namespace filled in and the install's number.
    objects: Vec<(Arc<Object>, usize)>,
    index: Index,
    scopes: Scopes,
    /// The positions of the objects that run a known product.
    runners: Vec<usize>,
    /// The positions that [`Earlier::sifted`] has kept, by its key.
    sifted: OnceMap<usize, Vec<usize>>,
    /// The numbers of the installs that were not rendered.
    opaque: Vec<usize>,
}

impl Shared {
    pub fn of(installs: &[Arc<Install>], facts: &Facts) -> Self {
        let mut shared = Self::default();
        for install in Install::with_predecessors(installs.iter().flat_map(|install| &install.after)) {
            let mut lineage = shared.lineage_of(&install.after);
            lineage.grow_and_insert(shared.installs.len());
            shared.lineages.insert(Arc::as_ptr(install).addr(), lineage);
            shared.installs.push(Arc::clone(install));
        }
        for cohort in installs.iter().filter_map(|install| Some(&install.peers.as_ref()?.cohort)) {
            shared.cohorts.entry(Arc::as_ptr(cohort).addr()).or_insert_with(|| {
                let first = shared.installs.len();
                shared.installs.extend(cohort.installs.iter().cloned());
                first..shared.installs.len()
            });
        }

        let objects = shared.installs.iter().enumerate().flat_map(|(number, install)| {
            let lasting = install.objects.iter().filter(|object| (install.behaviour().lasts)(object)).cloned();
            install.implicit_namespace().into_iter().chain(lasting).map(move |object| (object, number))
        });
        let objects = Vec::from_iter(objects);
        shared.scopes = Scopes::new(objects.iter().map(|(object, _)| &**object), facts);
        for (object, number) in objects {
            let served = shared.scopes.served(&object, &Types::default(), |_| true);
            shared.objects.push((served.place(object, &shared.installs[number].namespace), number));
        }
        let objects = || shared.objects.iter().map(|(object, _)| object);
        shared.index = Index::of(objects().map(Arc::as_ref));
        let is_runner = |object| installs.first().is_some_and(|it| recognize::runs_a_product(object, &it.rules));
        shared.runners = objects().enumerate().filter(|(_, it)| is_runner(it)).map(|(position, _)| position).collect();
        shared.opaque = (0..shared.installs.len()).filter(|number| shared.installs[*number].is_opaque).collect();
        shared
    }

    fn lineage_of(&self, after: &[Arc<Install>]) -> FixedBitSet {
        let mut all = FixedBitSet::new();
        after.iter().for_each(|install| all.union_with(&self.lineages[&Arc::as_ptr(install).addr()]));
        all
    }
}

/// What one install sees of them. Objects come earliest first.
pub struct Earlier {
    shared: Arc<Shared>,
    install: Arc<Install>,
    /// The numbers of the installs that it follows.
    followed: FixedBitSet,
    cohort: Range<usize>,
}

impl Earlier {
    /// `shared` was made for this install, among others.
    pub(super) fn new(install: &Arc<Install>, shared: &Arc<Shared>) -> Self {
        let cohort = install.peers.as_ref().map(|peers| shared.cohorts[&Arc::as_ptr(&peers.cohort).addr()].clone());
        Self {
            shared: Arc::clone(shared),
            install: Arc::clone(install),
            followed: shared.lineage_of(&install.after),
            cohort: cohort.unwrap_or_default(),
        }
    }

    /// It scans the whole run, so a check calls it only once it has a reason.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Object>> {
        (0..self.shared.objects.len()).filter_map(|position| self.at(position))
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// With no namespace: in any.
    pub fn of_kind<'a>(
        &'a self,
        kind: &Kind,
        namespace: Option<&str>,
    ) -> impl DoubleEndedIterator<Item = &'a Arc<Object>> + use<'a> {
        self.among(self.shared.index.of_kind(kind, namespace))
    }

    /// Of any kind. With no namespace: the cluster-scoped ones.
    pub fn named<'a>(
        &'a self,
        namespace: Option<&str>,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = &'a Arc<Object>> + use<'a> {
        self.among(self.shared.index.named(namespace, name))
    }

    pub(super) fn kinds_where(&self, is_wanted: impl Fn(&Kind) -> bool) -> impl Iterator<Item = &Kind> {
        self.shared.index.kinds().filter(move |kind| is_wanted(kind) && self.of_kind(kind, None).next().is_some())
    }

    /// Those of the wanted kinds that pass the test. Under one key, each object is tested once for all plans.
    pub(super) fn sifted(
        &self,
        key: usize,
        is_wanted: impl Fn(&Kind) -> bool,
        passes: impl Fn(&Arc<Object>) -> bool,
    ) -> impl Iterator<Item = &Arc<Object>> {
        let Shared { index, objects, sifted, .. } = &*self.shared;
        self.among(sifted.insert(key, |_| {
            let positions = index.kinds().filter(|kind| is_wanted(kind)).flat_map(|kind| index.of_kind(kind, None));
            let mut kept = Vec::from_iter(positions.copied().filter(|position| passes(&objects[*position].0)));
            kept.sort_unstable();
            kept
        }))
    }

    /// Those that run a known product.
    pub(super) fn runners(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.among(&self.shared.runners)
    }

    /// The installs whose objects are unknown.
    pub fn opaque(&self) -> impl Iterator<Item = &Install> {
        let counts = |number: &&usize| match &self.install.peers {
            Some(peers) if self.cohort.contains(*number) => peers.may_count_on(**number - self.cohort.start),
            _ => self.followed.contains(**number),
        };
        self.shared.opaque.iter().filter(counts).map(|number| &*self.shared.installs[*number])
    }

    /// `own` are the types that the install's own CRDs define.
    pub(super) fn served(&self, object: &Object, own: &Types) -> Served {
        self.shared.scopes.served(object, own, |position| self.at(position).is_some())
    }

    fn among<'a>(&'a self, positions: &'a [usize]) -> impl DoubleEndedIterator<Item = &'a Arc<Object>> + use<'a> {
        positions.iter().filter_map(|position| self.at(*position))
    }

    fn at(&self, position: usize) -> Option<&Arc<Object>> {
        let (object, number) = &self.shared.objects[position];
        let is_seen = match &self.install.peers {
            Some(peers) if self.cohort.contains(number) => peers.shows(number - self.cohort.start, object),
            _ => self.followed.contains(*number),
        };
        is_seen.then_some(object)
    }
}
