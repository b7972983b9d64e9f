use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::HostPath,
    summary: "Mounted host paths exist on the nodes",
    manual: include_str!("host_path.md"),
    run: |_, _, _| {},
};
