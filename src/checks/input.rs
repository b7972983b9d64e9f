use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Input,
    summary: "The input can be read and rendered",
    manual: include_str!("input.md"),
    run: |plan, _, findings| findings.extend(plan.install.problems.clone()),
};
