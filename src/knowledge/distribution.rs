//! What a Node object says about its machine: the operating system, the Kubernetes distribution, or that there is none.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::json::{Json, Value};
use crate::base::table::table;
use crate::k8s::host_path::{is_within, normalize};

static TABLE: LazyLock<Table> = table!("rules/distributions");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Table {
    r#virtual: Signs,
    os_label: String,
    systems: Vec<System>,
    standard_folders: Vec<String>,
    kernel_folders: Vec<String>,
    fixed_folders: Vec<String>,
    distributions: Vec<Distribution>,
    managed: Vec<Managed>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Signs {
    labels: Vec<String>,
    annotations: Vec<String>,
    taints: Vec<String>,
    names: Vec<String>,
    os_image: Vec<String>,
    kubelet_version: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct System {
    id: String,
    pub name: String,
    signs: Signs,
    read_only: Vec<String>,
    writable: Vec<String>,
    pub use_instead: String,
    /// The kubelet's view of a path may differ from the host's.
    pub kubelet_is_confined: bool,
    /// The level that its clusters enforce by default.
    pub pod_security: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Distribution {
    pub id: String,
    pub name: String,
    signs: Signs,
    moved: BTreeMap<String, String>,
    linked: Vec<String>,
    arguments_in: String,
    moved_by: BTreeMap<String, String>,
    plain_with: BTreeMap<String, Vec<String>>,
    pub limited_priority_classes: Vec<String>,
}

/// A service that runs only pods which leave its machines alone.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Managed {
    pub name: String,
    signs: Signs,
    /// Its admission refuses the pods, so a dry run has the last word.
    pub is_at_admission: bool,
    /// Switches of the pod's spec.
    pub refuses: Vec<String>,
    pub refuses_host_ports: bool,
    pub capabilities: Option<Vec<String>>,
    pub readable_host_paths: Option<Vec<String>>,
    pub source: String,
}

/// The service that all these nodes belong to.
pub fn managed(nodes: &[Value]) -> Option<&'static Managed> {
    TABLE.managed.iter().find(|it| !nodes.is_empty() && nodes.iter().all(|node| it.signs.hold_on(node)))
}

/// Whether the node only stands for a service that runs pods, with no host of its own.
pub fn is_virtual(node: &Value) -> bool {
    TABLE.r#virtual.hold_on(node)
}

pub fn system(node: &Value) -> Option<&'static System> {
    let labelled = || TABLE.systems.iter().find(|system| node.label(&TABLE.os_label) == Some(&system.id));
    TABLE.systems.iter().find(|system| system.signs.hold_on(node)).or_else(labelled)
}

/// The `ID` of the node's `/etc/os-release`, or `""` where neither a label nor the table tells.
pub fn os_id(node: &Value) -> &str {
    node.label(&TABLE.os_label).or_else(|| Some(&system(node)?.id)).unwrap_or_default()
}

pub fn distribution(node: &Value) -> Option<&'static Distribution> {
    TABLE.distributions.iter().find(|distribution| distribution.signs.hold_on(node))
}

/// The container runtime that the node's arguments make the default.
pub fn default_runtime(node: &Value) -> Option<String> {
    let settings = settings(node.annotation(&distribution(node)?.arguments_in)?);
    settings.into_iter().find_map(|(name, value)| (name == "default-runtime").then_some(value))
}

impl Signs {
    fn hold_on(&self, node: &Value) -> bool {
        let has = |map: &Value, sign: &String| match sign.split_once('=') {
            Some((key, value)) => map[key] == value,
            None => map[sign].is_string(),
        };
        let info = &node["status"]["nodeInfo"];
        self.labels.iter().any(|sign| has(node.labels(), sign))
            || self.annotations.iter().any(|sign| has(&node["metadata"]["annotations"], sign))
            || node["spec"]["taints"].items().iter().any(|taint| self.taints.iter().any(|key| taint["key"] == *key))
            || self.names.iter().any(|start| node.name().starts_with(start))
            || self.os_image.iter().any(|start| info["osImage"].text().starts_with(start))
            || self.kubelet_version.iter().any(|part| info["kubeletVersion"].text().contains(part))
    }
}

impl System {
    /// Whether the path is unlikely to exist and cannot be created.
    pub fn cannot_create(&self, path: &str) -> bool {
        let path = normalize(path);
        let longest = |areas: &[String]| areas.iter().filter(|area| is_within(&path, area)).map(String::len).max();
        longest(&self.read_only) > longest(&self.writable)
            && longest(&TABLE.kernel_folders).is_none()
            && !TABLE.standard_folders.contains(&path)
    }
}

