//! The probe against a real kubelet, and `--host-root`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::{Folder, Lab, REAL_NODE, Run, assert_mentions, precheck, wait_until};

const LABEL: &str = "kube-precheck/probe";

fn daemon_set(paths: &[(&str, &str)]) -> String {
    let named = || paths.iter().enumerate().map(|(index, path)| (format!("v{index}"), path));
    let mounts = Vec::from_iter(named().map(|(name, _)| json!({"mountPath": format!("/{name}"), "name": name})));
    let volumes =
        Vec::from_iter(named().map(|(name, (path, of))| json!({"name": name, "hostPath": {"path": path, "type": of}})));
    let pod = json!({"containers": [{"name": "main", "image": "app", "volumeMounts": mounts}], "volumes": volumes,
        "tolerations": [{"operator": "Exists"}]});
    let labels = json!({"app": "agent"});
    let spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
    json!({"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": "agent"}, "spec": spec}).to_string()
}

fn check(paths: &[(&str, &str)], flags: &[&str]) -> Run {
    precheck(&["check", "-"]).args(flags).stdin(daemon_set(paths))
}

/// The probe's pods, and its namespaces that are not on their way out.
fn leftovers(lab: &Lab) -> Vec<String> {
    let found = lab.get(&["pods,namespaces", "-A", "-l", LABEL]);
    let items = found["items"].as_array().unwrap().iter().filter(|item| item["status"]["phase"] != "Terminating");
    items.map(|item| format!("{} {}", item["kind"], item["metadata"]["name"])).collect()
}

/// A node with no kubelet. With a fresh Lease the probe believes in it, and waits for its answer.
fn add_node(lab: &Lab, has_lease: bool) -> String {
    let name = lab.unique_name();
    lab.apply("default", &json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}}).to_string());
    if has_lease {
        let uid = &lab.get(&["node", &name])["metadata"]["uid"];
        let owner = json!({"apiVersion": "v1", "kind": "Node", "name": name, "uid": uid});
        let lease = json!({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease",
            "metadata": {"name": name, "ownerReferences": [owner]},
            "spec": {"renewTime": format!("{:.6}", jiff::Timestamp::now())}});
        lab.apply("kube-node-lease", &lease.to_string());
    }
    name
}

#[test]
#[ignore = "needs the lab"]
fn without_the_flag_nothing_is_written_and_typed_paths_are_unchecked() {
    let lab = Lab::take();
    let (report, requests) = lab.audit(|| check(&[("/etc/absent", "File")], &[]).on(&lab).report());
    report.assert_no_errors().assert_unchecked("host-path", "not-requested", &["/etc/absent", "--probe-hosts"]);
    assert!(!requests.is_empty() && !requests.iter().any(|request| request.is_write()), "{requests:?}");
}

#[test]
#[ignore = "needs the lab"]
fn the_kubelet_judges_each_path_and_nothing_is_left() {
    let lab = Lab::take();
    let silent = add_node(&lab, false);
    let good = ["/bin", "/dev", "/etc", "/proc", "/run", "/sys", "/usr", "/var"].map(|path| (path, "Directory"));
    let mixed = [("/dev/null", "CharDevice"), ("/etc/passwd", "Socket"), ("/probed/lock", "FileOrCreate")];
    let paths = [good.as_slice(), &mixed].concat();
    let (report, requests) = lab.audit(|| check(&paths, &["--probe-hosts"]).on(&lab).report());

    // The node with no kubelet also makes an error of the scheduling check.
    let [error] = report.findings("host-path")[..] else { panic!("{}", report.json) };
    assert_mentions(error, &["\"error\"", "/etc/passwd is not a socket", "the parent of /probed/lock"]);
    assert_eq!(error["nodes"], json!([REAL_NODE]));
    assert_eq!(error["message"].as_str().unwrap().matches(" is not ").count(), 2, "{error}");
    report.assert_unchecked("host-path", "unreachable", &[&silent]);
    assert_eq!(lab.on_node("test -e /probed || echo untouched"), "untouched");
    assert_eq!(leftovers(&lab), [""; 0]);

    let writes = Vec::from_iter(requests.iter().filter(|request| request.is_write()));
    let count = |verb: &str| writes.iter().filter(|request| request.verb == verb).count();
    assert_eq!((count("create"), count("create") * 2), (count("delete"), writes.len()), "{writes:?}");
    let namespaces = BTreeSet::from_iter(writes.iter().filter_map(|request| request.uri.split(['/', '?']).nth(4)));
    assert!(matches!(Vec::from_iter(namespaces)[..], [only] if only.starts_with("kube-precheck-")), "{writes:?}");
}

