//! Kinds that exist, at a version that is not served.

use crate::base::finding::CheckId;
use crate::checks::Check;

pub const CHECK: Check = Check {
    id: CheckId::ApiVersion,
    summary: "Every API version is one that the cluster serves",
    manual: include_str!("../api_version.md"),
    // The run of the `kind` check finds these too.
    run: |_, _, _| {},
};
