use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Conflict,
    summary: "No existing object stands in the way",
    manual: include_str!("conflict.md"),
    run: |_, _, _| {},
};
