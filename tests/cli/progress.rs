//! A slow run says what it is doing, on a terminal only.

use crate::connection::kubeconfig;
use crate::harness::{BINARY, Folder, Run, Server};

/// `nodes` against a server that never answers, so that it ends at its deadline.
fn slow_run(wrapper: &str) -> String {
    let server = Server::start(|_, mut stream| std::io::copy(&mut stream, &mut std::io::sink()).map(drop));
    let folder = Folder::with(&[("config", &kubeconfig(&server.url(), "{}"))]);
    let line = wrapper.replace("RUN", &format!("{BINARY} nodes --kubeconfig config --request-timeout 3s"));
    Run::new("/bin/sh").args(&["-c", &line]).env("TERM", "xterm").path("/usr/bin").dir(folder.root()).exits(2).stdout
}

#[test]
fn a_terminal_shows_progress_and_the_last_message_replaces_it() {
    let shown = slow_run("script --quiet --return --command 'RUN' /dev/null");
    let (progress, last) = shown.rsplit_once("\x1b[2K").unwrap();
    assert!(progress.contains("connecting to http://127.0.0.1"), "{shown:?}");
    assert!(last.starts_with("error: cannot read API discovery"), "{shown:?}");
}

#[test]
fn a_pipe_shows_none() {
    let shown = slow_run("RUN 2>&1");
    assert!(shown.starts_with("error: cannot read API discovery") && shown.lines().count() == 1, "{shown:?}");
}
