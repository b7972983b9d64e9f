//! The shape of a product's rule file. These comments are published in `docs/rules.schema.json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::expression::{Expression, Template};
use super::version::Range;
use crate::base::finding::StackLink;
use crate::base::object::Kind;
use crate::k8s::host_path::PathType;

/// What a product needs, implies, provides and is known to do wrong, beyond what its manifests show.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Product {
    /// The file's name without its extension.
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub recognize: Signs,
    /// The accelerator that it serves, by its name in `rules/accelerators.yaml`. Its rules may then name links.
    pub accelerator: Option<String>,
    /// The API groups whose CRDs ship in its chart's `crds/` folder.
    #[serde(default)]
    pub api_groups: Vec<String>,
    /// Facts about the cluster, by the name that expressions use. Each is fetched only when one does.
    #[serde(default)]
    pub lookups: BTreeMap<String, Lookup>,
    /// Named expressions, which may use each other.
    #[serde(default)]
    pub variables: BTreeMap<String, Expression>,
    pub rules: Vec<Rule>,
}

/// Any one sign recognizes the product.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Signs {
    /// The last path segments of an image's repository. Its tag gives the version.
    pub images: Vec<String>,
    /// `key=value` on a workload, for mirrors that rename the image.
    pub labels: Vec<String>,
    /// Its custom resources. They do not mean that the install deploys the product.
    pub kinds: Vec<KindName>,
    /// The package of an OLM Subscription or ClusterServiceVersion.
    pub packages: Vec<String>,
    /// The container's variable that holds the version when the tag does not.
    pub version_env: Option<String>,
    /// The labels that end in the version when neither of those holds it.
    pub version_labels: Vec<String>,
}

/// `Kind.group`, `Kind` for the core group, or `*.suffix` for every kind of the groups that end so.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct KindName(pub String);

impl KindName {
    pub fn kind(&self) -> Kind {
        let (name, group) = self.0.split_once('.').unwrap_or((&self.0, ""));
        Kind::new(group, name)
    }

    pub fn matches(&self, group: &str, kind: &str) -> bool {
        match self.0.strip_prefix('*') {
            Some(suffix) => group.ends_with(suffix),
            None => self.0.starts_with(kind) && self.0.split_once('.').unwrap_or((&self.0, "")) == (kind, group),
        }
    }
}

/// Give one of `served`, `get` and `list`. Each sees the cluster as it will be after the install.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    /// Whether this `Kind.group` is served.
    pub served: Option<Template>,
    /// The object of this kind called `name`, or null.
    pub get: Option<KindName>,
    /// The objects of this kind.
    pub list: Option<KindName>,
    pub name: Option<Template>,
    /// By default the product's namespace for `get`, and every namespace for `list`.
    pub namespace: Option<Template>,
    /// A field selector for `list`.
    #[serde(default)]
    pub fields: BTreeMap<String, String>,
}

/// Give one of `needs`, `implies`, `provides` and `knownIssue`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rule {
    /// Findings name the rule as `FILE/ID`.
    pub id: String,
    /// A sentence that stands alone.
    pub summary: String,
    /// Links to the code, documents or reports that the rule rests on.
    #[schemars(length(min = 1))]
    pub sources: Vec<String>,
    /// The affected versions. Where the version is unknown the rule applies, but gives a warning at most.
    pub versions: Option<Range>,
    /// Applies the rule to each object of these kinds, and not to the workloads that run the product.
    #[serde(default, rename = "for")]
    pub kinds: Vec<KindName>,
    /// Conditions that must all hold. The first that does not ends the evaluation.
    #[serde(default)]
    pub when: Vec<Expression>,
    #[serde(default)]
    pub severity: Level,
    /// Where this does not hold, the rule gives a warning at most.
    pub certain: Option<Expression>,
    #[serde(default, deserialize_with = "serde_yaml::with::singleton_map_recursive::deserialize")]
    pub needs: Vec<Need>,
    pub implies: Option<ImpliedWorkload>,
    pub provides: Option<Provides>,
    /// Images that the operator will run. One that is a single expression may give a list.
    #[serde(default)]
    pub images: Vec<Template>,
    pub known_issue: Option<KnownIssue>,
    /// What to do about a finding. Only a rule that `provides` has none.
    #[serde(default)]
    pub fix: String,
    /// One command that shows whether the rule applies.
    pub confirm: Option<String>,
    /// Regular expressions for a log line that betrays the failure. Only their named groups are printed.
    #[serde(default)]
    pub logs: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    Error,
    Warning,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Need {
    /// A kind that must be served.
    Api(KindName),
    /// An object that must exist.
    Object(ObjectName),
    /// A file at one of these paths, on each node where the recognized workload runs.
    HostFile(Vec<String>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectName {
    pub kind: KindName,
    /// An entry whose name comes out empty is left out.
    pub name: Template,
    /// By default the product's namespace. Under `provides`, `*` is every namespace.
    pub namespace: Option<Template>,
}

/// A workload that the product creates once it runs.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ImpliedWorkload {
    pub kind: WorkloadKind,
    pub name: String,
    /// A list out of `nodes`: where its pods may run. With none, there is no such workload.
    pub nodes: Expression,
    /// Whether only some of those nodes will turn out to get a pod, so that only a fault on all of them is an error.
    pub nodes_are_guessed: Option<Expression>,
    /// Whether the product labels its namespace as privileged by itself.
    pub labels_its_namespace: Option<Expression>,
    pub tolerations: Option<Expression>,
    pub node_selector: Option<Expression>,
    #[serde(default)]
    pub privileged: bool,
    #[serde(default)]
    pub host_paths: Vec<HostPath>,
    /// Paths of the host that it mounts with no type, so that they need not exist.
    #[serde(default)]
    pub untyped_host_paths: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub enum WorkloadKind {
    DaemonSet,
    Deployment,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HostPath {
    pub path: String,
    #[serde(rename = "type")]
    pub wanted: PathType,
}

/// What appears once the product runs, so that its absence is no error. Names may end in `*`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Provides {
    pub objects: Vec<ObjectName>,
    pub api_groups: Vec<String>,
    pub node_labels: Vec<String>,
    pub node_resources: Vec<String>,
    /// Links of the accelerator's stack.
    pub links: Vec<StackLink>,
    /// Nodes that only lack a pod network become ready.
    pub node_readiness: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct KnownIssue {
    /// Follows the product's name and version. By default the summary.
    pub message: Option<Template>,
    /// A list out of `nodes`: where the issue strikes. With none, there is no finding.
    pub nodes: Option<Expression>,
    /// A list of pods that the issue holds up. They are shown with the finding.
    pub pods: Option<Expression>,
    /// The issue strikes only those of the nodes that have each of these paths.
    #[serde(default)]
    pub present: Vec<NodePath>,
    /// The issue strikes only those of the nodes that have none of these paths.
    #[serde(default)]
    pub absent: Vec<NodePath>,
    /// The link of the accelerator's stack that it breaks. An error hides the findings on later links.
    pub link: Option<StackLink>,
    /// Reports the issue even when `nodes` is empty.
    #[serde(default)]
    pub also_without_nodes: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NodePath {
    /// Its expressions also see `node`, as in `/lib/modules/${node.kernel}/build`.
    pub path: Template,
    #[serde(rename = "type")]
    pub wanted: PathType,
}
