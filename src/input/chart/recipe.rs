//! Which chart to render, and with which values.

use std::path::{Path, PathBuf};

use derive_more::Display;

use super::{KeptValues, RemoteChart};
use crate::base::json::Value;
use crate::base::object::Origin;
use crate::base::redact::without_credentials;
use crate::base::text::shell_word;
use crate::input::paths;
use crate::installer::Options;

#[derive(Clone)]
pub struct ChartRecipe {
    pub location: Location,
    pub values: Values,
    /// The HelmRelease or Application behind which the chart stands. Its objects then point there.
    pub declared_at: Option<Origin>,
    /// The name to render with, where the installer keeps no release.
    pub release: Option<String>,
    pub omits_crds: bool,
    /// Each with the `patches` and `images` of a kustomization.
    pub post_renderers: Vec<Value>,
    pub post_renders_hooks: bool,
    /// What Flux puts after a plus in the chart's version.
    pub version_metadata: Option<String>,
    pub is_upgrade: bool,
    /// What `.Release.Revision` will be.
    pub revision: u64,
    /// What takes the place of the install's options if it is one.
    pub upgrade_options: Option<Options>,
    pub defaults: Defaults,
    /// What the chart is told in the place of the cluster's own.
    pub api_versions: Option<Vec<String>>,
}

/// What stands as the chart's `values.yaml`.
#[derive(Clone, Default)]
pub enum Defaults {
    #[default]
    Own,
    /// These files of the chart, merged.
    Files(Vec<String>),
    Given(Value),
}

impl ChartRecipe {
    pub fn new(location: Location, values: Values) -> Self {
        let (declared_at, release, omits_crds, post_renderers, is_upgrade) = Default::default();
        let (post_renders_hooks, upgrade_options, defaults, api_versions) = Default::default();
        Self {
            location,
            values,
            declared_at,
            release,
            omits_crds,
            post_renderers,
            post_renders_hooks,
            version_metadata: None,
            is_upgrade,
            revision: 1,
            upgrade_options,
            defaults,
            api_versions,
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let chart = if let Location::Local(path) = &self.location { Some(path.as_path()) } else { None };
        chart.into_iter().chain(self.values.files.iter().map(Path::new))
    }
}

#[derive(Clone, Display)]
pub enum Location {
    /// A folder or a package.
    #[display("{}", paths::shown(_0))]
    Local(PathBuf),
    Remote(RemoteChart),
}

impl Location {
    /// As Helm's command line names this version of the chart.
    pub(super) fn arguments(&self, version: &str) -> String {
        let name = shell_word(&self.to_string()).into_owned();
        let Self::Remote(chart) = self else { return name };
        let repository =
            chart.repository.as_ref().map(|url| format!(" --repo {}", shell_word(&without_credentials(url))));
        format!("{name}{} --version {}", repository.unwrap_or_default(), shell_word(version))
    }
}

/// In Helm's order: each overrides those before it. None of it may be printed.
#[derive(Clone, Default)]
pub struct Values {
    /// Files inside a packaged chart.
    pub in_chart: Vec<String>,
    /// One of those that the chart lacks is passed over.
    pub may_lack_files: bool,
    /// Each key that is set to the text of a file.
    pub file_settings: Vec<(String, PathBuf)>,
    /// `-` stands for `piped`, which never touches the disk.
    pub files: Vec<String>,
    pub piped: Option<String>,
    /// Whole flags, such as `--set=a=b`.
    pub settings: Vec<String>,
    /// Other flags for `helm template`, each as `--name=value`. Those that `helm pull` shares go to it too.
    pub helm_flags: Vec<String>,
    /// Flags of the user's Helm command whose effect is not predicted.
    pub unmodelled_flags: Vec<String>,
    /// What comes before all of these in an upgrade.
    pub kept: KeptValues,
}

impl Values {
    pub(super) fn has_post_renderer(&self) -> bool {
        self.helm_flags.iter().any(|flag| flag.starts_with("--post-renderer="))
    }
}
