//! `--rules`, and rules in `explain`.

use crate::harness::{Folder, Run, precheck};

const OPERATOR: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: operator}
spec:
  selector: {matchLabels: {app: operator}}
  template:
    metadata: {labels: {app: operator}}
    spec: {containers: [{name: main, image: 'mirror.example.com/acme/widget-operator:v1.4.2'}]}";

/// The example of the guide, so that the guide cannot go stale.
fn example() -> &'static str {
    include_str!("../../docs/rules.md").split("```yaml\n").nth(1).unwrap().split("```").next().unwrap()
}

fn check(manifests: &str, rules: &Folder) -> Run {
    precheck(&["check", "-", "--kube-version", "1.34", "--rules", rules.root()]).stdin(manifests)
}

#[test]
fn a_rule_file_applies_however_it_was_saved() {
    let utf16 = format!("\u{feff}{}", example()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [example().into(), format!("\u{feff}{}", example().replace('\n', "\r\n")).into_bytes(), utf16] {
        let rules = Folder::new();
        rules.write("widgets.yaml", saved);
        let report = check(OPERATOR, &rules).report();
        let finding = report.assert_error("known-issue", &["Widget Operator 1.4.2", "1.34"]);
        assert_eq!(finding["rule"], "widgets/new-kubernetes");
    }
    check(&OPERATOR.replace("1.4.2", "1.5.0"), &Folder::with(&[("widgets.yaml", example())])).report().assert_clean();
}

#[test]
fn with_no_cluster_a_platform_api_is_a_warning_and_a_file_replaces_the_built_in_one() {
    let manifests = OPERATOR.replace("acme/widget-operator:v1.4.2", "kubevirt/ssp-operator:v0.14.1");
    let report = check(&manifests, &Folder::with(&[("widgets.yaml", example())])).report();
    report.assert_no_errors().assert_warning("known-issue", &["Infrastructure", "OpenShift"]);
    check(&manifests, &Folder::with(&[("ssp-operator.yaml", example())])).report().assert_clean();
}

#[test]
fn a_faulty_file_stops_the_run_with_its_line_and_cause() {
    for (good, bad, cause) in [
        ("versions:", "version:", "unknown field `version`"),
        ("'<1.5.0'", "old", "unexpected character"),
        ("cluster.minor >= 34", "cluster.minor >=", "invalid CEL"),
        ("cluster.minor >= 34", "clutser.minor >= 34", "`clutser` is neither"),
        ("${cluster.version}", "${cluster.version", "is not closed"),
        ("cannot list", "cannot (list", "unclosed group"),
    ] {
        let line = example().lines().position(|line| line.contains(good)).unwrap() + 1;
        let rules = Folder::with(&[("widgets.yaml", &example().replace(good, bad))]);
        check(OPERATOR, &rules).exits(2).assert_stderr(&[&format!("widgets.yaml:{line}:"), cause]);
    }
    let circle = format!("{}variables: {{a: b, b: a}}", example());
    check(OPERATOR, &Folder::with(&[("widgets.yaml", &circle)])).exits(2).assert_stderr(&["circle"]);
    check(OPERATOR, &Folder::new()).exits(2).assert_stderr(&["holds no rule file"]);
}

#[test]
fn explain_lists_rules_and_shows_one_with_its_sources() {
    precheck(&["explain"]).exits(0).assert_stdout(&["host-path", "longhorn/iscsiadm"]);
    let rule = precheck(&["explain", "nvidia-gpu-operator/rhel-subscription"]).exits(0);
    rule.assert_stdout(&[
        ">=23.3.0",
        "/etc/yum.repos.d/redhat.repo",
        "https://github.com/NVIDIA/gpu-operator/issues/980",
    ]);
    let rules = Folder::with(&[("widgets.yaml", example())]);
    precheck(&["explain", "widgets", "--rules", rules.root()]).exits(0).assert_stdout(&["widgets/new-kubernetes"]);
}
