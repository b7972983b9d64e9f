//! A workload's pod, with all that its pulls depend on: its nodes, its service account and its pull secrets.

use std::collections::BTreeMap;

use crate::base::finding::{Doubt, Finding, Place};
use crate::base::group;
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::dry_run;
use crate::facts::image::PullSecret;
use crate::k8s::image::{DockerConfig, Platform, PullPolicy, Reference};
use crate::k8s::pod_references::service_account;
use crate::k8s::quantity::{Quantity, is_extended_resource};
use crate::k8s::{node_filter, pod};
use crate::plan::Workload;
use crate::plan::images::is_placeholder;
use crate::plan::needs::{Needed, Needs};
use crate::plan::workloads::Controller;

pub struct Pod<'a> {
    pub needs: &'a Needs<'a>,
    pub workload: &'a Workload,
    pub spec: Value,
    /// Where it can land. With no such node known, there is one entry without nodes.
    pub nodes: BTreeMap<Option<Platform>, Vec<&'a Value>>,
    pub secrets: Vec<PullSecret>,
    pub secret_names: Vec<String>,
    /// An operator or a later step makes one of its pull secrets, so nobody can try that one today.
    pub awaits_secret: bool,
    /// Only if it exists today, as does the service account.
    pub namespace: Option<String>,
    pub service_account: Option<String>,
}

/// One container's image.
pub struct Use<'a> {
    pub pod: &'a Pod<'a>,
    pub container: &'a Value,
    pub spelling: &'a str,
    pub image: Reference,
    pub policy: PullPolicy,
    pub place: Place,
}

impl<'a> Pod<'a> {
    pub fn of(needs: &'a Needs<'a>, workload: &'a Workload) -> Self {
        let (plan, facts, namespace) = (needs.plan, needs.facts, workload.namespace.as_str());
        let mut spec = dry_run::effective_pod(plan, facts, workload).pod["spec"].take();
        let trial = dry_run::of_pod(plan, facts, workload).ok().filter(|trial| trial.is_in_own_namespace());
        if let Some(admitted) = trial.as_ref().and_then(|trial| trial.accepted()) {
            spec["securityContext"] = admitted["spec"]["securityContext"].clone();
        }

        let (state, account) = (workload.settled(needs.plan, needs.facts), service_account(&spec));
        let of_account = state.get(&Kind::SERVICE_ACCOUNT, Some(namespace), account).ok().flatten();
        let listing = of_account.filter(|_| spec["imagePullSecrets"].items().is_empty()).unwrap_or(&spec);
        let (mut secrets, mut awaits_secret) = (Vec::new(), false);
        let named = listing["imagePullSecrets"].items().iter().filter_map(|entry| entry["name"].non_empty());
        let secret_names = Vec::from_iter(named.map(str::to_owned));
        for name in &secret_names {
            match state.sent_object(&Kind::SECRET, Some(namespace), name) {
                Some(sent) => {
                    let config = DockerConfig::of_secret(&sent.body);
                    // It may be encrypted, or hold variables that the installer fills in.
                    awaits_secret |= config.is_none() || !plan.install.placeholders.is_empty();
                    secrets.extend(config.map(PullSecret::InInstall));
                }
                None => {
                    awaits_secret |=
                        needs.is_provided(Needed { kind: &Kind::SECRET, namespace: Some(namespace), name });
                    secrets.push(PullSecret::InCluster { namespace: namespace.to_owned(), name: name.to_owned() });
                }
            }
        }

        let may_exist = |kind: &Kind, namespace, name| facts.get(kind, namespace, name) != Ok(None);
        let has_namespace = may_exist(&Kind::NAMESPACE, None, namespace);
        let has_account = has_namespace && may_exist(&Kind::SERVICE_ACCOUNT, Some(namespace), account);
        let (namespace, service_account) =
            (has_namespace.then(|| namespace.to_owned()), has_account.then(|| account.to_owned()));
        let nodes = nodes_by_platform(&spec, facts.nodes().unwrap_or_default());
        Self { needs, workload, spec, nodes, secrets, secret_names, awaits_secret, namespace, service_account }
    }

    pub fn uses(&'a self) -> impl Iterator<Item = Use<'a>> {
        pod::containers(&self.spec).filter_map(move |container| {
            let (container, spelling) = (container.value, container.value["image"].text());
            let image = Reference::parse(spelling).ok().filter(|_| !is_placeholder(spelling))?;
            let policy = PullPolicy::of(&container["imagePullPolicy"], &image);
            let place = self.workload.place(&image_field(self.workload, container));
            Some(Use { pod: self, container, spelling, image, policy, place })
        })
    }
}

impl Use<'_> {
    /// Completes a finding about a fault on these nodes. It is certain only if the pod cannot avoid them.
    pub fn on_nodes(&self, finding: Finding, nodes: &[&Value]) -> Finding {
        let Pod { needs, workload, .. } = self.pod;
        let all: usize = self.pod.nodes.values().map(Vec::len).sum();
        let may_avoid = nodes.len() < all && workload.controller != Controller::DaemonSet;
        let luck = format!("{} fails only if it lands on {} of its {all} nodes.", workload.title(), nodes.len());
        let finding = finding.nodes(nodes.iter().map(|node| node.name())).at(self.place.clone());
        needs.at_stake(workload, finding.doubt_for(Doubt::SomeNodes, may_avoid.then_some(luck)))
    }

    pub fn everywhere(&self, finding: Finding) -> Finding {
        self.pod.needs.at_stake(self.pod.workload, finding.at(self.place.clone()))
    }
}

/// Where the template names this container's image. A container that admission adds is put down to the list.
pub fn image_field(workload: &Workload, container: &Value) -> Field {
    let in_list = |list: &str| {
        let index = workload.spec()[list].items().iter().position(|it| it["name"] == container["name"])?;
        Some(Field::of(&[list]).index(index).key("image"))
    };
    in_list("containers").or_else(|| in_list("initContainers")).unwrap_or_else(|| Field::of(&["containers"]))
}

fn nodes_by_platform<'a>(spec: &Value, all: &'a [Value]) -> BTreeMap<Option<Platform>, Vec<&'a Value>> {
    let (filter, requests) = (node_filter::NodeFilter::of(spec), pod::requests(spec));
    let devices =
        Vec::from_iter(requests.iter().filter(|(name, amount)| is_extended_resource(name) && *amount > Quantity::ZERO));
    let has_devices =
        |node: &Value| devices.iter().all(|(name, _)| !matches!(node["status"]["allocatable"][*name].text(), "" | "0"));
    let usable = all.iter().filter(|node| filter.allows(node) && has_devices(node));
    let mut nodes = group::by_key(usable.map(|node| (Platform::of_node(node), node)));
    if nodes.is_empty() {
        nodes.insert(Platform::labelled(&spec["nodeSelector"]), Vec::new());
    }
    nodes
}
