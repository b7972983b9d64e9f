//! An install whose objects are yet to be had, and the rendering of many side by side.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::chart::{self, ChartRecipe, Helm};
use super::kustomize::{self, Build};
use super::manifest::Manifests;
use super::unresolved;
use crate::checks::CheckId;
use crate::facts::{Reason, Unknown};
use crate::finding::{Finding, Place, Unchecked};
use crate::install::{Install, Installer};
use crate::plan;
use crate::run::Driver;

pub struct Recipe {
    /// Everything but the objects.
    pub install: Install,
    pub source: Source,
    /// The user named it, so a run that cannot render it has not done its job.
    pub is_named: bool,
    /// What declares it: a chart's or kustomization's own file, or an object of Flux or Argo CD.
    pub place: Place,
}

pub enum Source {
    Manifests(Manifests),
    Kustomization(Build),
    Chart(ChartRecipe),
    Unavailable(Failure),
}

/// Why an install has no objects.
#[derive(Clone)]
pub enum Failure {
    /// The installer would fail too.
    Fault(Box<Finding>),
    /// We lack a tool, a dependency or a value.
    Lack(Unknown),
}

impl Failure {
    pub fn lack(reason: Reason, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Lack(Unknown::new(reason, message, fix))
    }

    pub fn not_fetched(what: &str) -> Self {
        Self::lack(Reason::NotRequested, format!("{what} were not fetched"), "Pass --fetch-charts.")
    }
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        Self::Fault(Box::new(finding))
    }
}

/// What a chart may ask about the cluster.
pub struct Capabilities {
    pub version: Option<String>,
    /// Each `group/version`, and each `group/version/Kind`.
    pub api_versions: BTreeSet<String>,
    /// Only Kubernetes' own groups are known.
    pub is_partial: bool,
}

pub struct Renderer<'a> {
    pub driver: &'a mut Driver,
    pub helm: &'a Helm,
    /// Whether to download what an install that the user did not name refers to.
    pub may_fetch: bool,
}

impl Renderer<'_> {
    pub fn capabilities(&mut self) -> Capabilities {
        self.driver.settle(|facts| {
            let (version, discovery) = (facts.version().ok(), facts.discovery().ok());
            Capabilities {
                version: version.map(ToString::to_string),
                api_versions: discovery.iter().flat_map(|it| &it.resources).flat_map(chart::api_versions_of).collect(),
                is_partial: discovery.is_none_or(|discovery| discovery.built_in_only),
            }
        })
    }

    pub fn render(&mut self, mut recipes: Vec<Recipe>) -> Result<Vec<Install>> {
        self.mark_upgrades(&mut recipes);
        let capabilities = self.capabilities();
        let (helm, may_fetch) = (self.helm, self.may_fetch);
        recipes.into_par_iter().with_max_len(1).map(|recipe| render(recipe, helm, &capabilities, may_fetch)).collect()
    }

    fn mark_upgrades(&mut self, recipes: &mut [Recipe]) {
        let upgrades = self.driver.settle_each(recipes, |Recipe { install, source, .. }, facts| {
            let is_helm_chart = matches!(source, Source::Chart(_)) && install.installer != Installer::ArgoCd;
            is_helm_chart
                && install.release.iter().any(|release| plan::is_installed(facts, &install.namespace, release))
        });
        for (recipe, is_upgrade) in recipes.iter_mut().zip(upgrades) {
            if let Source::Chart(chart) = &mut recipe.source {
                chart.is_upgrade = is_upgrade;
            }
        }
    }
}

fn render(recipe: Recipe, helm: &Helm, capabilities: &Capabilities, may_fetch: bool) -> Result<Install> {
    let Recipe { mut install, source, is_named, place } = recipe;
    let rendered = match source {
        Source::Manifests(manifests) => Ok(manifests),
        Source::Kustomization(build) => kustomize::build(&build, &place, is_named || may_fetch),
        Source::Chart(recipe) => {
            chart::Render { recipe: &recipe, helm, capabilities, is_named, may_fetch }.run(&mut install)
        }
        Source::Unavailable(failure) => Err(failure),
    };
    install.is_opaque = rendered.is_err();
    match rendered {
        Ok(Manifests { objects, problems }) => {
            install.objects = objects;
            install.problems.extend(problems);
            unresolved::open_encrypted(&mut install);
        }
        Err(Failure::Fault(finding)) if finding.objects.is_empty() => install.problems.add(finding.at(place)),
        Err(Failure::Fault(finding)) => install.problems.add(*finding),
        Err(Failure::Lack(lack)) if is_named && lack.reason == Reason::Unreachable => {
            bail!("{}. {}", lack.message, lack.fix)
        }
        Err(Failure::Lack(lack)) => install.problems.skip(Unchecked::because(CheckId::Input, &lack).at(place)),
    }
    Ok(install)
}
