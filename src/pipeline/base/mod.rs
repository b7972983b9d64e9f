//! `--base`: checks what a change can affect, before and after it, and reports the difference.

mod checkout;
mod deployed;

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use self::checkout::Checkout;
use self::deployed::{Deployed, objects_of};
use super::{ClusterChoice, Clusters, Opened, Pipeline, load};
use crate::base::finding::{Cause, CheckId, Finding, Severity};
use crate::base::progress;
use crate::facts::Driver;
use crate::input::neighbours::Difference;
use crate::input::selection::{Extent, Needed, Selection, Side, Stamps};
use crate::input::{Input, Loaded, Request};
use crate::installer::Install;
use crate::plan::Plan;
use crate::report::{Comparison, Report};
use crate::triage::Baseline;

/// What these find in an install, no other install can make up for.
const SELF_EVIDENT: [CheckId; 4] = [CheckId::ApiVersion, CheckId::Conflict, CheckId::Input, CheckId::Schema];

/// One side of the change.
#[derive(Default)]
struct Tree {
    /// By the cluster that they are meant for.
    loaded: Vec<(ClusterChoice, Loaded)>,
    stamps: Stamps,
}

struct Run<'a> {
    /// The base is checked with its own config where it has one, so that a change of the config is judged too.
    before: Pipeline,
    after: &'a Pipeline,
    request: &'a Request,
    clusters: &'a Clusters<'a>,
    /// Both sides may be loaded more than once, and each cluster is opened once for all of that.
    idle: RefCell<Vec<(ClusterChoice, Opened)>>,
    checkout: Checkout,
}

impl Pipeline {
    pub fn check_change(&self, request: &Request, clusters: &Clusters, reference: &str) -> Result<Report> {
        let inside = request.inputs.iter().find_map(Input::path).map_or_else(|| self.config.folder(), Path::to_owned);
        let checkout = Checkout::of(reference, &inside)?;
        let before = Self { config: self.config.moved(&|path| checkout.moved(path)), ..self.clone() };
        let run = Run { before, after: self, request, clusters, idle: RefCell::default(), checkout };

        let mut needed = Needed::default();
        loop {
            let new = run.load_change(needed.clone())?;
            let (old, complaint) = run.load_base(&new).map_or_else(|it| (Tree::default(), Some(it)), |it| (it, None));
            let missing = still_needed(&old, &new, &needed);
            if !missing.is_empty() {
                needed.stamps.extend(missing);
                continue;
            }
            if let Some(error) = complaint {
                let error = run.checkout.respelled(&format!("{error:#}"));
                progress::note(format_args!("warning: the base cannot be checked, so every finding is new: {error}"));
            }
            let report = run.compare(&old, &new, reference)?;
            match report.findings.iter().map(|finding| extent_that_confirms(finding, &new.stamps)).max() {
                Some(extent) if extent > needed.extent => needed.extent = extent,
                _ => return Ok(report),
            }
        }
    }
}

/// The stamps of the installs that were left out, and must not be.
fn still_needed(old: &Tree, new: &Tree, needed: &Needed) -> Vec<String> {
    if new.stamps.left_out.is_empty() {
        return Vec::new();
    }
    let is_changed = |install: &Install| !old.stamps.all.contains(&install.since_base.stamp);
    let (before, now) = (old.rendered(), new.rendered());
    let judged = now.iter().filter(|it| is_changed(it) || needed.stamps.contains(&it.since_base.stamp));
    let followed = Install::with_predecessors(judged.copied());
    let followed: HashSet<_> = followed.into_iter().map(|install| &install.since_base.stamp).collect();
    let difference = Difference::between(&before, &now, is_changed);
    let missing = (new.stamps.left_out.iter())
        .filter(|(stamp, it)| !old.stamps.all.contains(*stamp) || followed.contains(stamp) || difference.concerns(it));
    missing.map(|(stamp, _)| stamp.clone()).collect()
}

/// An install that was left out may provide what is missing, or be what an ignore is for.
fn extent_that_confirms(finding: &Finding, stamps: &Stamps) -> Extent {
    let may_be_cured = finding.severity() > Severity::Info && !SELF_EVIDENT.contains(&finding.check);
    if is_stale_ignore(finding) && !stamps.left_out.is_empty() {
        Extent::All
    } else if may_be_cured && stamps.left_out.values().any(|install| install.is_declared()) {
        Extent::Declared
    } else {
        Extent::Affected
    }
}

fn is_stale_ignore(finding: &Finding) -> bool {
    matches!(finding.cause, Cause::Local("ignore", _))
}

impl Tree {
    fn installs(&self) -> impl Iterator<Item = &Arc<Install>> {
        self.loaded.iter().flat_map(|(_, loaded)| &loaded.installs)
    }

    /// With those that only come first.
    fn rendered(&self) -> Vec<&Arc<Install>> {
        let mut all = Install::with_predecessors(self.installs());
        all.retain(|install| !install.since_base.is_left_out);
        all
    }

    fn to_check(&self) -> impl Iterator<Item = (&ClusterChoice, Loaded)> {
        self.loaded.iter().map(|(choice, loaded)| {
            let mut loaded = loaded.clone();
            loaded.installs.retain(|install| !install.since_base.is_left_out);
            (choice, loaded)
        })
    }
}

