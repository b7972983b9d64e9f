//! `.precheck.yaml`.

use crate::fixtures::{BUDGET_TEMPLATE, REMOVED, VALID, WIDGET, WIDGET_CRD, check, check_with_tools, installs, places};
use crate::harness::{Folder, Lab, precheck};

fn with_config(config: &str) -> Folder {
    let other = REMOVED.replace("name: old", "name: other");
    Folder::with(&[(".precheck.yaml", config), ("legacy/old.yaml", REMOVED), ("app/other.yaml", &other)])
}

#[test]
fn a_mistake_or_a_key_that_would_reach_a_cluster_is_exit_2_with_its_line() {
    let mistakes = [
        ("fail-on: [warning]\nkubeconfig: admin\n", ":2", "unknown field `kubeconfig`"),
        ("\n\nprobe-hosts: true\n", ":3", "unknown field `probe-hosts`"),
        ("output: json=/tmp/x\n", ":1", "unknown field `output`"),
        ("installs:\n- path: app\n  as: admin\n", ":3", "unknown field `as`"),
        ("installs:\n- path: app\n- path: gone\n", ":3", "cannot read gone"),
        ("installs:\n- {path: app, after: [legacy]}\n- {path: legacy, after: [app]}\n", ":2", "after itself"),
        ("installs:\n- {path: app, kube-version: 1.34, snapshot: a}\n", ":2", "not both"),
        ("severity:\n  qouta: warning\n", ":2", "qouta"),
        ("ignore:\n- check: kind\n", ":2", "missing field `reason`"),
        ("ignore:\n- {check: kind, reason: a}\n- reason: all\n", ":3", "needs a check"),
        ("ignore:\n- check: kind\n  reason: a\n  expires: soon\n", ":4", "expires"),
        ("assume-present:\n- kind: Secret\n", ":2", "kind and name"),
    ];
    for (config, line, complaint) in mistakes {
        check(&with_config(config), &["."]).exits(2).assert_stderr(&[&format!(".precheck.yaml{line}"), complaint]);
    }
}

#[test]
fn an_ignore_takes_only_its_own_objects_and_leaves_them_visible() {
    for selector in
        ["path: legacy", "path: '**/old.yaml'", "object: PodDisruptionBudget/ol*", "object: '*/default/old'"]
    {
        let report = check(&with_config(&format!("ignore: [{{{selector}, reason: Retired in May}}]")), &["."]).report();
        assert_eq!(places(report.assert_error("api-version", &[])), ["app/other.yaml:2"], "{selector}");
        assert_eq!(places(&report.json["ignored"][0]["finding"]), ["legacy/old.yaml:2"]);
        assert_eq!(report.json["ignored"][0]["reason"], "Retired in May");
    }
    let whole = with_config("ignore: [{check: api-version, reason: Known, expires: 2999-01-01}]");
    check(&whole, &["."]).exits(0).assert_stdout(&["Ignored", "Known", "0 errors and 0 warnings"]);
}

#[test]
fn an_expired_or_unused_ignore_warns_on_its_line() {
    let config =
        "ignore:\n- {check: api-version, reason: a, expires: 2020-01-01}\n- {check: quota, path: legacy, reason: b}\n";
    let report = check(&with_config(config), &["."]).report();
    report.assert_error("api-version", &[]);
    assert_eq!(places(report.assert_warning("input", &["expired on 2020-01-01"])), [".precheck.yaml:2"]);
    assert_eq!(places(report.assert_warning("input", &["unused"])), [".precheck.yaml:3"]);
    assert_eq!(check(&with_config(config), &["app"]).report().warnings().len(), 1);
}

#[test]
fn severity_and_fail_on_decide_the_exit_code() {
    let lenient = "severity: {api-version: warning}\n";
    check(&with_config(lenient), &["."]).exits(0).assert_stdout(&["1 warning"]);
    let strict = with_config(&format!("{lenient}fail-on: [warning]\n"));
    check(&strict, &["."]).exits(1);
    check(&strict, &[".", "--fail-on", "error"]).exits(0);
}

