use super::{Check, CheckId};

pub const CHECK: Check = Check {
    id: CheckId::Webhook,
    summary: "No webhook without a backend stands in the way",
    manual: include_str!("webhook.md"),
    run: |_, _, _| {},
};
