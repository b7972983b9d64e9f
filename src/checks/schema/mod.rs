//! Whether each object is valid: by the server's word where a dry run can be sent, else by its schema.

mod borrowed;
mod limits;
mod local;
#[cfg(test)]
mod tests;
mod upgrade;

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place, Unchecked};
use crate::base::json::Json;
use crate::base::object::Field;
use crate::cluster::built_in;
use crate::dry_run::{self, DryRunResult, Reason, Trial};
use crate::facts::{self, Facts, Known};
use crate::k8s::fault::{Fault, Flaw};
use crate::k8s::{cel, locate, validation};
use crate::plan::workloads::Controller;
use crate::plan::{BATCH, Plan, Served, Step, Workload};

pub const CHECK: Check =
    Check { id: CheckId::Schema, summary: "Every object is valid", manual: include_str!("../schema.md"), run };

const STRICT_FIELDS_SINCE: u32 = 25;

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let steps = plan.steps.iter().filter(|step| step.is_from_input() && step.served != Served::No);
    let trials: Vec<_> = steps.map(|step| (step, dry_run::of_step(plan, facts, step))).collect();
    // An operator completes the template of a custom resource, so a fault in it says nothing.
    let templates = plan
        .workloads
        .iter()
        .filter(|it| it.implied.is_none() && !matches!(it.controller, Controller::Pod | Controller::Custom));
    let pods: Vec<_> = templates.map(|workload| (workload, dry_run::of_pod(plan, facts, workload))).collect();
    if facts.is_waiting() {
        return;
    }
    let unserved = plan.steps.iter().filter(|step| step.is_from_input() && step.served == Served::No);
    cel::on_one_stack(|| unserved.for_each(|step| Judge { plan, facts, step }.judge_unserved(findings)));
    let judge_batch = |batch: Vec<(&Step, _)>| {
        let (mut findings, mut invalid) = (Findings::default(), Vec::new());
        for (step, trial) in batch {
            let reported = findings.found.len();
            limits::check(plan, step, &trial, &mut findings);
            Judge { plan, facts, step }.judge(trial, &mut findings);
            if findings.found[reported..].iter().any(Finding::is_certain) {
                invalid.push(step.index);
            }
        }
        (findings, invalid)
    };
    let batches = trials.into_par_iter().chunks(BATCH).with_max_len(1);
    let (judged, invalid): (Vec<Findings>, Vec<_>) = batches.map(|it| cel::on_one_stack(|| judge_batch(it))).unzip();
    judged.into_iter().for_each(|judged| findings.extend(judged));
    let invalid: BTreeSet<usize> = invalid.into_iter().flatten().collect();
    for (workload, trial) in pods.into_iter().filter(|(workload, _)| !invalid.contains(&workload.step)) {
        judge_pod(plan, facts, workload, &trial, findings);
    }
}

struct Judge<'a> {
    plan: &'a Plan,
    facts: &'a Facts<'a>,
    step: &'a Step,
}

