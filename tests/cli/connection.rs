//! Kubeconfigs as kubectl takes them, and servers that the lab's is not: old, partly broken or silent.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::harness::*;

const CONFIG_MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}";

/// A server with no aggregated discovery, one broken group, and a wish for this bearer token.
fn old_server(token: &'static str) -> Server {
    Server::start(move |request, mut stream| {
        let group =
            |name: &str| json!({"name": name, "versions": [{"version": "v1"}], "preferredVersion": {"version": "v1"}});
        let resources = |name: &str, kind: &str| {
            json!({"groupVersion": "", "resources": [
                {"name": name, "kind": kind, "namespaced": kind != "Namespace", "singularName": "", "verbs": ["get"]}]})
        };
        let (status, body) = match request.uri.split('?').next().unwrap() {
            _ if !request.headers.contains(token) => (401, Value::Null),
            "/version" => (200, json!({"gitVersion": "v1.24.17"})),
            "/api" => (200, json!({"kind": "APIVersions", "versions": ["v1"]})),
            "/apis" => {
                (200, json!({"kind": "APIGroupList", "groups": [group("broken.example"), group("fine.example")]}))
            }
            "/api/v1" => (200, resources("namespaces", "Namespace")),
            "/apis/fine.example/v1" => (200, resources("widgets", "Widget")),
            "/apis/broken.example/v1" => (503, Value::Null),
            _ => (403, Value::Null),
        };
        stream.write_all(&http_response(status, "", body.to_string().as_bytes()))
    })
}

pub fn kubeconfig(server: &str, user: &str) -> String {
    format!(
        "current-context: main\nclusters: [{{name: c, cluster: {{server: '{server}'}}}}]\n\
         users: [{{name: u, user: {user}}}]\ncontexts: [{{name: main, context: {{cluster: c, user: u, namespace: shop}}}}]\n"
    )
}

fn check(kubeconfig: &str, manifests: &str) -> Run {
    precheck(&["check", "-", "--read-only"]).env("KUBECONFIG", kubeconfig).stdin(manifests)
}

