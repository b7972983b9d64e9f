//! The formats for CI systems, and the packaging that uses them.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::harness::{BINARY, Folder, ROOT, Run, assert_mentions, data_file, precheck};

const REMOVED_API: &str = "# A budget\napiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: web}\n";

fn check(folder: &Folder) -> Run {
    precheck(&["check", "my app.yaml", "--kube-version", "1.34"]).dir(folder.root())
}

fn sarif_of(manifests: &str) -> Value {
    check(&Folder::with(&[("my app.yaml", manifests)])).args(&["-o", "sarif"]).exits(1).json()
}

/// A script of `packaging/`, with the system's tools.
fn script(name: &str, args: &[&str]) -> Run {
    Run::new(format!("{ROOT}/packaging/{name}")).args(args).path("/bin").path("/usr/bin")
}

#[test]
fn one_run_writes_several_formats() {
    let folder = Folder::with(&[("my app.yaml", REMOVED_API)]);
    let outputs =
        ["-o", "github", "-o", "junit=a.xml", "-o", "markdown=a.md", "-o", "sarif=a.sarif", "-o", "json=a.json"];
    check(&folder).args(&outputs).exits(1).assert_stdout(&["::error file=my app.yaml,line=2,"]);

    assert_mentions(&folder.read("a.xml"), &[r#"failures="1""#, "my app.yaml:2"]);
    assert_mentions(&folder.read("a.md"), &["## kube-precheck: FAIL", "my app.yaml:2"]);
    assert_mentions(&folder.read("a.sarif"), &[r#""uri": "my%20app.yaml""#, r#""startLine": 2"#]);
    let schema = serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap();
    jsonschema::validate(&schema, &serde_json::from_str(&folder.read("a.json")).unwrap()).unwrap();
}

#[test]
fn a_fingerprint_survives_a_move_but_not_another_cause() {
    let fingerprint = |manifests: &str| sarif_of(manifests)["runs"][0]["results"][0]["partialFingerprints"].take();
    assert_eq!(fingerprint(REMOVED_API), fingerprint(&format!("\n\n{REMOVED_API}")));
    assert_ne!(
        fingerprint(REMOVED_API),
        fingerprint("{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}")
    );
}

#[test]
#[ignore = "needs the lab"]
fn sarif_fits_the_oasis_schema() {
    // The schema's pattern for languages has a stray bracket, which a strict reader refuses.
    let schema = serde_json::from_str(&data_file("sarif-schema", "schema.json").replace("]?$", "?$")).unwrap();
    let unchecked = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}";
    let sarif = sarif_of(&format!("{REMOVED_API}---\n{}---\n{unchecked}", REMOVED_API.replace("web", "api")));
    assert!(sarif["runs"][0]["results"][0]["relatedLocations"][0].is_object(), "{sarif}");
    assert!(sarif["runs"][0]["invocations"][0]["toolExecutionNotifications"][0].is_object(), "{sarif}");
    jsonschema::validate(&schema, &sarif).unwrap();
}

#[test]
fn the_action_annotates_and_writes_a_summary() {
    let folder = Folder::with(&[("my app.yaml", REMOVED_API)]);
    symlink(BINARY, folder.path("kube-precheck")).unwrap();
    let action = |paths, version| {
        let run = script("action/check", &[]).dir(folder.root()).path(folder.root());
        run.env("GITHUB_STEP_SUMMARY", "summary.md").env("INPUT_PATHS", paths).env("INPUT_KUBE_VERSION", version)
    };
    action("my app.yaml\n", "1.34").exits(1).assert_stdout(&["FAIL", "::error file=my app.yaml,line=2,"]);
    assert_mentions(&folder.read("summary.md"), &["## kube-precheck: FAIL"]);
    action("", "1.24").exits(0);
}

#[test]
fn a_release_gets_a_krew_manifest_with_its_checksums() {
    let folder = Folder::with(&[("build/kube-precheck", "program"), ("build/kube-precheck.exe", "program")]);
    let (build, dist) = (folder.path("build"), folder.path("dist"));
    let index = || script("index", &[&dist, "https://example.com/repository", "v1.2.3"]);
    for platform in ["linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64"] {
        script("archive", &[&build, platform, &dist]).succeeds();
    }
    index().exits(1).assert_stderr(&["windows-amd64"]);
    script("archive", &[&build, "windows-amd64", &dist]).succeeds();
    index().succeeds();

    let manifest: Value = serde_yaml::from_str(&folder.read("dist/precheck.yaml")).unwrap();
    assert_eq!(manifest["spec"]["version"], "v1.2.3");
    for index in 0..5 {
        let [uri, sum, bin] =
            ["uri", "sha256", "bin"].map(|key| manifest["spec"]["platforms"][index][key].as_str().unwrap());
        let name = uri.strip_prefix("https://example.com/repository/releases/download/v1.2.3/").unwrap();
        let bytes = std::fs::read(format!("{dist}/{name}")).unwrap();
        assert_eq!(sum, hex::encode(<sha2::Sha256 as sha2::Digest>::digest(&bytes)));
        let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(&bytes[..]));
        let files: Vec<_> = archive.entries().unwrap().map(|it| it.unwrap().path().unwrap().into_owned()).collect();
        assert!(files.contains(&bin.into()) && files.contains(&"LICENSE".into()), "{files:?}");
    }
}