impl Distribution {
    /// Where this node keeps what a plain one has at `path`, if elsewhere.
    pub fn place_of(&self, node: &Value, path: &str) -> Option<String> {
        let path = normalize(path);
        let settings = settings(node.annotation(&self.arguments_in).unwrap_or_default());
        let is_set = |setting: &String| {
            settings.iter().any(|(name, value)| setting == name || *setting == format!("{name}={value}"))
        };
        let plain = self.plain_with.iter().filter(|(setting, _)| is_set(setting)).flat_map(|(_, paths)| paths);
        if plain.chain(&TABLE.fixed_folders).any(|folder| is_within(&path, folder)) {
            return None;
        }
        let by_default = self.moved.iter().map(|(from, to)| (from, to.as_str()));
        let by_argument = settings.iter().filter_map(|(name, value)| Some((self.moved_by.get(name)?, value.as_str())));
        let place =
            by_default.chain(by_argument).fold(path.clone(), |place, (from, to)| match is_within(&place, from) {
                true => format!("{}{}", to.trim_end_matches('/'), &place[from.len()..]),
                false => place,
            });
        (normalize(&place) != path).then_some(place)
    }

    /// Whether the plain path leads to the moved one all the same.
    pub fn links(&self, path: &str) -> bool {
        self.linked.iter().any(|folder| is_within(&normalize(path), folder))
    }
}

/// Reads a JSON list of arguments. A setting that one of them hands on, as `--kubelet-arg` does, counts as its own.
fn settings(arguments: &str) -> Vec<(String, String)> {
    let words: Vec<String> = serde_json::from_str(arguments).unwrap_or_default();
    let parts = Vec::from_iter(words.iter().flat_map(|word| word.split('=')).map(|part| part.trim_start_matches('-')));
    let values = parts.iter().skip(1).chain([&""]);
    parts.iter().zip(values).map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::json::json;

    fn node(labels: Value, info: Value) -> Value {
        json!({"metadata": {"labels": labels}, "status": {"nodeInfo": info}})
    }

    #[test]
    fn tells_the_system_from_the_label_or_else_the_image_name() {
        let by_image = |image: &str| os_id(&node(json!({}), json!({"osImage": image}))).to_owned();
        assert_eq!(by_image("Red Hat Enterprise Linux 9.4 (Plow)"), "rhel");
        assert_eq!(by_image("Red Hat Enterprise Linux CoreOS 416.94"), "rhcos");
        assert_eq!(by_image("Rocky Linux 9.4 (Blue Onyx)"), "");
        let labelled = node(json!({(TABLE.os_label): "rocky"}), json!({"osImage": "Red Hat Enterprise Linux 9"}));
        assert_eq!(os_id(&labelled), "rocky");
    }

    #[test]
    fn only_nodes_without_a_host_are_virtual() {
        let compute = |kind: &str| node(json!({"eks.amazonaws.com/compute-type": kind}), json!({}));
        assert!(is_virtual(&compute("fargate")));
        assert!(!is_virtual(&compute("hybrid")));
        assert!(is_virtual(&json!({"spec": {"taints": [{"key": "virtual-kubelet.io/provider"}]}})));
    }

    #[test]
    fn the_longest_area_decides_what_can_be_created() {
        let system = system(&node(json!({}), json!({"osImage": "Talos (v1.13.9)"}))).unwrap();
        for path in ["/usr/local/agent", "/etc/agent", "/variant", "/data/"] {
            assert!(system.cannot_create(path), "{path}");
        }
        for path in ["/var/lib/agent", "/etc/cni/net.d", "/sys/fs/bpf", "/lib/modules/", "/"] {
            assert!(!system.cannot_create(path), "{path}");
        }
    }

    #[test]
    fn arguments_move_folders_and_bring_them_back() {
        let place = |arguments: &str, path| {
            let mut node = node(json!({}), json!({"kubeletVersion": "v1.34.3+k3s1"}));
            node["metadata"]["annotations"] = json!({"k3s.io/node-args": arguments});
            distribution(&node).unwrap().place_of(&node, path)
        };
        assert_eq!(place(r#"["--kubelet-arg=root-dir=/k/"]"#, "/var/lib/kubelet/pods").unwrap(), "/k/pods");
        assert_eq!(place(r#"["--kubelet-arg", "root-dir=/k"]"#, "/var/lib/kubelet/device-plugins"), None);
        assert_eq!(place(r#"["--data-dir", "/d"]"#, "/var/lib/kubelet"), None);
        assert_eq!(place(r#"["--data-dir", "/d"]"#, "/opt/cni/bin").unwrap(), "/d/data/cni");
        assert_eq!(place(r#"["--flannel-backend", "none"]"#, "/opt/cni/bin"), None);
        assert_eq!(place(r#"["server", "--docker"]"#, "/run/containerd/containerd.sock"), None);
    }

    #[test]
    fn knows_where_a_distribution_moved_a_path() {
        let k0s = distribution(&node(json!({}), json!({"kubeletVersion": "v1.32.2+k0s"}))).unwrap();
        assert_eq!(k0s.place_of(&Value::Null, "/var/lib/kubelet/plugins").unwrap(), "/var/lib/k0s/kubelet/plugins");
        assert_eq!(
            k0s.place_of(&Value::Null, "/var/run/containerd/containerd.sock").unwrap(),
            "/run/k0s/containerd.sock"
        );
        assert_eq!(k0s.place_of(&Value::Null, "/var/lib/kubelet-extra"), None);
    }
}
