use super::*;

const FROM_TEMPLATE: &str = "resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]";
const SHARED: &str = "resourceClaims: [{name: gpu, resourceClaimName: gpu}]";
const HELD: &str = "status: {allocation: {devices: {results: [{driver: gpu.nvidia.com, pool: a, device: small}]}, \
    nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}}}";

fn object(kind: &str, name: &str, body: &str) -> String {
    patched(json!({"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": {"name": name}}), body)
}

fn slice(node: &str, generation: u32, extra: &str) -> String {
    let devices = format!(
        "[{{name: small, capacity: {{memory: {{value: 16Gi}}}}, {extra}}}, {{name: large, capacity: {{memory: {{value: 80Gi}}}}}}]"
    );
    let spec = format!(
        "spec: {{driver: gpu.nvidia.com, nodeName: {node}, pool: {{name: {node}, generation: {generation}}}, devices: {devices}}}"
    );
    object("ResourceSlice", &format!("{node}-{generation}"), &spec)
}

/// Node `a` has a small and a large device, and node `b` none.
fn cluster(extra: &[String]) -> Vec<String> {
    let class = "spec: {extendedResourceName: nvidia.com/gpu, selectors: [{cel: {expression: 'device.driver == \"gpu.nvidia.com\"'}}]}";
    [&[node("a", ""), node("b", ""), slice("a", 1, ""), object("DeviceClass", "gpu.nvidia.com", class)], extra].concat()
}

fn devices(request: &str) -> String {
    format!("{{devices: {{requests: [{{name: one, exactly: {{deviceClassName: gpu.nvidia.com, {request}}}}}]}}}}")
}

fn template(request: &str) -> String {
    object("ResourceClaimTemplate", "gpu", &format!("spec: {{spec: {}}}", devices(request)))
}

#[test]
fn claims_compete_for_the_free_devices_that_match() {
    let large = r#"selectors: [{cel: {expression: 'device.capacity["gpu.nvidia.com"].memory.isGreaterThan(quantity("40Gi"))'}}]"#;
    let with = |request, replicas, extra: &[String]| {
        check(&[template(request), app("web", replicas, 0, FROM_TEMPLATE)], &cluster(extra))
    };
    with("", 2, &[]).assert_clean();
    with("", 3, &[]).assert_error(&["only 2 of the 3", "gpu.nvidia.com devices"]);
    with(large, 1, &[]).assert_clean();
    with(large, 2, &[]).assert_error(&["only 1 of the 2"]);
    let held = [object("ResourceClaim", "other", HELD)];
    with("count: 2", 1, &held).assert_error(&["has 1 of 2 gpu.nvidia.com devices free"]);
    with("allocationMode: All", 1, &held).assert_error(&["too few free"]);
    with("allocationMode: All", 1, &[]).assert_clean();
    with("allocationMode: All", 2, &[]).assert_error(&["only 1 of the 2"]);
    with("count: 2, adminAccess: true", 3, &held).assert_clean();
}

#[test]
fn only_a_pools_newest_generation_counts_and_tainted_devices_do_not() {
    let newer = cluster(&[slice("a", 2, "taints: [{key: gpu.nvidia.com/xid, effect: NoSchedule}]")]);
    check(&[template("count: 2"), app("web", 1, 0, FROM_TEMPLATE)], &newer)
        .assert_error(&["a: 1 of 2 gpu.nvidia.com marked unhealthy"]);
    check(&[template("count: 2, tolerations: [{operator: Exists}]"), app("web", 1, 0, FROM_TEMPLATE)], &newer)
        .assert_no_errors();
}

#[test]
fn a_shared_claim_ties_its_pods_to_one_node() {
    let claim = |status| object("ResourceClaim", "gpu", &format!("spec: {}, {status}", devices("")));
    for status in ["", HELD] {
        let cluster = cluster(&[slice("b", 1, ""), claim(status)]);
        check(&[app("web", 4, 1, SHARED)], &cluster).assert_clean();
        check(&[app("web", 5, 1, SHARED)], &cluster).assert_error(&["ResourceClaim gpu"]);
    }
}

#[test]
fn a_missing_template_or_class_is_named() {
    check(&[app("web", 1, 0, FROM_TEMPLATE)], &cluster(&[]))
        .assert_error(&["ResourceClaimTemplate gpu does not exist"]);
    check(&[template(""), app("web", 1, 0, FROM_TEMPLATE)], &[node("a", "")])
        .assert_error(&["DeviceClass gpu.nvidia.com does not exist"]);
}

#[test]
fn a_selector_that_we_cannot_evaluate_is_unchecked() {
    let unknown = template("count: 9, selectors: [{cel: {expression: 'device.driver.novel()'}}]");
    check(&[unknown, app("web", 1, 0, FROM_TEMPLATE)], &cluster(&[])).assert_unchecked(&["device selector"]);
}

#[test]
fn a_class_can_serve_an_extended_resource() {
    check(&[app("web", 2, 0, "overhead: {nvidia.com/gpu: 1}")], &cluster(&[])).assert_clean();
    check(&[app("web", 3, 0, "overhead: {nvidia.com/gpu: 1}")], &cluster(&[])).assert_error(&["only 2 of the 3"]);
}
