//! Renders a chart with the user's `helm`, as an install on the target cluster would.

mod caching;
mod crds;
mod dependencies;
mod failure;
mod fetch;
mod files;
pub mod guard;
mod helm;
mod kept;
mod lookup;
mod misspelt;
mod prelude;
mod recipe;
mod schema_references;
mod streams;
mod template;
mod template_lines;
mod unresolved_kinds;
mod usage;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub use fetch::RemoteChart;
use files::ChartFiles;
pub use helm::{Helm, HelmConnection, helm_program, version as helm_version};
pub use kept::KeptValues;
use prelude::Prelude;
pub use recipe::{ChartRecipe, Defaults, Location, Values};
pub use streams::merge as merge_values;
use template::Template;

use super::manifest::Manifests;
use super::recipe::{Failure, Tools};
use super::trust::Boundary;
use super::{kustomize, paths};
use crate::base::finding::{Cause, CheckId, Finding, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::{Object, Origin};
use crate::base::scratch::Scratch;
use crate::facts::{Reason, Resource};
use crate::input::recipe::input_fault;
use crate::installer::helm::hooks::HOOK;
use crate::installer::{Chart, Install};

pub const CHART_FILE: &str = "Chart.yaml";

pub fn api_versions_of(resource: &Resource) -> [String; 2] {
    [resource.api_version(), format!("{}/{}", resource.api_version(), resource.kind)]
}

pub struct Render<'a> {
    pub recipe: &'a ChartRecipe,
    pub tools: Tools<'a>,
    pub is_named: bool,
}

