//! The steps that the commands share: load the installs, plan and check them, triage the findings, and report.

mod base;
pub mod config;
mod destination;
mod images;
mod load;
mod record;
mod schemas;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;

use self::config::Config;
pub use self::load::{ClusterChoice, Clusters, Opened};
use self::schemas::Location;
use crate::base::finding::Findings;
use crate::checks::accelerator::overview::overview;
use crate::checks::run_checks;
use crate::cluster::snapshot;
use crate::diagnose::{Diagnosis, Scope};
use crate::dry_run::Changes;
use crate::facts::Driver;
use crate::input::paths;
use crate::input::trust::Trust;
use crate::input::{Loaded, Request};
use crate::installer::Install;
use crate::knowledge::catalog::Catalog;
use crate::plan::Plan;
use crate::report::Report;
use crate::triage::{Baseline, Triage};

#[derive(Clone)]
pub struct Pipeline {
    pub config: Config,
    rules: Arc<Catalog>,
    schema_locations: Vec<Arc<Location>>,
    /// What was found in the base of a change.
    baseline: Option<Arc<Baseline>>,
}

impl Default for Pipeline {
    fn default() -> Self {
        Self { config: Config::default(), rules: Catalog::built_in(), schema_locations: Vec::new(), baseline: None }
    }
}

impl Pipeline {
    pub fn new(config: Config, rule_folders: &[PathBuf]) -> Result<Self> {
        let folders = config.rules.iter().map(|folder| config.path(folder)).chain(rule_folders.iter().cloned());
        let rules = Catalog::load(&Vec::from_iter(folders))?;
        let location = |(index, text): (usize, &String)| {
            let location = Location::new(text, config.trust.clone(), |path| paths::shown(&config.path(path)));
            location.map(Arc::new).with_context(|| config.position("schemas", index))
        };
        let schema_locations = config.schemas.iter().enumerate().map(location).collect::<Result<_>>()?;
        Ok(Self { rules, schema_locations, config, baseline: None })
    }

    /// The locations of `--schemas`, which come before the config's.
    pub fn with_schemas(mut self, locations: &[String]) -> Result<Self> {
        for (index, text) in locations.iter().enumerate() {
            self.schema_locations.insert(index, Location::new(text, Trust::full(), str::to_owned)?.into());
        }
        Ok(self)
    }

    pub fn check(&self, request: Request, clusters: &Clusters) -> Result<Report> {
        let covers_repository = self.covers_repository(&request);
        let mut targets = load::by_cluster(&self.config, request, clusters)?;
        targets.retain(|target| !target.loaded.is_blank());
        ensure!(!targets.is_empty(), "the input holds no Kubernetes objects");
        let reports = targets.into_iter().map(|mut target| {
            let (report, plans) = self.check_on(&mut target.opened.driver, target.loaded);
            // Freeing a large install takes a tenth of the run, so the report does not wait for it.
            rayon::spawn(|| drop((plans, target.opened)));
            report
        });
        let mut report = Report::combined(reports.collect()).context("nothing was checked")?;
        report.note_stale_ignores(&self.config.triage(), covers_repository);
        Ok(report)
    }

    fn covers_repository(&self, request: &Request) -> bool {
        request.inputs.is_empty() || request.names(&self.config.folder())
    }

    pub fn check_on(&self, driver: &mut Driver, mut loaded: Loaded) -> (Report, Vec<Plan>) {
        let skipped_files = std::mem::take(&mut loaded.skipped_files);
        let (plans, findings) = self.run_checks_on(driver, loaded);
        (Report { skipped_files, ..self.report_on(driver, &plans, findings) }, plans)
    }

    fn run_checks_on(&self, driver: &mut Driver, loaded: Loaded) -> (Vec<Plan>, Findings) {
        let assumed: Vec<_> = driver.settle(|facts| {
            self.config.assume_present.iter().flat_map(|it| it.provisions(facts.discovery().ok())).collect()
        });
        let with_knowledge =
            |install| Install { rules: self.rules.clone(), assumed: assumed.clone(), ..Arc::unwrap_or_clone(install) };
        let installs: Vec<_> = loaded.installs.into_iter().map(with_knowledge).map(Arc::new).collect();
        driver.custom_schemas = schemas::find(driver, &installs, &self.schema_locations, &self.config);
        let plans = Plan::build_all(driver, &installs);
        let mut findings = run_checks(driver, &plans);
        findings.extend(loaded.problems);
        findings.found.extend(snapshot::staleness(&driver.target, Timestamp::now()));
        (plans, findings)
    }

    fn report_on(&self, driver: &mut Driver, plans: &[Plan], findings: Findings) -> Report {
        let changes =
            driver.settle_each(plans, |plan, facts| Some((plan.install.id.clone(), Changes::of(plan, facts)?)));
        let installs = plans.iter().map(|plan| plan.install.clone()).collect();
        Report { changes: changes.into_iter().flatten().collect(), ..self.report(driver, installs, findings) }
    }

    pub fn diagnosis(&self) -> Diagnosis {
        Diagnosis::new(self.rules.clone())
    }

    pub fn diagnose(&self, driver: &mut Driver, diagnosis: &Diagnosis, scope: Option<&Scope>) -> Report {
        let findings = driver.settle(|facts| diagnosis.run(scope, facts));
        let mut report = self.report(driver, Vec::new(), findings);
        report.note_stale_ignores(&self.config.triage(), false);
        report
    }

    pub fn nodes(&self, driver: &mut Driver) -> Result<Report> {
        let (nodes, findings) = driver.settle(overview).map_err(|gap| anyhow!("{}. {}", gap.message, gap.fix))?;
        Ok(Report { nodes: Some(nodes), ..self.report(driver, Vec::new(), findings) })
    }

    /// Triages the findings, and asks the cluster who and what it is.
    pub fn report(&self, driver: &mut Driver, installs: Vec<Arc<Install>>, findings: Findings) -> Report {
        let (server_version, identity) = driver.settle(|facts| {
            (facts.version().ok().map(ToString::to_string), facts.identity().ok().map(|user| user.username.clone()))
        });
        let triage = Triage { baseline: self.baseline.clone(), ..self.config.triage() };
        let triaged = triage.apply(findings, &driver.target, &installs);
        Report { server_version, identity, ..Report::new(driver.target.clone(), installs, triaged) }
    }
}
