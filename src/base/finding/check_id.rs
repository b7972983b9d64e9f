//! The stable name of each check.

use derive_more::Display;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema, Display,
)]
#[serde(rename_all = "kebab-case")]
#[display(rename_all = "kebab-case")]
pub enum CheckId {
    Input,
    Kind,
    ApiVersion,
    HostPath,
    Accelerator,
    KnownIssue,
    Olm,
    Scheduling,
    Reference,
    Storage,
    Image,
    Schema,
    Admission,
    PodSecurity,
    Quota,
    Webhook,
    Permission,
    Conflict,
    Release,
    Deletion,
    Rollout,
    Workload,
    Scc,
    Kubelet,
    Wiring,
}
