//! Dry runs and local validation, held against a real API server and real installers.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{Folder, Lab, Report, Tool, assert_mentions, precheck, wait_until};

const INVALID: [&str; 2] = ["testdata/validity/broken-rules.yaml", "testdata/validity/broken-schemas.yaml"];
const VALID: &str = "testdata/validity/valid.yaml";
const GUARDED: &str = "testdata/validity/guarded.yaml";

/// The objects that the errors of a check point at.
fn refused(report: &Report, check: &str) -> BTreeSet<String> {
    let errors = report.errors().into_iter().filter(|error| error["check"] == check);
    let objects = errors.flat_map(|error| error["objects"].as_array().unwrap());
    objects.map(|object| object["name"].as_str().unwrap().to_owned()).collect()
}

fn names_in(file: &str) -> BTreeSet<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let objects = text.split("---\n").skip(1).map(|document| serde_yaml::from_str::<Value>(document).unwrap());
    objects.map(|object| object["metadata"]["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs the lab"]
fn dry_runs_and_local_validation_agree_with_kubectl() {
    let lab = Lab::take();
    let namespace = lab.namespace();
    let folder = Folder::new();
    let snapshot = folder.path("snapshot.json");
    for file in [INVALID[0], INVALID[1], VALID] {
        let invalid = if file == VALID { BTreeSet::new() } else { names_in(file) };
        let kubectl = lab.kubectl(&["apply", "--dry-run=server", "-n", &namespace, "-f", file]).output();
        assert_eq!(kubectl.stdout.lines().count(), names_in(file).len() - invalid.len(), "{kubectl}");
        precheck(&["snapshot", &snapshot, "-n", &namespace, "--for", file]).on(&lab).succeeds();
        for mode in [&[][..], &["--read-only"], &["--snapshot", &snapshot], &["--kube-version", "1.34"]] {
            let report = precheck(&["check", file, "-n", &namespace]).args(mode).on(&lab).report();
            assert_eq!(refused(&report, "schema"), invalid, "{file} {mode:?}");
            assert!(!report.output.stdout.contains("hunter2"), "{report}");
        }
    }
}

#[test]
#[ignore = "needs the lab"]
fn admission_has_the_same_verdicts_with_and_without_dry_runs() {
    let lab = Lab::take();
    let namespace = lab.namespace();
    lab.apply(&namespace, &std::fs::read_to_string("testdata/validity/guards.yaml").unwrap());
    let has_usage = || !lab.get(&["resourcequota", "few", "-n", &namespace])["status"]["used"].is_null();
    wait_until("the quota is counted", has_usage);
    let folder = Folder::new();
    let snapshot = folder.path("snapshot.json");
    precheck(&["snapshot", &snapshot, "-n", &namespace]).on(&lab).succeeds();
    let [live, local, recorded] = [&[][..], &["--read-only"], &["--snapshot", &snapshot]]
        .map(|mode| precheck(&["check", GUARDED, "-n", &namespace]).args(mode).on(&lab).report());
    for (check, name) in [
        ("schema", "too-few-teeth"),
        ("pod-security", "on-the-host"),
        ("admission", "too-large"),
        ("quota", "over-quota"),
        ("webhook", "intercepted"),
    ] {
        assert_eq!(refused(&live, check), refused(&local, check), "{check}: {local}");
        assert_eq!(refused(&live, check), refused(&recorded, check), "{check}: {recorded}");
        assert!(refused(&live, check).contains(name) && !refused(&live, check).contains("fine"), "{check}: {live}");
    }
}

#[test]
#[ignore = "needs the lab"]
fn a_finding_has_the_line_of_the_field_that_the_server_names() {
    let lab = Lab::take();
    let pod = |last: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers:\n  - {{name: a, image: a}}\n  - name: b\n    image: a\n    {last}\n"
        )
    };
    for last in ["imagePullPolicy: always", "comand: [a]", "workingDir: 1"] {
        for apply in ["--server-side=true", "--server-side=false"] {
            let report = precheck(&["check", "-", apply]).stdin(pod(last)).on(&lab).report();
            assert_eq!(report.assert_error("schema", &[])["objects"][0]["line"], 9, "{report}");
        }
    }
}

#[test]
#[ignore = "needs the lab"]
fn each_helm_fails_exactly_where_it_is_predicted_to() {
    let config = |rest: &str| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\n{rest}\n");
    let variables = "apiVersion: v1\nkind: PodTemplate\nmetadata: {name: a}\n\
        template: {spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}}\n";
    let lab = Lab::take();
    let namespace = lab.namespace();
    for (template, works_in_3_and_4) in [
        (config("dta: {}"), [true, false]),
        (variables.to_owned(), [true, false]),
        (config("data: {a: 1}"), [false, false]),
        (config(&format!("data: {{a: {}}}", "a".repeat(300_000))), [true, true]),
    ] {
        let folder = Folder::new();
        let chart = folder.chart("app", &template);
        for (helm, works) in Tool::HELMS.into_iter().zip(works_in_3_and_4) {
            let report =
                precheck(&["check", &chart, "--release", "app", "-n", &namespace]).tool(helm).on(&lab).report();
            let install = lab.run(helm, &["install", "app", &chart, "-n", &namespace]).output();
            assert_eq!(install.code == Some(0), works, "{helm:?}: {install}");
            assert_eq!(report.errors().is_empty(), works, "{helm:?}: {report}");
            lab.run(helm, &["uninstall", "app", "-n", &namespace, "--ignore-not-found"]).succeeds();
        }
    }
}

#[test]
#[ignore = "needs the lab"]
fn only_reads_reviews_and_dry_runs_are_sent() {
    let lab = Lab::take();
    let namespace = lab.unique_name();
    let install = format!(
        "{{apiVersion: v1, kind: Namespace, metadata: {{name: {namespace}}}}}\n{}",
        std::fs::read_to_string(VALID).unwrap()
    );
    let requests = |flags: &[&str]| {
        lab.audit(|| precheck(&["check", "-", "-n", &namespace]).args(flags).stdin(install.clone()).on(&lab).report()).1
    };

    for installer in [&[][..], &["--server-side"], &["--release", "app", "--create-namespace"]] {
        let sent = requests(installer);
        assert!(!sent.iter().any(|request| request.is_write()), "{sent:#?}");
        let in_stand_in: Vec<_> =
            sent.iter().filter(|it| it.is_dry_run() && it.uri.contains("/namespaces/default/")).collect();
        assert_mentions(&format!("{in_stand_in:?}"), &["/pods?", "/services?"]);
        assert!(in_stand_in.iter().all(|it| it.verb == "create" && !it.uri.contains("/secrets")), "{in_stand_in:#?}");
    }
    let sent = requests(&["--read-only"]);
    assert!(!sent.is_empty() && sent.iter().all(|request| request.is_get()), "{sent:#?}");
}
