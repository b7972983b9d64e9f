//! Other tests prove things by what the lab does not show, so first prove that it shows them.

use crate::harness::{Lab, REAL_NODE, Tool, assert_mentions};

#[test]
#[ignore = "needs the lab"]
fn the_audit_log_tells_writes_from_dry_runs() {
    let lab = Lab::take();
    let namespace = lab.namespace();
    let create = |flags| lab.kubectl(&["create", "configmap", "a", "-n", &namespace, flags]).on(&lab).succeeds();

    let (_, requests) = lab.audit(|| create("--dry-run=server"));
    assert!(requests.iter().any(|request| request.is_dry_run()), "{requests:?}");
    assert!(!requests.iter().any(|request| request.is_write()), "{requests:?}");

    let (_, requests) = lab.audit(|| create("--dry-run=none"));
    assert_eq!(requests.iter().filter(|request| request.is_write()).count(), 1, "{requests:?}");
}

#[test]
#[ignore = "needs the lab"]
fn a_test_leaves_nothing_to_the_next() {
    let lab = Lab::take();
    let name = lab.unique_name();
    lab.kubectl(&["create", "priorityclass", &name]).succeeds();
    assert_eq!(lab.on_node("hostname"), REAL_NODE);
    drop(lab);

    Lab::take().kubectl(&["get", "priorityclass", &name]).exits(1).assert_stderr(&["NotFound"]);
}

#[test]
#[ignore = "needs the lab"]
fn each_helm_has_its_major_version() {
    assert_mentions(&Tool::Helm3.run(&["version", "--short"]).succeeds(), &["v3."]);
    assert_mentions(&Tool::Helm4.run(&["version", "--short"]).succeeds(), &["v4."]);
}
