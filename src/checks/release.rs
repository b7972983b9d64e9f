use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Release,
    summary: "Helm can install or upgrade the release",
    manual: include_str!("release.md"),
    run: |_, _, _| {},
};
