//! Node ports and cluster IPs that another Service holds. A dry run reserves neither, and lets a taken IP pass.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use derive_more::Display;

use super::{ID, arguments};
use crate::base::finding::{Cause, Doubt, Finding, Findings, Place};
use crate::base::group;
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::dry_run;
use crate::facts::{Facts, Source};
use crate::plan::identity;
use crate::plan::{Plan, Step};

const DEFAULT_NODE_PORTS: RangeInclusive<u64> = 30000..=32767;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Display)]
enum Address<'a> {
    #[display("node port {_0}")]
    NodePort(u64),
    #[display("cluster IP {_0}")]
    ClusterIp(&'a str),
}

/// Returns whether the cluster's Services were compared.
pub fn check(plan: &Plan, facts: &Facts, findings: &mut Findings) -> bool {
    if plan.steps_of(&Kind::SERVICE).all(|step| addresses(&step.object.body).is_empty()) {
        return false;
    }
    let live = findings.known(ID, facts.list(&Kind::SERVICE, None));
    let earlier = plan.earlier.of_kind(&Kind::SERVICE, None).map(|object| &object.body);
    let held = live
        .into_iter()
        .flatten()
        .chain(earlier)
        .flat_map(|service| addresses(service).into_iter().map(move |(address, _)| (address, service)));
    let mut holders: HashMap<Address, &Value> = held.collect();
    let node_ports = known_range(holders.keys());
    let mut by_holder = group::by_key(holders.iter().map(|(&address, holder)| (identity(holder), address)));
    for step in plan.steps_of(&Kind::SERVICE) {
        let service = &step.object.body;
        let own = by_holder.entry(identity(service)).or_default();
        own.extract_if(.., |address| !keeps(service, *address)).for_each(|address| _ = holders.remove(&address));
        for (address, field) in addresses(service) {
            let holder = *holders.entry(address).or_insert_with(|| {
                own.push(address);
                service
            });
            if identity(holder) != identity(service) {
                findings.add(taken(step, address, &field, holder));
            }
            if let Address::NodePort(port) = address
                && !node_ports.contains(&port)
                && dry_run::of_step(plan, facts, step).is_err()
            {
                findings.add(out_of_range(facts, step, address, &field));
            }
        }
    }
    live.is_some()
}

fn has_node_ports(service: &Value) -> bool {
    matches!(service["spec"]["type"].text(), "NodePort" | "LoadBalancer")
}

fn addresses(service: &Value) -> Vec<(Address<'_>, Field)> {
    let spec = Field::of(&["spec"]);
    let indexes = |list: &str| 0..service["spec"][list].items().len();
    let ports = indexes("ports")
        .map(|index| spec.key("ports").index(index).key("nodePort"))
        .chain([spec.key("healthCheckNodePort")]);
    let ports = ports.filter(|_| has_node_ports(service));
    let ports = ports
        .filter_map(|field| Some((Address::NodePort(field.read(service).as_u64().filter(|port| *port > 0)?), field)));
    let ips = [spec.key("clusterIP")]
        .into_iter()
        .chain(indexes("clusterIPs").map(|index| spec.key("clusterIPs").index(index)));
    let ips = ips.filter_map(|field| {
        Some((Address::ClusterIp(field.read(service).non_empty().filter(|ip| *ip != "None")?), field))
    });
    ports.chain(ips).collect()
}

/// Whether a Service still has an address after this update. What the manifest leaves open stays as it was allocated.
fn keeps(update: &Value, address: Address) -> bool {
    match address {
        Address::ClusterIp(_) => update["spec"]["type"] != "ExternalName",
        Address::NodePort(held) => {
            let mut ports = update["spec"]["ports"].items().iter().map(|port| port["nodePort"].as_u64());
            has_node_ports(update) && ports.any(|port| port.is_none_or(|port| port == held))
        }
    }
}

pub fn cause(service: &Value) -> Cause {
    Cause::of_object("address", service)
}

fn taken(step: &Step, address: Address, field: &Field, holder: &Value) -> Finding {
    let holder_name = format!("{}/{}", holder.namespace().unwrap_or_default(), holder.name());
    let message = format!("Service {} asks for {address}, which Service {holder_name} holds", step.object.name());
    Finding::new(ID, cause(&step.object.body), message)
        .evidence([format!("{field}: {address} is taken")])
        .fix(format!(
            "Leave {field} out, so that a free one is picked, or free it with `kubectl delete {}`.",
            arguments(holder)
        ))
        .at(Place::at(&step.object, field))
        .related(Place::in_cluster(holder))
}

/// The API does not tell the range, but a port that is in use shows how far it reaches.
fn known_range<'a>(in_use: impl Iterator<Item = &'a Address<'a>>) -> RangeInclusive<u64> {
    in_use.fold(DEFAULT_NODE_PORTS, |range, address| match *address {
        Address::NodePort(port) => port.min(*range.start())..=port.max(*range.end()),
        Address::ClusterIp(_) => range,
    })
}

/// A bare cluster has the default flags. A real one that takes no dry run may have any.
fn out_of_range(facts: &Facts, step: &Step, address: Address, field: &Field) -> Finding {
    let (name, (first, last)) = (step.object.name(), DEFAULT_NODE_PORTS.into_inner());
    let message = format!("Service {name} asks for {address}, outside the default range of {first} to {last}");
    let fix = format!(
        "Pick a port in that range. If the API server has a wider --service-node-port-range, add \
         `{{check: conflict, object: Service/{name}}}` with a reason to the config's `ignore`."
    );
    Finding::new(ID, cause(&step.object.body), message)
        .doubt_if(facts.target.source != Source::BuiltIn, Doubt::PartialView)
        .fix(fix)
        .at(Place::at(&step.object, field))
}
