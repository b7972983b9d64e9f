//! A recognised failure, before it is worded as a finding.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::chain::{self, Chain};
use super::names::workload_of;
use super::pattern::Fields;
use super::recognizer::Issue;
use super::signature::{Signature, Stage, Weight};
use super::template::render;
use crate::base::finding::{self, Doubt, Finding, Place, Severity};
use crate::base::group;
use crate::base::json::Value;
use crate::k8s::release::StoredRelease;

/// Of each sort: chains, sightings and consequences.
const MOST_LINES: usize = 3;
const USUAL_PATIENCE: u64 = 15;

#[derive(Clone, Debug)]
pub struct Cause {
    pub signature: &'static Signature,
    pub fields: Fields,
    /// Positions in the signature's hints.
    pub(super) hints: BTreeSet<usize>,
    pub issue: Option<Arc<Issue>>,
    /// One that a consequence of it showed.
    pub related_issue: Option<Arc<Issue>>,
    /// Why it may be no failure. The severity follows from that, as a finding's does.
    pub doubt: Option<Doubt>,
    /// From what is unhealthy down to where the cause was seen. Empty for a cause from a log alone.
    pub chains: Vec<Chain>,
    pub evidence: Vec<String>,
    pub(super) consequences: Vec<String>,
    /// The lines of a log that matter, redacted. Unlike the evidence, no signature has captured them.
    pub lines: Vec<String>,
    pub places: Vec<Place>,
    /// A pod that the cause holds up now, for the checks to look at.
    pub blocked: Option<Arc<Value>>,
    /// A revision that was rolled back, for the checks to look at.
    pub attempted: Option<Arc<StoredRelease>>,
    /// In place of the signature's, where the state of an object shows how certain the failure is.
    pub patience: Option<u64>,
    /// How many runs of a container it has ended, if none is under way.
    pub crashes: u64,
}

impl Cause {
    pub fn new(signature: &'static Signature, fields: Fields) -> Self {
        let (hints, issue, related_issue, chains, evidence, consequences, places, blocked) = Default::default();
        Self {
            signature,
            fields,
            hints,
            issue,
            related_issue,
            doubt: signature.pending.then_some(Doubt::Harmless),
            chains,
            evidence,
            consequences,
            places,
            blocked,
            lines: Vec::new(),
            attempted: None,
            patience: None,
            crashes: 0,
        }
    }

    pub fn named(signature: &str, fields: &[(&str, &str)]) -> Self {
        Self::new(
            Signature::named(signature),
            fields.iter().fold(Fields::default(), |all, (name, value)| all.with(name, value)),
        )
    }

    pub fn is(&self, signature: &str) -> bool {
        self.signature.id == signature
    }

    pub fn weight(&self) -> Weight {
        self.signature.weight
    }

    pub fn is_error(&self) -> bool {
        self.doubt.is_none()
    }

    /// A failure that does not say why.
    pub fn is_consequence(&self) -> bool {
        self.severity() != Severity::Warning && self.weight() < Weight::Clue
    }

    pub fn is_timeout(&self) -> bool {
        ["timeout", "not-ready", "progress-deadline"].iter().any(|signature| self.is(signature))
    }

    pub fn is_explanation(&self) -> bool {
        self.is_error() && self.weight() >= Weight::Clue
    }

    /// For how many seconds it must hold to be certain. `None` where it may mend at any time.
    pub fn patience(&self) -> Option<u64> {
        let hinted = self.hints.iter().filter_map(|&position| self.signature.hints[position].patience);
        let usual = self.signature.patience.or((self.weight() == Weight::Cause).then_some(USUAL_PATIENCE));
        self.patience.or(hinted.chain(usual).min())
    }

    pub fn take_hints(&mut self, line: &str) {
        for (position, hint) in self.signature.hints.iter().enumerate() {
            for found in hint.when.find_all(line) {
                self.hints.insert(position);
                self.fields.merge(found.fields);
            }
        }
    }

    /// Lets the hints say what the exit code means.
    pub fn take_exit_code(&mut self) {
        if let Some(code) = self.fields.get("code") {
            self.take_hints(&format!("Exit Code: {code}"));
        }
    }

    /// The name of the workload that the cause is about, whichever of its pods showed it.
    pub fn workload(&self) -> Option<&str> {
        self.fields.get("object").and_then(|object| object.rsplit(' ').next()).map(workload_of)
    }

    pub fn severity(&self) -> Severity {
        Severity::of(self.doubt.as_slice())
    }

    pub fn key(&self) -> finding::Cause {
        let fields = self.fields.clone().with("object", self.workload().unwrap_or_default());
        finding::Cause::of(&self.signature.id, &[&render(&self.signature.key, &fields)])
    }

    pub fn merge(&mut self, other: Self) {
        self.fields.merge(other.fields.clone());
        self.hints.extend(&other.hints);
        self.places.extend(other.places.iter().cloned());
        self.blocked = self.blocked.take().or(other.blocked.clone());
        self.issue = self.issue.take().or(other.issue.clone());
        add_lines(&mut self.evidence, &other.evidence);
        self.explain(&Self { evidence: Vec::new(), ..other });
    }

