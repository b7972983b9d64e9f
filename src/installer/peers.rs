//! What an install of Flux or Argo CD can count on from the others in its cluster. Controllers retry, so that is more
//! than what is ordered before it, and less than everything.

use std::collections::HashSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::Install;
use crate::base::json::Json;
use crate::base::object::{Kind, Object};

/// They act on others from the moment they exist, and that moment is unknown.
const TIMED_KINDS: [&str; 5] = ["ResourceQuota", "LimitRange", "Deployment", "StatefulSet", "Job"];
const SHARED_KINDS: [&str; 5] = ["Namespace", "ClusterRole", "PersistentVolume", "CSIDriver", "DaemonSet"];

/// The installs that one repository declares. Each of them refers to this one list.
#[derive(Debug)]
pub struct Cohort {
    pub installs: Vec<Arc<Install>>,
    /// For each, a number that stands for its cluster.
    pub clusters: Vec<usize>,
    /// For each, those that have finished when it starts.
    pub earlier: Vec<FixedBitSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Earlier,
    Unordered,
    Later,
}

impl Cohort {
    /// How `other` stands to `own`. `None` for itself, and for one on another cluster.
    pub fn relation(&self, own: usize, other: usize) -> Option<Relation> {
        (own != other && self.clusters[own] == self.clusters[other]).then(|| match () {
            () if self.earlier[own].contains(other) => Relation::Earlier,
            () if self.earlier[other].contains(own) => Relation::Later,
            () => Relation::Unordered,
        })
    }
}

/// One install's view of its cohort.
#[derive(Clone, Debug)]
pub struct Peers {
    pub cohort: Arc<Cohort>,
    pub own: usize,
    /// Those that it installs into.
    pub namespaces: HashSet<String>,
    /// The kinds of its objects that neither the cluster, nor it, nor an earlier install has.
    pub awaited_kinds: HashSet<Kind>,
    /// Some install of the cluster defines each of those.
    pub is_every_kind_accounted_for: bool,
}

impl Peers {
    /// Whether the install can count on this object of `other`.
    pub fn shows(&self, other: usize, object: &Object) -> bool {
        let Some(relation) = self.cohort.relation(self.own, other) else { return false };
        match object.kind() {
            _ if relation == Relation::Earlier => true,
            "CustomResourceDefinition" => self.awaited_kinds.contains(&Kind::defined_by(object)),
            "Namespace" if relation == Relation::Later => false,
            kind if SHARED_KINDS.contains(&kind) || kind.ends_with("Class") => true,
            kind if TIMED_KINDS.contains(&kind) || kind.ends_with("WebhookConfiguration") => false,
            _ => self.namespaces.contains(object.namespace().unwrap_or(&self.cohort.installs[other].namespace)),
        }
    }

    /// Whether `other`, which was not rendered, may provide for the install. Whatever a later one holds, it cannot
    /// make up for a kind that this one lacks.
    pub fn may_count_on(&self, other: usize) -> bool {
        let relation = self.cohort.relation(self.own, other);
        relation.is_some_and(|relation| relation != Relation::Later || self.is_every_kind_accounted_for)
    }
}
