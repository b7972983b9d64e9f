use super::*;

fn pool(spec: &str, status: &str) -> String {
    format!(
        "---\n{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: big}}, spec: {{{spec}}}, status: {{{status}}}}}\n"
    )
}

fn requiring(key: &str, values: &str) -> String {
    format!("template: {{spec: {{requirements: [{{key: {key}, operator: In, values: [{values}]}}]}}}}")
}

fn status(text: &str) -> String {
    let metadata = json!({"name": "cluster-autoscaler-status", "namespace": "kube-system"});
    patched(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"status": text}}), "")
}

#[test]
fn a_node_pool_is_judged_by_requirements_taints_and_limits() {
    let with =
        |pod: &str, spec: &str, status: &str| check(&[app("web", 1, 8, pod)], &[node("a", ""), pool(spec, status)]);
    let arm = "nodeSelector: {kubernetes.io/arch: arm64}";
    let gpu = "overhead: {nvidia.com/gpu: 1}";
    let tainted = "template: {spec: {taints: [{key: team, effect: NoSchedule}]}}";
    let hopeful = [
        ("", String::new(), ""),
        (arm, String::new(), ""),
        (arm, requiring("kubernetes.io/arch", "amd64, arm64"), ""),
        ("nodeSelector: {team: a}", "template: {metadata: {labels: {team: a}}}".to_owned(), ""),
        ("tolerations: [{key: team, operator: Exists}]", tainted.to_owned(), ""),
        ("", "template: {spec: {startupTaints: [{key: team, effect: NoSchedule}]}}".to_owned(), ""),
        ("", "limits: {cpu: 100, nvidia.com/gpu: 0}".to_owned(), "resources: {cpu: 92}"),
        (gpu, requiring("karpenter.k8s.aws/instance-category", "c, g"), ""),
    ];
    for (pod, spec, status) in hopeful {
        with(pod, &spec, status).assert_warning(&["Karpenter NodePool big"]);
    }
    with(arm, &requiring("kubernetes.io/arch", "amd64"), "").assert_error(&["exclude kubernetes.io/arch=arm64"]);
    with("nodeSelector: {team: a}", "", "").assert_error(&["exclude team=a"]);
    with("", tainted, "").assert_error(&["its taint team:NoSchedule"]);
    with("", "limits: {cpu: 100}", "resources: {cpu: 96}").assert_error(&["96 of its limit of 100 cpu"]);
    with("", "replicas: 2", "").assert_error(&["fixed"]);
    with("", "", "conditions: [{type: Ready, status: 'False'}]").assert_error(&["not ready"]);
    with(gpu, &requiring("karpenter.k8s.aws/instance-category", "c, m"), "").assert_error(&["have no nvidia.com/gpu"]);
}

#[test]
fn no_autoscaler_helps_a_daemon_set() {
    check(&[workload("DaemonSet", "agent", 8, "", "")], &[node("a", ""), pool("", "")]).assert_error(&["cpu"]);
}

#[test]
fn a_node_group_is_judged_by_its_maximum_and_its_nodes() {
    let with = |cpus, name: &str, size: u32, most: u32| {
        let group = format!("nodeGroups: [{{name: {name}, health: {{cloudProviderTarget: {size}, maxSize: {most}}}}}]");
        let member = node("a", "metadata: {labels: {eks.amazonaws.com/nodegroup: main}}");
        check(&[app("web", 2, cpus, "")], &[member, status(&group)])
    };
    with(3, "eks-main-1c", 1, 1).assert_error(&["at its maximum of 1"]);
    with(3, "eks-main-1c", 1, 5).assert_warning(&["may add a node that fits"]);
    with(8, "eks-main-1c", 1, 5).assert_error(&["even when empty"]);
    with(8, "eks-main-large-2d", 0, 5).assert_unchecked(&["eks-main-large-2d"]);
}

#[test]
fn the_status_of_older_autoscalers_is_free_text() {
    let text = "NodeGroups:\n  Name:        main\n  Health:      Healthy (ready=3 registered=3 cloudProviderTarget=3 (minSize=1, maxSize=3))\n";
    check(&[app("web", 1, 8, "")], &[node("a", ""), status(text)]).assert_error(&["main is at its maximum of 3"]);
    check(&[app("web", 1, 8, "")], &[node("a", ""), status("")]).assert_unchecked(&["node groups"]);
}

#[test]
fn a_platform_that_may_grow_makes_it_a_warning() {
    let managed = node("a", "metadata: {labels: {cloud.google.com/gke-nodepool: default}}");
    check(&[app("web", 1, 8, "")], &[managed]).assert_warning(&["auto-provisioning"]);
}