#[test]
#[ignore = "needs the lab"]
fn a_signal_ends_the_run_after_the_clean_up() {
    let lab = Lab::take();
    add_node(&lab, true);
    let given = lab.namespace();
    for (signal, code, flags) in
        [("INT", 130, vec![]), ("TERM", 143, vec![]), ("INT", 130, vec!["--probe-namespace", &given])]
    {
        let (output, requests) = lab.audit(|| {
            let running = check(&[("/etc", "Directory")], &["--probe-hosts"]).args(&flags).on(&lab).spawn();
            wait_until("a probe pod exists", || leftovers(&lab).iter().any(|it| it.contains("Pod")));
            running.signal(signal);
            running.wait()
        });
        assert_eq!((output.code, output.stdout.as_str()), (Some(code), ""));
        assert_eq!(leftovers(&lab), [""; 0]);
        let count = |verb: &str| requests.iter().filter(|request| request.is_write() && request.verb == verb).count();
        assert!(count("create") > 0 && count("create") == count("delete"), "{requests:?}");
    }
}

#[test]
#[ignore = "needs the lab"]
fn a_probe_that_fails_midway_is_unchecked_and_leaves_nothing() {
    let lab = Lab::take();
    let role = lab.unique_name();
    let all_but_events = "--resource=namespaces,pods,nodes";
    lab.kubectl(&["create", "clusterrole", &role, "--verb=get,list,create,delete", all_but_events]).succeeds();
    lab.kubectl(&["create", "clusterrolebinding", &role, "--clusterrole", &role, "--user=limited"]).succeeds();
    let (report, requests) =
        lab.audit(|| check(&[("/absent", "File")], &["--probe-hosts"]).on_as_limited(&lab).report());
    report.assert_unchecked("host-path", "forbidden", &["cannot follow the probe pods"]);
    assert!(report.findings("host-path").is_empty());
    let deletions =
        Vec::from_iter(requests.iter().filter(|it| it.verb == "delete").map(|it| it.uri.contains("/pods/")));
    assert_eq!(deletions, [true, false], "the pod, then the namespace: {requests:?}");
    assert_eq!(leftovers(&lab), [""; 0]);
}

#[test]
#[ignore = "needs the lab"]
fn a_given_namespace_is_neither_relabelled_nor_deleted() {
    let lab = Lab::take();
    let given = lab.namespace();
    let probe = || check(&[("/absent", "File")], &["--probe-hosts", "--probe-namespace", &given]).on(&lab).report();
    let (report, requests) = lab.audit(probe);
    report.assert_error("host-path", &["/absent"]);
    let pods = format!("/api/v1/namespaces/{given}/pods");
    assert!(requests.iter().filter(|it| it.is_write()).all(|it| it.uri.starts_with(&pods)), "{requests:?}");

    lab.kubectl(&["label", "namespace", &given, "pod-security.kubernetes.io/enforce=baseline"]).succeeds();
    let (report, requests) = lab.audit(probe);
    report.assert_no_errors().assert_unchecked("host-path", "forbidden", &["baseline"]);
    assert!(!requests.iter().any(|request| request.is_write()), "{requests:?}");
}

#[test]
#[ignore = "needs the lab"]
fn only_our_own_overdue_leftovers_are_swept() {
    let lab = Lab::take();
    let namespace = |label: &str, deadline: &str| {
        let name = lab.unique_name();
        let metadata =
            json!({"name": name, "labels": {label: "x"}, "annotations": {"kube-precheck/deadline": deadline}});
        lab.apply("default", &json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}).to_string());
        name
    };
    let (past, future) = ("2000-01-01T00:00:00Z", "3000-01-01T00:00:00Z");
    let names = [namespace(LABEL, past), namespace(LABEL, future), namespace("other", past)];
    let (_, requests) = lab.audit(|| check(&[("/absent", "File")], &["--probe-hosts"]).on(&lab).report());
    let is_deleted = |name: String| requests.iter().any(|it| it.verb == "delete" && it.uri.contains(&name));
    assert_eq!(names.map(is_deleted), [true, false, false]);
}

#[test]
#[ignore = "needs the lab"]
fn a_host_root_answers_for_its_node_with_no_write() {
    let lab = Lab::take();
    let root = Folder::with(&[("etc/agent.conf", "")]);
    let flag = format!("--host-root={REAL_NODE}={}", root.root());
    let paths = [("/etc/agent.conf", "File"), ("/etc/passwd", "File")];
    let (report, requests) = lab.audit(|| check(&paths, &[&flag, "--probe-hosts"]).on(&lab).report());
    assert_eq!(report.assert_error("host-path", &[])["message"], "/etc/passwd is not a file on node real-1");
    assert!(!requests.iter().any(|request| request.is_write()), "{requests:?}");
}

#[test]
fn flags_that_cannot_work_are_refused() {
    check(&[], &["--probe-hosts", "--read-only"]).exits(2).assert_stderr(&["--read-only"]);
    check(&[], &["--probe-namespace", "a"]).exits(2).assert_stderr(&["--probe-hosts"]);
    check(&[], &["--host-root", "a=/no/such/folder"]).exits(2).assert_stderr(&["/no/such/folder"]);
}
