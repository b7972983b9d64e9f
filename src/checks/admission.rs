use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Admission,
    summary: "Admission lets the objects and their pods in",
    manual: include_str!("admission.md"),
    run: |_, _, _| {},
};
