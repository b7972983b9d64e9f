//! The questions that a cluster can be asked, and its answers.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::image::{ImageLookup, ImagePull, KubeletAnswer, RegistryAnswer};
use super::{Discovery, ServerVersion};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::k8s::host_path::PathType;
use crate::k8s::placed::PlacedPod;
use crate::k8s::rbac::Identity;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Version,
    Discovery,
    Identity,
    Get(Get),
    List(List),
    /// Pods that have not finished, on one node or on all.
    Pods {
        node: Option<String>,
    },
    /// The OpenAPI v3 document of one API version.
    Schema {
        api_version: String,
    },
    /// A review or a dry run.
    Send(Arc<Request>),
    HostPath(HostPath),
    Log(Log),
    Image(ImageLookup),
    Pull(ImagePull),
}

/// What is asked for, to follow a verb such as "cannot read".
impl fmt::Display for Query {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version => write!(out, "the server's version"),
            Self::Discovery => write!(out, "API discovery"),
            Self::Identity => write!(out, "the user's identity"),
            Self::Get(Get { kind, namespace, .. }) | Self::List(List { kind, namespace, .. }) => {
                write!(out, "{} objects", kind.name)?;
                namespace.iter().try_for_each(|namespace| write!(out, " in namespace {namespace}"))
            }
            Self::Pods { .. } => write!(out, "the pods that run on the nodes"),
            Self::Schema { api_version } => write!(out, "the schemas of {api_version}"),
            Self::Send(_) => write!(out, "the server's answers to dry runs and reviews"),
            Self::HostPath(_) => write!(out, "the nodes' files"),
            Self::Image(_) => write!(out, "the registry's answer"),
            Self::Pull(_) => write!(out, "the result of a pull"),
            Self::Log(log) => write!(out, "container logs in namespace {}", log.namespace),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Get {
    pub kind: Kind,
    /// `None` takes the server's preferred version.
    pub version: Option<String>,
    pub namespace: Option<String>,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub kind: Kind,
    /// `None` is every namespace.
    pub namespace: Option<String>,
    pub labels: Vec<(String, String)>,
    pub fields: Vec<(String, String)>,
    pub metadata_only: bool,
}

impl List {
    pub fn new(kind: &Kind, namespace: Option<&str>) -> Self {
        let (labels, fields) = Default::default();
        Self { kind: kind.clone(), namespace: namespace.map(str::to_owned), labels, fields, metadata_only: false }
    }

    pub fn label(mut self, key: &str, value: &str) -> Self {
        self.labels.push((key.to_owned(), value.to_owned()));
        self
    }

    /// Only for fields that the server can select on, such as `involvedObject.name`.
    pub fn field(mut self, path: &str, value: &str) -> Self {
        self.fields.push((path.to_owned(), value.to_owned()));
        self
    }

    pub fn metadata_only(self) -> Self {
        Self { metadata_only: true, ..self }
    }

    pub fn selects(&self, object: &Value) -> bool {
        self.kind.matches(object)
            && (self.namespace.is_none() || object.namespace().is_none_or(|it| Some(it) == self.namespace.as_deref()))
            && self.labels.iter().all(|(key, value)| object.label(key) == Some(value))
            && self.fields.iter().all(|(path, value)| object.at(path).text() == value)
    }

    /// Whether this list's answer holds all of the other's.
    pub fn covers(&self, other: &Self) -> bool {
        self.kind == other.kind
            && (self.namespace.is_none() || self.namespace == other.namespace)
            && self.labels.iter().all(|label| other.labels.contains(label))
            && self.fields.iter().all(|field| other.fields.contains(field))
            && (!self.metadata_only || other.metadata_only)
    }
}

/// A request with a body. The write guard lets it pass only as a review or with `dryRun=All`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub method: http::Method,
    /// From [`super::Resource::path`].
    pub path: String,
    pub parameters: Vec<(&'static str, String)>,
    pub content_type: &'static str,
    pub body: Value,
}

/// Each check looks its requests up in each round, and an object's name tells them apart as well as its whole body.
impl Hash for Request {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
        match self.body.name() {
            "" => self.body.hash(state),
            name => name.hash(state),
        }
    }
}

impl Request {
    pub fn post(path: impl Into<String>, body: Value) -> Self {
        Self {
            method: http::Method::POST,
            path: path.into(),
            parameters: Vec::new(),
            content_type: "application/json",
            body,
        }
    }

    pub fn parameter(mut self, name: &'static str, value: &str) -> Self {
        self.parameters.push((name, value.to_owned()));
        self
    }
}

/// The server's verdict on a [`Request`]. A refusal is an answer too: its body is a `Status`.
#[derive(Clone, Debug)]
pub struct Reply {
    pub code: u16,
    pub body: Value,
    pub warnings: Vec<String>,
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.code)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HostPath {
    pub node: String,
    pub path: String,
    #[serde(rename = "type")]
    pub wanted: PathType,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Log {
    pub namespace: String,
    pub pod: String,
    pub container: String,
    /// The run before the last restart.
    pub previous: bool,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Version(ServerVersion),
    Discovery(Arc<Discovery>),
    Identity(Identity),
    Object(Option<Value>),
    Objects(Vec<Value>),
    Pods(Vec<PlacedPod>),
    Schema(Arc<Value>),
    Reply(Reply),
    HostPath(bool),
    Log(String),
    Image(RegistryAnswer),
    Pull(KubeletAnswer),
}
