//! Pods come in protobuf, or in JSON through a proxy that speaks nothing else. Both must read alike.

use std::fs::File;
use std::sync::Arc;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::proxy::{ApiServer, PROTOBUF, Proxy};
use super::write_kubeconfig;
use crate::harness::{Folder, Lab, precheck};

const RUNTIME_CLASS: &str = "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: $NS}, handler: vm, overhead: {podFixed: {cpu: 1}}}";

/// Each field that a pod's place depends on. The amounts of CPU are powers of two, so their sum shows which counted.
const PODS: &str = "
apiVersion: v1
kind: Pod
metadata:
  name: full
  labels: {app: web}
  ownerReferences: [{apiVersion: example.com/v1, kind: Herd, name: web, uid: '1', controller: true}]
spec:
  schedulerName: none
  runtimeClassName: $NS
  priorityClassName: system-cluster-critical
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: zone, labelSelector: {}, namespaceSelector: {matchLabels: {team: a}}, namespaces: [other]}
        - topologyKey: rack
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}, {key: b, operator: Exists}]}
        - {topologyKey: row}
  initContainers: [{name: sidecar, image: app, restartPolicy: Always, resources: {requests: {cpu: 2}}}]
  containers:
    - {name: resized, image: app, resources: {requests: {cpu: 4}}}
    - name: main
      image: app
      resources: {limits: {cpu: 8}}
      ports: [{containerPort: 53, hostPort: 5353, hostIP: 10.0.0.1, protocol: UDP}, {containerPort: 80}]
---
apiVersion: v1
kind: Pod
metadata: {name: leaving}
spec: {nodeName: absent, resources: {requests: {cpu: 3}}, containers: [{name: main, image: app}]}
";

fn recorded_pods(proxy: &Proxy, namespace: &str) -> Vec<Value> {
    let folder = Folder::new();
    let (file, kubeconfig) = (folder.path("cluster.snapshot"), write_kubeconfig(&folder, &proxy.url(), json!({})));
    precheck(&["snapshot", &file, "--kubeconfig", &kubeconfig, "-n", namespace]).succeeds();
    let snapshot: Value = serde_json::from_reader(GzDecoder::new(File::open(file).unwrap())).unwrap();
    let pods = snapshot["pods"].as_array().unwrap().iter();
    pods.filter(|pod| pod["metadata"]["namespace"] == namespace).cloned().collect()
}

#[test]
#[ignore = "needs the lab"]
fn pods_read_alike_in_both_encodings() {
    let lab = Lab::take();
    let namespace = lab.namespace();
    lab.apply(&namespace, RUNTIME_CLASS);
    lab.apply(&namespace, PODS);
    let status =
        json!({"status": {"containerStatuses": [{"name": "resized", "resources": {"requests": {"cpu": 16}}}]}});
    let patch = ["patch", "pod", "full", "-n", &namespace, "--subresource", "status", "-p", &status.to_string()];
    lab.kubectl(&patch).succeeds();
    lab.kubectl(&["delete", "pod", "leaving", "-n", &namespace, "--wait=false"]).succeeds();

    let direct = Proxy::healthy(&Arc::new(ApiServer::of(&lab)));
    let pods = recorded_pods(&direct, &namespace);
    assert!(direct.requests().iter().any(|it| it.uri.starts_with("/api/v1/pods?") && it.headers.contains(PROTOBUF)));
    assert_eq!(pods, recorded_pods(&Proxy::healthy(&Arc::new(ApiServer::of(&lab).in_json_only())), &namespace));

    let [full, leaving] = &pods[..] else { panic!("{pods:?}") };
    let cpu = |pod: &Value| pod["spec"]["containers"][0]["resources"]["requests"]["cpu"].clone();
    assert_eq!([cpu(full), cpu(leaving)], ["27", "3"]);
    assert!(leaving["metadata"]["deletionTimestamp"].is_string() && full["metadata"]["deletionTimestamp"].is_null());
}
