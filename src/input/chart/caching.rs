//! All that decides what a chart renders to, for the cache and for `--base`.

use std::path::{Path, PathBuf};

use super::files::MAX_SUBCHART_DEPTH;
use super::template::Template;
use super::{CHART_FILE, ChartRecipe, Defaults, Location, Render, helm, schema_references};
use crate::base::json::Json;
use crate::base::{file, yaml};
use crate::input::cache::Entry;
use crate::input::digest::{Digest, Reads};
use crate::input::paths;
use crate::input::trust::Boundary;
use crate::installer::Install;

impl ChartRecipe {
    pub fn reads(&self, boundary: &Boundary) -> Reads {
        let mut reads = Reads { files: self.files_of_values().collect(), ..Reads::default() };
        if let Location::Local(path) = &self.location {
            add_with_dependencies(path, boundary, &mut reads, 0);
        }
        reads
    }

    /// All but the content of its files.
    pub fn add_settings(&self, digest: &mut Digest) {
        let Self { values, release, omits_crds, is_upgrade, post_renderers, .. } = self;
        if let Location::Remote(chart) = &self.location {
            digest.add(format!("{chart:?}"));
        }
        if let Defaults::Given(defaults) = &self.defaults {
            digest.add(defaults.to_string());
        }
        digest.add(format!("{:?}", (&self.api_versions, self.post_renders_hooks, &self.version_metadata)));
        let order: Vec<_> = values.files.iter().map(|file| Path::new(file).file_name()).collect();
        let keys: Vec<_> = values.file_settings.iter().map(|(key, _)| key).collect();
        digest.add(format!("{:?}", (release, omits_crds, is_upgrade, post_renderers, order, keys)));
        digest.add(format!("{:?}", (&values.in_chart, &values.piped, &values.settings, &values.helm_flags)));
    }

    fn files_of_values(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.values.files.iter().filter(|name| *name != "-").map(PathBuf::from);
        files.chain(self.values.file_settings.iter().map(|(_, file)| file.clone()))
    }
}

fn add_with_dependencies(chart: &Path, boundary: &Boundary, reads: &mut Reads, depth: usize) {
    if depth > MAX_SUBCHART_DEPTH || !reads.trees.insert(paths::identity(chart)) {
        return;
    }
    let lists = [CHART_FILE, "requirements.yaml"].map(|name| chart.join(name));
    for about in
        lists.iter().filter(|it| boundary.holds(it)).filter_map(|it| yaml::parse_first(&file::read(it).ok()?).ok())
    {
        let folders =
            about["dependencies"].items().iter().filter_map(|it| it["repository"].text().strip_prefix("file://"));
        folders.for_each(|folder| add_with_dependencies(&chart.join(folder), boundary, reads, depth + 1));
    }
}

impl Template<'_> {
    /// None where Helm reads more than we do: a URL, a file of a flag, or a file of the chart that we left out.
    pub(super) fn cache_entry(&self, install: &Install) -> Option<Entry> {
        let Self { render: Render { recipe, tools, .. }, files, api_versions } = self;
        let values = &recipe.values;
        let reads_more = !values.helm_flags.is_empty()
            || values.settings.iter().any(|flag| flag.starts_with("--set-file"))
            || files.is_partial && tools.trust.is_full()
            || schema_references::farthest(files) != schema_references::Target::Itself;
        if reads_more {
            return None;
        }
        let mut digest = Digest::default();
        digest.add(helm::version()?);
        digest.add(format!("{:?}", (&install.release, &install.namespace, &tools.capabilities.version, api_versions)));
        recipe.add_settings(&mut digest);
        files.all().fold(&mut digest, |digest, (name, bytes)| digest.add(name).add(bytes));
        for path in recipe.files_of_values() {
            digest.add(std::fs::read(path).ok()?);
        }
        // Values that lie in no file of the repository may be a Secret's, and any object may repeat them.
        let may_be_stored = match &install.declared_by {
            Some(declaration) => declaration.body["spec"]["valuesFrom"].items().iter().all(|it| it.kind() != "Secret"),
            None => values.piped.is_none() && values.settings.is_empty(),
        };
        let mut entry = Entry::of(&mut digest);
        entry.may_be_stored = may_be_stored;
        Some(entry)
    }
}
