//! The user's `helm`.

use std::env;
use std::process::Command;
use std::sync::OnceLock;

use super::fetch::Fetcher;
use crate::input::tool;
use crate::install::Installer;

#[derive(Default)]
pub struct Helm {
    /// The flags that take Helm to the cluster under check. With none, `lookup` finds nothing.
    pub connection: Option<Vec<String>>,
    pub(super) fetcher: Fetcher,
    installer: OnceLock<Installer>,
}

impl Helm {
    pub fn new(connection: Option<Vec<String>>) -> Self {
        Self { connection, ..Self::default() }
    }

    /// The major version on `PATH`, else 4.
    pub fn installer(&self) -> Installer {
        *self.installer.get_or_init(|| match tool::run(command().args(["version", "--short"]), "") {
            Ok(Ok(version)) if version.starts_with("v3") => Installer::Helm3,
            _ => Installer::Helm4,
        })
    }
}

/// Helm tells its plugins where it is.
pub fn command() -> Command {
    Command::new(env::var_os("HELM_BIN").filter(|path| !path.is_empty()).unwrap_or_else(|| "helm".into()))
}
