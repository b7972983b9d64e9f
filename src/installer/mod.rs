//! What each installer does with an install: order, hooks, apply method, waiting, pruning and rights.

mod advice;
pub mod argo_cd;
pub mod flux;
pub mod helm;
mod install;
mod kubectl;
pub mod peers;
mod removal;
mod step;

pub use advice::Advice;
pub use install::{Caveat, Chart, HelmCommand, HelmDriver, Install, Options, Provided, Provision, Readiness};
pub use step::{Apply, LeftOut, Method, Phase, Right, Schedule, Served, Step};

use crate::base::json::Value;
use crate::base::object::Object;
use crate::facts::{Facts, Known};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Installer {
    #[default]
    Kubectl,
    Helm3,
    Helm4,
    ArgoCd,
    Flux,
}

/// Each installer states where it differs from kubectl.
pub struct Behaviour {
    /// As `--installer` and the JSON report spell it.
    pub id: &'static str,
    pub schedule: fn(&Install, &Facts) -> Schedule,
    /// Whether the object is in the cluster once the install has finished.
    pub lasts: fn(&Object) -> bool,
    /// The labels and annotations that it adds to a step's object.
    pub marks: fn(&Install, &Step) -> Option<Value>,
    pub rights: fn(&Install, &Step, &Facts, has_pods: bool) -> Vec<Right>,
    /// What its last run left, by type, namespace and name. It prunes those that it does not send again.
    pub inventory: fn(&Install, &Facts) -> Known<Vec<Value>>,
    /// Whether a live object is marked to be left when it would be pruned.
    pub keeps: fn(&Value) -> bool,
    /// Its hooks count among what it has sent, so an object that has become one is not pruned.
    pub tracks_hooks: bool,
    pub ignores_failed_prune: bool,
    /// It runs in the cluster with rights of its own, and sends CRDs in time for their resources.
    pub is_controller: bool,
    /// It sends a refused object again while the rest starts.
    pub retries: bool,
    /// It sends nothing until a dry run of every object has passed.
    pub dry_runs_first: bool,
    /// It only runs `helm template` on a chart: no `lookup`, and `crds/` is not served by then.
    pub only_templates_charts: bool,
    /// It looks up the kinds of all objects, hooks too, before it sends the first.
    pub resolves_all_kinds_first: bool,
    /// It looks up the kind of a hook only when that runs.
    pub resolves_hooks_late: bool,
    /// It refuses an object that names another namespace than `-n`.
    pub enforces_namespace_flag: bool,
    /// Where it has no namespace for the objects that name none: its own name, and the setting that would give one.
    pub missing_namespace: fn(&Install) -> Option<(&'static str, &'static str)>,
    /// The managers whose fields it removes once the manifest has lost them.
    pub field_managers: &'static [&'static str],
    pub advice: Advice,
}

impl Installer {
    pub fn behaviour(self) -> &'static Behaviour {
        match self {
            Self::Kubectl => &kubectl::KUBECTL,
            Self::Helm3 => &helm::HELM_3,
            Self::Helm4 => &helm::HELM_4,
            Self::ArgoCd => &argo_cd::ARGO_CD,
            Self::Flux => &flux::FLUX,
        }
    }

    pub fn is_helm(self) -> bool {
        matches!(self, Self::Helm3 | Self::Helm4)
    }
}
