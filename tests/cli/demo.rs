//! The README's demo, on the snapshot that `scripts/record-demo` made.

use crate::harness::{assert_mentions, precheck};

#[test]
fn the_demo_shows_a_kind_a_host_file_and_a_sick_node_with_no_cluster() {
    let report =
        precheck(&["check", "testdata/demo/manifests", "--snapshot", "testdata/demo/cluster.snapshot"]).report();

    let [kind, host_file, node] = report.errors()[..] else { panic!("expected three errors: {report}") };
    assert_eq!([&kind["check"], &host_file["check"], &node["check"]], ["kind", "host-path", "accelerator"]);
    assert_mentions(kind, &["PodMonitor", "Prometheus Operator", "monitor.yaml"]);
    assert_mentions(host_file, &["/etc/yum.repos.d/redhat.repo", "gpu-1", "driver.yaml"]);
    assert_mentions(node, &["gpu-2", "not ready", "DiskPressure", "trainer.yaml"]);
}
