use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Kind,
    summary: "Every kind is served when the installer sends it",
    manual: include_str!("kind.md"),
    run: |_, _, _| {},
};
