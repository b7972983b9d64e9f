//! What each mode sends and needs, and that the modes agree.

use std::collections::BTreeSet;

use crate::harness::{Folder, Lab, ROOT, Report, precheck, wait_until};

const CLUSTER: &str = "
{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {requests.cpu: 100m}}}
---
{apiVersion: v1, kind: Service, metadata: {name: first}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30099}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {other: x}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: $NS}
webhooks:
  - name: guard.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: {name: gone, namespace: $NS}}
    objectSelector: {matchLabels: {guarded: $NS}}
    rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]";

const WEB: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: 'lab.invalid/busybox:1', resources: {requests: {cpu: 100m}}, env: []}]
      volumes: []";

fn documented_roles() -> String {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/access.md")).unwrap();
    page.split("```yaml").skip(1).map(|block| block.split("```").next().unwrap()).collect::<Vec<_>>().join("---")
}

/// Binds a documented role to the user `limited`, in one namespace or in all.
fn bind(lab: &Lab, role: &str, namespace: Option<&str>) {
    let role = format!("kube-precheck-{role}");
    let scope = namespace.map_or(vec!["clusterrolebinding"], |namespace| vec!["rolebinding", "-n", namespace]);
    lab.kubectl(&["create"]).args(&scope).args(&[&role, "--clusterrole", &role, "--user", "limited"]).succeeds();
}

#[track_caller]
fn assert_nothing_forbidden(report: &Report) {
    let notes = report.json["unchecked"].as_array().unwrap();
    assert!(notes.iter().all(|note| note["reason"] != "forbidden"), "{notes:#?}");
}

fn wait_for_quota(lab: &Lab, namespace: &str, used: &str) {
    let has_counted = || lab.get(&["quota", "team", "-n", namespace])["status"]["used"]["requests.cpu"] == used;
    wait_until("the quota is counted", has_counted);
}

#[test]
#[ignore = "needs the lab"]
fn a_reader_and_a_snapshot_find_what_dry_runs_find() {
    let (lab, folder) = (Lab::take(), Folder::new());
    let namespace = lab.namespace();
    lab.apply(&namespace, &format!("{CLUSTER}\n---{}", documented_roles()));
    wait_for_quota(&lab, &namespace, "0");
    bind(&lab, "reader", None);
    bind(&lab, "secrets", Some(&namespace));
    let web = (WEB.replace("spec:\n  selector", "spec:\n  replicas: 2\n  selector"))
        .replace("env: []", "env: [{name: A, valueFrom: {secretKeyRef: {name: token, key: id}}}]")
        .replace("volumes: []", "volumes: [{name: v, persistentVolumeClaim: {claimName: files}}]");
    let others = [
        "{apiVersion: v1, kind: Service, metadata: {name: second}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30099}]}}",
        &format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: settings, labels: {{guarded: {namespace}}}}}}}"),
    ];
    let chart = folder.chart("app", &format!("{web}\n---\n{}", others.join("\n---\n")));
    let check = || precheck(&["check", &chart, "--release", "app", "-n", &namespace]);
    let errors = |report: &Report| -> BTreeSet<String> {
        report
            .errors()
            .iter()
            .map(|error| format!("{} {}", error["check"].as_str().unwrap(), error["message"]))
            .collect()
    };

    let (live, requests) = lab.audit(|| check().on(&lab).report());
    assert!(!requests.iter().any(|request| request.is_write()), "{requests:?}");
    let checks: Vec<_> = errors(&live).iter().map(|error| error.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(checks, ["conflict", "quota", "reference", "storage", "webhook"]);

    let (read_only, requests) = lab.audit(|| check().args(&["--read-only"]).on_as_limited(&lab).report());
    assert!(requests.iter().all(|request| request.is_get()), "{requests:?}");
    assert_eq!(errors(&read_only), errors(&live));
    assert_nothing_forbidden(&read_only);
    read_only.assert_unchecked("permission", "not-requested", &["--read-only"]);

    let snapshot = folder.path("snapshot");
    let recorded = precheck(&["snapshot", &snapshot, "-n", &namespace]).on_as_limited(&lab).exits(0);
    assert!(!recorded.stderr.contains("may not"), "{recorded}");
    assert_eq!(errors(&check().args(&["--snapshot", &snapshot]).path(&lab.path("bin")).report()), errors(&live));
}

