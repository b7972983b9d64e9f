//! DRA: turns each set of devices that a claim can take into one more resource of the nodes.

use std::collections::BTreeSet;

use super::ID;
use super::device_supply::{Reach, TRY_IT, inventory, select};
use super::pending::PendingWorkload;
use crate::base::finding::{Findings, Place, Unchecked};
use crate::base::json::{Json, Value};
use crate::facts::{Facts, Known, Reason, Unknown};
use crate::k8s::devices::{self, DEVICE_CLASS, Device};
use crate::k8s::fit::{Demand, Host, Restriction};
use crate::k8s::quantity::Quantity;
use crate::k8s::selector::NodeSelector;
use crate::knowledge::accelerators;
use crate::plan::Plan;
use crate::plan::device_claims::claims_of;

/// The devices that one request can take, by their positions in the inventory.
struct Pool {
    resource: String,
    devices: BTreeSet<usize>,
}

struct Allocator<'a> {
    plan: &'a Plan,
    facts: &'a Facts<'a>,
    devices: Vec<Device<'a>>,
    pools: Vec<Pool>,
    /// Who asks for how many devices of which pool.
    needs: Vec<(usize, usize, i64)>,
}

/// Adds what the workloads' claims ask for to their demands, and the devices to the hosts.
pub fn add(
    plan: &Plan,
    facts: &Facts,
    hosts: &mut [Host],
    workloads: &mut [PendingWorkload],
    demands: &mut [Demand],
    findings: &mut Findings,
) {
    let has_claims = |pending: &PendingWorkload| !pending.workload.spec()["resourceClaims"].items().is_empty();
    let Some(devices) = workloads.iter().any(has_claims).then(|| findings.known(ID, inventory(facts))).flatten() else {
        return;
    };
    let mut allocator = Allocator { plan, facts, devices, pools: Vec::new(), needs: Vec::new() };
    for (index, (pending, demand)) in workloads.iter_mut().zip(demands.iter_mut()).enumerate() {
        let read = allocator.read_claims(index, pending, demand, hosts, findings);
        findings.known_at(ID, read, || Place::of(&pending.workload.object));
    }
    allocator.count(hosts, workloads, demands);
}

