//! The Pod Security Standards, as `k8s.io/pod-security-admission` enforces them.

mod controls;
#[cfg(test)]
mod tests;

use derive_more::Display;

use crate::base::json::{Json, Value};

pub const ENFORCE_LABEL: &str = "pod-security.kubernetes.io/enforce";
const VERSION_LABEL: &str = "pod-security.kubernetes.io/enforce-version";
/// The admission plugin is on by default from this minor version.
const ENFORCED_SINCE: u32 = 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[display(rename_all = "lowercase")]
pub enum Level {
    Privileged,
    Baseline,
    Restricted,
}

impl Level {
    /// The server reads a level that it does not know as the strictest.
    pub fn named(name: &str) -> Self {
        match name {
            "privileged" => Self::Privileged,
            "baseline" => Self::Baseline,
            _ => Self::Restricted,
        }
    }
}

/// A level as it was defined in one minor version of Kubernetes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    pub level: Level,
    pub minor: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The control, under the name that the API server's refusals use.
    pub control: &'static str,
    /// From the root of the pod.
    pub field: String,
    pub problem: String,
}

impl Policy {
    /// What the namespace's labels enforce. Without a label the cluster's default holds, which no API shows.
    pub fn of_namespace(namespace: &Value, server_minor: u32) -> Option<Self> {
        let level = Level::named(namespace.label(ENFORCE_LABEL).filter(|_| server_minor >= ENFORCED_SINCE)?);
        let pinned = namespace.label(VERSION_LABEL).and_then(|version| version.strip_prefix("v1.")?.parse().ok());
        Some(Self { level, minor: server_minor.min(pinned.unwrap_or(u32::MAX)) })
    }

    pub fn violations(self, pod: &Value) -> Vec<Violation> {
        controls::violations(self, pod)
    }

    /// The strictest level that admits the pod.
    pub fn strictest_for(pod: &Value, minor: u32) -> Level {
        let admits = |&level: &Level| Self { level, minor }.violations(pod).is_empty();
        [Level::Restricted, Level::Baseline].into_iter().find(admits).unwrap_or(Level::Privileged)
    }
}