#[test]
#[ignore = "needs the lab"]
fn the_roles_in_the_finding_and_in_the_manual_are_enough_to_check_and_install() {
    let (lab, folder) = (Lab::take(), Folder::new());
    let namespace = lab.namespace();
    let head = "apiVersion: rbac.authorization.k8s.io/v1";
    let rights = [
        format!(
            "{{{head}, kind: ClusterRole, metadata: {{name: {namespace}}}, rules: [{{nonResourceURLs: [/metrics], verbs: [get]}}]}}"
        ),
        format!(
            "{{{head}, kind: RoleBinding, metadata: {{name: web}}, roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}}}"
        ),
    ];
    let web = WEB.replace("volumes: []", "volumes: [{name: etc, hostPath: {path: /etc, type: Directory}}]");
    let web = web.replace("env: []", "volumeMounts: [{name: etc, mountPath: /host}]");
    let input = folder.write("install.yaml", format!("{web}\n---\n{}", rights.join("\n---\n")));
    let check = || precheck(&["check", &input, "-n", &namespace]).on_as_limited(&lab);
    lab.apply(&namespace, &documented_roles());
    bind(&lab, "reader", None);

    let refused = check().report();
    let fix = refused.assert_error("permission", &["deployments.apps", "/metrics", "bind"])["fix"].as_str().unwrap();
    let manifests: Vec<_> = fix.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    lab.kubectl(&["apply", "-f", "-"]).stdin(manifests.join("\n")).succeeds();
    bind(&lab, "dry-run", Some(&namespace));
    assert_nothing_forbidden(check().report().assert_clean());

    bind(&lab, "probe", None);
    let probed = check().args(&["--probe-hosts"]).report();
    assert!(probed.assert_clean().unchecked("host-path").is_empty(), "{:#}", probed.json);
    lab.kubectl(&["apply", "-f", &input, "-n", &namespace]).on_as_limited(&lab).succeeds();
}

#[test]
#[ignore = "needs the lab"]
fn a_user_who_may_read_nothing_else_learns_what_admission_refuses() {
    let (lab, folder) = (Lab::take(), Folder::new());
    let namespace = lab.namespace();
    lab.apply(&namespace, CLUSTER);
    wait_for_quota(&lab, &namespace, "0");
    let create = |args: &[&str]| lab.kubectl(&["create", "-n", &namespace]).args(args).succeeds();
    create(&["role", "ci", "--verb", "get,create", "--resource", "deployments,pods,configmaps"]);
    create(&["rolebinding", "ci", "--role", "ci", "--user", "limited"]);
    let check = |manifest: &str| {
        precheck(&["check", &folder.write("a.yaml", manifest), "-n", &namespace]).on_as_limited(&lab).report()
    };

    check(WEB).assert_no_errors().assert_unchecked("quota", "forbidden", &["resourcequotas"]);
    check(&WEB.replace("100m", "200m")).assert_error("quota", &["exceeded quota: team"]);
    check(&WEB.replace("volumes: []", "serviceAccountName: runner"))
        .assert_error("reference", &["ServiceAccount runner"]);
    let guarded =
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: settings, labels: {{guarded: {namespace}}}}}}}");
    check(&guarded).assert_error("webhook", &["guard.example.com"]);
}

#[test]
#[ignore = "needs the lab"]
fn a_rollout_stalls_on_a_full_quota_as_predicted() {
    let (lab, folder) = (Lab::take(), Folder::new());
    let namespace = lab.namespace();
    lab.apply(&namespace, &format!("{CLUSTER}\n---{WEB}"));
    lab.kubectl(&["rollout", "status", "deployment/web", "-n", &namespace, "--timeout=60s"]).succeeds();
    wait_for_quota(&lab, &namespace, "100m");
    let check =
        |manifest: &str| precheck(&["check", &folder.write("a.yaml", manifest), "-n", &namespace]).on(&lab).report();

    check(WEB).assert_clean();
    let changed = WEB.replace("env: []", "env: [{name: VERSION, value: '2'}]");
    check(&changed).assert_error("quota", &["maxSurge"]);
    lab.apply(&namespace, &changed);
    let is_refused =
        || lab.get(&["deployment", "web", "-n", &namespace])["status"].to_string().contains("exceeded quota");
    wait_until("the new pod is refused", is_refused);
}
