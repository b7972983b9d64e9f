//! Who provides an API group, and when Kubernetes added or removed a version.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::finding::Cause;
use crate::base::json::split_api_version;
use crate::base::object::Kind;
use crate::base::table::table;

static APIS: LazyLock<Apis> = table!("rules/apis");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Apis {
    providers: Vec<Provider>,
    removed: Vec<Change>,
    introduced: Vec<Change>,
    platforms: Platforms,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Platforms {
    pub aggregated_domains: Vec<String>,
    pub groups_of_classless_ingress: Vec<String>,
    pub annotated_ingress_classes: Vec<String>,
    pub passive_kinds: Vec<String>,
    pub global_catalog_namespaces: Vec<String>,
    pub injections: Vec<Injection>,
}

/// Keys that a platform writes into a ConfigMap or a Secret.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Injection {
    /// The ending of the platform's API groups.
    pub groups: String,
    pub kind: String,
    pub name: Option<String>,
    pub r#type: Option<String>,
    pub marks: Vec<String>,
    pub keys: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Provider {
    pub name: String,
    groups: Vec<String>,
    /// Where several products share a group.
    #[serde(default)]
    kinds: Vec<String>,
    /// On GitHub.
    pub repo: Option<String>,
    pub platform: Option<String>,
    #[serde(default)]
    pub is_tool: bool,
    pub hint: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Change {
    pub minor: u32,
    api_version: String,
    #[serde(default)]
    kinds: Vec<String>,
    #[serde(rename = "use")]
    pub replacement: Option<String>,
    pub note: Option<String>,
}

impl Provider {
    pub fn link(&self) -> Option<String> {
        self.repo.as_ref().map(|repo| format!("https://github.com/{repo}"))
    }

    /// How specific its best pattern for the kind is.
    fn closeness(&self, group: &str, kind: &str) -> Option<usize> {
        let fit = |pattern: &String| match pattern.strip_prefix("*.") {
            Some(domain) => {
                group.strip_suffix(domain).filter(|it| it.is_empty() || it.ends_with('.')).map(|_| domain.len())
            }
            None => (pattern == group).then_some(usize::MAX),
        };
        self.groups.iter().filter_map(fit).max().filter(|_| includes(&self.kinds, kind))
    }
}

pub fn provider_of(kind: &Kind) -> Option<&'static Provider> {
    let matching = APIS.providers.iter().filter_map(|it| Some((it.closeness(&kind.group, &kind.name)?, it)));
    matching.max_by_key(|(closeness, _)| *closeness).map(|(_, provider)| provider)
}

/// The cause of a kind whose provider is absent, in whole or in part.
pub fn absence_of(kind: &Kind) -> Cause {
    Cause::Provider(provider_of(kind).map_or(&*kind.group, |provider| &provider.name).to_owned())
}

/// Whether the kind configures a tool, such as kind or Skaffold, and is never sent to a cluster.
pub fn is_for_tool(kind: &Kind) -> bool {
    let mut tools = APIS.providers.iter().filter(|provider| provider.is_tool);
    tools.any(|tool| tool.closeness(&kind.group, &kind.name).is_some())
        && provider_of(kind).is_some_and(|it| it.is_tool)
}

pub fn platforms() -> &'static Platforms {
    &APIS.platforms
}

pub fn removal(api_version: &str, kind: &str) -> Option<&'static Change> {
    find(&APIS.removed, api_version, kind)
}

pub fn introduction(api_version: &str, kind: &str) -> Option<&'static Change> {
    find(&APIS.introduced, api_version, kind)
}

/// Whether Kubernetes itself defines the group. A `.k8s.io` ending does not say so.
pub fn is_built_in(group: &str) -> bool {
    let mut changes = APIS.removed.iter().chain(&APIS.introduced);
    !group.contains('.') || changes.any(|change| split_api_version(&change.api_version).0 == group)
}

fn find(changes: &'static [Change], api_version: &str, kind: &str) -> Option<&'static Change> {
    changes.iter().find(|change| change.api_version == api_version && includes(&change.kinds, kind))
}

fn includes(kinds: &[String], kind: &str) -> bool {
    kinds.is_empty() || kinds.iter().any(|listed| listed == kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn provider(group: &str, kind: &str) -> Option<&'static str> {
        provider_of(&Kind::new(group, kind)).map(|provider| provider.name.as_str())
    }

    #[test]
    fn the_most_specific_provider_wins() {
        assert_eq!(provider("route.openshift.io", "Route"), Some("OpenShift"));
        assert_eq!(provider("logging.openshift.io", "ClusterLogging"), Some("OpenShift Logging"));
        assert_eq!(provider("argoproj.io", "Rollout"), Some("Argo Rollouts"));
        assert_eq!(provider("kubevirt.io", "VirtualMachine"), Some("KubeVirt"));
        assert_eq!(provider("notkubevirt.io", "VirtualMachine"), None);
    }

    #[test]
    fn a_removal_is_by_kind() {
        assert_eq!(removal("storage.k8s.io/v1beta1", "StorageClass").unwrap().minor, 22);
        assert_eq!(removal("storage.k8s.io/v1beta1", "CSIStorageCapacity").unwrap().minor, 27);
        assert!(removal("storage.k8s.io/v1", "StorageClass").is_none());
    }
}
