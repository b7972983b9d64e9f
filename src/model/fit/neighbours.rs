//! The rules that depend on other pods: host ports, affinity, anti-affinity and topology spread. Each counts some pods
//! in each domain of a topology, and judges a node by its domain's count.

use std::collections::{BTreeSet, HashMap};

use super::{Cluster, Constraint, Demand, Host};
use crate::json::{Json, Value, json};
use crate::model::placed::{Footprint, Identity};
use crate::model::selector::Selector;
use crate::model::taint;

pub struct Rule {
    pub test: Test,
    pub constraint: Constraint,
    /// The domain of each host; `None` where it has none.
    pub domain_of: Vec<Option<usize>>,
    pub domains: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    /// The domain has no such pod.
    Avoid,
    /// The domain has one. Pods that select their own kind may start anywhere while there is none at all.
    Join {
        may_start: bool,
    },
    Spread {
        max_skew: i64,
        min_domains: usize,
        counts_itself: bool,
    },
}

/// Whether a rule counts a pod.
pub type Counts<'a> = Box<dyn Fn(&Identity, &Footprint) -> bool + 'a>;

impl Rule {
    fn new<'a>(test: Test, constraint: Constraint, values: impl Iterator<Item = Option<&'a str>>) -> Self {
        let mut numbers = HashMap::new();
        let mut number = |value| {
            let next = numbers.len();
            *numbers.entry(value).or_insert(next)
        };
        let domain_of = values.map(|value| value.map(&mut number)).collect();
        Self { test, constraint, domain_of, domains: numbers.len() }
    }

    /// Whether more pods can turn a refusal into a yes, so that their order matters.
    pub fn depends_on_order(&self) -> bool {
        self.test != Test::Avoid
    }
}

/// The rules for one demand. `repellers` are the pods, running or new, that have anti-affinity terms.
pub fn rules<'a>(
    demand: &'a Demand,
    cluster: &'a Cluster,
    repellers: &[(&Identity, &Footprint)],
    all: &'a [Demand],
) -> Vec<(Rule, Counts<'a>)> {
    let by_node = || cluster.hosts.iter().map(|host| Some(host.node.name()));
    let by_label = |key: &'a str| cluster.hosts.iter().map(move |host| host.node.label(key));
    let own = &demand.identity;
    let mut rules: Vec<(Rule, Counts)> = Vec::new();

    for port in &demand.footprint.host_ports {
        let rule = Rule::new(Test::Avoid, Constraint::HostPort(port.to_string()), by_node());
        rules.push((rule, Box::new(|_, pod| pod.host_ports.iter().any(|held| held.collides_with(port)))));
    }
    for source in &demand.footprint.anti_affinity {
        let term = Term::new(source, &own.namespace);
        let rule = Rule::new(Test::Avoid, Constraint::AntiAffinity(term.describe()), by_label(term.key()));
        rules.push((rule, Box::new(move |pod, _| term.selects(pod, cluster))));
    }
    let keys = repellers.iter().flat_map(|(identity, footprint)| repelling_keys(identity, footprint, own, cluster));
    for key in keys.map(str::to_owned).collect::<BTreeSet<_>>() {
        let domains = cluster.hosts.iter().map(|host| host.node.label(&key));
        let rule = Rule::new(Test::Avoid, Constraint::Repelled(key.clone()), domains);
        rules.push((rule, Box::new(move |pod, its| repelling_keys(pod, its, own, cluster).any(|found| found == key))));
    }
    // The scheduler counts a pod only if it meets every one of the terms.
    let meets_all = move |pod: &Identity| {
        demand.affinity.iter().all(|source| Term::new(source, &own.namespace).selects(pod, cluster))
    };
    for source in &demand.affinity {
        let term = Term::new(source, &own.namespace);
        let test = Test::Join { may_start: meets_all(own) };
        let rule = Rule::new(test, Constraint::PodAffinity(term.describe()), by_label(term.key()));
        rules.push((rule, Box::new(move |pod, _| meets_all(pod))));
    }
    for claim in &demand.shared_claims {
        let rule = Rule::new(Test::Join { may_start: true }, Constraint::SharedClaim(claim.clone()), by_node());
        let users = move || all.iter().filter(move |user| user.shared_claims.contains(claim));
        let is_user = move |pod: &Identity| users().any(|user| std::ptr::eq(&user.identity, pod));
        rules.push((rule, Box::new(move |pod, _| pod.namespace == own.namespace && is_user(pod))));
    }
    rules.extend(demand.spread.iter().map(|constraint| spread(constraint, demand, cluster)));
    rules
}

