//! Turns paths into installs, whose objects know their file and the line of each field.

mod candidate;
mod chart;
pub mod file;
mod folder;
mod gitops;
mod kustomize;
mod manifest;
mod paths;
mod recipe;
mod request;
mod tool;
mod unresolved;
pub mod yaml;

use std::sync::Arc;

use anyhow::{Result, ensure};

use candidate::{Candidates, Settings};
use chart::Helm;
pub use chart::KeptValues;
use gitops::Tree;
use recipe::Renderer;
pub use request::{ChartArgs, Input, InputArgs, InstallerArgs, Request};
pub use unresolved::excuse;

use crate::finding::Findings;
use crate::install::Install;
use crate::object::Kind;
use crate::run::Driver;

/// The cluster, as far as reading the input depends on it.
pub struct Destination<'a> {
    pub driver: &'a mut Driver,
    /// The context's namespace, for a request that names none.
    pub namespace: String,
    /// The flags that take Helm to a live cluster, for a chart's `lookup`.
    pub helm_connection: Option<Vec<String>>,
}

#[derive(Default)]
pub struct Loaded {
    pub installs: Vec<Arc<Install>>,
    /// YAML and JSON files in the folders that are no manifest.
    pub skipped_files: usize,
    /// What concerns no single install.
    pub problems: Findings,
}

pub fn load(request: &Request, destination: Destination) -> Result<Loaded> {
    let helm = Helm::new(destination.helm_connection);
    let renderer = Renderer { driver: destination.driver, helm: &helm, may_fetch: request.fetch_charts };
    let loaded = Loader { renderer, namespace: destination.namespace }.load(request, Vec::new())?;

    let is_empty = |problems: &Findings| problems.found.is_empty() && problems.unchecked.is_empty();
    let is_blank = loaded.installs.iter().all(|install| install.objects.is_empty() && is_empty(&install.problems));
    ensure!(!is_blank || !is_empty(&loaded.problems), "the input holds no Kubernetes objects");
    Ok(loaded)
}

struct Loader<'a> {
    renderer: Renderer<'a>,
    namespace: String,
}

impl Loader<'_> {
    fn load(&mut self, request: &Request, mut after: Vec<Arc<Install>>) -> Result<Loaded> {
        let mut problems = Findings::default();
        self.add_earlier(request, &mut after, &mut problems)?;
        let blank = Install {
            release: request.release.clone(),
            namespace_is_explicit: request.namespace.is_some(),
            options: request.options.clone(),
            after,
            ..Install::new("", request.namespace.as_ref().unwrap_or(&self.namespace), Vec::new())
        };
        let settings = Settings { request, blank, helm: self.renderer.helm };
        let candidates = Candidates::of(&request.inputs)?;
        let mut tree = Tree::new(&settings, &mut self.renderer);
        let installs = tree.grow(candidates.found)?;
        let skipped_files = candidates.skipped.iter().filter(|file| !tree.covers(&paths::identity(file))).count();
        problems.extend(candidates.problems);
        Ok(Loaded { installs: installs.into_iter().map(Arc::new).collect(), skipped_files, problems })
    }

    /// The earlier installs are not checked, but what kept us from reading them is reported.
    fn add_earlier(&mut self, request: &Request, after: &mut Vec<Arc<Install>>, problems: &mut Findings) -> Result<()> {
        let crds = Request { inputs: request.crds.clone(), ..Request::default() };
        let definitions = (!crds.inputs.is_empty()).then_some((&crds, true));
        for (earlier, only_crds) in definitions.into_iter().chain(request.after.iter().map(|earlier| (earlier, false)))
        {
            let loaded = self.load(earlier, after.clone())?;
            problems.extend(loaded.problems);
            for mut install in loaded.installs.into_iter().map(Arc::unwrap_or_clone) {
                install.objects.retain(|object| !only_crds || Kind::CRD.matches(&**object));
                problems.extend(std::mem::take(&mut install.problems));
                after.push(Arc::new(install));
            }
        }
        Ok(())
    }
}
