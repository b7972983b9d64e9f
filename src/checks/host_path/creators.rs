//! Which pods can make a missing host path appear.

use crate::json::{Json, Value};
use crate::model::host_path::{Demand, HostVolume, host_volumes, is_within, normalize, parent};
use crate::model::pod;
use crate::plan::{Plan, Workload};

/// A workload of this install, or of an earlier one, that reaches the host.
pub struct Creator<'a> {
    title: String,
    spec: &'a Value,
    volumes: Vec<HostVolume<'a>>,
}

pub fn of_plan(plan: &Plan) -> Vec<Creator<'_>> {
    let own = plan.workloads.iter().map(|workload| (workload.title(), workload.spec()));
    let earlier = plan.earlier.iter().filter(|object| object.body["spec"]["template"].is_object());
    let earlier = earlier.map(|it| (format!("{} {}", it.kind(), it.name()), &it.body["spec"]["template"]["spec"]));
    let all = own.chain(earlier).map(|(title, spec)| Creator { title, spec, volumes: host_volumes(spec) });
    all.filter(|creator| !creator.volumes.is_empty() || creator.can_enter_the_host()).collect()
}

/// Whether another volume of the same pod has the kubelet create the path. The mount then passes on a retry.
pub fn kubelet_creates(workload: &Workload, path: &str) -> bool {
    let path = normalize(path);
    host_volumes(workload.spec()).iter().any(|volume| match volume.demand {
        Demand::DirectoryOrCreate => is_within(&normalize(volume.path), &path),
        Demand::FileOrCreate => normalize(volume.path) == path,
        _ => false,
    })
}

/// The title of another workload that may create the path.
pub fn other_than(workload: &Workload, creators: &[Creator], path: &str) -> Option<String> {
    let path = normalize(path);
    let mut others = creators.iter().filter(|creator| !std::ptr::eq(creator.spec, workload.spec()));
    others.find(|creator| creator.may_create(&path)).map(|creator| creator.title.clone())
}

impl Creator<'_> {
    /// As the pods that prepare nodes do, with `nsenter`.
    fn can_enter_the_host(&self) -> bool {
        self.spec["hostPID"].is_true()
            && pod::containers(self.spec).any(|container| container.value["securityContext"]["privileged"].is_true())
    }

    fn may_create(&self, path: &str) -> bool {
        let waits_for_it = |volume: &HostVolume| match volume.demand {
            Demand::Exists(_) => is_within(&normalize(volume.path), path),
            Demand::FileOrCreate => is_within(parent(&normalize(volume.path)), path),
            Demand::DirectoryOrCreate | Demand::Nothing => false,
        };
        let creates = |volume: &HostVolume, own: &str| match volume.demand {
            Demand::DirectoryOrCreate if is_within(own, path) => true,
            Demand::FileOrCreate => own == path,
            _ => volume.writable && is_within(path, own),
        };
        !self.volumes.iter().any(waits_for_it)
            && (self.can_enter_the_host() || self.volumes.iter().any(|it| creates(it, &normalize(it.path))))
    }
}
