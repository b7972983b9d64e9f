//! Charts in a repository or a registry, pulled by the user's `helm` with their credentials.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fs, io};

use derive_more::Display;
use sha2::{Digest, Sha256};

use super::helm;
use crate::base::redact::without_credentials;
use crate::base::scratch::Scratch;
use crate::input::{cache, tool};

const PULL_FLAGS: [&str; 11] = [
    "--ca-file",
    "--cert-file",
    "--devel",
    "--insecure-skip-tls-verify",
    "--key-file",
    "--keyring",
    "--pass-credentials",
    "--password",
    "--plain-http",
    "--username",
    "--verify",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Display)]
#[display("{}", without_credentials(reference))]
pub struct RemoteChart {
    /// `repo/name`, `oci://...`, the URL of a package, or a bare name beside `repository`.
    pub reference: String,
    pub repository: Option<String>,
    pub version: Option<String>,
}

impl RemoteChart {
    /// The chart `name` of a repository that is given by its URL, or by its alias after `@`.
    pub fn in_repository(url: &str, name: &str, version: Option<&str>) -> Self {
        let version = version.map(str::to_owned);
        match url.strip_prefix('@').or(url.starts_with("oci://").then_some(url)) {
            Some(base) => {
                Self { reference: format!("{}/{name}", base.trim_end_matches('/')), repository: None, version }
            }
            None => Self { reference: name.to_owned(), repository: Some(url.to_owned()), version },
        }
    }

    /// Only a full address and one exact version name the same package in every run.
    fn is_pinned(&self) -> bool {
        let is_exact = |version: &str| semver::Version::parse(version.trim_start_matches('v')).is_ok();
        let has_address = self.repository.is_some() || self.reference.contains("://");
        has_address && (self.version.as_deref().is_some_and(is_exact) || self.reference.contains("@sha256:"))
    }

    pub fn cached(&self) -> Option<Package> {
        let path = cache::find(cache::CHARTS, &self.file_name()).filter(|_| self.is_pinned())?;
        Some(Package { path, _scratch: None })
    }

    fn file_name(&self) -> String {
        let parts = [Some(&self.reference), self.repository.as_ref(), self.version.as_ref()];
        let key = parts.map(|part| part.map_or("", String::as_str)).join("\n");
        format!("{}.tgz", hex::encode(Sha256::digest(key)))
    }
}

#[derive(Clone)]
pub struct Package {
    pub path: PathBuf,
    /// Keeps a package that is not cached until its last user is done.
    _scratch: Option<Arc<Scratch>>,
}

type Pulled = Result<Package, String>;

/// Pulls each chart once a run, and a pinned one once for good.
#[derive(Default)]
pub struct Fetcher {
    pulled: Mutex<HashMap<RemoteChart, Arc<OnceLock<Pulled>>>>,
}

impl Fetcher {
    pub fn fetch(&self, chart: &RemoteChart, flags: &[String]) -> Pulled {
        let slot = self.pulled.lock().unwrap_or_else(PoisonError::into_inner).entry(chart.clone()).or_default().clone();
        let pull = || pull(chart, flags).unwrap_or_else(|error| Err(format!("helm pull: {error}")));
        slot.get_or_init(pull).clone()
    }
}

fn pull(chart: &RemoteChart, flags: &[String]) -> io::Result<Pulled> {
    let scratch = Scratch::new()?;
    let mut helm = helm::command();
    helm.arg("pull").arg("--destination").arg(scratch.path());
    helm.args(flags.iter().filter(|flag| PULL_FLAGS.contains(&flag.split('=').next().unwrap_or_default())));
    helm.args(chart.repository.iter().map(|url| format!("--repo={url}")));
    helm.args(chart.version.iter().map(|version| format!("--version={version}")));
    if let Err(complaint) = tool::run(helm.arg("--").arg(&chart.reference), "")? {
        return Ok(Err(tool::error_of(&complaint)));
    }
    let mut files = fs::read_dir(scratch.path())?.flatten().map(|entry| entry.path());
    let path = files.find(|path| path.extension().is_none_or(|extension| extension != "prov"));
    let path = path.ok_or(io::ErrorKind::NotFound)?;
    if chart.is_pinned() {
        cache::keep(cache::CHARTS, &chart.file_name(), |partial| fs::copy(&path, partial).map(drop));
    }
    Ok(Ok(Package { path, _scratch: Some(Arc::new(scratch)) }))
}
