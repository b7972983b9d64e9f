//! The API server's own record of what was sent to it.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom};

use serde::Deserialize;

use super::{Lab, wait_until};

#[derive(Debug, Deserialize)]
pub struct Request {
    /// As RBAC names it: `get`, `list`, `create`, `patch` and so on.
    pub verb: String,
    #[serde(rename = "requestURI")]
    pub uri: String,
}

impl Request {
    pub fn is_get(&self) -> bool {
        ["get", "list", "watch"].contains(&self.verb.as_str())
    }

    pub fn is_dry_run(&self) -> bool {
        self.uri.contains("dryRun=All")
    }

    pub fn is_review(&self) -> bool {
        ["/apis/authorization.k8s.io/", "/apis/authentication.k8s.io/"].iter().any(|group| self.uri.starts_with(group))
    }

    pub fn is_write(&self) -> bool {
        !(self.is_get() || self.is_dry_run() || self.is_review())
    }
}

impl Lab {
    /// Returns the result of `work`, and the requests of the programs that it ran `on` the lab.
    pub fn audit<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<Request>) {
        let start = fs::metadata(self.path("logs/audit.log")).map_or(0, |log| log.len());
        let first = self.mark_audit_log(start);
        let result = work();
        let mut requests = self.mark_audit_log(start);
        (result, requests.split_off(first.len() + 1))
    }

    /// The log trails the responses, so send one more request and return those that were logged before it.
    fn mark_audit_log(&self, start: u64) -> Vec<Request> {
        let marker = format!("/version?marker={}", fastrand::u64(..));
        self.kubectl(&["get", "--raw", &marker]).on(self).succeeds();
        let is_marker = |request: &Request| request.uri.starts_with(&marker);
        wait_until("the audit log is written", || self.audit_log(start).iter().any(is_marker));
        self.audit_log(start).into_iter().take_while(|request| !is_marker(request)).collect()
    }

    fn audit_log(&self, start: u64) -> Vec<Request> {
        let mut log = File::open(self.path("logs/audit.log")).unwrap();
        log.seek(SeekFrom::Start(start)).unwrap();
        let text = std::io::read_to_string(log).unwrap();
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }
}