fn spread<'a>(constraint: &'a Value, demand: &'a Demand, cluster: &'a Cluster) -> (Rule, Counts<'a>) {
    let term = Term::new(constraint, &demand.identity.namespace);
    let is_counted = |host: &Host| {
        let mut taints = taint::untolerated(host.node["spec"]["taints"].items(), &demand.landing.tolerations);
        demand.spread.iter().all(|each| host.node.label(each["topologyKey"].text()).is_some())
            && (constraint["nodeAffinityPolicy"] == "Ignore" || demand.landing.mismatch(host.node).is_none())
            && (constraint["nodeTaintsPolicy"] != "Honor" || taints.next().is_none())
    };
    let max_skew = constraint["maxSkew"].as_i64().unwrap_or(1).clamp(1, i32::MAX.into());
    let test = Test::Spread {
        max_skew,
        min_domains: constraint["minDomains"].as_u64().unwrap_or(1) as usize,
        counts_itself: term.selects(&demand.identity, cluster),
    };
    let domains = cluster.hosts.iter().map(|host| host.node.label(term.key()).filter(|_| is_counted(host)));
    let rule = Rule::new(test, Constraint::Spread(format!("{} (maxSkew {max_skew})", term.key())), domains);
    // Here, unlike anywhere else, an empty selector counts no pod.
    let selects_some = term.selector.as_ref().is_some_and(|selector| !selector.0.is_empty());
    (rule, Box::new(move |pod, _| selects_some && term.selects(pod, cluster)))
}

/// The topology keys by which a pod's anti-affinity keeps the newcomer away.
fn repelling_keys<'a>(
    pod: &'a Identity,
    footprint: &'a Footprint,
    newcomer: &Identity,
    cluster: &Cluster,
) -> impl Iterator<Item = &'a str> {
    let reaches_out = |source: &Value| !source["namespaces"].is_null() || !source["namespaceSelector"].is_null();
    let in_reach =
        footprint.anti_affinity.iter().filter(move |it| pod.namespace == newcomer.namespace || reaches_out(it));
    let terms = in_reach.map(|source| Term::new(source, &pod.namespace));
    terms.filter(|term| term.selects(newcomer, cluster)).map(|term| term.key())
}

/// A pod affinity term, or a spread constraint.
struct Term<'a> {
    source: &'a Value,
    own_namespace: &'a str,
    selector: Option<Selector>,
    namespace_selector: Option<Selector>,
}

impl<'a> Term<'a> {
    fn new(source: &'a Value, own_namespace: &'a str) -> Self {
        let [selector, namespace_selector] = ["labelSelector", "namespaceSelector"].map(|it| Selector::of(&source[it]));
        Self { source, own_namespace, selector, namespace_selector }
    }

    fn key(&self) -> &'a str {
        self.source["topologyKey"].text()
    }

    fn selects(&self, pod: &Identity, cluster: &Cluster) -> bool {
        let listed = self.source["namespaces"].items();
        let is_in_scope = || match &self.namespace_selector {
            _ if listed.iter().any(|name| *name == pod.namespace) => true,
            Some(selector) => selector.matches(cluster.namespaces.get(&*pod.namespace).unwrap_or(&Value::Null)),
            None => listed.is_empty() && pod.namespace == self.own_namespace,
        };
        self.selector.as_ref().is_some_and(|selector| selector.matches(&pod.labels)) && is_in_scope()
    }

    fn describe(&self) -> String {
        match &self.selector {
            Some(selector) if !selector.0.is_empty() => format!("{selector} on the same {}", self.key()),
            _ => format!("any labels on the same {}", self.key()),
        }
    }
}

/// Merges `matchLabelKeys` and `mismatchLabelKeys` into the term's selector, as the API server does.
pub fn with_label_keys(term: &Value, labels: &Value) -> Value {
    let added = [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")].into_iter().flat_map(|(field, operator)| {
        let keys = term[field].texts().filter(|key| labels[key].is_string());
        keys.map(move |key| json!({"key": key, "operator": operator, "values": [labels[key]]}))
    });
    let expressions = term["labelSelector"]["matchExpressions"].items().iter().cloned().chain(added).collect();
    let mut merged = term.clone();
    if let Some(selector) = merged.get_mut("labelSelector").and_then(Value::as_object_mut) {
        selector.insert("matchExpressions", expressions);
    }
    merged
}
