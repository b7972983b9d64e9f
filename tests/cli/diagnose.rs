//! `diagnose` on logs, on a broken cluster, and on its snapshot and dumps.

use std::collections::BTreeSet;
use std::io::Read;

use serde_json::Value;

use crate::harness::{Folder, Lab, ROOT, Report, Run, Tool, assert_mentions, precheck, wait_until};

const MISSING_KIND: &str = "error: no matches for kind \"ServiceMonitor\" in version \"monitoring.coreos.com/v1\"\nensure CRDs are installed first\n";

fn failure(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/testdata/failures/{name}.yaml")).unwrap()
}

fn offline(log: &str) -> Run {
    precheck(&["diagnose", "--offline", "--log", log])
}

/// The report once the kubelet and the controllers have got far enough for it to say each phrase.
fn settled(lab: &Lab, arguments: &[&str], phrases: &[&str]) -> Report {
    let diagnose = || precheck(&["diagnose"]).args(arguments).on(lab).report();
    let is_settled = || {
        let errors = format!("{:?}", diagnose().errors());
        phrases.iter().all(|phrase| errors.contains(phrase))
    };
    wait_until(&format!("diagnose finds {phrases:?}"), is_settled);
    diagnose()
}

#[test]
fn a_log_comes_from_a_file_a_folder_or_standard_input() {
    let folder = Folder::with(&[("ticket/apply.txt", MISSING_KIND), ("ticket/screen.png", "\0\0")]);
    for run in
        [offline(&folder.path("ticket/apply.txt")), offline(&folder.path("ticket")), offline("-").stdin(MISSING_KIND)]
    {
        let report = run.report();
        let error = report.assert_error("kind", &["ServiceMonitor", "Prometheus Operator"]);
        assert_eq!(error["objects"][0]["line"], 1);
    }
}