fn with_plugin(folder: &Folder, server: &str, script: &str) -> String {
    let plugin = folder.write("plugin", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(&plugin, std::fs::Permissions::from_mode(0o755)).unwrap();
    let user = format!(
        "{{exec: {{apiVersion: client.authentication.k8s.io/v1, command: '{plugin}', interactiveMode: Never}}}}"
    );
    folder.write("config", kubeconfig(server, &user))
}

#[test]
fn a_broken_group_does_not_break_discovery() {
    let (server, folder) = (old_server("t0"), Folder::new());
    let config = folder.write("config", kubeconfig(&server.url(), "{token: t0}"));
    check(&config, "{apiVersion: fine.example/v1, kind: Widget, metadata: {name: w}}").report().assert_no_errors();
    let absent = check(&config, "{apiVersion: absent.example/v1, kind: Widget, metadata: {name: w}}").report();
    absent.assert_error("kind", &["absent.example"]);
}

#[test]
fn a_list_is_read_whole_although_its_token_expires_midway() {
    let has_expired = AtomicBool::new(false);
    let server = Server::start(move |request, mut stream| {
        let page = |node: &str, next: &str| {
            let node = json!({"metadata": {"name": node}, "status": {"capacity": {"nvidia.com/gpu": "1"}}});
            json!({"metadata": {"continue": next}, "items": [node]})
        };
        let nodes = json!({"resource": "nodes", "responseKind": {"kind": "Node"}, "verbs": ["get"]});
        let core = json!({"versions": [{"version": "v1", "resources": [nodes]}]});
        let (status, body) = match request.uri.rsplit(['?', '&']).next().unwrap() {
            "/version" => (200, json!({"gitVersion": "v1.34.0"})),
            "/api" => (200, json!({"kind": "APIGroupDiscoveryList", "items": [core]})),
            "/apis" => (200, json!({"kind": "APIGroupDiscoveryList"})),
            _ if !request.uri.starts_with("/api/v1/nodes") => (403, Value::Null),
            "continue=2" => (200, page("b", "3")),
            "continue=3" if !has_expired.swap(true, Ordering::SeqCst) => (410, Value::Null),
            "continue=3" => (200, page("c", "")),
            _ => (200, page("a", "2")),
        };
        stream.write_all(&http_response(status, "", body.to_string().as_bytes()))
    });
    let folder = Folder::new();
    let config = folder.write("config", kubeconfig(&server.url(), "{}"));
    let report = precheck(&["nodes", "--read-only", "--kubeconfig", &config]).report();
    let names: Vec<_> = report.json["nodes"].as_array().unwrap().iter().map(|node| &node["name"]).collect();
    assert_eq!(names, ["a", "b", "c"]);
}

#[test]
fn kubeconfigs_merge_and_the_first_one_wins() {
    let (server, folder) = (old_server("first"), Folder::new());
    let first = folder.write("first", "current-context: ''\nusers: [{name: u, user: {token: first}}]");
    let second = folder.write("second", kubeconfig(&server.url(), "{token: second}"));
    let report = check(&format!("{}:{first}:{second}", folder.path("absent")), CONFIG_MAP).report();
    assert_eq!(report.json["target"]["context"], "main");
    assert_eq!(report.json["installs"][0]["namespace"], "shop");
}

#[test]
fn an_exec_plugin_gives_the_token_and_runs_once() {
    let (server, folder) = (old_server("from-plugin"), Folder::new());
    let answer = r#"{"kind": "ExecCredential", "status": {"token": "from-plugin"}}"#;
    let config = with_plugin(&folder, &server.url(), &format!("echo run >>{}; echo '{answer}'", folder.path("runs")));
    assert_eq!(check(&config, CONFIG_MAP).report().json["target"]["serverVersion"], "v1.24.17");
    assert_eq!(folder.read("runs"), "run\n");
}

#[test]
fn a_plugin_that_is_missing_or_fails_is_named_and_its_output_is_not_quoted() {
    let (server, folder) = (old_server("t0"), Folder::new());
    let user = "{exec: {apiVersion: client.authentication.k8s.io/v1, command: absent-login, installHint: Ask Ops}}";
    let missing = folder.write("missing", kubeconfig(&server.url(), user));
    check(&missing, CONFIG_MAP).exits(2).assert_stderr(&["absent-login is not installed", "Ask Ops"]);
    for (script, cause) in
        [("echo hunter2; echo expired >&2; exit 1", "expired"), ("echo '{hunter2'", "ExecCredential")]
    {
        let failed = check(&with_plugin(&folder, &server.url(), script), CONFIG_MAP).exits(2);
        assert!(!failed.assert_stderr(&[cause]).stderr.contains("hunter2"), "{failed}");
    }
}

#[test]
fn a_token_file_is_trimmed_and_wins_over_a_token() {
    let (server, folder) = (old_server("Bearer t0\r\n"), Folder::new());
    for content in ["t0", "t0\n", " t0\r\n"] {
        folder.write("token", content);
        check(&folder.write("config", kubeconfig(&server.url(), "{token: old, tokenFile: token}")), CONFIG_MAP)
            .report();
    }
}

#[test]
fn flags_stand_in_for_a_kubeconfig_and_empty_ones_for_nothing() {
    let (server, folder) = (old_server("t0"), Folder::new());
    let flags = ["--server", &server.url(), "--token", "t0"];
    assert_eq!(check("", CONFIG_MAP).args(&flags).report().json["target"]["server"], server.url());
    let config = folder.write("config", kubeconfig("https://other.invalid", "{token: wrong}"));
    let empty = ["-n", "", "--context", "", "--kubeconfig", "", "--as", ""];
    assert_eq!(check(&config, CONFIG_MAP).args(&flags).args(&empty).report().json["installs"][0]["namespace"], "shop");
}

#[test]
fn an_oidc_token_is_sent() {
    // The claims are {"exp":4102444800}, the start of 2100.
    const TOKEN: &str = "e30.eyJleHAiOjQxMDI0NDQ4MDB9.c2ln";
    let (server, folder) = (old_server(TOKEN), Folder::new());
    let user = format!("{{auth-provider: {{name: oidc, config: {{id-token: {TOKEN}}}}}}}");
    let config = folder.write("config", kubeconfig(&server.url(), &user));
    assert_eq!(check(&config, CONFIG_MAP).report().json["target"]["serverVersion"], "v1.24.17");
}

#[test]
fn a_proxy_is_asked_for_the_server() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let proxy = Server::start(move |request, mut stream| {
        sender.send(format!("{} {}", request.method, request.uri)).ok();
        stream.write_all(&http_response(403, "", b""))
    });
    let (server, folder) = (old_server("t0"), Folder::new());
    let proxied =
        |config: &str| check(config, CONFIG_MAP).env("HTTPS_PROXY", proxy.url()).env("HTTP_PROXY", proxy.url());
    proxied(&folder.write("near", kubeconfig(&server.url(), "{token: t0}"))).report();
    assert!(receiver.try_recv().is_err(), "loopback is reached directly");
    proxied(&folder.write("far", kubeconfig("https://api.invalid:6443", "{}"))).env("NO_PROXY", "a.invalid,").exits(2);
    assert_eq!(receiver.try_recv().unwrap(), "CONNECT api.invalid:6443");
}

