//! A bare cluster of one Kubernetes version, built into the binary: `--kube-version`.

mod installers;
mod schemas;
mod served;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::{Context, ensure};
use jiff::Timestamp;

pub use installers::installer_schema;
pub use schemas::{recorded_minor, schema_document};
pub use served::has_group;

use super::store::Store;
use crate::facts::{Answer, Backend, Discovery, Known, Query, Reason, ServerVersion, Source, Target, Unknown};

const OLDEST_MINOR: u32 = 16;

pub struct BuiltIn {
    store: Store,
    minor: u32,
}

impl BuiltIn {
    /// `version` is `1.34`, `v1.34.2` or a server's own, such as `v1.31.0-eks-a737599`.
    pub fn new(version: &str) -> anyhow::Result<Self> {
        let (version, minor) = parse_version(version)?;
        let target = Target::of(Source::BuiltIn, Timestamp::now());
        let mut store = Store::new(target, |_| only_a_cluster_knows());
        store.discovery = Some(Arc::new(discovery(Some(minor))));
        store.version = Some(version);
        Ok(Self { store, minor })
    }
}

/// The newest version whose schemas are built in.
pub fn newest_version() -> String {
    format!("1.{}", recorded_minor(u32::MAX))
}

impl Backend for BuiltIn {
    fn target(&self) -> Target {
        self.store.target()
    }

    fn answer_at_once(&self, query: &Query) -> Option<Known<Answer>> {
        Some(match query {
            Query::Schema { api_version } => Ok(Answer::Schema(Arc::new(schema_document(self.minor, api_version)))),
            Query::Send(_) => Err(only_a_cluster_knows()),
            _ => self.store.answer_one(query),
        })
    }
}

/// What a bare cluster of this minor version serves; with none, of the newest that is recorded.
pub fn discovery(minor: Option<u32>) -> Discovery {
    let resources = served::at(minor.unwrap_or(recorded_minor(u32::MAX))).collect();
    Discovery { resources, built_in_only: true, ..Discovery::default() }
}

/// One wording for every gap, so that the report has one note.
pub fn only_a_cluster_knows() -> Unknown {
    let message = "there is no cluster, so its nodes, namespaces, Secrets, policies and other API groups are unknown";
    Unknown::new(
        Reason::NotRequested,
        message,
        "Run against the cluster or a --snapshot of it. Give other groups' CRDs with --crds.",
    )
}

fn parse_version(text: &str) -> anyhow::Result<(ServerVersion, u32)> {
    let number = text.strip_prefix('v').unwrap_or(text);
    let patch = if number.matches('.').count() == 1 { ".0" } else { "" };
    let version = semver::Version::parse(&format!("{number}{patch}")).ok().filter(|version| version.major == 1);
    let version =
        version.with_context(|| format!("--kube-version {text:?} is not a version such as 1.34 or v1.34.2"))?;
    let minor = u32::try_from(version.minor)?;
    ensure!(minor >= OLDEST_MINOR, "--kube-version {text} is too old: the oldest known version is 1.{OLDEST_MINOR}");
    Ok((ServerVersion(format!("v{version}")), minor))
}
