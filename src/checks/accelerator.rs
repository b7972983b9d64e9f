use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Accelerator,
    summary: "Accelerator nodes are healthy and have the devices",
    manual: include_str!("accelerator.md"),
    run: |_, _, _| {},
};
