//! The table in `rules/images.yaml`, which also describes the fields.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::table::table;
use crate::k8s::image::Reference;

pub static IMAGE_SOURCES: LazyLock<Table> = table!("rules/images");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Table {
    local_clusters: Vec<LocalCluster>,
    pub mirrors: Vec<MirrorKind>,
    pub placeholders: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LocalCluster {
    name: String,
    field: Vec<String>,
    prefix: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MirrorKind {
    group: String,
    kind: String,
    list: String,
    serves: Serves,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Serves {
    Digests,
    Tags,
}

impl Table {
    /// The name of the workstation cluster that this node belongs to.
    pub fn local_cluster(&self, node: &Value) -> Option<&str> {
        let matches = |sign: &&LocalCluster| {
            let field = sign.field.iter().fold(node, |value, key| &value[key]);
            field.as_str().is_some_and(|text| text.starts_with(&sign.prefix))
        };
        self.local_clusters.iter().find(matches).map(|sign| sign.name.as_str())
    }
}

impl MirrorKind {
    pub fn kind(&self) -> Kind {
        Kind::new(&self.group, &self.kind)
    }

    pub fn declares_mirror(&self, object: &Value, image: &Reference) -> bool {
        let name = image.name();
        let covers = |source: &str| match source.strip_prefix('*') {
            Some(domain) => image.registry.split(':').next().is_some_and(|host| host.ends_with(domain)),
            None => name.strip_prefix(source).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        };
        image.digest.is_some() == (self.serves == Serves::Digests)
            && object["spec"][&self.list].items().iter().filter_map(|item| item["source"].non_empty()).any(covers)
    }
}
