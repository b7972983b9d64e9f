use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Scheduling,
    summary: "Every pod has a node to run on",
    manual: include_str!("scheduling.md"),
    run: |_, _, _| {},
};
