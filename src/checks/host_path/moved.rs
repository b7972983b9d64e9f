//! Folders of the kubelet, the network plugins and the runtime that a distribution keeps elsewhere. A pod that mounts
//! the usual place often starts, and then talks to nobody.

use super::ID;
use crate::base::finding::{Cause, Doubt, Finding, Findings};
use crate::base::json::{Json, Value};
use crate::facts::{Facts, Source};
use crate::k8s::host_path::{Demand, HostVolume, host_volumes, is_within, normalize};
use crate::knowledge::distribution::distribution;
use crate::plan::{Plan, Workload};

pub fn check(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    for workload in plan.workloads.iter().filter(|it| !it.never_starts() && facts.target.source != Source::BuiltIn) {
        let volumes = host_volumes(workload.spec());
        let nodes = if volumes.is_empty() { Vec::new() } else { workload.nodes(plan, facts).unwrap_or_default() };
        findings.found.extend(docker_socket(workload, &volumes, &nodes));
        for (node, platform) in nodes.into_iter().filter_map(|node| Some((node, distribution(node)?))) {
            for volume in volumes.iter().filter(|volume| !platform.links(volume.path)) {
                let Some(place) = platform.place_of(node, volume.path) else { continue };
                // An agent may mount every place where it might find the runtime.
                let has_it_too =
                    volumes.iter().any(|it| it.path != "/" && is_within(&normalize(&place), &normalize(it.path)));
                let is_probed = match volume.demand {
                    Demand::Exists(wanted) => {
                        !facts.is_waiting() && facts.host_path(node.name(), volume.path, wanted) == Ok(false)
                    }
                    _ => false,
                };
                if has_it_too || is_probed {
                    continue;
                }
                let (title, path) = (workload.title(), volume.path);
                let message = format!("{title} mounts {path}, which these {} nodes keep at {place}", platform.name);
                let finding = Finding::new(ID, Cause::of("host-path/moved", &[&workload.namespace, &title]), message)
                    .doubt_because(Doubt::PartialView, format!("{path} is at {place}, unless a link leads there"))
                    .fix(format!("Set the volume's path, and any flag that repeats it, to {place}."));
                findings.add(finding.nodes([node.name()]).at(workload.place(&volume.field())));
            }
        }
    }
}

/// Docker may be there beside the runtime, but it does not know the node's containers.
fn docker_socket(workload: &Workload, volumes: &[HostVolume], nodes: &[&Value]) -> Option<Finding> {
    let socket = volumes.iter().find(|volume| normalize(volume.path) == "/run/docker.sock")?;
    let is_prepared = volumes.iter().any(|it| it.path.contains("containerd") || it.path.contains("crio"));
    let runtime = |node: &Value| {
        let (name, _) = node["status"]["nodeInfo"]["containerRuntimeVersion"].text().split_once("://")?;
        (name != "docker").then(|| name.to_owned())
    };
    let other = nodes.iter().find_map(|node| runtime(node)).filter(|_| !is_prepared)?;
    let (title, path) = (workload.title(), socket.path);
    let message = format!("{title} mounts {path}, and its nodes run {other}, not Docker");
    let finding = Finding::new(ID, Cause::of("host-path/docker", &[&workload.namespace, &title]), message)
        .doubt_because(Doubt::PartialView, "Docker may be installed on them as well")
        .fix(format!("Point it at the socket of {other}, or use a release that supports that runtime."))
        .nodes(nodes.iter().filter(|node| runtime(node).is_some()).map(|node| node.name()));
    Some(finding.at(workload.place(&socket.field())))
}
