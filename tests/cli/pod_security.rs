//! The local Pod Security verdict against a real API server's, on generated pods.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::{Lab, precheck};

const PODS: usize = 1000;
const POD: &str = "/spec";
const CONTAINERS: [&str; 3] = ["/spec/containers/0", "/spec/containers/1", "/spec/initContainers/0"];

const BOTH_LEVELS: [&str; 10] = [
    "forbidden AppArmor profile",
    "forbidden sysctls",
    "host namespaces",
    "hostPort",
    "hostProcess",
    "privileged",
    "probe or lifecycle host",
    "procMount",
    "seLinuxOptions",
    "seccompProfile",
];
const BASELINE: [&str; 2] = ["hostPath volumes", "non-default capabilities"];
const RESTRICTED: [&str; 5] = [
    "allowPrivilegeEscalation != false",
    "restricted volume types",
    "runAsNonRoot != true",
    "runAsUser=0",
    "unrestricted capabilities",
];

fn pick<T>(rng: &mut Rng, choices: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> T {
    rng.choice(choices).unwrap()
}

/// One change to a pod: where, and a merge patch. Some break a control, and others only look as if they did.
fn change(rng: &mut Rng) -> (&'static str, Value) {
    let container = pick(rng, CONTAINERS);
    let either = pick(rng, [POD, container]);
    let context = |place, context: Value| (place, json!({"securityContext": context}));
    let profile =
        pick(rng, [json!({"type": "Unconfined"}), json!({"type": "Localhost", "localhostProfile": "a"}), Value::Null]);
    let mostly = rng.u8(..4) > 0;
    match rng.u8(..18) {
        0 => (POD, json!({pick(rng, ["hostNetwork", "hostPID", "hostIPC"]): mostly})),
        1 => (container, json!({"ports": [{"containerPort": 80, "hostPort": if mostly { 80 } else { 0 }}]})),
        2 => context(container, json!({"privileged": mostly, "allowPrivilegeEscalation": null})),
        3 => (POD, json!({"hostNetwork": true, "securityContext": {"windowsOptions": {"hostProcess": mostly}}})),
        4 => context(container, json!({"procMount": if mostly { "Unmasked" } else { "Default" }})),
        5 => context(
            container,
            json!({"capabilities": {"add": [pick(rng, ["NET_ADMIN", "chown", "CHOWN", "NET_BIND_SERVICE"])]}}),
        ),
        6 => context(container, json!({"capabilities": {"drop": [pick(rng, ["all", "NET_RAW", "ALL"])]}})),
        7 => (POD, json!({"volumes": [volume(rng)]})),
        8 => (CONTAINERS[0], handler(rng, if mostly { "10.0.0.1" } else { "" })),
        9 => context(either, json!({"appArmorProfile": if mostly { json!({"type": "Unconfined"}) } else { profile }})),
        10 => {
            let (option, value) = pick(
                rng,
                [("type", "spc_t"), ("type", "container_engine_t"), ("user", "a"), ("role", "a"), ("level", "s0")],
            );
            context(either, json!({"seLinuxOptions": {option: value}}))
        }
        11 | 12 => context(either, json!({"seccompProfile": profile})),
        13 => {
            let name = pick(
                rng,
                ["kernel.msgmax", "net.core.somaxconn", "kernel.sem", "net.ipv4.tcp_rmem", "net.ipv4.tcp_syncookies"],
            );
            context(POD, json!({"sysctls": [{"name": name, "value": "1"}]}))
        }
        14 => context(container, json!({"allowPrivilegeEscalation": pick(rng, [json!(true), Value::Null])})),
        15 | 16 => context(either, json!({"runAsNonRoot": pick(rng, [json!(false), json!(true), Value::Null])})),
        _ => context(either, json!({"runAsUser": if mostly { 0 } else { 1000 }})),
    }
}

fn volume(rng: &mut Rng) -> Value {
    let host_path = ("hostPath", json!({"path": "/a"}));
    let others =
        [("nfs", json!({"server": "a", "path": "/a"})), ("emptyDir", json!({})), ("csi", json!({"driver": "a"}))];
    let (source, settings) = if rng.u8(..3) > 0 { host_path } else { pick(rng, others) };
    json!({"name": "v", source: settings})
}

fn handler(rng: &mut Rng, host: &str) -> Value {
    let handler = json!({pick(rng, ["httpGet", "tcpSocket"]): {"host": host, "port": 80}});
    let (probe, hook) =
        (pick(rng, ["livenessProbe", "readinessProbe", "startupProbe"]), pick(rng, ["postStart", "preStop"]));
    if rng.bool() { json!({probe: handler}) } else { json!({"lifecycle": {hook: handler}}) }
}

/// A pod that `restricted` admits, with one change or two.
fn pod(rng: &mut Rng, index: usize) -> Value {
    let context = json!({"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}});
    let container = |name| json!({"name": name, "image": "lab.invalid/busybox:1", "securityContext": context});
    let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": format!("pod-{index}")}, "spec": {
        "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [container("a"), container("b")],
        "initContainers": [container("c")],
    }});
    for _ in 0..pick(rng, [1, 1, 1, 2]) {
        let (place, patch) = change(rng);
        json_patch::merge(pod.pointer_mut(place).unwrap(), &patch);
    }
    if pod.to_string().contains("Unmasked") {
        pod["spec"]["hostUsers"] = json!(false);
    }
    pod
}

