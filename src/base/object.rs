//! An object of the input, and where it was written.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use crate::base::json::{Json, Value};

#[derive(Clone, Debug)]
pub struct Object {
    pub body: Value,
    pub origin: Origin,
}

impl Object {
    /// An object that no file holds: one that the installer makes, or one read from the cluster.
    pub fn unwritten(body: Value) -> Self {
        Self { body, origin: Origin::default() }
    }

    /// Whether a chart holds it in `crds/`, which Helm treats apart from `templates/`.
    pub fn is_from_crds_folder(&self) -> bool {
        let Some(template) = &self.origin.template else { return false };
        template.split('/').rev().skip(1).any(|folder| folder == "crds")
            && !template.split('/').any(|folder| folder == "templates")
    }
}

impl Json for Object {
    fn json(&self) -> &Value {
        &self.body
    }
}

#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub file: Option<Arc<str>>,
    pub line: Option<usize>,
    /// The path after Helm's `# Source:`.
    pub template: Option<Arc<str>>,
    pub source: Option<Arc<dyn FieldLines>>,
}

impl Origin {
    pub fn line_of(&self, field: &Field) -> Option<usize> {
        self.source.as_ref().and_then(|source| source.line_of(field)).or(self.line)
    }
}

pub trait FieldLines: fmt::Debug + Send + Sync {
    /// The line of the field, or of its nearest parent that is written.
    fn line_of(&self, field: &Field) -> Option<usize>;

    /// The file and line of the patch that gave the field its value.
    fn patched_at(&self, _: &Field) -> Option<(Arc<str>, usize)> {
        None
    }
}

/// A route of keys and indexes into an object.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    Key(EcoString),
    Index(usize),
}

impl Field {
    pub fn of(keys: &[&str]) -> Self {
        Self(keys.iter().map(|&key| Segment::Key(key.into())).collect())
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(Segment::Key(key.into()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(Segment::Index(index))
    }

    pub fn join(&self, rest: &Self) -> Self {
        Self([self.0.as_slice(), rest.0.as_slice()].concat())
    }

    /// The value at this route, or null.
    pub fn read<'a>(&self, root: &'a Value) -> &'a Value {
        self.0.iter().fold(root, |value, segment| match segment {
            Segment::Key(key) => &value[key],
            Segment::Index(index) => &value[*index],
        })
    }

    fn then(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Key(key) if position == 0 => write!(out, "{key}"),
            Segment::Key(key) => write!(out, ".{key}"),
            Segment::Index(index) => write!(out, "[{index}]"),
        })
    }
}

/// A kind in its API group, at any version. `Service` alone is ambiguous.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Kind {
    pub group: Cow<'static, str>,
    pub name: Cow<'static, str>,
}

impl Kind {
    pub const API_SERVICE: Self = Self::fixed("apiregistration.k8s.io", "APIService");
    pub const CONFIG_MAP: Self = Self::fixed("", "ConfigMap");
    pub const CRD: Self = Self::fixed("apiextensions.k8s.io", "CustomResourceDefinition");
    pub const DAEMON_SET: Self = Self::fixed("apps", "DaemonSet");
    pub const DEPLOYMENT: Self = Self::fixed("apps", "Deployment");
    pub const ENDPOINT_SLICE: Self = Self::fixed("discovery.k8s.io", "EndpointSlice");
    pub const NAMESPACE: Self = Self::fixed("", "Namespace");
    pub const NODE: Self = Self::fixed("", "Node");
    pub const POD: Self = Self::fixed("", "Pod");
    pub const SECRET: Self = Self::fixed("", "Secret");
    pub const SERVICE: Self = Self::fixed("", "Service");
    pub const SERVICE_ACCOUNT: Self = Self::fixed("", "ServiceAccount");

    pub const fn fixed(group: &'static str, name: &'static str) -> Self {
        Self { group: Cow::Borrowed(group), name: Cow::Borrowed(name) }
    }

    pub fn new(group: &str, name: &str) -> Self {
        Self { group: group.to_owned().into(), name: name.to_owned().into() }
    }

    pub fn of(object: &impl Json) -> Self {
        Self::new(object.group(), object.kind())
    }

    pub fn defined_by(crd: &impl Json) -> Self {
        Self::new(crd.json()["spec"]["group"].text(), crd.json()["spec"]["names"]["kind"].text())
    }

    pub fn matches(&self, object: &impl Json) -> bool {
        object.kind() == self.name && object.group() == self.group
    }
}

/// The resource of a kind, by Kubernetes' own convention. A CRD may choose another.
pub fn plural(kind: &str) -> String {
    match kind.to_lowercase() {
        name if name == "endpoints" => name,
        name if name.ends_with('s') => name + "es",
        name if name.ends_with('y') && !name.ends_with("ay") => format!("{}ies", &name[..name.len() - 1]),
        name => name + "s",
    }
}

/// `Deployment.apps`, as kubectl takes it.
impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.group.is_empty() { write!(out, "{}", self.name) } else { write!(out, "{}.{}", self.name, self.group) }
    }
}
