//! One run of an installer: what it is given, before the cluster is asked.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::argo_cd::Project;
use super::peers::Peers;
use super::{Behaviour, Installer};
use crate::base::finding::{CheckId, Doubt, Findings};
use crate::base::graph;
use crate::base::json::{Json, json};
use crate::base::object::{Kind, Object};
use crate::base::text::name_matches;
use crate::facts::{Reason, Unknown};
use crate::knowledge::catalog::Catalog;

#[derive(Clone, Debug, Default)]
pub struct Install {
    pub id: String,
    pub path: String,
    pub objects: Vec<Arc<Object>>,
    pub installer: Installer,
    /// The input only hints at the installer, so a fault that another one would not hit is a warning.
    pub installer_is_guessed: bool,
    pub release: Option<String>,
    /// Where the release's records are, if not in its own namespace.
    pub storage_namespace: Option<String>,
    /// Fills in where an object names none.
    pub namespace: String,
    /// Given with `-n`, which kubectl holds against each object's own namespace.
    pub namespace_is_explicit: bool,
    pub options: Options,
    /// Present when we rendered a chart, absent for manifests that came rendered.
    pub chart: Option<Chart>,
    /// The object of Flux or Argo CD that asks for it. A controller then installs it, with rights of its own.
    pub declared_by: Option<Arc<Object>>,
    /// Installs that have finished when this one starts, earliest first. So have all those that they follow.
    pub after: Vec<Arc<Install>>,
    /// The other installs that the repository declares for Flux or Argo CD.
    pub peers: Option<Peers>,
    /// Its objects could not be had, so what it would provide is unknown.
    pub is_opaque: bool,
    /// The only namespaces, besides its own, that an install which was not rendered could reach. `None` is any.
    pub confined_to: Option<Arc<BTreeSet<String>>>,
    /// What is to be said of its findings.
    pub caveats: Vec<Caveat>,
    /// An Application's, if it was found.
    pub project: Option<Project>,
    /// Texts, such as `${NAME`, that stand in its objects for values which only the installer will know.
    pub placeholders: BTreeSet<String>,
    /// What went wrong in reading it.
    pub problems: Findings,
    /// What is known of products beyond their manifests.
    pub rules: Arc<Catalog>,
    /// What the user says will be there.
    pub assumed: Vec<Provision>,
    /// A walk found it and nothing declares it, so its installer and its values are guesses.
    pub is_found_alone: bool,
    pub since_base: SinceBase,
}

impl Install {
    /// Plain manifests for `kubectl apply`.
    pub fn new(path: &str, namespace: &str, objects: Vec<Arc<Object>>) -> Self {
        let (id, path, namespace) = (path.to_owned(), path.to_owned(), namespace.to_owned());
        Self { id, path, namespace, objects, rules: Catalog::built_in(), ..Self::default() }
    }

    /// These and all that they follow, each once, and each after those that it follows.
    pub fn with_predecessors<'a>(installs: impl IntoIterator<Item = &'a Arc<Self>>) -> Vec<&'a Arc<Self>> {
        graph::post_order(installs, Arc::as_ptr, |install| install.after.iter())
    }

    /// What `--create-namespace` makes.
    pub fn implicit_namespace(&self) -> Option<Arc<Object>> {
        let name = &self.namespace;
        let labels = if self.installer.is_helm() { json!({ "name": name }) } else { json!({}) };
        let body = json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "labels": labels } });
        self.options.create_namespace.then(|| Arc::new(Object::unwritten(body)))
    }

    pub fn readiness(&self) -> Readiness {
        match self.installer {
            Installer::ArgoCd => Readiness::ArgoCd,
            Installer::Helm3 => Readiness::Helm3,
            _ if self.options.wait_is_legacy => Readiness::Helm3,
            _ => Readiness::Kstatus,
        }
    }

    /// Whether a Job that it waits for must have completed, and not only started.
    pub fn waits_for_jobs(&self) -> bool {
        self.options.wait_for_jobs || self.behaviour().is_controller
    }

    /// Whether it was not rendered, and could hold an object of this namespace.
    pub fn may_hold_in(&self, namespace: Option<&str>) -> bool {
        let reaches =
            |name: &str| name == self.namespace || self.confined_to.as_ref().is_none_or(|it| it.contains(name));
        self.is_opaque && namespace.is_none_or(reaches)
    }

    /// For an install that was not rendered: the gap in what a later one can know.
    pub fn hides(&self, what: &str) -> Unknown {
        let message = format!("{} comes first and was not rendered, so {what} is unknown", self.id);
        Unknown::new(Reason::NotModelled, message, "Make that install renderable, as with --fetch-charts.")
    }

    pub fn behaviour(&self) -> &'static Behaviour {
        self.installer.behaviour()
    }
}

