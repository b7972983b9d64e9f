use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Quota,
    summary: "The install fits in the resource quotas",
    manual: include_str!("quota.md"),
    run: |_, _, _| {},
};
