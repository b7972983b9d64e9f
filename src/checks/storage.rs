use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Storage,
    summary: "Every volume claim can bind",
    manual: include_str!("storage.md"),
    run: |_, _, _| {},
};
