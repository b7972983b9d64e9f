use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Reference,
    summary: "What the pods refer to exists",
    manual: include_str!("reference.md"),
    run: |_, _, _| {},
};
