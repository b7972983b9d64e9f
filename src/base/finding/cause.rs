//! What a finding is about.

use derive_more::Display;

use crate::base::json::{Json, Value};
use crate::base::object::Kind;

/// Findings with one cause become one, across checks and installs. Its text is hashed into the fingerprint that users
/// store, so it never changes, and holds names but no line, count or value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
pub enum Cause {
    /// It is absent, terminating or created too late.
    #[display("namespace/{_0}")]
    Namespace(String),
    #[display("absent/{_0}")]
    Absent(String),
    #[display("deleting/{_0}")]
    Deleting(String),
    /// A product or an API group whose kinds are not served.
    #[display("kind/{_0}")]
    Provider(String),
    /// An API version, and a kind that is not served in it.
    #[display("kind/{_0}/{_1}")]
    ApiVersion(String, String),
    /// A group whose CRDs the installer leaves out.
    #[display("crd-not-sent/{_0}")]
    CrdNotSent(String),
    /// A vendor's devices.
    #[display("accelerator/{_0}")]
    Accelerator(String),
    #[display("rule/{_0}")]
    Rule(String),
    /// A topic and names, for a cause that only one module knows of.
    #[display("{_0}{}", String::from_iter(_1.iter().flat_map(|name| ["/", name])))]
    Local(&'static str, Vec<String>),
    /// In a run on several clusters, where each is named by its first install.
    #[display("{_0}@{_1}")]
    OnCluster(Box<Cause>, String),
}

impl Cause {
    pub fn of(topic: &'static str, names: &[&str]) -> Self {
        Self::Local(topic, names.iter().map(|name| (*name).to_owned()).collect())
    }

    pub fn of_object(topic: &'static str, object: &Value) -> Self {
        Self::Local(topic, vec![path_of(&Kind::of(object), object.namespace(), object.name())])
    }

    pub fn absent(kind: &Kind, namespace: Option<&str>, name: &str) -> Self {
        Self::Absent(path_of(kind, namespace, name))
    }

    pub fn deleting(object: &Value) -> Self {
        Self::Deleting(path_of(&Kind::of(object), object.namespace(), object.name()))
    }

    pub fn namespace_of(object: &impl Json) -> Self {
        Self::Namespace(object.namespace().unwrap_or_default().to_owned())
    }
}

fn path_of(kind: &Kind, namespace: Option<&str>, name: &str) -> String {
    format!("{kind}/{}/{name}", namespace.unwrap_or_default())
}
