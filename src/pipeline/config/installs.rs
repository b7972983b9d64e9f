//! The config's `installs`, as requests.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use walkdir::WalkDir;

use super::Config;
use crate::cluster::built_in;
use crate::input::trust::GIT_FOLDER;
use crate::input::{Input, InstallerName, Request, Values, paths};
use crate::installer::Options;
use crate::pipeline::ClusterChoice;
use crate::triage::glob;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Install")]
pub struct Listed {
    /// Its name in the report and in `after`. The default is the release, else the path.
    id: Option<String>,
    /// A file, a folder, a kustomization or a chart, as on the command line. With `*` or `**`, each match is an install.
    path: String,
    /// The URL of the repository that holds a remote chart.
    repo: Option<String>,
    /// The version of a remote chart.
    version: Option<String>,
    installer: Option<InstallerName>,
    namespace: Option<String>,
    /// The Helm release's name.
    release: Option<String>,
    /// Values files, each overriding those before it.
    #[serde(default)]
    values: Vec<String>,
    /// Single values, over those of the files.
    set: Option<Set>,
    /// What comes first: other entries by their id or path, or any other path.
    #[serde(default)]
    after: Vec<String>,
    /// A snapshot or a support dump to check against.
    pub(super) snapshot: Option<String>,
    /// The version of a bare cluster to check against, such as 1.34.
    #[schemars(extend("type" = ["string", "number"]))]
    kube_version: Option<String>,
    #[serde(default)]
    create_namespace: bool,
    server_side: Option<bool>,
    #[serde(default)]
    force_conflicts: bool,
    #[serde(default)]
    take_ownership: bool,
    #[serde(default)]
    no_hooks: bool,
    #[serde(default)]
    skip_crds: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Set {
    /// Each as for `--set`.
    Flags(Vec<String>),
    /// By keys such as `image.tag`. Each value keeps its type.
    Values(BTreeMap<String, serde_json::Value>),
}

impl Set {
    fn flags(&self) -> Vec<String> {
        match self {
            Self::Flags(flags) => flags.iter().map(|flag| format!("--set={flag}")).collect(),
            Self::Values(values) => values.iter().map(|(key, value)| format!("--set-json={key}={value}")).collect(),
        }
    }
}

/// A request, and the cluster that the config gives it.
pub struct Job {
    pub request: Arc<Request>,
    pub target: Option<ClusterChoice>,
}

impl Listed {
    fn id(&self) -> &str {
        self.id.as_ref().or(self.release.as_ref()).unwrap_or(&self.path)
    }

    /// One entry for each match of a pattern in `path`.
    fn expanded(&self, config: &Config) -> Result<Vec<Self>> {
        if !self.path.contains(['*', '?', '{']) || self.path.contains("://") || config.path(&self.path).exists() {
            return Ok(vec![self.clone()]);
        }
        let pattern = paths::shown(Path::new(&self.path));
        let (matcher, excluded, folder) = (glob(&pattern)?, config.excluded()?, config.folder());
        let depth = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };
        let (mut entries, mut matches) =
            (WalkDir::new(&folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter(), Vec::new());
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let path = paths::shown(entry.path().strip_prefix(&folder)?);
            let is_hidden = entry.file_name() == GIT_FOLDER || excluded.holds(entry.path());
            let may_install =
                entry.path().is_dir() || paths::has_extension(entry.path(), &["yaml", "yml", "json", "tgz"]);
            let is_match = !is_hidden && may_install && matcher.is_match(&path);
            if (is_match || is_hidden) && entry.file_type().is_dir() {
                entries.skip_current_dir();
            }
            matches.extend(is_match.then(|| Self { id: Some(path.clone()), path, ..self.clone() }));
        }
        ensure!(!matches.is_empty(), "nothing matches {}", self.path);
        Ok(matches)
    }

    fn snapshot_outside(&self, config: &Config) -> Option<Input> {
        let snapshot = config.path(self.snapshot.as_ref()?);
        (!config.trust.boundary.holds(&snapshot)).then_some(Input::Outside(snapshot))
    }

    fn target(&self, config: &Config) -> Result<Option<ClusterChoice>> {
        ensure!(self.snapshot.is_none() || self.kube_version.is_none(), "give a snapshot or a kube-version, not both");
        if self.snapshot_outside(config).is_some() {
            // The install is reported as unchecked, which takes no cluster.
            return Ok(Some(ClusterChoice::Bare(built_in::newest_version())));
        }
        let stored = self.snapshot.as_ref().map(|it| ClusterChoice::Stored(config.path(it)));
        Ok(stored.or(self.kube_version.clone().map(ClusterChoice::Bare)))
    }

