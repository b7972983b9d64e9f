//! The files of a chart, from a folder or a package, with those of its subcharts.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path};

use flate2::read::MultiGzDecoder;
use ignore::gitignore::Gitignore;
use walkdir::WalkDir;

use crate::base::allowance::Allowance;
use crate::base::json::{Json, Value};
use crate::base::{file, yaml};
use crate::facts::Known;
use crate::input::paths;
use crate::input::trust::{Boundary, GIT_FOLDER};

/// Helm's own limit on an unpacked chart.
const MAX_BYTES: u64 = 100 << 20;
const IGNORE_FILE: &str = ".helmignore";
pub const MAX_SUBCHART_DEPTH: usize = 16;

#[derive(Clone)]
pub struct ChartFiles {
    /// By their path in the chart. Packaged subcharts are unpacked into `charts/NAME/`.
    files: BTreeMap<String, Vec<u8>>,
    /// The chart holds more than these files, and Helm might read some of that.
    pub is_partial: bool,
}

impl ChartFiles {
    /// The inner error tells of a path that leads beyond the boundary.
    pub fn read(path: &Path, boundary: &Boundary) -> io::Result<Known<Self>> {
        let mut chart = Self { files: BTreeMap::new(), is_partial: false };
        let allowance = &Allowance::of(MAX_BYTES);
        let admitted = match boundary.admit(path).and_then(|()| boundary.admit(&path.join(IGNORE_FILE))) {
            Ok(()) if path.is_dir() => chart.add_folder(path, boundary, allowance)?,
            Ok(()) => Ok(chart.add_package(None, fs::File::open(path)?, allowance)?),
            refusal => refusal,
        };
        Ok(admitted.map(|()| chart))
    }

    fn add_folder(&mut self, folder: &Path, boundary: &Boundary, allowance: &Allowance) -> io::Result<Known<()>> {
        let (ignored, _) = Gitignore::new(folder.join(IGNORE_FILE));
        let mut has_ignored = false;
        let entries = WalkDir::new(folder).follow_links(true).min_depth(1).into_iter().filter_entry(|entry| {
            let is_ignored = entry.file_name() == GIT_FOLDER
                || ignored.matched(entry.path(), entry.file_type().is_dir()).is_ignore();
            has_ignored |= is_ignored;
            !is_ignored
        });
        for entry in entries {
            let entry = entry?;
            if entry.path_is_symlink()
                && let Err(refusal) = boundary.admit(entry.path())
            {
                return Ok(Err(refusal));
            }
            if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
                self.add_file(paths::shown(name), &mut allowance.meter(fs::File::open(entry.path())?), allowance)?;
            }
        }
        self.is_partial |= has_ignored;
        Ok(Ok(()))
    }

    /// A package holds one folder, named after the chart. A subchart keeps that folder, under `parent`.
    fn add_package(&mut self, parent: Option<&str>, package: impl Read, allowance: &Allowance) -> io::Result<()> {
        for entry in tar::Archive::new(allowance.meter(MultiGzDecoder::new(package))).entries()? {
            let mut entry = entry?;
            let path = paths::shown(&entry.path()?);
            let is_inside = Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
            let is_plain = entry.header().entry_type().is_file() && is_inside && path.contains('/');
            self.is_partial |= !entry.header().entry_type().is_dir() && (!is_plain || path.contains('\\'));
            let name = match (parent, path.split_once('/')) {
                (Some(parent), _) => format!("{parent}/{path}"),
                (None, Some((_, name))) => name.to_owned(),
                (None, None) => continue,
            };
            if is_plain {
                self.add_file(name, &mut entry, allowance)?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, name: String, source: &mut dyn Read, allowance: &Allowance) -> io::Result<()> {
        let mut bytes = Vec::new();
        source.read_to_end(&mut bytes)?;
        match name.rsplit_once('/') {
            Some((folder, package)) if own_path(folder) == "charts" && package.ends_with(".tgz") => {
                if folder.matches('/').count() / 2 >= MAX_SUBCHART_DEPTH {
                    return Err(io::Error::other(format!(
                        "its subcharts nest past the limit of {MAX_SUBCHART_DEPTH} levels"
                    )));
                }
                self.add_package(Some(folder), bytes.as_slice(), allowance)
            }
            _ => {
                self.is_partial |= self.files.insert(name, bytes).is_some();
                Ok(())
            }
        }
    }

    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(name, bytes)| {
            let path = folder.join(name);
            fs::create_dir_all(paths::folder_of(&path))?;
            fs::write(path, bytes)
        })
    }

    pub fn all(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.files.iter()
    }

    pub fn own(&self) -> Vec<(String, Vec<u8>)> {
        let own = self.files.iter().filter(|(name, _)| !name.starts_with("charts/"));
        own.map(|(name, bytes)| (name.clone(), bytes.clone())).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        file::read_from(self.files.get(name)?.as_slice()).ok()
    }

    /// Null if the file is absent or broken; Helm then says why.
    pub fn yaml(&self, name: &str) -> Value {
        self.text(name).and_then(|text| yaml::parse_first(&text).ok()).unwrap_or_default()
    }

    /// The files in a folder such as `crds` of the chart and of each subchart.
    pub fn texts_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = String> + 'a {
        let names = self.files.keys().filter(move |name| own_path(name).split('/').next() == Some(folder));
        names.filter_map(|name| self.text(name))
    }

    /// Rewrites each file in a folder such as `templates` for which `edit` gives a new text, and tells whether there was one.
    pub fn edit(&mut self, folder: &str, edit: impl Fn(&str) -> Option<String>) -> bool {
        let mut is_edited = false;
        for (_, bytes) in self.files.iter_mut().filter(|(name, _)| own_path(name).split('/').next() == Some(folder)) {
            if let Some(text) = edit(&String::from_utf8_lossy(bytes)) {
                (*bytes, is_edited) = (text.into_bytes(), true);
            }
        }
        is_edited
    }

    pub fn set(&mut self, name: &str, text: impl Into<Vec<u8>>) {
        self.files.insert(name.to_owned(), text.into());
    }

    pub fn remove(&mut self, name: &str) {
        self.files.remove(name);
    }

    pub fn add_subchart(&mut self, name: &str, subchart: Self) {
        self.files.extend(subchart.files.into_iter().map(|(path, bytes)| (format!("charts/{name}/{path}"), bytes)));
    }

    /// The entries of `dependencies` that `charts/` lacks, at the locked version if there is one.
    pub fn missing_dependencies(&self) -> Vec<Value> {
        let is_subchart = |name: &&String| name.ends_with("/Chart.yaml") && name.split('/').count() == 3;
        let present: Vec<_> =
            self.files.keys().filter(is_subchart).map(|name| self.yaml(name)["name"].clone()).collect();
        let (lock, chart, old_style) =
            (self.yaml("Chart.lock"), self.yaml("Chart.yaml"), self.yaml("requirements.yaml"));
        let wanted = chart["dependencies"].items().iter().chain(old_style["dependencies"].items());
        let missing = wanted.filter(|dependency| !present.contains(&dependency["name"]));
        let locked = |name: &Value| lock["dependencies"].items().iter().find(|locked| locked["name"] == *name);
        missing.map(|dependency| locked(&dependency["name"]).unwrap_or(dependency).clone()).collect()
    }
}

/// The path inside the innermost subchart: `charts/db/crds/a.yaml` gives `crds/a.yaml`.
fn own_path(mut path: &str) -> &str {
    while let Some((_, inner)) = path.strip_prefix("charts/").and_then(|rest| rest.split_once('/')) {
        path = inner;
    }
    path
}
