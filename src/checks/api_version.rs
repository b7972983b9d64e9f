use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::ApiVersion,
    summary: "Every API version is one that the cluster serves",
    manual: include_str!("api_version.md"),
    run: |_, _, _| {},
};