    /// Takes in a failure that follows from this one.
    pub fn explain(&mut self, consequence: &Self) {
        self.doubt = if consequence.severity() > self.severity() { consequence.doubt } else { self.doubt };
        self.crashes = self.crashes.max(consequence.crashes);
        let shown = consequence.issue.clone().or(consequence.related_issue.clone());
        self.related_issue = self.related_issue.take().or(shown);
        let is_covered = |chain: &&Chain| self.chains.iter().any(|longer| longer.starts_with(chain));
        let chains: Vec<Chain> = consequence.chains.iter().filter(|chain| !is_covered(chain)).cloned().collect();
        add_lines(&mut self.chains, &chains);
        if consequence.is_error() && consequence.patience() < self.patience().or(Some(u64::MAX)) {
            self.patience = consequence.patience().or(self.patience);
        }
        if self.weight() < Weight::Cause || self.is("service-without-endpoints") {
            add_lines(&mut self.lines, &consequence.lines);
            self.attempted = self.attempted.take().or(consequence.attempted.clone());
        }
        add_lines(&mut self.consequences, &consequence.evidence);
        add_lines(&mut self.consequences, &consequence.consequences);
    }

    /// As the signature words it.
    pub fn finding(&self) -> Finding {
        let Signature { check, message, fix, hints, .. } = self.signature;
        let taken = || self.hints.iter().map(|&position| &hints[position]);
        let is_narrowed = taken().any(|hint| !hint.otherwise);
        let hints = || taken().filter(|hint| hint.otherwise != is_narrowed);
        let reasons: Vec<&str> = hints().filter_map(|hint| hint.says.as_deref()).collect();
        let message = if reasons.is_empty() { message.clone() } else { format!("{message}: {}", reasons.join("; ")) };
        let fixes: Vec<&str> = hints().filter_map(|hint| hint.fix.as_deref()).chain([fix.as_str()]).collect();
        let mut fields = self.fields.clone();
        // One pod speaks for the others of its workload.
        let mut workloads = BTreeSet::new();
        fields.retain("object", |object| workloads.insert(workload_of(object).to_owned()));
        if self.weight() == Weight::Clue {
            // Several lines word one failure, and the first speaks for them.
            for name in ["reason", "detail"] {
                fields.set(name, self.fields.get(name).unwrap_or_default());
            }
        }
        fields.offer("line", self.lines.first().map_or("", String::as_str));
        fields.offer("pod", self.fields.get("name").unwrap_or_default());
        let finding = Finding::new(*check, self.key(), render(&message, &fields)).doubt(self.doubt);
        self.support(finding.fix(render(&fixes.join(" "), &fields)).places(self.places.iter().cloned()))
    }

    /// Adds what was seen to a finding that explains it.
    pub fn support(&self, mut finding: Finding) -> Finding {
        let lines = self.lines.iter().map(|line| format!("log: {line}"));
        let seen = self.evidence.iter().cloned().chain(lines).chain(self.consequences.iter().cloned());
        finding.evidence.splice(0..0, self.chains.iter().map(chain::in_words).chain(seen));
        finding.nodes(self.fields.all("node"))
    }
}

pub fn add_lines<T: Clone + PartialEq>(lines: &mut Vec<T>, more: &[T]) {
    for line in more {
        if lines.len() < MOST_LINES && !lines.contains(line) {
            lines.push(line.clone());
        }
    }
}

/// One cause for each key, in the order of their first appearance.
pub fn merged(causes: impl IntoIterator<Item = Cause>) -> Vec<Cause> {
    group::merged(causes, Cause::key, Cause::merge)
}

/// Of the failures of one deploy, those that explain the others.
pub fn heaviest(causes: Vec<Cause>) -> Vec<Cause> {
    let (errors, mut milder): (Vec<Cause>, Vec<Cause>) = causes.into_iter().partition(Cause::is_error);
    // What any program may print does not explain a pod that never ran.
    let has_never_run =
        errors.iter().any(|it| it.weight() == Weight::State && !matches!(it.signature.stage, Stage::Run | Stage::Wait));
    let weigh = |it: &Cause| if has_never_run && it.signature.generic { Weight::Symptom } else { it.weight() };
    let Some(weight) = errors.iter().map(weigh).max() else { return merged(milder) };
    let (mut heavy, mut light): (Vec<Cause>, Vec<Cause>) =
        merged(errors).into_iter().partition(|it| weigh(it) == weight);
    match weight {
        Weight::Cause => {}
        Weight::Clue => {
            heavy.sort_by_key(|cause| !cause.signature.generic);
            light.extend(heavy.drain(..heavy.len() - 1));
        }
        Weight::State | Weight::Symptom => {
            heavy.sort_by_key(|cause| cause.signature.rank());
            // A state that names no object is one more line about an object that is named.
            let named = Vec::from_iter(heavy.iter().filter(|it| it.workload().is_some()).map(|it| &it.signature.id));
            light.extend(heavy.extract_if(.., |it| it.workload().is_none() && named.contains(&&it.signature.id)));
            let mut workloads = BTreeSet::new();
            let subject = |cause: &Cause| cause.workload().filter(|_| weight == Weight::State).map(str::to_owned);
            light.extend(heavy.extract_if(.., |cause| !workloads.insert(subject(cause))));
        }
    }
    light.extend(milder.extract_if(.., |cause| cause.severity() == Severity::Info));
    explain_by(&mut heavy, &light);
    merged(heavy.into_iter().chain(milder))
}

/// Gives each consequence to the cause on the same workload, or else to the first.
pub fn explain_by(causes: &mut [Cause], consequences: &[Cause]) {
    for consequence in consequences {
        let related = causes.iter().position(|cause| cause.workload() == consequence.workload());
        if let Some(cause) = causes.get_mut(related.unwrap_or_default()) {
            cause.explain(consequence);
        }
    }
}
