//! Nodes, running pods and demands, reduced to the numbers that a search works on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::neighbours::{self, Counts, Rule, Test};
use super::tally::Tally;
use super::{Cluster, Demand};
use crate::json::Json;
use crate::model::placed::{Footprint, Identity, PlacedPod};
use crate::model::quantity::{Quantity, Resources};

pub const POD_SLOTS: &str = "pods";

pub struct Board<'a> {
    pub(super) cluster: &'a Cluster<'a>,
    pub(super) demands: &'a [Demand<'a>],
    /// Only those that a demand asks for.
    pub(super) resources: Vec<&'a str>,
    pub(super) rules: Vec<Rule>,
    /// One for each demand.
    pub(super) groups: Vec<Group>,
    /// For each host, what the pods that stay leave of each resource.
    pub(super) free: Vec<Quantity>,
    /// For each rule, the pods that stay in each domain.
    pub(super) tallies: Vec<Tally>,
}

pub struct Group {
    pub load: Load,
    /// The hosts that no fixed rule excludes, in ascending order.
    pub candidates: Vec<usize>,
    pub rules: Range<usize>,
    pub old: Vec<OldPod>,
}

pub struct OldPod {
    pub host: Option<usize>,
    pub load: Load,
}

/// What one pod adds to a node.
pub struct Load {
    pub amounts: Vec<Quantity>,
    pub counted_by: Vec<usize>,
}

impl<'a> Board<'a> {
    pub fn new(cluster: &'a Cluster<'a>, demands: &'a [Demand<'a>]) -> Self {
        Self::preempting(cluster, demands, i64::MIN)
    }

    /// As if every running pod of a lower priority had been evicted.
    pub fn preempting(cluster: &'a Cluster<'a>, demands: &'a [Demand<'a>], priority: i64) -> Self {
        let requested = demands.iter().flat_map(|demand| demand.footprint.requests.iter().map(|(name, _)| name));
        let resources: Vec<&str> = requested.chain([POD_SLOTS]).collect::<BTreeSet<_>>().into_iter().collect();
        let repellers = repellers(cluster, demands);
        let (mut rules, mut counters, mut ranges) = (Vec::new(), Vec::<Counts>::new(), Vec::new());
        for demand in demands {
            let start = rules.len();
            for (rule, counter) in neighbours::rules(demand, cluster, &repellers, demands) {
                rules.push(rule);
                counters.push(counter);
            }
            ranges.push(start..rules.len());
        }
        let load = |identity: &Identity, footprint: &Footprint, requests: &Resources| Load {
            amounts: (resources.iter())
                .map(|&name| if name == POD_SLOTS { Quantity::whole(1) } else { requests.get(name) })
                .collect(),
            counted_by: (0..counters.len()).filter(|&rule| counters[rule](identity, footprint)).collect(),
        };

        let host_of: HashMap<&str, usize> = cluster.hosts.iter().map(|host| host.node.name()).zip(0..).collect();
        let old_pod = |(pod, held): &(&PlacedPod, Resources)| OldPod {
            host: host_of.get(&*pod.node).copied(),
            load: load(&pod.identity, &pod.footprint, held),
        };
        let groups = (demands.iter().zip(ranges))
            .map(|(demand, rules)| Group {
                load: load(&demand.identity, &demand.footprint, &demand.footprint.requests),
                candidates: (0..cluster.hosts.len())
                    .filter(|&at| demand.exclusion(&cluster.hosts[at]).is_none())
                    .collect(),
                rules,
                old: demand.replaces.iter().flat_map(|replaced| &replaced.pods).map(old_pod).collect(),
            })
            .collect();

        let mut free: Vec<Quantity> = cluster
            .hosts
            .iter()
            .flat_map(|host| resources.iter().map(|name| host.allocatable.get(name) - host.reserved.get(name)))
            .collect();
        let mut counts: Vec<Vec<i64>> = rules.iter().map(|rule| vec![0; rule.domains]).collect();
        let mut loads = HashMap::new();
        for pod in &cluster.pods {
            let Some(&host) = host_of.get(&*pod.node) else { continue };
            let load = (loads.entry(shape(pod)))
                .or_insert_with(|| load(&pod.identity, &pod.footprint, &pod.footprint.requests));
            let stays = pod.footprint.priority >= priority;
            for (free, amount) in free[host * resources.len()..].iter_mut().zip(&load.amounts).filter(|_| stays) {
                *free = *free - *amount;
            }
            // Preemption takes only as many pods as it must, so it spares those that the newcomer wants to join.
            for &rule in load.counted_by.iter().filter(|&&rule| stays || matches!(rules[rule].test, Test::Join { .. }))
            {
                rules[rule].domain_of[host].into_iter().for_each(|domain| counts[rule][domain] += 1);
            }
        }
        Self { cluster, demands, resources, rules, groups, free, tallies: counts.into_iter().map(Tally::new).collect() }
    }
}

/// Equal for replicas, which share their memory.
fn shape(pod: &PlacedPod) -> (*const Identity, *const Footprint) {
    (Arc::as_ptr(&pod.identity), Arc::as_ptr(&pod.footprint))
}

fn repellers<'a>(cluster: &'a Cluster, demands: &'a [Demand]) -> Vec<(&'a Identity, &'a Footprint)> {
    let replaced = demands.iter().flat_map(|demand| &demand.replaces).flat_map(|it| &it.pods).map(|(pod, _)| pod);
    let mut seen = HashSet::new();
    let running = (cluster.pods.iter().chain(replaced))
        .filter(|pod| !pod.footprint.anti_affinity.is_empty() && seen.insert(shape(pod)))
        .map(|pod| (&*pod.identity, &*pod.footprint));
    running.chain(demands.iter().map(|demand| (&demand.identity, &demand.footprint))).collect()
}