#[test]
fn the_file_is_found_from_a_subfolder_and_its_paths_start_at_itself() {
    let folder = with_config("ignore: [{path: legacy, reason: a}]");
    folder.write(".git/config", "");
    check(&folder, &["old.yaml"]).dir(&folder.path("legacy")).report().assert_clean();
    folder.write("other.yaml", "");
    check(&folder, &["legacy", "--config", "other.yaml"]).report().assert_error("api-version", &[]);
}

#[test]
fn each_install_is_checked_against_its_own_version() {
    let folder =
        with_config("installs:\n- {path: legacy, kube-version: 1.20}\n- {id: shop, path: app, kube-version: 1.30}\n");
    folder.write("new/settings.yaml", VALID);
    let run = |args: &[&str]| precheck(&["check"]).args(args).dir(folder.root()).report();

    let report = run(&[]);
    assert_eq!(report.assert_error("api-version", &["v1.30"])["installs"], serde_json::json!(["shop"]));
    assert_eq!(installs(&report.json), ["legacy", "shop"]);
    assert!(report.json["installs"][0]["cluster"].as_str().unwrap().contains("v1.20"));
    assert_eq!(installs(&run(&["legacy"]).assert_no_errors().json), ["legacy"]);

    run(&["."]).assert_unchecked("input", "not-modelled", &["does not list", "new/settings.yaml"]);
    assert_eq!(installs(&run(&[".", "--kube-version", "1.34"]).json), ["legacy", "shop", "."]);
}

#[test]
fn an_install_sees_what_comes_before_it() {
    let folder = Folder::with(&[
        ("crd.yaml", WIDGET_CRD),
        ("mid.yaml", VALID),
        ("w.yaml", &format!("{WIDGET}spec: {{size: a}}")),
    ]);
    let chain = "installs:\n- {path: w.yaml, after: [mid]}\n- {id: mid, path: mid.yaml, after: [crd.yaml]}\n";
    for config in [chain, "crds: [crd.yaml]\ninstalls: [{path: w.yaml}]\n"] {
        folder.write(".precheck.yaml", config);
        check(&folder, &[]).report().assert_error("schema", &["size"]);
    }
}

#[test]
#[ignore = "needs the lab"]
fn one_chart_is_checked_with_each_set_of_values() {
    let config =
        "installs:\n- {path: app, release: new}\n- {path: app, release: old, namespace: shop, values: [old.yaml]}\n";
    let folder = Folder::with(&[(".precheck.yaml", config), ("old.yaml", "api: policy/v1beta1\n")]);
    folder.chart("app", BUDGET_TEMPLATE);
    let report = check_with_tools(&folder, &["."]).report();
    assert_eq!(installs(&report.json), ["new", "old"]);
    assert_eq!(report.assert_error("api-version", &[])["installs"], serde_json::json!(["old"]));
    assert_eq!(report.json["installs"][1]["namespace"], "shop");
}

#[test]
#[ignore = "needs the lab"]
fn what_is_assumed_present_is_not_missing() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web, namespace: later}\nspec:\n  \
               nodeSelector: {example.com/pool: a}\n  priorityClassName: urgent\n  \
               containers: [{name: main, image: a, envFrom: [{secretRef: {name: db-main}}]}]\n";
    let (lab, folder) = (Lab::take(), Folder::with(&[("app.yaml", &format!("{pod}---\n{WIDGET}"))]));
    let run = || precheck(&["check", "app.yaml"]).dir(folder.root()).on(&lab).report();
    assert!(run().errors().len() >= 3);
    let assumed = "[{kind: Namespace, name: later}, {kind: Secret, name: db-*}, {kind: PriorityClass, name: urgent}, \
                   {api-group: example.com}, {node-label: example.com/pool}]";
    folder.write(".precheck.yaml", format!("assume-present: {assumed}"));
    run().assert_no_errors();
}

#[test]
fn the_config_adds_rules() {
    let folder = with_config("rules: [extra]\n");
    folder.write("extra/broken.yaml", "no: product\n");
    check(&folder, &["app"]).exits(2).assert_stderr(&["extra/broken.yaml"]);
}
