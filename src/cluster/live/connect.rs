//! From a kubeconfig to a client, by kubectl's rules.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use http::header::{HeaderValue, USER_AGENT};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};

use super::{Overrides, transport};
use crate::progress;

/// A person at a terminal may have to sign in through a browser first.
const SIGN_IN_TIME: Duration = Duration::from_secs(300);

#[derive(Clone, Default)]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub impersonate: Option<String>,
    pub impersonate_groups: Vec<String>,
    /// The deadline of each request, retries included.
    pub timeout: Duration,
    pub overrides: Overrides,
}

impl Connection {
    /// The client's settings, and the name of the context that they come from.
    pub(super) async fn configure(&self) -> Result<(Config, Option<String>)> {
        let (mut config, context) = match self.overrides.apply(self.read_kubeconfig()?) {
            Some(kubeconfig) => {
                let context = self.context.clone().or(kubeconfig.current_context.clone());
                let options = KubeConfigOptions { context: context.clone(), ..Default::default() };
                (
                    Config::from_custom_kubeconfig(kubeconfig, &options).await.context("cannot use the kubeconfig")?,
                    context,
                )
            }
            None if self.context.is_none() && std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
                (Config::incluster().context("cannot use the pod's service account")?, None)
            }
            None => {
                bail!("no kubeconfig found. Give --kubeconfig, or work without a cluster: --snapshot or --kube-version")
            }
        };
        if self.impersonate.is_some() {
            config.auth_info.impersonate.clone_from(&self.impersonate);
        }
        if !self.impersonate_groups.is_empty() {
            config.auth_info.impersonate_groups = Some(self.impersonate_groups.clone());
        }
        // The crate's own policy would retry a dead aggregated API for minutes.
        config.default_retry = false;
        config
            .headers
            .push((USER_AGENT, HeaderValue::from_static(concat!("kube-precheck/", env!("CARGO_PKG_VERSION")))));
        Ok((config, context))
    }

    /// Building a client runs the exec plugin, which blocks and has no deadline of its own.
    pub(super) async fn sign_in(&self, config: Config) -> Result<Client> {
        let patience = if std::io::stderr().is_terminal() { SIGN_IN_TIME.max(self.timeout) } else { self.timeout };
        // The plugin may ask for a password, so it has the terminal to itself.
        progress::hide();
        let building = tokio::task::spawn_blocking(|| transport::client(config));
        let built = tokio::time::timeout(patience, building).await;
        let built = built.map_err(|_| anyhow!("the kubeconfig's credential plugin gave no answer in {patience:?}"))?;
        built?.context("cannot get credentials from the kubeconfig")
    }

    fn read_kubeconfig(&self) -> Result<Option<Kubeconfig>> {
        let paths: Vec<PathBuf> =
            match (&self.kubeconfig, std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty())) {
                (Some(named), _) => vec![named.clone()],
                (None, Some(list)) => std::env::split_paths(&list).filter(|path| path.exists()).collect(),
                (None, None) => std::env::home_dir()
                    .map(|home| home.join(".kube/config"))
                    .filter(|it| it.exists())
                    .into_iter()
                    .collect(),
            };
        paths.iter().try_fold(None, |merged: Option<Kubeconfig>, path| {
            // The parser's own message can quote a line that holds a token.
            let next = Kubeconfig::read_from(path).map_err(|error| match error {
                kube::config::KubeconfigError::ReadConfig(cause, _) => {
                    anyhow!("cannot read {}: {cause}", path.display())
                }
                _ => anyhow!("{} is not a valid kubeconfig; `kubectl config view` says why", path.display()),
            })?;
            Ok(Some(match merged {
                Some(first) => first.merge(next)?,
                None => next,
            }))
        })
    }
}
