//! The kinds that each minor version serves by default.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::json::split_api_version;
use crate::base::object::plural;
use crate::base::table::table;
use crate::facts::Resource;

static TABLE: LazyLock<Table> = table!("data/served-apis");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Table {
    apis: Vec<Api>,
    cluster_scoped: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Api {
    api_version: String,
    kinds: Vec<String>,
    #[serde(default)]
    since: u32,
    removed: Option<u32>,
}

pub fn at(minor: u32) -> impl Iterator<Item = Resource> {
    let served = TABLE.apis.iter().filter(move |api| api.since <= minor && api.removed.is_none_or(|gone| minor < gone));
    let kinds = served.flat_map(|api| api.kinds.iter().map(|kind| (&api.api_version, kind)));
    kinds.map(|(version, kind)| Resource::new(version, kind, &plural(kind), !TABLE.cluster_scoped.contains(kind)))
}

/// Whether the API server itself serves this group, in any version of Kubernetes.
pub fn has_group(group: &str) -> bool {
    static GROUPS: LazyLock<BTreeSet<&str>> =
        LazyLock::new(|| TABLE.apis.iter().map(|api| split_api_version(&api.api_version).0).collect());
    GROUPS.contains(group)
}
