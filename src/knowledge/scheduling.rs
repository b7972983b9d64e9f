//! The table in `rules/scheduling.yaml`, which also describes the fields.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::json::{Json, Value};
use crate::base::table::table;

pub static SCHEDULING: LazyLock<Table> = table!("rules/scheduling");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Table {
    pub queue_labels: Vec<String>,
    pub startup_taints: Vec<String>,
    pub network_taints: Vec<String>,
    pub node_pools: NodePools,
    pub node_groups: NodeGroups,
    other_pool_labels: Vec<String>,
    pub platforms: Vec<Platform>,
}

impl Table {
    /// Equal for the nodes that a platform made alike.
    pub fn pool_of<'a>(&self, node: &'a Value) -> Vec<Option<&'a str>> {
        let labels = self.node_groups.name_labels.iter().chain([&self.node_pools.name_label]);
        labels.chain(&self.other_pool_labels).map(|key| node.label(key)).collect()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NodePools {
    pub autoscaler: String,
    pub group: String,
    pub kind: String,
    pub name_label: String,
    pub well_known_labels: Vec<String>,
    pub instance_categories: Vec<InstanceCategory>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InstanceCategory {
    pub label: String,
    pub plain: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NodeGroups {
    pub autoscaler: String,
    pub namespace: String,
    pub config_map: String,
    pub name_labels: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    pub name: String,
    pub label: String,
}