impl Judge<'_> {
    fn judge(&self, trial: Known<Trial<'_>>, findings: &mut Findings) {
        let faults = match &trial {
            Ok(Trial { verdict: DryRunResult::Refused(refusal), .. }) if refusal.reason == Reason::Invalid => {
                self.with_exact_fields(&refusal.faults)
            }
            Ok(Trial { verdict: DryRunResult::Refused(_), .. }) | Err(_) => {
                return self.judge_locally(trial.err(), findings);
            }
            Ok(trial) => {
                findings.unchecked.extend(self.lenient_server());
                dropped_fields(trial.warnings)
            }
        };
        self.report(faults, None, findings);
    }

    /// An older server drops unknown fields in silence, and leaves it to the installer to refuse them.
    fn lenient_server(&self) -> Option<Unchecked> {
        let minor = self.facts.minor()?;
        let message = format!("a server older than 1.{STRICT_FIELDS_SINCE} does not name unknown fields in a dry run");
        let fix = "Check the manifests with --kube-version as well.";
        (minor < STRICT_FIELDS_SINCE && !self.step.is_server_side())
            .then(|| Unchecked::new(CheckId::Schema, facts::Reason::NotModelled, message, fix))
    }

    /// The server stops at the first value that it cannot decode, and does not say in which item of a list it is.
    fn with_exact_fields(&self, faults: &[Fault]) -> Vec<Fault> {
        let is_of_decoding = |fault: &Fault| matches!(fault.flaw, Flaw::WrongType | Flaw::UnknownField);
        if !faults.iter().all(is_of_decoding) {
            return faults.to_vec();
        }
        let mut exact = local::faults(self.plan, self.facts, self.step).unwrap_or_default();
        exact.retain(is_of_decoding);
        if faults.iter().all(|fault| exact.iter().any(|exact| exact.flaw == fault.flaw)) {
            exact
        } else {
            faults.to_vec()
        }
    }

    /// Names and labels have the same rules in every kind. Among plain files, an unknown kind may be some tool's own.
    fn judge_unserved(&self, findings: &mut Findings) {
        let is_for_a_cluster = self.plan.install.declared_by.is_some() || self.plan.install.chart.is_some();
        let is_custom = !built_in::has_group(self.step.object.group());
        if !self.judge_by_borrowed_schema(findings) && is_for_a_cluster && is_custom {
            self.report(local::common_faults(self.facts, self.step), None, findings);
        }
    }

    fn judge_locally(&self, no_dry_run: Option<facts::Unknown>, findings: &mut Findings) {
        let object = &self.step.object;
        let faults = local::faults(self.plan, self.facts, self.step).unwrap_or_else(|unknown| {
            if self.judge_by_borrowed_schema(findings) {
                return Vec::new();
            }
            findings.skip(Unchecked::because(CheckId::Schema, &unknown).at(Place::of(object)));
            local::common_faults(self.facts, self.step)
        });
        let stand_in = local::stand_in_schemas(self.facts, self.step);
        if let Some(note) = &stand_in {
            let fix = "Run against a cluster of that version, or with --snapshot.";
            findings.skip(Unchecked::new(CheckId::Schema, facts::Reason::NotRequested, note, fix));
        }
        self.report(faults, stand_in.as_deref(), findings);
        // A CRD's schema is all that the server would apply, and a Secret has few rules beyond ours.
        let is_complete = object.kind() == "Secret" || dry_run::new_crd(self.plan, self.facts, self.step).is_some();
        if let Some(unknown) = no_dry_run.filter(|_| !is_complete) {
            let note = Unchecked::because(CheckId::Schema, &unknown);
            findings.skip(if self.facts.target.can_send { note.at(Place::of(object)) } else { note });
        }
    }

    /// `stand_in` says that the schema is that of another version.
    fn report(&self, mut faults: Vec<Fault>, stand_in: Option<&str>, findings: &mut Findings) {
        findings.found.extend(upgrade::explain(self.plan, self.facts, self.step, &mut faults));
        let object = &self.step.object;
        let place = |fault: &Fault| Place::at(object, &locate::field(&object.body, &fault.field));
        let (open, faults): (Vec<_>, Vec<_>) = faults.into_iter().partition(|fault| fault.flaw == Flaw::NotEvaluated);
        for fault in open {
            let message = format!("a rule of the {} CRD was passed over: {}", object.kind(), fault.problem);
            let fix = "Install the CRD and check again, so that the server applies it.";
            findings.skip(Unchecked::new(CheckId::Schema, facts::Reason::NotModelled, message, fix).at(place(&fault)));
        }
        let title = object.title();
        let (doubts, certain): (Vec<_>, Vec<_>) = faults.into_iter().partition(|it| self.doubt(it, stand_in).is_some());
        findings.found.extend(finding(&title, "is invalid", &certain, place));
        if let Some((doubt, why)) = doubts.first().and_then(|fault| self.doubt(fault, stand_in)) {
            let warning = finding(&title, "may not be taken as written", &doubts, place);
            findings.found.extend(warning.map(|warning| warning.doubt_because(doubt, why)));
        }
    }

    /// Why the install may go through in spite of the fault.
    fn doubt<'a>(&self, fault: &Fault, stand_in: Option<&'a str>) -> Option<(Doubt, &'a str)> {
        let install = &self.plan.install;
        let may_be_helm_3 = install.installer_is_guessed && install.installer.is_helm();
        match fault.flaw {
            Flaw::UnknownField | Flaw::UnsupportedValue if stand_in.is_some() => {
                stand_in.map(|why| (Doubt::PartialView, why))
            }
            Flaw::UnknownField if !self.step.apply.is_strict => Some((
                Doubt::Survivable,
                "the installer drops an unknown field and carries on, unless it applies server-side",
            )),
            Flaw::UnknownField | Flaw::RepeatedKey if install.options.may_be_helm_3 => {
                Some((Doubt::InstallerGuessed, "Flux refuses this from 2.8 on, and nothing here tells its version"))
            }
            Flaw::UnknownField | Flaw::RepeatedKey if may_be_helm_3 => {
                Some((Doubt::InstallerGuessed, "Helm 4 refuses this and Helm 3 does not: name yours with --installer"))
            }
            Flaw::NeedsFeatureGate => Some((Doubt::PartialView, "only a dry run shows whether the gate is on")),
            _ => None,
        }
    }
}