/// A line of evidence for some findings of an install, and the doubt that it casts on them.
#[derive(Clone, Debug)]
pub struct Caveat {
    pub evidence: String,
    pub doubt: Option<Doubt>,
    /// Empty for all.
    pub checks: Vec<CheckId>,
    /// It never bears on these.
    pub spared: Vec<CheckId>,
    /// The kind and name of the one object that it is about.
    pub object: Option<(String, String)>,
}

impl Caveat {
    pub fn new(doubt: Doubt, evidence: impl Into<String>) -> Self {
        Self { evidence: evidence.into(), doubt: Some(doubt), checks: Vec::new(), spared: Vec::new(), object: None }
    }

    pub fn about(self, object: &Object) -> Self {
        Self { object: Some((object.kind().to_owned(), object.name().to_owned())), ..self }
    }
}

/// What `--base` knows of an install.
#[derive(Clone, Debug, Default)]
pub struct SinceBase {
    /// A hash of all that decides its objects.
    pub stamp: String,
    /// The change cannot affect it, so it was not rendered.
    pub is_left_out: bool,
    /// Its objects in the base, which stand in for the cluster's where those are unknown.
    pub deployed: Vec<Arc<Object>>,
    /// What it or an earlier install had in the base, and none has now.
    pub removed: Vec<Arc<Object>>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub create_namespace: bool,
    /// `None` leaves it to the installer's default.
    pub server_side: Option<bool>,
    pub force_conflicts: bool,
    pub take_ownership: bool,
    pub no_hooks: bool,
    pub skip_crds: bool,
    /// For Flux, which sends `crds/` on an upgrade too: whether it sends those that exist.
    pub replaces_crds: Option<bool>,
    pub skip_schema_validation: bool,
    /// Helm waits for the workloads before it runs the post-install hooks.
    pub wait: bool,
    /// Helm 4 judges readiness as Helm 3 does.
    pub wait_is_legacy: bool,
    /// Nothing tells the version of the Flux that installs it, and before 2.8 that was Helm 3.
    pub may_be_helm_3: bool,
    /// Where Helm waits, it also waits until each Job has completed.
    pub wait_for_jobs: bool,
    /// Helm replaces objects with a PUT.
    pub force_replace: bool,
    /// How many records Helm keeps, where 0 is all. `None` is its default.
    pub history_max: Option<usize>,
    pub helm_driver: HelmDriver,
    pub helm_command: HelmCommand,
}

/// By whose rules an installer that waits takes an object for ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Helm3,
    /// Those of Helm 4 and Flux.
    Kstatus,
    ArgoCd,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HelmCommand {
    #[default]
    UpgradeOrInstall,
    Install {
        replace: bool,
    },
    Upgrade,
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub name: String,
    pub version: String,
    /// The words that name it on Helm's command line.
    pub arguments: String,
    /// One of several files in `crds/` does not start with a line of dashes.
    pub has_unseparated_crds: bool,
    /// Its own files by their path, without its subcharts. Helm stores them in the release record.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Something that appears once a controller has run, so that its absence is no error.
#[derive(Clone, Debug)]
pub struct Provision {
    /// Who makes it, for messages.
    pub by: String,
    /// The step that leads to it. `None` where an install that comes first makes it.
    pub step: Option<usize>,
    pub what: Provided,
}

/// Names may end in `*`.
#[derive(Clone, Debug)]
pub enum Provided {
    /// With no namespace: in any.
    Object {
        kind: Kind,
        namespace: Option<String>,
        name: String,
    },
    ApiGroup(String),
    NodeLabel(String),
    NodeResource(String),
    /// Nodes that only lack a pod network become ready.
    NodeReadiness,
}

/// Where Helm keeps its releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HelmDriver {
    #[default]
    Secret,
    ConfigMap,
    Sql,
    /// Nothing outlives the command.
    Memory,
}

impl Provided {
    pub fn is_object(&self, kind: &Kind, namespace: Option<&str>, name: &str) -> bool {
        matches!(self, Self::Object { kind: made, namespace: within, name: pattern }
            if made == kind && (within.is_none() || within.as_deref() == namespace) && name_matches(pattern, name))
    }
}
