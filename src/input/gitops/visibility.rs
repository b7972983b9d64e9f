//! Gives each install its view of the others, and finds the kinds whose CRDs cannot come in time.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::Node;
use super::declaration::Sort;
use super::flux::helm_release;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Place};
use crate::base::json::Json;
use crate::base::object::{Field, Kind, Object};
use crate::installer::argo_cd::{SKIP_DRY_RUN, has_sync_option};
use crate::installer::peers::{Cohort, Peers, Relation};
use crate::installer::{Install, Installer};

pub struct Order<'a> {
    nodes: &'a [Node],
    pub cohort: Arc<Cohort>,
    /// The nodes whose CRDs define each kind.
    definers: HashMap<Kind, Vec<usize>>,
    /// The kinds that come with the installs which all the nodes follow.
    brought_first: HashSet<Kind>,
    parents: HashSet<usize>,
    served: BTreeSet<String>,
}

impl<'a> Order<'a> {
    /// `earlier` has, for each node, those that have finished when it starts.
    pub fn new(nodes: &'a [Node], earlier: Vec<FixedBitSet>, served: BTreeSet<String>) -> Self {
        let (mut definers, mut numbers, mut clusters) = (HashMap::<_, Vec<_>>::new(), HashMap::new(), Vec::new());
        for (index, node) in nodes.iter().enumerate() {
            kinds_defined_by(&node.install).for_each(|kind| definers.entry(kind).or_default().push(index));
            clusters.push(*numbers.entry(&node.context.cluster).or_insert(index));
        }
        let first = Install::with_predecessors(nodes.iter().flat_map(|node| &node.install.after));
        let installs = nodes.iter().map(|node| Arc::new(outline_of(&node.install))).collect();
        Self {
            nodes,
            cohort: Arc::new(Cohort { installs, clusters, earlier }),
            definers,
            brought_first: first.into_iter().flat_map(|install| kinds_defined_by(install)).collect(),
            parents: nodes.iter().filter_map(|node| node.parent).collect(),
            served,
        }
    }

    pub fn install(&self, index: usize) -> Install {
        let Node { install: own, declaration, .. } = &self.nodes[index];
        let mut install = own.clone();
        if declaration.is_none() && !self.parents.contains(&index) {
            return install;
        }
        let namespaces = own.objects.iter().filter_map(|object| object.namespace()).chain([own.namespace.as_str()]);
        let mut peers = Peers {
            cohort: Arc::clone(&self.cohort),
            own: index,
            namespaces: namespaces.map(str::to_owned).collect(),
            awaited_kinds: HashSet::new(),
            is_every_kind_accounted_for: true,
        };
        for object in own.objects.iter().filter(|object| self.is_awaited(index, object)) {
            let kind = Kind::of(&**object);
            let providers =
                Vec::from_iter(self.definers(&kind).filter(|it| self.cohort.relation(index, *it).is_some()));
            peers.is_every_kind_accounted_for &= !providers.is_empty();
            peers.awaited_kinds.insert(kind);
            install.problems.found.extend(self.judge(index, object, &providers));
        }
        Install { peers: Some(peers), ..install }
    }

    fn definers(&self, kind: &Kind) -> impl Iterator<Item = usize> {
        self.definers.get(kind).into_iter().flatten().copied()
    }

    /// Whether neither the cluster, nor the install, nor an earlier one has the object's kind.
    fn is_awaited(&self, index: usize, object: &Object) -> bool {
        let kind = Kind::of(object);
        let is_served = self.served.contains(&format!("{}/{}", object.api_version(), object.kind()));
        // The controller that does the install has its own kinds.
        let is_controllers = kind.group.ends_with(".fluxcd.io") || Sort::of(object).is_some();
        let is_in_time = |other| other == index || self.cohort.relation(index, other) == Some(Relation::Earlier);
        !is_served && !is_controllers && !self.brought_first.contains(&kind) && !self.definers(&kind).any(is_in_time)
    }

    /// `providers` define the object's kind, and none of them is ordered before it.
    fn judge(&self, index: usize, object: &Object, providers: &[usize]) -> Option<Finding> {
        let (node, provider) = (&self.nodes[index], &self.nodes[*providers.first()?]);
        let (id, other, kind) = (&node.install.id, &provider.install.id, Kind::of(object));
        let is_later = |other: &usize| self.cohort.relation(index, *other) == Some(Relation::Later);
        let is_argo = node.install.installer == Installer::ArgoCd;
        let finding = if providers.iter().all(is_later) {
            let is_own_child = provider.parent == Some(index);
            if is_own_child && has_sync_option(&node.install, object, SKIP_DRY_RUN) {
                return None;
            }
            let fix = match (is_own_child, is_argo) {
                (true, true) => format!("Give it the sync option {SKIP_DRY_RUN} and a later sync wave."),
                (true, false) => format!("Move it to a Kustomization of its own, with dependsOn on {id}."),
                (false, _) => format!("Put {other} first, with dependsOn or an earlier sync wave."),
            };
            let message = format!("{id} holds a {kind}, but its CRD comes with {other}, which waits for {id}");
            Finding::new(CheckId::Kind, Cause::of("deadlock", &[id, other]), message)
                .evidence(["The whole set is tried first, so no retry gets past the unknown kind."])
                .fix(fix)
        } else {
            node.declaration.as_ref().filter(|it| it.sort == Sort::HelmRelease && !helm_release::is_retried(it))?;
            let message = format!("{id} needs the CRD of {kind} from {other}, but does not wait for it");
            Finding::new(CheckId::Kind, Cause::of("race", &[id, other]), message)
                .doubt(Doubt::Timing)
                .fix("Add dependsOn, or set `install.remediation.retries`: a failed install is not tried again.")
        };
        Some(finding.at(Place::at(object, &Field::of(&["kind"]))))
    }
}

/// As much as the others need to know of it.
fn outline_of(install: &Install) -> Install {
    Install {
        id: install.id.clone(),
        installer: install.installer,
        release: install.release.clone(),
        options: install.options.clone(),
        is_opaque: install.is_opaque,
        confined_to: install.confined_to.clone(),
        ..Install::new(&install.path, &install.namespace, install.objects.clone())
    }
}

fn kinds_defined_by(install: &Install) -> impl Iterator<Item = Kind> {
    install.objects.iter().filter(|object| Kind::CRD.matches(&***object)).map(|crd| Kind::defined_by(&**crd))
}