/// Validation comes before Pod Security, and would hide its verdict.
fn is_valid(pod: &Value) -> bool {
    let text = pod["spec"].to_string();
    let has = |words: &[&str]| words.iter().all(|word| text.contains(word));
    let shares_host = ["hostNetwork", "hostPID", "hostIPC"].iter().any(|name| pod["spec"][name] == true);
    !(shares_host && (has(&["hostUsers"]) || has(&["sysctls"]))
        || has(&["\"privileged\":true", "\"allowPrivilegeEscalation\":true"])
        || has(&["hostProcess", "\"hostNetwork\":false"])
        || text.matches("hostPort").count() > 1)
}

/// For each refused pod, the controls that the server names.
fn refusals(stderr: &str, controls: &[&'static str]) -> BTreeMap<String, BTreeSet<&'static str>> {
    let refusal = |line: &str| {
        let (who, why) = line.split_once("\" is forbidden: violates PodSecurity").unwrap_or_else(|| panic!("{line}"));
        let named = controls
            .iter()
            .filter(|control| [": ", "), "].iter().any(|before| why.contains(&format!("{before}{control} ("))));
        (who.rsplit('"').next().unwrap().to_owned(), named.copied().collect())
    };
    stderr.lines().filter(|line| !line.starts_with("Warning")).map(refusal).collect()
}

fn local_verdicts_equal_the_servers(level: &str, own_controls: &[&'static str]) {
    let mut rng = Rng::with_seed(1);
    let pods: Vec<Value> = (0..).map(|index| pod(&mut rng, index)).filter(is_valid).take(PODS).collect();
    let manifests = |pods: &[Value]| pods.iter().map(|pod| format!("---\n{pod}\n")).collect::<String>();
    let lab = Lab::take();
    let namespace = lab.namespace();
    lab.kubectl(&["label", "namespace", &namespace, &format!("pod-security.kubernetes.io/enforce={level}")]).succeeds();

    let controls = [&BOTH_LEVELS, own_controls].concat();
    let create = ["create", "--dry-run=server", "--validate=false", "-n", &namespace, "-f", "-"];
    // kubectl slows itself down after a burst of 300 requests.
    let server: String =
        pods.chunks(250).map(|pods| lab.kubectl(&create).stdin(manifests(pods)).output().stderr).collect();
    let refused = refusals(&server, &controls);
    let report = precheck(&["check", "-", "-n", &namespace, "--read-only"]).stdin(manifests(&pods)).on(&lab).report();

    let errors = report.findings("pod-security");
    let objects = errors.iter().flat_map(|error| error["objects"].as_array().unwrap());
    let predicted: BTreeSet<&str> =
        objects.filter(|object| object["kind"] == "Pod").map(|pod| pod["name"].as_str().unwrap()).collect();
    for pod in &pods {
        let name = pod["metadata"]["name"].as_str().unwrap();
        assert_eq!(predicted.contains(name), refused.contains_key(name), "{:?}: {pod}", refused.get(name));
    }
    assert!(PODS - refused.len() >= 100, "too few pods are admitted");
    for control in controls {
        // A valid pod cannot break these without also breaking the other.
        let companion = match control {
            "hostProcess" => "host namespaces",
            "privileged" if level == "restricted" => "allowPrivilegeEscalation != false",
            _ => control,
        };
        let decided = refused.values().filter(|named| **named == BTreeSet::from([control, companion])).count();
        assert!(decided >= 20, "{control} decides only {decided} pods");
    }
}

#[test]
#[ignore = "needs the lab"]
fn baseline_refuses_the_pods_that_the_server_refuses() {
    local_verdicts_equal_the_servers("baseline", &BASELINE);
}

#[test]
#[ignore = "needs the lab"]
fn restricted_refuses_the_pods_that_the_server_refuses() {
    local_verdicts_equal_the_servers("restricted", &RESTRICTED);
}
