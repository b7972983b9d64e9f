//! What checks report, and how reports of one cause become one.

mod check_id;

mod cause;
mod doubt;
mod gaps;
mod stack_link;

use std::collections::{BTreeSet, HashMap};
use std::mem::take;

use sha2::{Digest, Sha256};

pub use self::cause::Cause;
pub use self::doubt::{Doubt, Severity};
pub use self::gaps::Gaps;
pub use self::stack_link::StackLink;

pub use self::check_id::CheckId;
use crate::base::group;
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Object};
use crate::base::unknown::{Known, Reason, Unknown};

/// An object, a line of a file, or both.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub template: Option<String>,
    pub api_version: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    pub field: Option<Field>,
}

impl Place {
    pub fn of(object: &Object) -> Self {
        let origin = &object.origin;
        Self {
            file: origin.file.as_deref().map(str::to_owned),
            line: origin.line,
            template: origin.template.as_deref().map(str::to_owned),
            ..Self::in_cluster(&object.body)
        }
    }

    pub fn at(object: &Object, field: &Field) -> Self {
        let written = Self { line: object.origin.line_of(field), field: Some(field.clone()), ..Self::of(object) };
        match object.origin.source.as_ref().and_then(|source| source.patched_at(field)) {
            Some((patch, line)) => Self { file: Some(patch.to_string()), line: Some(line), ..written },
            None => written,
        }
    }

    pub fn in_cluster(object: &Value) -> Self {
        Self {
            api_version: object.api_version().to_owned(),
            kind: object.kind().to_owned(),
            namespace: object.namespace().map(str::to_owned),
            name: object.name().to_owned(),
            ..Self::default()
        }
    }