#[test]
fn no_cluster_is_exit_2_with_the_cause() {
    let (server, folder) = (old_server("right"), Folder::new());
    precheck(&["check", "-"]).stdin(CONFIG_MAP).exits(2).assert_stderr(&["no kubeconfig", "--kube-version"]);
    let config = folder.write("config", kubeconfig(&server.url(), "{token: wrong}"));
    check(&config, CONFIG_MAP).exits(2).assert_stderr(&["does not accept the credentials"]);
    check(&config, CONFIG_MAP).args(&["--context", "other"]).exits(2).assert_stderr(&["other"]);
    let broken = check(&folder.write("broken", "users: hunter2"), CONFIG_MAP).exits(2);
    assert!(!broken.assert_stderr(&["not a valid kubeconfig"]).stderr.contains("hunter2"));
}

#[test]
fn a_silent_server_ends_at_the_deadline() {
    let server = Server::start(|_, mut stream| std::io::copy(&mut stream, &mut std::io::sink()).map(drop));
    let folder = Folder::new();
    let config = folder.write("config", kubeconfig(&server.url(), "{token: t0}"));
    check(&config, CONFIG_MAP).args(&["--request-timeout", "200ms"]).exits(2).assert_stderr(&["no answer in 200ms"]);
}

#[test]
#[ignore = "needs the lab"]
fn impersonation_changes_the_identity() {
    let lab = Lab::take();
    let report = precheck(&["check", "-", "--as", "deployer", "--as-group", "system:masters"])
        .on(&lab)
        .stdin(CONFIG_MAP)
        .report();
    assert_eq!(report.assert_clean().json["target"]["identity"], "deployer");
}

#[test]
#[ignore = "needs the lab"]
fn in_a_pod_the_service_account_is_used() {
    let lab = Lab::take();
    let token = lab.kubectl(&["create", "token", "default"]).succeeds();
    let folder = "/var/run/secrets/kubernetes.io/serviceaccount";
    // The node sees the machine's files only as far as they are on its root file system.
    let program = lab.path("kube-precheck");
    std::fs::copy(env!("CARGO_BIN_EXE_kube-precheck"), &program).unwrap();
    let report = lab.on_node(&format!(
        "mkdir -p {folder}; cd {folder}; printf %s {} >token; printf default >namespace; cp /run/lab/cluster/pki/ca.crt .
         echo '{CONFIG_MAP}' | env -i HOME=/run KUBERNETES_SERVICE_HOST=127.0.0.1 KUBERNETES_SERVICE_PORT=$(cat /run/lab/cluster/port) \
             /run/lab/cluster/kube-precheck check - || true
         rm -r /var/run/secrets",
        token.trim()
    ));
    std::fs::remove_file(program).unwrap();
    assert!(report.contains("system:serviceaccount:default:default"), "{report}");
}

#[test]
#[ignore = "needs the lab"]
fn a_check_fetches_each_object_once() {
    let lab = Lab::take();
    let namespace = lab.namespace();
    lab.apply(&namespace, CONFIG_MAP);
    let install = format!("{CONFIG_MAP}\n---\n{}", CONFIG_MAP.replace("settings", "new"));
    let (_, requests) = lab.audit(|| precheck(&["check", "-", "-n", &namespace]).stdin(&install).on(&lab).succeeds());
    for name in ["settings", "new"] {
        let gets = requests.iter().filter(|it| it.is_get() && it.uri.contains(&format!("/configmaps/{name}")));
        assert_eq!(gets.count(), 1, "{name} in {requests:?}");
    }
}
