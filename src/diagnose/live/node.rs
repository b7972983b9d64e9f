//! Nodes that are not ready.

use super::Survey;
use crate::base::finding::{Doubt, Place};
use crate::base::json::{Json, Value};
use crate::base::redact::excerpt;
use crate::base::text::list;
use crate::diagnose::cause::Cause;
use crate::diagnose::chain::Link;

/// A new node is not ready until its network plugin runs.
const STARTING_SECONDS: i64 = 300;

impl Survey<'_> {
    /// Of the whole cluster, every such node. Of a namespace, those that `hosts` its pods, or all if none is ready.
    pub fn causes_of_nodes(&mut self, hosts: impl Fn(&str) -> bool) -> Vec<Cause> {
        let is_whole_cluster = self.scope.namespaces.contains(&None) && self.scope.release.is_none();
        let nodes = self.facts.nodes();
        let nodes = if is_whole_cluster { self.known(nodes) } else { nodes.ok() }.unwrap_or_default();
        let sick: Vec<(&Value, Cause)> = nodes.iter().filter_map(|node| Some((node, sick_node(node)?))).collect();
        let is_none_ready = sick.len() == nodes.len();
        let counted = sick.into_iter().filter(|(node, _)| is_whole_cluster || is_none_ready || hosts(node.name()));
        let judge = |(node, mut cause): (&Value, Cause)| {
            let is_new = self.age(node.created_at()).is_some_and(|it| it < STARTING_SECONDS);
            let is_silent = node.condition("Ready").is_some_and(|ready| ready["status"] == "Unknown");
            let is_out_of_use = node.is_being_deleted() || node["spec"]["unschedulable"].is_true();
            let is_failure = is_none_ready || is_whole_cluster && (is_silent || !is_new);
            cause.doubt = is_out_of_use.then_some(Doubt::Harmless).or((!is_failure).then_some(Doubt::SomeNodes));
            cause.fields.offer("node", node.name());
            cause.chains.push(vec![Link::of(node)]);
            cause.places.push(Place::in_cluster(node));
            cause
        };
        counted.map(judge).collect()
    }
}

pub fn sick_node(node: &Value) -> Option<Cause> {
    let ready = node.condition("Ready").filter(|ready| ready["status"] != "True")?;
    let conditions = node["status"]["conditions"].items().iter();
    let pressures = conditions.filter(|it| it["status"] == "True" && it["type"].text().ends_with("Pressure"));
    let states = [format!("Ready={}", ready["status"].text())]
        .into_iter()
        .chain(pressures.map(|it| it["type"].text().to_owned()));
    let mut cause = Cause::named("node-not-ready", &[("conditions", &list(states))]);
    cause
        .evidence
        .extend(ready["message"].non_empty().map(|message| format!("node {}: {}", node.name(), excerpt(message))));
    Some(cause)
}
