use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Schema,
    summary: "Every object is valid",
    manual: include_str!("schema.md"),
    run: |_, _, _| {},
};
