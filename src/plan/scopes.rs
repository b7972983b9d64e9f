//! The endpoint and scope of each kind, from discovery and from the CRDs of the input.

use std::sync::Arc;

use ahash::HashMap;

use crate::base::json::{Json, Value};
use crate::base::object::{Kind, Object};
use crate::facts::{Facts, Resource};
use crate::installer::Served;

/// By API version and kind.
pub type Types<T = Arc<Resource>> = HashMap<(String, String), T>;

#[derive(Default)]
pub struct Scopes {
    discovered: Types,
    /// Each with the position of its CRD.
    defined: Types<Vec<(usize, Arc<Resource>)>>,
}

impl Scopes {
    pub fn new<'a>(earlier: impl Iterator<Item = &'a Object>, facts: &Facts) -> Self {
        let mut defined = Types::<Vec<_>>::default();
        for (position, object) in earlier.enumerate() {
            defined_by([object]).into_iter().for_each(|(key, it)| defined.entry(key).or_default().push((position, it)));
        }
        let discovered = facts.discovery().into_iter().flat_map(|it| &it.resources).cloned().map(keyed);
        Self { discovered: discovered.collect(), defined }
    }

    /// `is_seen` tells by its position whether an earlier CRD counts.
    pub fn served(&self, object: &Object, own: &Types, is_seen: impl Fn(usize) -> bool) -> Served {
        let key = (object.api_version().to_owned(), object.kind().to_owned());
        let earlier = || Some(&self.defined.get(&key)?.iter().rfind(|(position, _)| is_seen(*position))?.1);
        match self.discovered.get(&key) {
            Some(resource) => Served::Now(resource.clone()),
            None => own.get(&key).or_else(earlier).cloned().map_or(Served::No, Served::ByCrd),
        }
    }
}

pub fn defined_by<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Types {
    let crds = objects.into_iter().filter(|object| Kind::CRD.matches(*object));
    crds.flat_map(|crd| Resource::defined_by(&crd.body)).map(keyed).collect()
}

fn keyed(resource: Resource) -> ((String, String), Arc<Resource>) {
    ((resource.api_version(), resource.kind.clone()), Arc::new(resource))
}

impl Served {
    /// The object with the namespace that it ends up in: filled in, or dropped for a cluster-scoped kind.
    pub(super) fn place(&self, mut object: Arc<Object>, default_namespace: &str) -> Arc<Object> {
        let namespace = match self {
            Self::Now(resource) | Self::ByCrd(resource) if !resource.namespaced => None,
            Self::No if object.namespace().is_none() => None,
            _ => Some(object.namespace().unwrap_or(default_namespace).to_owned()),
        };
        if object.namespace() != namespace.as_deref()
            && let Some(metadata) = Arc::make_mut(&mut object).body.get_mut("metadata").and_then(Value::as_object_mut)
        {
            match namespace {
                Some(namespace) => metadata.insert("namespace", namespace.into()),
                None => drop(metadata.remove("namespace")),
            }
        }
        object
    }
}
