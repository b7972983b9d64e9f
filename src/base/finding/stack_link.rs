//! The stack under a pod that uses an accelerator.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::{Finding, Severity};

/// Each link rests on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema, Display)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum StackLink {
    Hardware,
    /// The node labels by which an operator finds the hardware.
    Labels,
    Kernel,
    Driver,
    /// The container runtime, with the vendor's toolkit.
    Runtime,
    /// The device plugin or DRA driver.
    Plugin,
    /// The workload's own image and requests.
    Workload,
}

/// Drops what lies above a link that is surely broken on the same nodes. A finding with no nodes is about all of them.
pub(super) fn keep_first_broken(found: &mut Vec<Finding>) {
    let errors = found.iter().filter(|finding| finding.severity() == Severity::Error);
    let broken: Vec<_> = errors.filter_map(|it| Some((it.broken_link.clone()?, it.nodes.clone()))).collect();
    found.retain(|finding| {
        let Some((vendor, link)) = &finding.broken_link else { return true };
        !broken.iter().any(|((other, earlier), nodes)| {
            let covers = nodes.is_empty() || !finding.nodes.is_empty() && finding.nodes.is_subset(nodes);
            other == vendor && earlier < link && covers
        })
    });
}
