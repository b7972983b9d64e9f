//! Mounts that the kubelet or the runtime cannot make.

use super::{ID, fault};
use crate::base::finding::{Cause, Doubt, Finding};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::facts::Facts;
use crate::k8s::host_path::is_within;
use crate::k8s::pod::{self, Container};
use crate::plan::Workload;
use crate::plan::needs::Needs;

/// The kubelet fills these volumes itself, and mounts them read-only.
const FILLED: [&str; 4] = ["configMap", "secret", "projected", "downwardAPI"];

pub fn of_container(needs: &Needs, workload: &Workload, container: Container) -> Vec<Finding> {
    let mounts = container.value["volumeMounts"].items();
    let volume = |mount: &Value| {
        workload.spec()["volumes"].items().iter().find(|it| it["name"] == mount["name"]).unwrap_or(&Value::Null)
    };
    let report = |topic, problem: String| fault(topic, workload, container, &["volumeMounts"], &problem);
    let faults = mounts.iter().filter_map(|mount| {
        let (name, path) = (mount["name"].text(), mount["mountPath"].non_empty()?);
        if matches!(path_of(mount), "" | "/proc") {
            let problem = format!("mounts volume {name} over {path}, so the runtime cannot start it");
            return Some(
                report("mount-point", problem).fix("Mount it in a folder of its own, or one file with subPath."),
            );
        }
        // The kubelet makes a folder for each mount inside such a volume, and no file can be mounted on a folder.
        let file = mount["subPath"].non_empty()?;
        let above = mounts.iter().filter(|it| path_of(it) != path_of(mount) && is_within(path, path_of(it)));
        let outer = above.max_by_key(|it| path_of(it).len())?;
        let is_filled = FILLED.iter().any(|source| volume(outer)[*source].is_object())
            && ["subPath", "subPathExpr"].iter().all(|key| outer[*key].text().is_empty());
        (is_filled && holds_file(needs, workload, volume(mount), file)).then(|| {
            let outer = outer["name"].text();
            let problem = format!("mounts the file {path} inside volume {outer}, so the runtime cannot start it");
            report("nested-mount", problem)
                .fix(format!("Join {outer} and {name} in one projected volume, or mount each file with subPath."))
        })
    });
    faults.collect()
}

fn path_of(mount: &Value) -> &str {
    mount["mountPath"].text().trim_end_matches('/')
}

/// For a subPath that the volume lacks, the kubelet mounts an empty folder.
fn holds_file(needs: &Needs, workload: &Workload, volume: &Value, file: &str) -> bool {
    let sources = [(Kind::CONFIG_MAP, &volume["configMap"], "name"), (Kind::SECRET, &volume["secret"], "secretName")];
    sources.iter().any(|(kind, source, name)| match source["items"].items() {
        [] => {
            let object =
                workload.settled(needs.plan, needs.facts).get(kind, Some(&workload.namespace), source[*name].text());
            let has_key = |object: &Value| ["data", "stringData"].iter().any(|map| !object[*map][file].is_null());
            object.ok().flatten().is_some_and(has_key)
        }
        items => items.iter().any(|item| item["path"] == file),
    })
}

/// The kubelet mounts such a claim once, and waits for the other volume forever, with no event.
pub fn claim_used_twice(facts: &Facts, workload: &Workload) -> Option<Finding> {
    let is_mounted = |volume: &Value| {
        let mut mounts = pod::containers(workload.spec()).flat_map(|it| it.value["volumeMounts"].items());
        mounts.any(|mount| mount["name"] == volume["name"])
    };
    let claims = workload.spec()["volumes"].items().iter().enumerate().filter_map(|(index, volume)| {
        Some((index, volume["persistentVolumeClaim"]["claimName"].non_empty().filter(|_| is_mounted(volume))?))
    });
    let (index, claim) =
        claims.clone().find(|(index, claim)| claims.clone().any(|it| it.0 < *index && it.1 == *claim))?;
    // Kubelets of 1.34 hang, and those of 1.37 do not.
    let minor = facts.minor().filter(|minor| *minor < 37)?;
    let title = workload.title();
    let message = format!("{title} has two volumes for claim {claim}, so its pods stay in ContainerCreating");
    let finding = Finding::new(ID, Cause::of("claim-twice", &[&workload.namespace, &title]), message)
        .doubt_if(minor > 34, Doubt::PartialView)
        .fix("Keep one volume for the claim, and mount that volume twice.");
    Some(finding.at(workload.place(&Field::of(&["volumes"]).index(index))))
}
