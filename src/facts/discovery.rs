//! The server's version, and the kinds that it serves.

use std::collections::BTreeSet;

use derive_more::Display;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::base::json::{Json, Value, join_api_version, split_api_version};
use crate::base::object::Kind;

/// A `gitVersion`, such as `v1.31.0-eks-a737599`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(transparent)]
pub struct ServerVersion(pub String);

impl ServerVersion {
    /// The 31 of 1.31.
    pub fn minor(&self) -> Option<u32> {
        self.0.split('.').nth(1)?.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    }
}

/// One kind at one version, and its endpoint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resource {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
}

impl Resource {
    pub fn new(api_version: &str, kind: &str, plural: &str, namespaced: bool) -> Self {
        let (group, version) = split_api_version(api_version);
        Self { group: group.into(), version: version.into(), kind: kind.into(), plural: plural.into(), namespaced }
    }
    /// Each version that a CustomResourceDefinition serves.
    pub fn defined_by(crd: &Value) -> impl Iterator<Item = Self> {
        let spec = &crd["spec"];
        spec["versions"].items().iter().filter(|version| version["served"].is_true()).map(|version| Self {
            group: spec["group"].text().to_owned(),
            version: version["name"].text().to_owned(),
            kind: spec["names"]["kind"].text().to_owned(),
            plural: spec["names"]["plural"].text().to_owned(),
            namespaced: spec["scope"] != "Cluster",
        })
    }

    pub fn api_version(&self) -> String {
        join_api_version(&self.group, &self.version)
    }

    /// The name of the CustomResourceDefinition that would define it.
    pub fn crd_name(&self) -> String {
        format!("{}.{}", self.plural, self.group)
    }

    pub fn is(&self, kind: &Kind) -> bool {
        self.kind == kind.name && self.group == kind.group
    }

    pub fn serves(&self, object: &impl Json) -> bool {
        self.kind == object.kind()
            && (self.group.as_str(), self.version.as_str()) == split_api_version(object.api_version())
    }

    /// The URL path of one object or, with no name, of the collection.
    pub fn path(&self, namespace: Option<&str>, name: Option<&str>) -> String {
        let root = if self.group.is_empty() { vec!["api"] } else { vec!["apis", &self.group] };
        let scope = namespace.filter(|_| self.namespaced).into_iter().flat_map(|namespace| ["namespaces", namespace]);
        let segments = root.into_iter().chain([self.version.as_str()]).chain(scope).chain([self.plural.as_str()]);
        segments.chain(name).map(|segment| format!("/{}", path_segment(segment))).collect()
    }
}

/// Keeps a name one segment of a URL, whatever it holds.
pub fn path_segment(name: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b':');
    match name {
        "." | ".." => name.replace('.', "%2E"),
        _ => utf8_percent_encode(name, ESCAPED).to_string(),
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Discovery {
    /// Within a group, the preferred version comes first.
    pub resources: Vec<Resource>,
    /// API versions that are registered but did not say what they serve.
    pub unavailable: BTreeSet<String>,
    /// Only Kubernetes' own groups are listed: any other may or may not be there.
    pub built_in_only: bool,
}

impl Discovery {
    /// Reads an `APIGroupDiscoveryList`.
    pub fn add_aggregated(&mut self, list: &Value) {
        for group in list["items"].items() {
            for served in group["versions"].items() {
                let api_version = join_api_version(group.name(), served["version"].text());
                if served["freshness"] == "Stale" {
                    self.unavailable.insert(api_version);
                    continue;
                }
                let resources = served["resources"].items().iter().filter_map(|it| {
                    let (kind, plural) = (it["responseKind"]["kind"].non_empty()?, it["resource"].text());
                    let resource = Resource::new(&api_version, kind, plural, it["scope"] == "Namespaced");
                    Some((resource, it["verbs"].texts().any(|verb| verb == "get")))
                });
                self.add_version(resources.collect());
            }
        }
    }

    /// Adds one API version's endpoints, each with whether it stores objects. Of two for one kind, that one counts.
    pub fn add_version(&mut self, mut endpoints: Vec<(Resource, bool)>) {
        endpoints
            .sort_by(|(one, stores), (other, other_stores)| one.kind.cmp(&other.kind).then(other_stores.cmp(stores)));
        endpoints.dedup_by(|(later, _), (first, _)| later.kind == first.kind);
        self.resources.extend(endpoints.into_iter().map(|(resource, _)| resource));
    }

    pub fn serving(&self, object: &impl Json) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.serves(object))
    }

    pub fn versions_of<'a>(&'a self, kind: &Kind) -> impl Iterator<Item = &'a Resource> {
        self.resources.iter().filter(move |resource| resource.is(kind))
    }

    pub fn preferred(&self, kind: &Kind) -> Option<&Resource> {
        self.versions_of(kind).next()
    }

    pub fn has_group(&self, group: &str) -> bool {
        self.resources.iter().any(|resource| resource.group == group)
    }

    /// Whether a kind of this group that is not listed is surely not served.
    pub fn is_certain_of(&self, group: &str) -> bool {
        self.unavailable.iter().all(|api_version| split_api_version(api_version).0 != group)
            && (!self.built_in_only || !group.contains('.') || self.has_group(group))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_its_path_segment() {
        let resource = Resource::new("apps/v1", "Deployment", "deployments", true);
        assert_eq!(resource.path(Some(".."), Some("a/b?c")), "/apis/apps/v1/namespaces/%2E%2E/deployments/a%2Fb%3Fc");
    }

    #[test]
    fn vendors_suffixes_do_not_hide_the_minor() {
        for version in ["v1.31.0-eks-a737599", "v1.31.2+k3s1", "1.31+"] {
            assert_eq!(ServerVersion(version.into()).minor(), Some(31));
        }
    }
}