impl Run<'_> {
    fn open(&self, choice: &ClusterChoice) -> Result<Opened> {
        let idle = self.idle.borrow_mut().extract_if(.., |(own, _)| own == choice).next();
        idle.map_or_else(|| (self.clusters.open)(choice), |(_, opened)| Ok(opened))
    }

    fn on<T>(&self, choice: &ClusterChoice, work: impl FnOnce(&mut Driver) -> T) -> Result<T> {
        let mut opened = self.open(choice)?;
        let result = work(&mut opened.driver);
        self.idle.borrow_mut().push((choice.clone(), opened));
        Ok(result)
    }

    fn load_change(&self, needed: Needed) -> Result<Tree> {
        let side = Side::Change { base: self.checkout.root.clone(), needed };
        self.load(self.after, self.request.clone(), &self.checkout.work_tree, side)
    }

    /// Empty where the change has added all that is named.
    fn load_base(&self, change: &Tree) -> Result<Tree> {
        let Some(request) = self.request.moved(&|path| self.checkout.moved(path)) else { return Ok(Tree::default()) };
        let side = Side::Base { left_out: change.stamps.left_out.keys().cloned().collect() };
        self.load(&self.before, request, &self.checkout.root, side)
    }

    fn load(&self, pipeline: &Pipeline, request: Request, root: &Path, side: Side) -> Result<Tree> {
        let selection = Arc::new(Selection::new(root, pipeline.config.stamp(root), side));
        let request = Request { selection: Some(Arc::clone(&selection)), ..request };
        let clusters = Clusters { open: &|choice| self.open(choice), ..self.clusters.clone() };
        let put_back = |load::Target { choice, opened, loaded }| {
            self.idle.borrow_mut().push((choice.clone(), opened));
            (choice, loaded)
        };
        let loaded = load::by_cluster(&pipeline.config, request, &clusters)?.into_iter().map(put_back).collect();
        Ok(Tree { loaded, stamps: selection.take_stamps() })
    }

    /// What is found in the base, its plans, and what is said of its ignores.
    fn check_base(&self, old: &Tree, new: &Tree) -> Result<(Baseline, Vec<Plan>, Vec<Finding>)> {
        let (respelled, triage) = (|text: &str| self.checkout.respelled(text), self.before.config.triage());
        let mut baseline = Baseline::new(old.installs().map(|it| respelled(&it.id)), new.installs());
        let (mut plans, mut installs, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        for (choice, loaded) in old.to_check() {
            self.on(choice, |driver| {
                let (own, mut findings) = self.before.run_checks_on(driver, loaded);
                installs.extend(own.iter().map(|plan| Arc::clone(&plan.install)));
                triage.weigh(&mut findings, &driver.target, &installs);
                ignored.extend(triage.take_ignored(&mut findings.clone()));
                // That a file could not be checked is news again when it changes.
                for note in findings.unchecked.iter_mut().filter(|note| note.installs.is_empty()) {
                    note.objects
                        .retain(|place| place.file.as_ref().is_none_or(|file| self.checkout.is_unchanged(file)));
                }
                baseline.add(&findings, &respelled);
                plans.extend(own);
            })?;
        }
        Ok((baseline, plans, triage.stale_ignores(&ignored, &installs, self.after.covers_repository(self.request))))
    }

    fn compare(&self, old: &Tree, new: &Tree, reference: &str) -> Result<Report> {
        let (baseline, plans, stale_before) = self.check_base(old, new)?;
        let deployed = Deployed::new(plans, &old.rendered(), &new.rendered(), |id| self.checkout.respelled(id));
        let after = Pipeline { baseline: Some(Arc::new(baseline)), ..self.after.clone() };
        let mut comparison = Comparison::new(reference, &self.checkout.commit);
        let (mut reports, mut affected) = (Vec::new(), HashSet::new());
        for (choice, mut loaded) in new.to_check() {
            loaded.installs.iter_mut().for_each(|install| deployed.stand_in_for(Arc::make_mut(install)));
            let (mut report, plans) = self.on(choice, |driver| after.check_on(driver, loaded))?;
            for Plan { install, .. } in plans.iter().filter(|it| !old.stamps.all.contains(&it.install.since_base.stamp))
            {
                affected.insert(install.id.clone());
            }
            for plan in plans.iter().filter(|plan| !plan.install.is_opaque) {
                let changes = comparison.add(&deployed.objects(&plan.install.id), &objects_of(plan));
                // Its variables come from another install.
                affected.extend((!changes.changed.is_empty()).then(|| plan.install.id.clone()));
                report.changes.entry(plan.install.id.clone()).or_insert(changes);
            }
            reports.push(report);
        }
        let ids: HashSet<_> = new.installs().map(|install| &install.id).collect();
        deployed.ids().filter(|id| !ids.contains(id)).for_each(|id| _ = comparison.add(&deployed.objects(id), &[]));
        comparison.count_moves_as_changes();

        let mut report = Report::combined(reports).context("nothing was checked")?;
        report.note_stale_ignores(&self.after.config.triage(), self.after.covers_repository(self.request));
        let was_stale =
            |it: &mut Finding| is_stale_ignore(it) && stale_before.iter().any(|old| old.message == it.message);
        // One that neither side uses may well be for an install that was left out.
        let stale = Vec::from_iter(report.findings.extract_if(.., was_stale));
        report.existing.extend(stale.into_iter().filter(|_| new.stamps.left_out.is_empty()));
        report.keep_installs(|install| affected.contains(&install.id));
        comparison.unaffected = new.installs().count() - report.installs.len();
        Ok(Report { base: Some(comparison), ..report })
    }
}
