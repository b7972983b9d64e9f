use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::PodSecurity,
    summary: "The pods meet the namespace's Pod Security level",
    manual: include_str!("pod_security.md"),
    run: |_, _, _| {},
};