    pub fn in_file(file: &str, line: Option<usize>) -> Self {
        Self { file: Some(file.to_owned()), line, ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub check: CheckId,
    pub cause: Cause,
    pub doubts: Vec<Doubt>,
    /// The config's word, which stands over the doubts.
    pub configured_severity: Option<Severity>,
    /// Causes that explain this finding: it is dropped when one of them is reported, at least as gravely.
    pub follows_from: Vec<Cause>,
    /// The accelerator, and the link of its stack that this is about.
    pub broken_link: Option<(String, StackLink)>,
    /// Where a name is too long: how long it may be.
    pub max_length: Option<usize>,
    pub rule: Option<String>,
    pub message: String,
    pub fix: String,
    pub evidence: Vec<String>,
    pub links: Vec<String>,
    pub nodes: BTreeSet<String>,
    pub objects: Vec<Place>,
    /// Those of the objects that are only shown for context, such as the quota that a workload runs into.
    pub related: Vec<Place>,
    /// Where the message lists several objects: what it would say of each alone.
    pub parts: Vec<Finding>,
    pub installs: BTreeSet<String>,
}

impl Finding {
    /// It predicts that the install fails, until it is given a doubt.
    pub fn new(check: CheckId, cause: Cause, message: impl Into<String>) -> Self {
        Self {
            check,
            cause,
            doubts: Vec::new(),
            configured_severity: None,
            follows_from: Vec::new(),
            broken_link: None,
            max_length: None,
            rule: None,
            message: message.into(),
            fix: String::new(),
            evidence: Vec::new(),
            links: Vec::new(),
            nodes: BTreeSet::new(),
            objects: Vec::new(),
            related: Vec::new(),
            parts: Vec::new(),
            installs: BTreeSet::new(),
        }
    }

    pub fn severity(&self) -> Severity {
        self.configured_severity.unwrap_or(Severity::of(&self.doubts))
    }

    pub fn is_certain(&self) -> bool {
        self.doubts.is_empty()
    }

    /// The same for the same cause, whichever lines, objects and nodes it touches.
    pub fn fingerprint(&self) -> String {
        self.fingerprint_with(&[])
    }

    /// The same for the same cause and object. A place with no object is told by its file.
    pub fn fingerprint_of(&self, place: &Place) -> String {
        let name = if place.kind.is_empty() { place.file.as_deref().unwrap_or_default() } else { &place.name };
        self.fingerprint_with(&[&place.kind, place.namespace.as_deref().unwrap_or_default(), name])
    }

    pub fn fingerprint_in_file(&self, place: &Place) -> String {
        self.fingerprint_with(&[place.file.as_deref().unwrap_or_default()])
    }

    fn fingerprint_with(&self, names: &[&str]) -> String {
        let text = names.iter().fold(self.cause.to_string(), |text, name| format!("{text}\n{name}"));
        hex::encode(&Sha256::digest(text)[..16])
    }

    pub fn doubt(mut self, doubt: impl Into<Option<Doubt>>) -> Self {
        self.doubts.extend(doubt.into());
        self
    }

    pub fn doubt_if(self, applies: bool, doubt: Doubt) -> Self {
        self.doubt(applies.then_some(doubt))
    }

    pub fn doubt_because(self, doubt: Doubt, evidence: impl Into<String>) -> Self {
        self.doubt(doubt).evidence([evidence])
    }

    /// In doubt if there is a reason, which becomes evidence.
    pub fn doubt_for(self, doubt: Doubt, reason: Option<impl Into<String>>) -> Self {
        self.doubt_if(reason.is_some(), doubt).evidence(reason)
    }

    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn rule(self, rule: impl Into<String>) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    pub fn breaks(self, accelerator: &str, link: StackLink) -> Self {
        Self { broken_link: Some((accelerator.to_owned(), link)), ..self }
    }

    pub fn follows_from(mut self, cause: Cause) -> Self {
        self.follows_from.push(cause);
        self
    }

    pub fn evidence(mut self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.evidence.extend(lines.into_iter().map(Into::into));
        self
    }

    pub fn links(mut self, links: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.links.extend(links.into_iter().map(Into::into));
        self
    }

    pub fn nodes(mut self, nodes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.nodes.extend(nodes.into_iter().map(Into::into));
        self
    }

    pub fn at(self, place: Place) -> Self {
        self.places([place])
    }

    pub fn places(mut self, places: impl IntoIterator<Item = Place>) -> Self {
        self.objects.extend(places);
        self
    }

    pub fn related(mut self, place: Place) -> Self {
        self.related.push(place.clone());
        self.at(place)
    }

    pub fn parts(self, parts: impl IntoIterator<Item = Self>) -> Self {
        Self { parts: parts.into_iter().collect(), ..self }
    }

    fn into_parts(mut self) -> Vec<Self> {
        let parts = take(&mut self.parts);
        let shared = Self { evidence: Vec::new(), objects: Vec::new(), ..self };
        let whole = |Self { message, fix, evidence, nodes, objects, .. }| Self {
            message,
            fix,
            evidence,
            nodes,
            objects,
            ..shared.clone()
        };
        parts.into_iter().map(whole).collect()
    }

    /// Where the config gives two findings one severity, the surer one is still the graver.
    fn gravity(&self) -> (Severity, Severity) {
        (self.severity(), Severity::of(&self.doubts))
    }

    /// The gravest report, and of those the first, words the finding.
    fn absorb(&mut self, mut other: Self) {
        if other.gravity() > self.gravity() {
            std::mem::swap(self, &mut other);
        }
        self.follows_from.retain(|cause| other.follows_from.contains(cause));
        self.evidence.extend(other.evidence);
        self.links.extend(other.links);
        self.nodes.extend(other.nodes);
        self.objects.extend(other.objects);
        self.installs.extend(other.installs);
    }
}

/// A question that stayed open. Those with one check, reason and message become one.
#[derive(Clone, Debug)]
pub struct Unchecked {
    pub check: CheckId,
    pub reason: Reason,
    pub message: String,
    pub fix: String,
    pub nodes: BTreeSet<String>,
    pub objects: Vec<Place>,
    pub installs: BTreeSet<String>,
}

impl Unchecked {
    pub fn new(check: CheckId, reason: Reason, message: impl Into<String>, fix: impl Into<String>) -> Self {
        let (nodes, objects, installs) = Default::default();
        Self { check, reason, message: message.into(), fix: fix.into(), nodes, objects, installs }
    }

    pub fn because(check: CheckId, unknown: &Unknown) -> Self {
        Self::new(check, unknown.reason, &unknown.message, &unknown.fix)
    }

    pub fn at(mut self, place: Place) -> Self {
        self.objects.push(place);
        self
    }

    fn key(&self) -> (CheckId, Reason, &str) {
        (self.check, self.reason, &self.message)
    }

    fn absorb(&mut self, other: Self) {
        self.nodes.extend(other.nodes);
        self.objects.extend(other.objects);
        self.installs.extend(other.installs);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub found: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
}

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        self.found.push(finding);
    }

    /// A check makes the same few notes for object after object, so a repeat joins the first at once.
    pub fn skip(&mut self, unchecked: Unchecked) {
        match self.unchecked.iter_mut().rev().take(8).find(|recent| recent.key() == unchecked.key()) {
            Some(recent) => recent.absorb(unchecked),
            None => self.unchecked.push(unchecked),
        }
    }

    /// The fact, or else a note that `check` had to do without it.
    pub fn known<T>(&mut self, check: CheckId, fact: Known<T>) -> Option<T> {
        fact.map_err(|unknown| self.skip(Unchecked::because(check, &unknown))).ok()
    }

    /// The same, where the note is about one object.
    pub fn known_at<T>(&mut self, check: CheckId, fact: Known<T>, place: impl FnOnce() -> Place) -> Option<T> {
        fact.map_err(|unknown| self.skip(Unchecked::because(check, &unknown).at(place()))).ok()
    }

    /// The finding if there is one, or else a note if `check` could not tell.
    pub fn judge(&mut self, check: CheckId, fault: Known<Option<Finding>>) {
        let fault = self.known(check, fault);
        self.found.extend(fault.flatten());
    }

    pub fn extend(&mut self, other: Self) {
        self.found.extend(other.found);
        self.unchecked.extend(other.unchecked);
    }

    pub fn of_install(mut self, id: &str) -> Self {
        let found = self.found.iter_mut().map(|finding| &mut finding.installs);
        for installs in found.chain(self.unchecked.iter_mut().map(|unchecked| &mut unchecked.installs)) {
            installs.insert(id.to_owned());
        }
        self
    }

    /// Takes the chosen objects out of the findings, and returns what was found of them.
    pub fn take_objects(&mut self, is_chosen: impl Fn(&Finding, &Place) -> bool) -> Vec<Finding> {
        let (mut taken, mut open) = (Vec::new(), take(&mut self.found));
        open.reverse();
        while let Some(mut finding) = open.pop() {
            let (chosen, rest): (Vec<_>, Vec<_>) =
                finding.objects.iter().cloned().partition(|place| is_chosen(&finding, place));
            if chosen.is_empty() {
                self.found.push(finding);
            } else if rest.iter().all(|place| finding.related.contains(place)) {
                taken.push(finding);
            } else if finding.parts.len() > 1 {
                open.extend(finding.into_parts().into_iter().rev());
            } else {
                finding.objects = rest;
                taken.push(Finding { objects: chosen, ..finding.clone() });
                self.found.push(finding);
            }
        }
        taken
    }

    /// One finding for each cause, the gravest first, without those that another one explains.
    pub fn merged(self) -> Self {
        let mut found = group::merged(self.found, |finding| finding.cause.to_string(), Finding::absorb);
        let reported: HashMap<_, _> = found.iter().map(|it| (it.cause.to_string(), it.severity())).collect();
        found
            .retain(|it| !it.follows_from.iter().any(|cause| reported.get(&cause.to_string()) >= Some(&it.severity())));
        stack_link::keep_first_broken(&mut found);
        for finding in &mut found {
            finding.parts.clear();
            drop_repeats(&mut finding.evidence);
            drop_repeats(&mut finding.links);
            drop_repeats(&mut finding.objects);
        }
        found.sort_by_key(|finding| std::cmp::Reverse(finding.gravity()));

        let mut unchecked =
            group::merged(self.unchecked, |it| (it.check, it.reason, it.message.clone()), Unchecked::absorb);
        unchecked.iter_mut().for_each(|it| drop_repeats(&mut it.objects));
        Self { found, unchecked }
    }
}

fn drop_repeats<T: Eq + std::hash::Hash>(items: &mut Vec<T>) {
    let mut seen = ahash::HashSet::default();
    let mut is_first = Vec::from_iter(items.iter().map(|item| seen.insert(item))).into_iter();
    items.retain(|_| is_first.next() == Some(true));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(cause: &'static str, message: &str) -> Finding {
        Finding::new(CheckId::Kind, Cause::of(cause, &[]), message)
    }

    fn merge(found: Vec<Finding>) -> Vec<Finding> {
        Findings { found, unchecked: Vec::new() }.merged().found
    }

    #[test]
    fn the_gravest_report_of_a_cause_words_it_and_keeps_every_node() {
        let merged = merge(vec![
            finding("a", "doubt").doubt(Doubt::Timing).nodes(["one"]),
            finding("a", "fault").nodes(["two"]),
        ]);
        assert_eq!(merged.len(), 1);
        assert_eq!((merged[0].message.as_str(), merged[0].nodes.len()), ("fault", 2));
    }

    #[test]
    fn a_consequence_is_dropped_only_for_a_cause_as_grave() {
        let consequence = finding("b", "consequence").follows_from(Cause::of("a", &[]));
        assert_eq!(merge(vec![consequence.clone(), finding("a", "")]).len(), 1);
        assert_eq!(merge(vec![consequence.clone(), finding("a", "").doubt(Doubt::Timing)]).len(), 2);
        assert_eq!(merge(vec![consequence]).len(), 1);
    }
}
