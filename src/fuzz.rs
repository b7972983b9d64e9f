//! What `scripts/fuzz` feeds its bytes to: each reader of ours, and then all that takes what it read.

use std::cell::RefCell;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use crate::base::{file, yaml};
use crate::cluster::built_in::BuiltIn;
use crate::cluster::store::Store;
use crate::cluster::{dump, snapshot};
use crate::diagnose::{Diagnosis, Scope, no_cluster};
use crate::facts::Driver;
use crate::facts::{Answer, Backend, Known, Query, Target};
use crate::input::Loaded;
use crate::input::Manifests;
use crate::installer::{Install, Installer};
use crate::k8s::quantity::Quantity;
use crate::knowledge::catalog::Catalog;
use crate::pipeline::Pipeline;
use crate::report::{self, Report};

type Reader = fn(&[u8]);

const READERS: [(&str, Reader); 5] =
    [("manifests", manifests), ("logs", logs), ("quantities", quantities), ("dumps", dumps), ("snapshots", snapshots)];

thread_local! {
    static DIAGNOSIS: RefCell<Diagnosis> = RefCell::new(Diagnosis::new(Catalog::built_in()));
}

#[cfg(feature = "fuzz")]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = std::env::var("READER").unwrap_or_default();
    let (_, read) = READERS.iter().find(|(known, _)| *known == name).expect("READER names a reader");
    let run = || {
        read(bytes);
        Ok(())
    };
    crate::base::panics::as_errors(run).unwrap_or_else(|panic| {
        eprintln!("{panic}");
        std::process::abort()
    });
});

fn manifests(bytes: &[u8]) {
    use Installer::{ArgoCd, Flux, Helm3, Helm4, Kubectl};
    static DEMO: LazyLock<Store> = LazyLock::new(|| snapshot::read(&testdata("demo/cluster.snapshot")).unwrap().0);
    let text = file::read_from(bytes).unwrap();
    for document in yaml::split(&text) {
        assert_ne!(yaml::is_read_alike(&text[document.range]), Some(false));
    }
    let Manifests { objects, problems, .. } = Manifests::parse("input", &text);
    let installer = [Kubectl, Helm3, Helm4, ArgoCd, Flux][bytes.len() % 5];
    let install = Install { installer, problems, ..Install::new("input", "default", objects) };
    let cluster: Box<dyn Backend> =
        if bytes.len().is_multiple_of(7) { Box::new(BuiltIn::new("1.34").unwrap()) } else { Box::new(&*DEMO) };
    if !install.objects.is_empty() {
        check(&mut Driver::new(cluster), install);
    }
}

fn logs(bytes: &[u8]) {
    diagnose(&mut no_cluster(), Some(&file::read_from(bytes).unwrap()));
}

fn quantities(bytes: &[u8]) {
    let Some(amount) = Quantity::parse(&String::from_utf8_lossy(bytes)) else { return };
    assert_eq!(Quantity::parse(&amount.exact()), Some(amount));
    assert!(Quantity::parse(&amount.display("memory")).is_some());
    assert_eq!(amount.times(usize::MAX) + amount - amount, amount.times(usize::MAX));
    assert!(amount.fits_into(amount) <= 1 && amount.units().signum() * amount.milli().signum() as i64 >= 0);
}

/// The bytes are paths and contents in turn, with a zero between them. An archive's checksums would stop mutations.
fn dumps(bytes: &[u8]) {
    let mut archive = tar::Builder::new(NamedTempFile::new().unwrap());
    let mut parts = bytes.split(|&byte| byte == 0);
    while let (Some(path), Some(content)) = (parts.next(), parts.next()) {
        let mut header = tar::Header::new_ustar();
        header.set_size(content.len() as u64);
        if archive.append_data(&mut header, &*String::from_utf8_lossy(path), content).is_err() {
            return;
        }
    }
    if let Ok(store) = dump::read(archive.into_inner().unwrap().path()) {
        use_as_cluster(store);
    }
}

/// The bytes are the JSON inside the gzip.
fn snapshots(bytes: &[u8]) {
    let mut packer = GzEncoder::new(NamedTempFile::new().unwrap(), Compression::none());
    packer.write_all(bytes).unwrap();
    if let Ok((store, _)) = snapshot::read(packer.finish().unwrap().path()) {
        use_as_cluster(store);
    }
}

fn use_as_cluster(store: Store) {
    static DEMO: LazyLock<Manifests> = LazyLock::new(|| {
        let files = ["driver", "monitor", "trainer"].map(|name| testdata(&format!("demo/manifests/{name}.yaml")));
        Manifests::read_all(&files).ok().unwrap()
    });
    let driver = &mut Driver::new(Box::new(store));
    check(driver, Install::new("demo", "default", DEMO.objects.clone()));
    diagnose(driver, None);
    Pipeline::default().nodes(driver).iter().for_each(render);
}

fn check(driver: &mut Driver, install: Install) {
    render(&Pipeline::default().check_on(driver, Loaded { installs: vec![Arc::new(install)], ..Loaded::default() }).0);
}

fn diagnose(driver: &mut Driver, log: Option<&str>) {
    let scope = log.is_none().then(|| Scope { namespaces: vec![None], release: None });
    DIAGNOSIS.with_borrow_mut(|diagnosis| {
        diagnosis.forget_logs();
        log.into_iter().for_each(|log| diagnosis.add_log("log", log));
        render(&Pipeline::default().diagnose(driver, diagnosis, scope.as_ref()));
    });
}

/// Whatever the input held, the JSON is JSON and the table cannot drive a terminal.
fn render(report: &Report) {
    serde_json::from_str::<serde::de::IgnoredAny>(&report::json::render(report)).unwrap();
    let table = anstream::adapter::strip_str(&report::table::render(report, report::Gate::default(), 80)).to_string();
    assert_eq!(table.chars().find(|&letter| crate::base::text::is_unprintable(letter)), None);
}

fn testdata(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(name)
}

impl Backend for &'static Store {
    fn target(&self) -> Target {
        self.target.clone()
    }

    fn answer_at_once(&self, query: &Query) -> Option<Known<Answer>> {
        Some(self.answer_one(query))
    }
}

#[test]
fn what_once_broke_a_reader_no_longer_does() {
    let mut count = 0;
    for (name, read) in READERS {
        for file in std::fs::read_dir(testdata("fuzz").join(name)).into_iter().flatten() {
            read(&std::fs::read(file.unwrap().path()).unwrap());
            count += 1;
        }
    }
    assert!(count > 0);
}
