//! The kubelet's rules for `hostPath` volumes.

use serde::{Deserialize, Serialize};

use crate::base::json::{Json, Value};
use crate::base::object::Field;

/// What the kubelet can test a path for without creating anything. Links are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
pub enum PathType {
    Directory,
    File,
    Socket,
    CharDevice,
    BlockDevice,
}

impl PathType {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Directory => "directory",
            Self::File => "file",
            Self::Socket => "socket",
            Self::CharDevice => "character device",
            Self::BlockDevice => "block device",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// No type: the kubelet checks nothing, and the runtime makes a directory if it must.
    Nothing,
    Exists(PathType),
    DirectoryOrCreate,
    FileOrCreate,
    /// That of a `local` PersistentVolume.
    DirectoryOrDevice,
}

/// A `hostPath` volume that some container uses. The kubelet ignores the others.
#[derive(Debug)]
pub struct HostVolume<'a> {
    /// The position in `spec.volumes`.
    pub index: usize,
    pub path: &'a str,
    pub demand: Demand,
    pub writable: bool,
}

impl<'a> HostVolume<'a> {
    /// The `hostPath` or `local` source of a PersistentVolume. It has no position in the pod.
    pub fn of_persistent(volume: &'a Value) -> Option<Self> {
        let local = path_and_demand(&volume["spec"]["local"]).map(|(path, _)| (path, Demand::DirectoryOrDevice));
        let (path, demand) = path_and_demand(&volume["spec"]["hostPath"]).or(local)?;
        Some(Self { index: 0, path, demand, writable: true })
    }

    /// Where its path is in the pod's `spec`.
    pub fn field(&self) -> Field {
        Field::of(&["volumes"]).index(self.index).key("hostPath").key("path")
    }
}

fn path_and_demand(source: &Value) -> Option<(&str, Demand)> {
    let path = source["path"].non_empty().filter(|path| path.split('/').all(|part| part != ".."))?;
    let demand = match source["type"].text() {
        "" => Demand::Nothing,
        "DirectoryOrCreate" => Demand::DirectoryOrCreate,
        "FileOrCreate" => Demand::FileOrCreate,
        _ => Demand::Exists(source["type"].decode().ok()?),
    };
    Some((path, demand))
}

/// Leaves out volumes that the API server refuses: those with an unknown type, no path, or `..` in it.
pub fn host_volumes(pod_spec: &Value) -> Vec<HostVolume<'_>> {
    let containers = || ["initContainers", "containers"].into_iter().flat_map(|list| pod_spec[list].items());
    let volumes = pod_spec["volumes"].items().iter().enumerate();
    volumes
        .filter_map(|(index, volume)| {
            let (name, source) = (volume["name"].text(), &volume["hostPath"]);
            let (path, demand) = path_and_demand(source)?;
            let mounts: Vec<&Value> = containers()
                .flat_map(|container| container["volumeMounts"].items())
                .filter(|mount| mount["name"] == name)
                .collect();
            let writable = mounts.iter().any(|mount| !mount["readOnly"].is_true());
            (!mounts.is_empty()).then_some(HostVolume { index, path, demand, writable })
        })
        .collect()
}

/// One spelling for comparing paths: no doubled or trailing slash, and `/var/run` as the `/run` that it links to.
pub fn normalize(path: &str) -> String {
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let linked = usize::from(parts.starts_with(&["var", "run"]));
    format!("/{}", parts[linked..].join("/"))
}

/// Whether a normalized path is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/')).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn parent(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/') {
        Some((parent, _)) if !parent.is_empty() => parent,
        _ => "/",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::json::json;

    #[test]
    fn lists_only_valid_volumes_that_a_container_mounts() {
        let spec = json!({
            "initContainers": [{"volumeMounts": [{"name": "a", "readOnly": true}]}],
            "containers": [{"volumeMounts": [{"name": "b"}, {"name": "c"}, {"name": "d"}]}],
            "volumes": [
                {"name": "unused", "hostPath": {"path": "/u", "type": "File"}},
                {"name": "a", "hostPath": {"path": "/a", "type": "Socket"}},
                {"name": "b", "hostPath": {"path": "/b..c"}},
                {"name": "c", "hostPath": {"path": "/a/../c", "type": "File"}},
                {"name": "d", "hostPath": {"path": "/d", "type": "Folder"}},
            ],
        });
        let seen: Vec<_> = host_volumes(&spec).iter().map(|v| (v.index, v.demand, v.writable)).collect();
        assert_eq!(seen, [(1, Demand::Exists(PathType::Socket), false), (2, Demand::Nothing, true)]);
    }

    #[test]
    fn compares_paths_by_their_parts() {
        assert_eq!(normalize("/var//run/./agent/"), "/run/agent");
        assert!(is_within("/opt/a", "/opt") && is_within("/opt", "/opt") && is_within("/opt", "/"));
        assert!(!is_within("/optional", "/opt"));
        assert_eq!([parent("/opt/agent/lock"), parent("/lock")], ["/opt/agent", "/"]);
    }
}