impl Allocator<'_> {
    fn read_claims(
        &mut self,
        index: usize,
        pending: &mut PendingWorkload,
        demand: &mut Demand,
        hosts: &[Host],
        findings: &mut Findings,
    ) -> Known<()> {
        let workload = pending.workload;
        for claim in claims_of(self.plan, self.facts, workload)? {
            let Some(spec) = claim.spec else {
                if self.plan.has_custom_resources() {
                    pending
                        .doubts
                        .push(format!("a controller may make {} for a custom resource of this install", claim.title));
                }
                demand.restrictions.push(Restriction::everywhere(format!("{} does not exist", claim.title)));
                continue;
            };
            if let Some(allocation) = claim.allocation {
                let selector = NodeSelector::of(&allocation["nodeSelector"]);
                let reaches = |host: &Host| selector.as_ref().is_none_or(|it| it.matches(host.node));
                demand.restrictions.push(Restriction::to(
                    format!("{} is allocated elsewhere", claim.title),
                    hosts,
                    reaches,
                ));
                continue;
            }
            let mut is_exact = spec["devices"]["constraints"].items().is_empty();
            for request in spec["devices"]["requests"].items() {
                let (pool, count) = self.pool_for(request, pending)?;
                let first = &devices::alternatives(request)[0];
                let devices = || self.pools[pool].devices.iter().map(|&at| &self.devices[at]);
                let are_local = devices().all(|device| device.node().is_some());
                is_exact &= are_local && !devices().any(Device::is_divisible) && request["firstAvailable"].is_null();
                pending.vendor = pending.vendor.or(devices().find_map(|it| accelerators::vendor_of_driver(it.driver)));
                demand.restrictions.push(self.restriction(pool, first, count, claim.is_shared, hosts));
                let is_exclusive = !first["adminAccess"].is_true() && !devices().any(Device::allows_many_claims);
                if claim.is_shared && are_local {
                    demand.shared_claims.push(claim.name.to_owned());
                } else if !claim.is_shared && is_exclusive {
                    let count = count.unwrap_or_else(|| Reach::of(devices()).fewest_on_a_node());
                    self.needs.push((index, pool, count));
                }
            }
            if !is_exact {
                let message =
                    "devices were only counted, without their constraints, alternatives, partitions or sharing";
                findings.skip(Unchecked::new(ID, Reason::NotModelled, message, TRY_IT).at(Place::of(&workload.object)));
            }
        }
        Ok(())
    }

    /// The devices that any alternative of the request takes, and the least that one needs; `None` for all of a node's.
    fn pool_for(&mut self, request: &Value, pending: &mut PendingWorkload) -> Known<(usize, Option<i64>)> {
        let state = pending.workload.settled(self.plan, self.facts);
        let alternatives = devices::alternatives(request);
        let mut selected = BTreeSet::new();
        for wanted in alternatives {
            let name = wanted["deviceClassName"].text();
            let Some(class) = state.get(&DEVICE_CLASS, None, name)? else {
                let Some(provider) = self.plan.provider_of(&DEVICE_CLASS, None, name) else { continue };
                let message = format!("pods wait for devices of class {name}, which {} publishes later", provider.by);
                return Err(Unknown::new(Reason::NotModelled, message, "Run the check again once that has started."));
            };
            let found = select(&self.devices, class, wanted)?;
            if found.is_empty() && state.sent_object(&DEVICE_CLASS, None, name).is_some() && self.brings_driver() {
                pending
                    .doubts
                    .push(format!("the install brings DeviceClass {name}, and its driver may publish the devices"));
            }
            selected.extend(found);
        }
        let count = |it: &Value| (it["allocationMode"] != "All").then(|| it["count"].as_i64().unwrap_or(1).max(1));
        let least = if alternatives.len() == 1 {
            count(&alternatives[0])
        } else {
            alternatives.iter().map(|it| count(it).or(Some(1))).min().flatten()
        };
        let known = self.pools.iter().position(|pool| pool.devices == selected);
        let position = known.unwrap_or_else(|| {
            let class = alternatives[0]["deviceClassName"].text();
            let is_taken = self.pools.iter().any(|pool| pool.resource == format!("{class} devices"));
            let resource = if is_taken {
                format!("{class} devices (selection {})", self.pools.len() + 1)
            } else {
                format!("{class} devices")
            };
            self.pools.push(Pool { resource, devices: selected });
            self.pools.len() - 1
        });
        Ok((position, least))
    }

    fn brings_driver(&self) -> bool {
        self.plan
            .earlier
            .iter()
            .chain(self.plan.steps.iter().map(|step| &step.object))
            .any(|it| it.kind() == "DaemonSet")
    }

    /// The nodes that have such devices at all. Where the pods do not compete for them, enough must be free as well.
    fn restriction(
        &self,
        pool: usize,
        request: &Value,
        count: Option<i64>,
        is_shared: bool,
        hosts: &[Host],
    ) -> Restriction {
        let class = request["deviceClassName"].text();
        let reach = Reach::of(self.pools[pool].devices.iter().map(|&at| &self.devices[at]));
        let suffices = |host: &Host| {
            let (total, free) = reach.count(host, |device| device.holder.is_none());
            total > 0 && count.map_or(free == total, |count| !is_shared || free >= count)
        };
        let lack = match self.plan.finished(self.facts).get(&DEVICE_CLASS, None, class) {
            Ok(None) => format!("DeviceClass {class} does not exist"),
            _ if is_shared || count.is_none() => format!("too few free devices of class {class} match the claim"),
            _ => format!("no healthy device of class {class} matches the claim"),
        };
        Restriction::to(lack, hosts, suffices)
    }

    /// A request also draws on every pool that holds all of its own devices.
    fn count(&self, hosts: &mut [Host], workloads: &[PendingWorkload], demands: &mut [Demand]) {
        for pool in &self.pools {
            let devices = || pool.devices.iter().map(|&at| &self.devices[at]);
            for &(demand, _, count) in
                self.needs.iter().filter(|(_, own, _)| self.pools[*own].devices.is_subset(&pool.devices))
            {
                let requests = &mut demands[demand].footprint.requests;
                requests.set(&pool.resource, requests.get(&pool.resource) + Quantity::whole(count));
            }
            for (pod, held) in demands.iter_mut().flat_map(|demand| &mut demand.replaces).flat_map(|it| &mut it.pods) {
                let own = devices().filter(|device| sole_user(device) == Some((pod.namespace(), &*pod.name)));
                held.set(&pool.resource, Quantity::whole(own.count() as i64));
            }
            let reach = Reach::of(devices());
            let is_replaced = |user| workloads.iter().any(|pending| pending.replaced.contains(&user));
            for host in hosts.iter_mut() {
                let (total, free) =
                    reach.count(host, |device| device.holder.is_none() || sole_user(device).is_some_and(is_replaced));
                host.allocatable.set(&pool.resource, Quantity::whole(total));
                host.reserved.set(&pool.resource, Quantity::whole(total - free));
            }
        }
    }
}

/// The namespace and name of the one pod for which the device's claim is reserved.
fn sole_user<'a>(device: &Device<'a>) -> Option<(&'a str, &'a str)> {
    let claim = device.holder?;
    let [user] = claim["status"]["reservedFor"].items() else { return None };
    Some((claim.namespace()?, user["name"].text()))
}
