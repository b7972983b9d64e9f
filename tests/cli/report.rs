//! The terminal report, the JSON contract and the exit codes.

use crate::harness::*;

const MANIFESTS: &str = "\
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: nightly, namespace: shop}
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: weekly, namespace: shop}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: web, namespace: shop}
";

fn check(manifests: &str) -> Run {
    precheck(&["check", "-", "--kube-version", "1.34"]).stdin(manifests)
}

#[test]
fn the_report_fits_a_narrow_and_a_wide_terminal() {
    for columns in [80, 160] {
        let report = check(MANIFESTS).env("COLUMNS", columns.to_string()).exits(1).stdout;
        assert!(report.lines().all(|line| line.chars().count() <= columns), "{report}");
        insta::assert_snapshot!(format!("table_{columns}"), report);
    }
}

#[test]
fn the_json_keeps_its_shape() {
    let mut report = check(MANIFESTS).report().json;
    report["toolVersion"] = "VERSION".into();
    report["target"]["observedAt"] = "TIME".into();
    insta::assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
}

#[test]
fn colour_follows_the_flag_and_the_environment() {
    let has_colour = |run: Run| run.exits(1).stdout.contains('\u{1b}');
    assert!(!has_colour(check(MANIFESTS)));
    assert!(has_colour(check(MANIFESTS).args(&["--color", "always"])));
    assert!(has_colour(check(MANIFESTS).env("CLICOLOR_FORCE", "1")));
    assert!(!has_colour(check(MANIFESTS).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")));
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let manifest = r#"{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: "a\e[2Jb"}}"#;
    check(manifest).args(&["--color", "always"]).exits(1).assert_stdout(&[r"a\u{1b}[2Jb"]);
}

#[test]
fn fail_on_turns_a_warning_into_exit_1() {
    let switched_off =
        "{apiVersion: admissionregistration.k8s.io/v1alpha1, kind: MutatingAdmissionPolicy, metadata: {name: a}}";
    check(switched_off).exits(0);
    check(switched_off).args(&["--fail-on", "unchecked"]).exits(0);
    check(switched_off).args(&["--fail-on", "warning,unchecked"]).exits(1);
}

#[test]
fn a_report_that_cannot_be_written_is_exit_2() {
    check(MANIFESTS)
        .args(&["-o", "json=/dev/full"])
        .exits(2)
        .assert_stderr(&["cannot write /dev/full", "No space left"]);
}

#[test]
fn explain_lists_the_checks_and_describes_each() {
    let listing = precheck(&["explain"]).succeeds();
    assert!(listing.contains("host-path") && listing.contains("api-version"), "{listing}");
    assert!(precheck(&["explain", "kind"]).succeeds().contains("What it finds"));
    precheck(&["explain", "kinds"]).exits(2).assert_stderr(&["kinds"]);
}
