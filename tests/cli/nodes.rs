//! `kube-precheck nodes`, and what a check asks of the nodes.

use serde_json::json;

use crate::harness::*;

/// A ready node with 4 GPUs and no kubelet.
fn add_gpu_node(lab: &Lab, healthy: u32, is_cordoned: bool) -> String {
    let name = lab.unique_name();
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": {
        "capacity": {"pods": 110, "nvidia.com/gpu": 4},
        "allocatable": {"pods": 110, "nvidia.com/gpu": healthy},
        "conditions": [{"type": "Ready", "status": "True"}],
    }});
    lab.kubectl(&["create", "-f", "-"]).stdin(node.to_string()).succeeds();
    let spec = json!({"spec": {"taints": null, "unschedulable": is_cordoned}});
    lab.kubectl(&["patch", "node", &name, "--type", "merge", "-p", &spec.to_string()]).succeeds();
    name
}

fn gpu_pod(node: Option<&str>) -> String {
    let container =
        json!({"name": "main", "image": "lab.invalid/busybox:1", "resources": {"limits": {"nvidia.com/gpu": 4}}});
    let spec = json!({"nodeName": node, "terminationGracePeriodSeconds": 0, "containers": [container]});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trainer"}, "spec": spec}).to_string()
}

#[test]
#[ignore = "needs the lab"]
fn only_a_sick_node_fails_the_command() {
    let lab = Lab::take();
    assert_mentions(&precheck(&["nodes"]).on(&lab).succeeds(), &["No node has an accelerator"]);

    let (full, cordoned) = (add_gpu_node(&lab, 4, false), add_gpu_node(&lab, 4, true));
    lab.apply(&lab.namespace(), &gpu_pod(Some(&full)));
    assert_mentions(&precheck(&["nodes"]).on(&lab).succeeds(), &[&full, "full", &cordoned, "cordoned"]);

    let sick = add_gpu_node(&lab, 3, false);
    let report = precheck(&["nodes"]).on(&lab).report();
    report.assert_error("accelerator", &[&sick, "1 of 4"]);
    let row = report.json["nodes"].as_array().unwrap().iter().find(|row| row["name"] == sick).unwrap();
    assert_eq!(row["devices"], json!([{"resource": "nvidia.com/gpu", "total": 4, "healthy": 3, "free": 3}]));

    let folder = Folder::new();
    let snapshot = folder.path("cluster.snapshot");
    precheck(&["snapshot", &snapshot]).on(&lab).succeeds();
    assert_eq!(precheck(&["nodes", "--snapshot", &snapshot]).report().json["nodes"], report.json["nodes"]);
    precheck(&["nodes"]).on_as_limited(&lab).exits(2).assert_stderr(&["Node"]);
}

#[test]
#[ignore = "needs the lab"]
fn a_check_lists_only_the_pods_that_it_needs() {
    let lab = Lab::take();
    let (node, namespace) = (add_gpu_node(&lab, 4, false), lab.namespace());
    let pod_lists = |install: &str| {
        let (_, requests) =
            lab.audit(|| precheck(&["check", "-", "-n", &namespace]).stdin(install).on(&lab).succeeds());
        requests
            .into_iter()
            .map(|request| request.uri)
            .filter(|uri| uri.starts_with("/api/v1/pods"))
            .collect::<Vec<_>>()
    };
    assert_eq!(pod_lists("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"), [""; 0]);
    let lists = pod_lists(&gpu_pod(None));
    assert!(matches!(&lists[..], [only] if only.contains(&node)), "{lists:?}");
}
