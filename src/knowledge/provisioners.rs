//! What well-known provisioners cannot do.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::table::table;
use crate::base::text::name_matches;

static TABLE: LazyLock<Vec<Limits>> = table!("rules/provisioners");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Limits {
    names: Vec<String>,
    /// The end of its image's name, where it is no CSI driver.
    pub image: Option<String>,
    /// Access modes.
    pub refuses: Vec<String>,
    #[serde(default)]
    pub except_for_block: bool,
    pub unless: Option<Setting>,
    pub source: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Setting {
    pub config_map: String,
    pub holds: String,
}

pub fn limits_of(provisioner: &str) -> Option<&'static Limits> {
    TABLE.iter().find(|limits| limits.names.iter().any(|name| name_matches(name, provisioner)))
}