/// Where fields are not validated strictly, the server warns of those that it drops.
fn dropped_fields(warnings: &[String]) -> Vec<Fault> {
    let fields = warnings.iter().filter_map(|warning| warning.strip_prefix("unknown field "));
    fields.map(|field| Fault::new(Flaw::UnknownField, field.trim_matches(['"', '\\']), "unknown field")).collect()
}

/// The server checks less of a template than of the pods that are made from it.
fn judge_pod(plan: &Plan, facts: &Facts, workload: &Workload, trial: &Known<Trial<'_>>, findings: &mut Findings) {
    let faults = match trial.as_ref().map(|trial| &trial.verdict) {
        Ok(DryRunResult::Refused(refusal)) if refusal.reason == Reason::Invalid => refusal.faults.clone(),
        Ok(DryRunResult::Refused(_)) | Err(_) if workload.controller == Controller::StatefulSet => {
            validation::faults(workload.first_pod(), local::minor(facts), &[])
        }
        _ => return,
    };
    let doubt = workload.admission_doubt(plan, facts);
    let in_template =
        |fault: &Fault| -> Field { workload.field.join(&locate::field(&workload.template, &fault.field)) };
    let place = |fault: &Fault| Place::at(&workload.object, &in_template(fault));
    findings.found.extend(finding(&workload.title(), "makes invalid pods", &faults, place).map(|it| it.doubt(doubt)));
}

/// Objects that are wrong in the same way, as by one value of a chart, share a finding.
fn finding(title: &str, verdict: &str, faults: &[Fault], place: impl Fn(&Fault) -> Place) -> Option<Finding> {
    let first = faults.first()?;
    let last_key = |fault: &Fault| fault.field.rsplit('.').next().unwrap_or_default().to_owned();
    let problems: BTreeSet<String> =
        faults.iter().map(|fault| format!("{}: {}", last_key(fault), fault.rule())).collect();
    let cause = Cause::Local("invalid", Vec::from_iter(problems));
    let more = if faults.len() > 1 { format!(" (and {} more)", faults.len() - 1) } else { String::new() };
    let fix = match first.flaw {
        Flaw::UnknownField => "Correct the field's name or indentation, or remove it.",
        Flaw::WrongType => {
            "Give the value the right type. Unquoted, YAML reads yes, no, on, off and digits as booleans and numbers."
        }
        Flaw::RepeatedKey => "Remove the repeated item: server-side apply takes each key once.",
        _ => "Correct the field in the manifest, or in the values that it is made from.",
    };
    let mut finding = Finding::new(CheckId::Schema, cause, format!("{title} {verdict}: {first}{more}"));
    finding.max_length = faults.iter().filter_map(|fault| fault.max_length).min();
    let evidence = faults.iter().map(|fault| format!("{title}: {fault}"));
    Some(finding.fix(fix).evidence(evidence).places(faults.iter().map(place)))
}
