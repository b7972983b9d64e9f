use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::KnownIssue,
    summary: "No known issue or unmet need of a product applies",
    manual: include_str!("known_issue.md"),
    run: |_, _, _| {},
};