    fn request(&self, config: &Config, shared: &Request, after: Vec<Arc<Request>>) -> Result<Request> {
        let boundary = &config.trust.boundary;
        let input =
            Input::in_folder(&config.folder(), &self.path, self.repo.as_deref(), self.version.as_deref(), boundary)?;
        let takes_values = input.is_chart() || matches!(input, Input::Outside(_));
        ensure!(
            self.values.is_empty() && self.set.is_none() || takes_values,
            "values need a chart, and {} is none",
            self.path
        );
        let input = self.snapshot_outside(config).unwrap_or(input);
        let files: Vec<_> = self.values.iter().map(|file| config.path(file)).collect();
        if let Some(absent) = files.iter().find(|file| boundary.holds(file) && !file.is_file()) {
            bail!("there is no values file {}", absent.display());
        }
        let Self { create_namespace, server_side, force_conflicts, take_ownership, no_hooks, skip_crds, .. } = *self;
        Ok(Request {
            inputs: vec![input],
            installer: self.installer,
            release: self.release.clone(),
            namespace: self.namespace.clone().or_else(|| shared.namespace.clone()),
            options: Options {
                create_namespace,
                server_side,
                force_conflicts,
                take_ownership,
                no_hooks,
                skip_crds,
                helm_driver: shared.options.helm_driver,
                ..Options::default()
            },
            values: Values {
                files: files.iter().map(|file| paths::shown(file)).collect(),
                settings: self.set.iter().flat_map(Set::flags).collect(),
                ..Values::default()
            },
            after: [shared.after.clone(), after].concat(),
            trust: config.trust.clone(),
            is_from_user: false,
            ..shared.clone()
        })
    }
}

/// One job for each install. `shared` gives what the command line adds to all of them.
pub fn jobs(config: &Config, shared: &Request) -> Result<Vec<Job>> {
    let (built, (open, by_id, by_path)) = (vec![None; config.installs.len()], Default::default());
    let mut builder = Builder { config, shared, built, open, by_id, by_path };
    for (index, listed) in config.installs.iter().enumerate() {
        builder.by_id.entry(listed.id()).or_default().push(index);
        builder.by_path.entry(&listed.path).or_insert(index);
    }
    let mut jobs = Vec::new();
    for (index, listed) in config.installs.iter().enumerate() {
        let target = listed.target(config).with_context(|| config.position("installs", index))?;
        jobs.extend(builder.requests(index)?.into_iter().map(|request| Job { request, target: target.clone() }));
    }
    Ok(jobs)
}

struct Builder<'a> {
    config: &'a Config,
    shared: &'a Request,
    built: Vec<Option<Vec<Arc<Request>>>>,
    /// The entries whose `after` is being followed.
    open: Vec<usize>,
    by_id: HashMap<&'a str, Vec<usize>>,
    by_path: HashMap<&'a str, usize>,
}

impl Builder<'_> {
    fn requests(&mut self, index: usize) -> Result<Vec<Arc<Request>>> {
        let (config, listed) = (self.config, &self.config.installs[index]);
        if let Some(requests) = &self.built[index] {
            return Ok(requests.clone());
        }
        let position = || config.position("installs", index);
        ensure!(!self.open.contains(&index), "{}: {} comes after itself", position(), listed.id());
        self.open.push(index);
        let after = listed.after.iter().map(|name| self.earlier(index, name)).collect::<Result<Vec<_>>>()?.concat();
        self.open.pop();
        let request = |one: Listed| {
            let request = one.request(config, self.shared, after.clone())?;
            let namesakes = self.by_id.get(one.id()).map_or(0, |all| all.partition_point(|other| *other < index));
            let id = if namesakes == 0 { one.id().to_owned() } else { format!("{}#{}", one.id(), namesakes + 1) };
            Ok(Arc::new(Request { id: Some(id), ..request }))
        };
        let requests = listed.expanded(config).and_then(|all| all.into_iter().map(request).collect());
        let requests = requests.with_context(position)?;
        Ok(self.built[index].insert(requests).clone())
    }

    fn earlier(&mut self, index: usize, name: &str) -> Result<Vec<Arc<Request>>> {
        let config = self.config;
        if let Some(&other) = self.by_id.get(name).and_then(|all| all.first()).or(self.by_path.get(name)) {
            return self.requests(other);
        }
        let unknown =
            || format!("{}: {name} is neither an install of this file nor a path", config.position("installs", index));
        Ok(vec![config.request(name, config.installs[index].namespace.clone()).with_context(unknown)?])
    }
}
