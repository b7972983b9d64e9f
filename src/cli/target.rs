//! The flags that say which cluster to ask, and the back end that they lead to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use jiff::SignedDuration;

use crate::cluster::Backend;
use crate::cluster::built_in::BuiltIn;
use crate::cluster::dump;
use crate::cluster::host_root::{HostRoot, WithHostRoots};
use crate::cluster::live::{Connection, Live, Overrides, Reach};
use crate::cluster::probe::Probe;
use crate::cluster::snapshot;
use crate::cluster::store::Store;
use crate::facts::List;
use crate::object::Kind;
use crate::run::Driver;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterArgs {
    /// The kubeconfig to use, in place of KUBECONFIG and ~/.kube/config
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context to use
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
    /// The namespace, in place of the context's
    #[arg(short, long, value_name = "NAME")]
    pub namespace: Option<String>,
    /// The user to impersonate
    #[arg(long = "as", value_name = "USER")]
    pub impersonate: Option<String>,
    /// A group to impersonate; repeatable
    #[arg(long = "as-group", value_name = "GROUP", requires = "impersonate")]
    pub impersonate_groups: Vec<String>,
    /// The deadline of each request, such as 10s or 2m
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_timeout)]
    pub request_timeout: Duration,
    /// Send only GETs: no dry runs, and this identity's rights are not judged
    #[arg(long)]
    pub read_only: bool,
    /// Ask the kubelets whether host paths exist, with pods that never run
    #[arg(long, conflicts_with = "read_only")]
    pub probe_hosts: bool,
    /// The namespace of those pods, in place of a temporary one
    #[arg(long, value_name = "NAME", requires = "probe_hosts")]
    pub probe_namespace: Option<String>,
    /// Read a node's files from a mount or copy of its root; repeatable
    #[arg(long = "host-root", value_name = "NODE=DIR")]
    pub host_roots: Vec<HostRoot>,
    /// List each request on stderr
    #[arg(short, long)]
    pub verbose: bool,
    #[arg(skip)]
    pub overrides: Overrides,
}

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Instead of a cluster")]
pub struct StoredArgs {
    /// A file from `kube-precheck snapshot`, or a support dump
    #[arg(long, value_name = "PATH", conflicts_with = "probe_hosts")]
    pub snapshot: Option<PathBuf>,
    /// A bare cluster of this version, such as 1.34, with no connection
    #[arg(long, value_name = "VERSION", conflicts_with = "snapshot")]
    pub kube_version: Option<String>,
}

/// A cluster that is ready for queries.
pub struct Opened {
    pub driver: Driver,
    /// `-n`, else the context's, else `default`.
    pub namespace: String,
}

impl ClusterArgs {
    pub fn open(&self, stored: &StoredArgs) -> Result<Opened> {
        let (cluster, namespace): (Box<dyn Backend>, _) = match (&stored.snapshot, &stored.kube_version) {
            (Some(path), _) => {
                let (store, namespace) = read_stored(path)?;
                (Box::new(store), namespace)
            }
            (None, Some(version)) => (Box::new(BuiltIn::new(version)?), "default".to_owned()),
            (None, None) => {
                let probe = self.probe_hosts.then(|| Probe { namespace: self.probe_namespace.clone() });
                let reach = Reach { read_only: self.read_only, verbose: self.verbose, probe };
                let live = Live::connect(&self.connection(), &reach)?;
                let namespace = live.namespace.clone();
                (Box::new(live), namespace)
            }
        };
        let driver = Driver::new(Box::new(WithHostRoots { cluster, roots: self.host_roots.clone() }));
        Ok(Opened { driver, namespace: self.namespace.clone().unwrap_or(namespace) })
    }

    /// The flags that take Helm to the same cluster, as the same user.
    pub fn helm_flags(&self) -> Vec<String> {
        let kubeconfig = self.kubeconfig.iter().map(|file| format!("--kubeconfig={}", file.display()));
        let context = self.context.iter().map(|context| format!("--kube-context={context}"));
        let user = self.impersonate.iter().map(|user| format!("--kube-as-user={user}"));
        let groups = self.impersonate_groups.iter().map(|group| format!("--kube-as-group={group}"));
        kubeconfig.chain(context).chain(user).chain(groups).collect()
    }

    fn connection(&self) -> Connection {
        Connection {
            kubeconfig: self.kubeconfig.clone(),
            context: self.context.clone(),
            impersonate: self.impersonate.clone(),
            impersonate_groups: self.impersonate_groups.clone(),
            timeout: self.request_timeout,
            overrides: self.overrides.clone(),
        }
    }
}

/// A snapshot or a dump, and its default namespace.
fn read_stored(path: &Path) -> Result<(Store, String)> {
    let (mut store, namespace) =
        if snapshot::is_snapshot(path) { snapshot::read(path)? } else { (dump::read(path)?, "default".to_owned()) };
    let has_pods = |list: &&List| **list == List::new(&Kind::POD, list.namespace.as_deref());
    let recorded: BTreeSet<_> = store.complete.iter().filter(has_pods).map(|list| list.namespace.clone()).collect();
    store.target.recorded_namespaces = if recorded.contains(&None) { vec![None] } else { Vec::from_iter(recorded) };
    Ok((store, namespace))
}

/// As for kubectl, a bare number is seconds. Its 0 means no deadline; here every request has one.
fn parse_timeout(text: &str) -> Result<Duration> {
    let timeout = match text.parse() {
        Ok(seconds) => Duration::from_secs(seconds),
        Err(_) => text.parse::<SignedDuration>()?.try_into()?,
    };
    Ok(if timeout.is_zero() { DEFAULT_TIMEOUT } else { timeout })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timeouts_read_as_for_kubectl() {
        for (text, millis) in [("5", 5000), ("1m30s", 90_000), ("250ms", 250), ("1.5s", 1500), ("0", 30_000)] {
            assert_eq!(parse_timeout(text).unwrap(), Duration::from_millis(millis), "{text}");
        }
        assert!(parse_timeout("-1s").is_err());
    }
}
