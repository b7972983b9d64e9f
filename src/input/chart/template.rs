//! The run of `helm template`: what it is told of the cluster, and what it may reach.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::process::Command;

use super::files::ChartFiles;
use super::{HelmConnection, Render, api_versions_of, cannot_run, failure, helm, lookup, schema_references};
use crate::base::finding::{CheckId, Unchecked};
use crate::base::object::Kind;
use crate::base::scratch::Scratch;
use crate::facts::{Reason, Resource};
use crate::input::manifest::Manifests;
use crate::input::recipe::Failure;
use crate::input::sandbox::Sandbox;
use crate::input::{cache, paths, tool};
use crate::installer::{Install, Installer};

impl Render<'_> {
    /// A real install renders after it has sent `crds/`, and after the installs before it.
    pub(super) fn api_versions(&self, install: &Install, files: &ChartFiles) -> BTreeSet<String> {
        if !mentions(files, "APIVersions") {
            return BTreeSet::new();
        }
        if let Some(given) = &self.recipe.api_versions {
            return given.iter().cloned().collect();
        }
        let sends_crds = (!self.recipe.is_upgrade || install.options.replaces_crds.is_some())
            && !install.options.skip_crds
            && !install.behaviour().only_templates_charts;
        let own = files.texts_in("crds").filter(|_| sends_crds).flat_map(|text| Manifests::parse("", &text).objects);
        let earlier = Install::with_predecessors(&install.after).into_iter().flat_map(|it| it.objects.iter().cloned());
        let mut api_versions = self.tools.capabilities.api_versions.clone();
        for crd in own.chain(earlier).filter(|object| Kind::CRD.matches(&**object)) {
            api_versions.extend(Resource::defined_by(&crd.body).flat_map(|resource| api_versions_of(&resource)));
        }
        api_versions
    }

    pub(super) fn how_to_look_up(&self) -> &'static str {
        match (self.tools.helm.connection.is_some(), self.tools.trust.boundary.is_open()) {
            (true, true) => "Helm's own dry run failed: fix the other findings, and use the installer's rights.",
            (true, false) => "If you trust the chart with the cluster's Secrets, pass --trust-input.",
            (false, true) => "Check against the live cluster.",
            (false, false) => "If you trust the chart with its Secrets, check against the cluster with --trust-input.",
        }
    }
}

/// A chart that is ready for Helm.
pub struct Template<'a> {
    pub render: &'a Render<'a>,
    pub files: &'a ChartFiles,
    pub api_versions: &'a BTreeSet<String>,
}

impl Template<'_> {
    /// Where `lookup` cannot be answered, the chart is rendered without the cluster.
    pub(super) fn run(&self, install: &mut Install, path: &Path) -> Result<String, Failure> {
        let Self { render, files, .. } = self;
        let looks_up = !install.behaviour().only_templates_charts
            && files.texts_in("templates").any(|it| lookup::is_called_in(&it));
        let may_look_up = render.tools.trust.boundary.is_open();
        if let Some(connection) = render.tools.helm.connection.as_ref().filter(|_| looks_up && may_look_up) {
            match self.run_helm(install, path, Some(connection)).map_err(cannot_run)? {
                Ok(text) => return Ok(text),
                Err(complaint) if failure::is_from_template(&complaint) => {
                    return Err(render.explain(install, &complaint, files, false));
                }
                Err(_) => {}
            }
            if let Some(text) = self.run_unresolved(install, connection).map_err(cannot_run)? {
                return Ok(text);
            }
        }
        let entry = self.cache_entry(install);
        let outcome = match entry.as_ref().and_then(cache::Entry::read) {
            Some(text) => Ok(text),
            None => (self.run_helm(install, path, None).map_err(cannot_run)?)
                .inspect(|text| entry.iter().for_each(|entry| entry.write(text))),
        };
        let text = outcome.map_err(|complaint| render.explain(install, &complaint, files, looks_up))?;
        if looks_up {
            let reason =
                if render.tools.helm.connection.is_some() { Reason::NotModelled } else { Reason::NotRequested };
            let message = "the chart calls `lookup`, and was rendered as if that found nothing";
            install.problems.skip(Unchecked::new(CheckId::Input, reason, message, render.how_to_look_up()));
        }
        Ok(text)
    }

    /// Whether Helm needs no connection, and no file of the user's but the values files.
    fn can_be_confined(&self) -> bool {
        let values = &self.render.recipe.values;
        !self.render.tools.trust.is_full()
            && !values.has_post_renderer()
            && schema_references::farthest(self.files) == schema_references::Target::Itself
            && !values.files.iter().any(|name| name.contains("://"))
            && !values.settings.iter().any(|flag| flag.starts_with("--set-file"))
    }

    pub(super) fn command(&self, install: &Install, path: &Path, connection: Option<&HelmConnection>) -> Command {
        let Render { recipe, tools, .. } = self.render;
        let values = &recipe.values;
        let mut helm = helm::command();
        helm.arg("template").arg(format!("--namespace={}", install.namespace));
        helm.args((!recipe.omits_crds).then_some("--include-crds"));
        helm.args(tools.capabilities.version.iter().map(|version| format!("--kube-version={version}")));
        helm.args(self.api_versions.iter().map(|api_version| format!("-a={api_version}")));
        helm.args(recipe.is_upgrade.then_some("--is-upgrade"));
        let in_chart = values.in_chart.iter().filter_map(|file| paths::within(path, file));
        helm.args(in_chart.map(|file| helm::values_flag(&file.to_string_lossy())));
        helm.args(values.files.iter().map(|file| helm::values_flag(file)));
        // Helm would read a further file for each comma, in the key or in the path.
        let escaped = |text: &str| text.replace('\\', "\\\\").replace(',', "\\,");
        let file_settings = values.file_settings.iter().filter(|(key, _)| !key.contains([',', '=']));
        helm.args(
            file_settings
                .map(|(key, file)| format!("--set-file={key}={}", escaped(&paths::shown(&paths::identity(file))))),
        );
        helm.args(&values.settings).args(&values.helm_flags);
        if let Some(connection) = connection {
            connection.apply(helm.arg("--dry-run=server"));
            helm.args((tools.helm.installer() == Installer::Helm4).then_some("--take-ownership"));
        }
        helm.arg("--").args(recipe.release.as_ref().or(install.release.as_ref())).arg(paths::identity(path));
        helm
    }

    fn run_helm(&self, install: &Install, path: &Path, cluster: Option<&HelmConnection>) -> io::Result<tool::Printed> {
        let (mut helm, values) = (self.command(install, path, cluster), &self.render.recipe.values);
        let scratch = (cluster.is_none() && self.can_be_confined()).then(Scratch::new).transpose()?;
        let sandbox = scratch.as_ref().map(|scratch| {
            let boundary = self.render.tools.trust.boundary.clone().and([path]);
            Sandbox { boundary, scratch: scratch.path(), helpers: Vec::new() }
        });
        tool::run_in(sandbox.as_ref(), &mut helm, values.piped.as_deref().unwrap_or_default())
    }
}

fn mentions(files: &ChartFiles, word: &str) -> bool {
    files.texts_in("templates").any(|text| text.contains(word))
}
