//! What the tests share: running a program, reading a report, scratch files and the lab cluster.

mod audit;
mod folder;
mod lab;
mod report;
mod run;
mod server;

pub use audit::Request;
pub use folder::Folder;
pub use lab::{Lab, REAL_NODE, Tool, data_file};
pub use report::{Report, assert_mentions};
pub use run::{Output, Run, Running, precheck};
pub use server::{HttpRequest, Server, http_response};

use std::time::{Duration, Instant};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_kube-precheck");

/// Only a hang takes this long, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// Waits until `is_done` holds, and fails the test if it never does.
#[track_caller]
pub fn wait_until(what: &str, is_done: impl FnMut() -> bool) {
    assert!(comes_true(is_done), "gave up waiting until {what}");
}

fn comes_true(mut is_done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !is_done() {
        if start.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(2), Duration::from_millis(250)));
    }
    true
}