#[test]
fn a_log_that_powershell_saved_reads_the_same() {
    let utf16: Vec<u8> = format!("\u{feff}{MISSING_KIND}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    offline("-").stdin(utf16).report().assert_error("kind", &["ServiceMonitor"]);
}

#[test]
fn a_log_with_nothing_known_is_incomplete() {
    assert_eq!(offline("-").stdin("hello\n").report().verdict(), "incomplete");
    offline("-").stdin("hello\n").args(&["--fail-on", "unchecked"]).exits(1);
}

#[test]
fn it_does_not_run_without_its_log_or_its_cluster() {
    offline("absent.log").exits(2).assert_stderr(&["absent.log"]);
    precheck(&["diagnose", "--offline"]).exits(2).assert_stderr(&["--log"]);
    precheck(&["diagnose", "--log", "-"]).stdin(MISSING_KIND).exits(2).assert_stderr(&["--offline"]);
    precheck(&["diagnose", "--snapshot", "LICENSE"]).exits(2).assert_stderr(&["holds no Kubernetes objects"]);
}

#[test]
#[ignore = "needs the lab"]
fn each_incident_gives_its_cause_first_live_and_from_a_snapshot() {
    let (lab, folder) = (Lab::take(), Folder::new());
    lab.apply("default", &failure("crds"));
    let incidents: [(&str, &[&str]); 5] = [
        ("config-connector", &["Config Connector is only partly installed", "ContainerCluster", "IAMPolicyMember"]),
        ("ssp-operator", &["Infrastructure", "config.openshift.io", "OpenShift", "Deployment ssp-operator"]),
        ("driver-on-rhel", &["/etc/yum.repos.d/redhat.repo", "real-1", "subscription-manager"]),
        ("driver-upgrade", &["nvidia-driver-daemonset-k7w2m", "gpu-1", "24.3.0"]),
        (
            "gaudi-operator",
            &[
                "Subscription gaudi → InstallPlan",
                "(Failed: InstallCheckFailed) → Deployment",
                "→ Pod",
                "Never",
                "4.16.23",
            ],
        ),
    ];
    let deploy = |name: &str| {
        let namespace = lab.namespace();
        let applied = lab
            .kubectl(&["apply", "-n", &namespace, "-f", "-"])
            .stdin(failure(name).replace("$NS", &namespace))
            .output();
        (namespace, (applied.code != Some(0)).then(|| folder.write(name, applied.stdout + &applied.stderr)))
    };
    for ((namespace, log), (_, phrases)) in incidents.map(|(name, _)| deploy(name)).iter().zip(incidents) {
        let arguments: Vec<&str> =
            ["-n", namespace].into_iter().chain(log.iter().flat_map(|log| ["--log", log])).collect();
        let live = settled(&lab, &arguments, phrases);
        let file = folder.path("snapshot");
        precheck(&["snapshot", &file, "-n", namespace]).on(&lab).succeeds();
        for report in [live, precheck(&["diagnose", "--snapshot", &file]).args(&arguments).report()] {
            assert_eq!(report.errors().len(), 1, "{report}");
            assert_mentions(&report.json["findings"][0], phrases);
        }
    }
}

#[test]
#[ignore = "needs the lab"]
fn dumps_give_the_causes_of_the_live_run_which_writes_nothing() {
    let (lab, folder) = (Lab::take(), Folder::new());
    let namespace = lab.namespace();
    lab.apply(&namespace, &failure("shop"));
    let phrases = ["database", "runner", "read-only file system", "/run/agent.sock", "pool"];
    settled(&lab, &["-n", &namespace], &phrases);
    let (live, requests) = lab.audit(|| precheck(&["diagnose", "-n", &namespace]).on(&lab).report());
    assert!(!requests.iter().any(|request| request.is_write()));

    let dump = |flags: &[&str]| lab.kubectl(&["cluster-info", "dump", "-n", &namespace]).args(flags).succeeds();
    dump(&["--output-directory", &folder.path("directory")]);
    folder.write("json", dump(&[]));
    folder.write("yaml", dump(&["-o", "yaml"]));
    for target in [format!("ns/{namespace}"), "nodes".to_owned()] {
        lab.run(Tool::Oc, &["adm", "inspect", &target, "--dest-dir", &folder.path("inspect")]).output();
    }
    let causes = |report: &Report| -> BTreeSet<String> {
        report.errors().iter().map(|error| format!("{} {}", error["check"], error["objects"][0]["name"])).collect()
    };
    assert_eq!(causes(&live).len(), phrases.len(), "{live}");
    for form in ["directory", "json", "yaml", "inspect"] {
        let report = precheck(&["diagnose", "--snapshot", &folder.path(form)]).report();
        assert_eq!(causes(&report), causes(&live), "{form}: {report}");
        assert_mentions(&report.json["findings"], &phrases);
    }
}

#[test]
#[ignore = "needs the lab"]
fn a_failed_helm_release_leads_to_its_pod() {
    let (lab, folder) = (Lab::take(), Folder::new());
    let namespace = lab.namespace();
    let chart = folder.chart("shop", failure("shop").split("  - apiVersion: v1").next().unwrap());
    let failed =
        lab.run(Tool::Helm3, &["install", "shop", &chart, "-n", &namespace, "--wait", "--timeout", "1s"]).exits(1);
    let log = folder.write("helm.log", failed.stderr);
    let report = settled(&lab, &["-n", &namespace, "--release", "shop", "--log", &log], &["database", "runner"]);
    assert_eq!(report.errors().len(), 2, "{report}");
    assert_mentions(
        &report.json["findings"],
        &["Helm release shop (failed) → Deployment web", "context deadline exceeded"],
    );

    let other = precheck(&["diagnose", "-n", &namespace, "--release", "other"]).on(&lab).report();
    other.assert_no_errors().assert_unchecked("workload", "not-modelled", &["no release other"]);
    let limited = precheck(&["diagnose", "-n", &namespace]).on_as_limited(&lab).report();
    limited.assert_no_errors().assert_unchecked("workload", "forbidden", &["Pod objects"]);
}

#[test]
#[ignore = "needs the lab"]
fn no_planted_secret_reaches_a_snapshot_or_a_report() {
    let (lab, folder) = (Lab::take(), Folder::new());
    let namespace = lab.namespace();
    let chart = folder.chart("web", &failure("planted-secrets"));
    lab.run(Tool::Helm4, &["install", "web", &chart, "-n", &namespace, "--set", "token=planted-in-helm-value"])
        .succeeds();
    lab.apply(
        &namespace,
        "{apiVersion: v1, kind: Secret, metadata: {name: applied}, stringData: {a: planted-in-last-applied}}",
    );
    let live = settled(&lab, &["-n", &namespace], &["exec format error", "Readiness probe"]);
    assert!(!live.json.to_string().contains("planted"), "{live}");

    let record = |flags: &[&str]| {
        let (file, mut text) = (folder.path("snapshot"), String::new());
        precheck(&["snapshot", &file, "-n", &namespace]).args(flags).on(&lab).succeeds();
        flate2::read::GzDecoder::new(std::fs::File::open(&file).unwrap()).read_to_string(&mut text).unwrap();
        let report = precheck(&["diagnose", "--snapshot", &file]).report();
        assert_mentions(&Value::from_iter(report.errors().into_iter().cloned()), &["exec format error"]);
        text
    };
    let plain = record(&[]);
    // The second is how any of them starts in base64.
    for secret in ["planted", "cGxhbnRl"] {
        assert_eq!(plain.find(secret).map(|start| &plain[start.saturating_sub(200)..start + 30]), None);
    }
    assert!(record(&["--include-logs"]).contains("logged planted-in-env"));
}