impl Render<'_> {
    pub fn run(&self, install: &mut Install) -> Result<Manifests, Failure> {
        for flag in &self.recipe.values.unmodelled_flags {
            let (message, fix) =
                (format!("what {flag} changes is not predicted"), "Read the report as one without it.");
            install.problems.skip(Unchecked::new(CheckId::Release, Reason::NotModelled, message, fix));
        }
        let recipe = kept::with_kept_values(self.recipe, install, self.tools)?;
        Render { recipe: &recipe, ..*self }.render(install, &self.recipe.values)
    }

    /// `given` are the values without those that the release hands down.
    fn render(&self, install: &mut Install, given: &Values) -> Result<Manifests, Failure> {
        let trust = self.tools.trust;
        self.values_files().try_for_each(|file| trust.boundary.admit(file))?;
        let package;
        let (path, mut files) = match &self.recipe.location {
            Location::Local(path) => (path, read(path, &trust.boundary)?),
            Location::Remote(chart) => {
                package = self.fetch(chart)?;
                (&package.path, read(&package.path, &Boundary::Open)?)
            }
        };
        let about = files.yaml(CHART_FILE);
        let version = about["version"].as_str().map_or_else(|| about["version"].to_string(), str::to_owned);
        install.chart = Some(Chart {
            name: about["name"].text().to_owned(),
            arguments: self.recipe.location.arguments(&version),
            version,
            has_unseparated_crds: crds::lack_separators(&files),
            files: files.own(),
        });

        let gained_subcharts = self.add_dependencies(&mut files, path, 0)?;
        let api_versions = self.api_versions(install, &files);
        let misspelt = misspelt::findings(given, &files, &self.recipe.location, &self.place(CHART_FILE, None));
        install.problems.found.extend(misspelt);
        let prelude = Prelude {
            revision: self.recipe.revision,
            kube_version: self.tools.capabilities.version.as_deref().filter(|_| install.installer.is_helm()),
            served: &api_versions,
            served_now: &self.tools.capabilities.api_versions,
        };
        // Argo CD runs `helm template` itself, and so sees Helm's built-in list as well.
        let is_edited = crds::hide_old_sources(&mut files)
            | (!install.behaviour().only_templates_charts && prelude.add_to(&mut files));
        let loses_defaults = self.recipe.is_upgrade && self.recipe.values.kept == KeptValues::All;
        if loses_defaults {
            files.remove("values.yaml");
        }
        let has_other_values = self.apply_declared_values(&mut files, install)?;
        let unread_schemas = schema_references::remove_untrusted(&mut files, trust);
        unread_schemas.iter().for_each(|why| install.problems.skip(Unchecked::because(CheckId::Input, why)));
        // Helm is shown nothing that we have not read, unless the chart is trusted.
        let hides_files = !unread_schemas.is_empty() || files.is_partial && !trust.is_full();
        let needs_copy = gained_subcharts
            || has_other_values
            || is_edited
            || loses_defaults
            || hides_files
            || !self.recipe.values.in_chart.is_empty();
        let copy = needs_copy.then(|| write_copy(&files)).transpose().map_err(cannot_run)?;

        let template = Template { render: self, files: &files, api_versions: &api_versions };
        let text = template.run(install, copy.as_ref().map_or(path, |copy| copy.path()))?;
        let mut manifests = Manifests::parse(&install.path, &text);
        let sends_crds = install.installer.is_helm() && !self.recipe.is_upgrade && !install.options.skip_crds;
        if sends_crds && self.recipe.declared_at.is_none() && manifests.problems.found.is_empty() {
            install.problems.found.extend(self.empty_crd_files(&text, &manifests));
        }
        self.point_at_sources(&mut manifests, &files);
        self.post_render(&mut manifests, &text, install)?;
        Ok(manifests)
    }

    /// Does to our copy what a HelmRelease or an Application asks. Tells whether that changed it.
    fn apply_declared_values(&self, files: &mut ChartFiles, install: &Install) -> Result<bool, Failure> {
        let ChartRecipe { values, defaults, .. } = self.recipe;
        let listed = if let Defaults::Files(names) = defaults { &names[..] } else { &[] };
        let name_of = |name: &String| paths::shown(Path::new(name));
        let is_absent = |name: &&String| !name.contains('*') && files.text(&name_of(name)).is_none();
        if let Some(name) = values.in_chart.iter().chain(listed).find(is_absent).filter(|_| !values.may_lack_files) {
            let message = format!("the chart of {} has no values file {name}", install.id);
            let finding = input_fault(&install.id, name, message);
            return Err(finding
                .fix("Name a file inside the chart. One of the repository needs a source of its own.")
                .into());
        }
        let mut merged = if let Defaults::Given(given) = defaults { given.clone() } else { Value::Null };
        listed.iter().for_each(|name| merge_values(&mut merged, &files.yaml(&name_of(name))));
        let replaces_defaults = !matches!(defaults, Defaults::Own);
        if replaces_defaults {
            files.set("values.yaml", merged.to_string());
        }
        if install.options.skip_schema_validation {
            schema_references::remove_all(files);
        }
        if let Some(metadata) = &self.recipe.version_metadata {
            let (mut about, version) = (files.yaml(CHART_FILE), install.chart.as_ref().map_or("", |it| &it.version));
            if about.is_object() {
                about["version"] = format!("{}+{metadata}", version.split('+').next().unwrap_or(version)).into();
                files.set(CHART_FILE, about.to_string());
            }
        }
        Ok(replaces_defaults || install.options.skip_schema_validation || self.recipe.version_metadata.is_some())
    }

    fn values_files(&self) -> impl Iterator<Item = &Path> {
        self.recipe
            .values
            .files
            .iter()
            .filter(|name| *name != "-" && !name.contains("://"))
            .map(Path::new)
            .chain(self.recipe.values.file_settings.iter().map(|(_, file)| file.as_path()))
    }

    fn post_render(&self, manifests: &mut Manifests, rendered: &str, install: &Install) -> Result<(), Failure> {
        let is_by_flux = install.declared_by.is_some() && install.installer.is_helm();
        let includes_hooks = self.recipe.post_renders_hooks && !install.options.may_be_helm_3;
        if let Some(why) = is_by_flux.then(|| kustomize::refusal_of_chart(rendered, includes_hooks)).flatten() {
            let message = format!("Flux cannot label what the chart of {} renders: {why}", install.id);
            let finding = Finding::new(CheckId::Input, Cause::of("input", &[&install.id, "labels"]), message)
                .evidence(["Flux reads every release with kustomize, which is stricter than Helm."]);
            return Err(finding.fix("Correct the chart, or the values that make it so.").into());
        }
        for edits in &self.recipe.post_renderers {
            let is_template = |object: &mut Arc<Object>| {
                !object.is_from_crds_folder() && (self.recipe.post_renders_hooks || object.annotation(HOOK).is_none())
            };
            let mut templates = manifests.objects.extract_if(.., is_template).collect();
            kustomize::patch(&mut templates, edits, &install.id)?;
            manifests.objects.extend(templates);
        }
        Ok(())
    }

    /// Lines of Helm's output mean nothing to the user.
    fn point_at_sources(&self, manifests: &mut Manifests, files: &ChartFiles) {
        let mut objects: Vec<_> = manifests.objects.iter_mut().map(Arc::make_mut).collect();
        for object in &mut objects {
            let template = object.origin.template.take();
            let file = template.as_deref().map(|template| self.file_of(template).into());
            let (file, line) = self.recipe.declared_at.as_ref().map_or((file, None), |at| (at.file.clone(), at.line));
            object.origin = Origin { file, line, template, source: None };
        }
        if self.recipe.declared_at.is_none() && self.folder().is_some() {
            template_lines::locate(objects, |template| files.text(path_in_chart(template)));
        }
        manifests
            .problems
            .found
            .iter_mut()
            .flat_map(|finding| &mut finding.objects)
            .for_each(|place| place.line = None);
    }

    fn folder(&self) -> Option<&Path> {
        match &self.recipe.location {
            Location::Local(path) if path.is_dir() => Some(path),
            _ => None,
        }
    }

    fn file_of(&self, template: &str) -> String {
        paths::shown(&self.folder().unwrap_or(Path::new("")).join(path_in_chart(template)))
    }
}

/// Helm puts the chart's name before each path.
fn path_in_chart(template: &str) -> &str {
    template.split_once('/').map_or(template, |(_, path)| path)
}

fn read(path: &Path, boundary: &Boundary) -> Result<ChartFiles, Failure> {
    let read = ChartFiles::read(path, boundary).map_err(|error| {
        let path = paths::shown(path);
        input_fault(&path, "chart", format!("the chart {path} cannot be read: {error}"))
            .fix("Name a chart's folder, or a package that `helm package` made.")
    });
    Ok(read??)
}

fn write_copy(files: &ChartFiles) -> io::Result<Scratch> {
    let folder = Scratch::new()?;
    files.write_to(folder.path())?;
    Ok(folder)
}

fn cannot_run(error: io::Error) -> Failure {
    let message = format!("charts cannot be rendered, because helm cannot be run: {error}");
    Failure::lack(Reason::Unreachable, message, "Put Helm 3 or 4 on PATH, or pipe in the output of `helm template`.")
}
