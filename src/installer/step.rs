//! One object as an installer sends it: when, how, and with which rights.

use std::sync::{Arc, OnceLock};

use crate::base::finding::{Doubt, Place};
use crate::base::json::{Json, Value};
use crate::base::object::Object;
use crate::facts::{Facts, Known, Resource};

#[derive(Default)]
pub struct Schedule {
    /// Helm finds an earlier revision of this release.
    pub is_upgrade: bool,
    pub steps: Vec<Step>,
    pub left_out: Vec<(Arc<Object>, LeftOut)>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The position in [`Plan::steps`].
    pub index: usize,
    pub phase: Phase,
    /// Its namespace is the one it ends up in: filled in, or dropped for a cluster-scoped kind.
    pub object: Arc<Object>,
    pub served: Served,
    /// How many steps the installer takes before it waits for this one's pods.
    pub awaited_after: usize,
    pub apply: Apply,
    /// Most checks ask for it, and in a large install the lookup would be a good part of their time.
    pub counterpart: OnceLock<Option<Value>>,
    /// What a snapshot would hold of the object.
    pub as_recorded: OnceLock<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// A chart's `crds/`.
    Crds,
    /// `--create-namespace`. The input does not hold this object.
    Namespace,
    /// Helm's release Secret, with no payload. The input does not hold this object.
    ReleaseRecord,
    PreHook,
    Main,
    PostHook,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Served {
    /// The cluster serves this kind and version today.
    Now(Arc<Resource>),
    /// A CRD of this install or an earlier one defines it. The kinds check judges whether that is in time.
    ByCrd(Arc<Resource>),
    /// The kinds check reports it; others pass over it.
    No,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    /// Helm never touches `crds/` on an upgrade.
    CrdOnUpgrade,
    /// Helm 3 passes over a CRD of `crds/` that exists.
    CrdExists,
    SkipCrds,
    /// A hook for another event, or any hook under `--no-hooks`.
    Hook,
    /// It is marked for the installer to pass over, or a later copy takes its place.
    PassedOver,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Apply {
    pub method: Method,
    pub field_manager: &'static str,
    /// Whether an unknown field fails the object. Of the clients that patch, only kubectl asks the server for that.
    pub is_strict: bool,
    pub forces_conflicts: bool,
    /// The installer carries on when the name is taken, by deleting or accepting what has it.
    pub frees_name: bool,
    /// It is sent without a look at what exists, as a hook is.
    pub is_always_created: bool,
    /// A `generateName` will do in place of a name.
    pub generates_name: bool,
    /// Before it applies, it takes over the fields that it once set client-side.
    pub migrates_own_fields: bool,
    /// It is deleted as soon as the hooks of its phase have succeeded.
    pub is_deleted_on_success: bool,
    /// The installer waits until it is ready.
    pub is_awaited: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// kubectl's default: a create or a three-way patch, with a copy of the object in an annotation.
    #[default]
    ClientSide,
    /// A create, or a three-way patch from the release's last manifest.
    HelmClientSide,
    ServerSide,
    /// A create, or a PUT of the whole object.
    Replace,
    /// A create, or an update that sends the whole object.
    Create,
}

/// A verb that the installer uses on a step's object.
pub struct Right {
    pub verb: &'static str,
    /// A POST or a list has no name in its path, so a rule with `resourceNames` never allows it.
    pub has_name: bool,
    /// Why the install may do without it.
    pub doubt: Option<Doubt>,
}

impl Right {
    pub(super) const POST: Self = Self { verb: "create", has_name: false, doubt: None };

    pub(super) fn to(verb: &'static str) -> Self {
        Self { verb, has_name: !matches!(verb, "list" | "watch"), doubt: None }
    }
}

impl Schedule {
    /// Adds steps that the installer takes in one go, before it waits for any of them.
    pub(super) fn send(&mut self, phase: Phase, batch: impl IntoIterator<Item = (Apply, Arc<Object>)>) {
        let batch = Vec::from_iter(batch);
        let end = self.steps.len() + batch.len();
        for (apply, object) in batch {
            let (index, awaited_after) = (self.steps.len(), if apply.is_awaited { end } else { usize::MAX });
            let (served, counterpart, as_recorded) = (Served::No, OnceLock::new(), OnceLock::new());
            self.steps.push(Step { index, phase, object, served, awaited_after, apply, counterpart, as_recorded });
        }
    }
}

impl Step {
    pub fn resource(&self) -> Option<&Resource> {
        match &self.served {
            Served::Now(resource) | Served::ByCrd(resource) => Some(resource),
            Served::No => None,
        }
    }

    /// The cluster's object of this one's kind, version, namespace and name.
    pub fn live(&self, facts: &Facts) -> Known<Option<&Value>> {
        if let Some(live) = self.counterpart.get() {
            return Ok(live.as_ref());
        }
        facts.counterpart(&*self.object).map(|live| self.counterpart.get_or_init(|| live.cloned()).as_ref())
    }

    pub fn is_hook(&self) -> bool {
        matches!(self.phase, Phase::PreHook | Phase::PostHook)
    }

    pub fn is_from_input(&self) -> bool {
        !matches!(self.phase, Phase::Namespace | Phase::ReleaseRecord)
    }

    /// `None` for an object that the installer adds by itself.
    pub fn place(&self) -> Option<Place> {
        self.is_from_input().then(|| Place::of(&self.object))
    }

    pub fn title(&self) -> String {
        if self.phase == Phase::ReleaseRecord { "Helm's release record".to_owned() } else { self.object.title() }
    }

    pub fn is_server_side(&self) -> bool {
        self.apply.method == Method::ServerSide
    }
}
