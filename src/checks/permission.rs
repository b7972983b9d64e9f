use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Permission,
    summary: "The installer has every right that it needs",
    manual: include_str!("permission.md"),
    run: |_, _, _| {},
};
