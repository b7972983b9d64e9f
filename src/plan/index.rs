//! Finds the objects of a plan without a scan, so that a check stays linear in a large install.

use ahash::HashMap;

use crate::base::json::Json;
use crate::base::object::{Kind, Object};

/// Positions in a list of objects, in ascending order.
#[derive(Default)]
pub struct Index {
    by_kind: HashMap<Kind, Vec<usize>>,
    /// Cluster-scoped objects are under `""`.
    by_namespace: HashMap<String, Namespace>,
}

#[derive(Default)]
struct Namespace {
    by_kind: HashMap<Kind, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Index {
    pub fn of<'a>(objects: impl Iterator<Item = &'a Object>) -> Self {
        let mut index = Self::default();
        for (position, object) in objects.enumerate() {
            let namespace = index.by_namespace.entry(object.namespace().unwrap_or_default().to_owned()).or_default();
            namespace.by_kind.entry(Kind::of(object)).or_default().push(position);
            namespace.by_name.entry(object.name().to_owned()).or_default().push(position);
            index.by_kind.entry(Kind::of(object)).or_default().push(position);
        }
        index
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.by_kind.keys()
    }

    /// With no namespace: in any.
    pub fn of_kind(&self, kind: &Kind, namespace: Option<&str>) -> &[usize] {
        let by_kind = namespace.map_or(Some(&self.by_kind), |name| Some(&self.by_namespace.get(name)?.by_kind));
        by_kind.and_then(|by_kind| by_kind.get(kind)).map_or(&[], Vec::as_slice)
    }

    /// Of any kind. With no namespace: the cluster-scoped ones.
    pub fn named(&self, namespace: Option<&str>, name: &str) -> &[usize] {
        let namespace = self.by_namespace.get(namespace.unwrap_or_default());
        namespace.and_then(|namespace| namespace.by_name.get(name)).map_or(&[], Vec::as_slice)
    }
}
