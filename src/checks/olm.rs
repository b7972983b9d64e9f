use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Olm,
    summary: "Operator Lifecycle Manager can install the operator",
    manual: include_str!("olm.md"),
    run: |_, _, _| {},
};
