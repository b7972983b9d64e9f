//! The error signatures of `rules/`: those of accelerators, of Kubernetes and its installers, and of any program.

use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

use super::pattern::{Match, Pattern, PatternSet};
use crate::base::finding::{CheckId, StackLink};
use crate::base::table::table;

static TABLES: [LazyLock<Vec<Signature>>; 3] =
    [table!("rules/accelerator-signatures"), table!("rules/signatures"), table!("rules/program-signatures")];
/// Symptoms come last: the pattern of one takes in the rest of its line, where a clue may stand.
pub static SIGNATURES: LazyLock<Vec<&Signature>> = LazyLock::new(|| {
    TABLES.iter().flat_map(|table| table.iter()).sorted_by_key(|it| it.weight == Weight::Symptom).collect()
});

static PATTERNS: LazyLock<PatternSet<&Signature>> = LazyLock::new(|| {
    PatternSet::new(SIGNATURES.iter().flat_map(|&signature| signature.patterns.iter().map(move |it| (it, signature))))
});

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub id: String,
    pub check: CheckId,
    #[serde(default)]
    pub stage: Stage,
    #[serde(default)]
    pub weight: Weight,
    #[serde(default)]
    pub patterns: Vec<Pattern>,
    /// The code that prints the text, for those who maintain the table.
    #[serde(rename = "source")]
    pub _source: Option<String>,
    /// The `Kind.group` of the object that the field `missing` names.
    pub lacks: Option<String>,
    /// The accelerator, and the link of its stack that has failed.
    pub breaks: Option<(String, StackLink)>,
    /// A clue that many programs print on the way to their real error, and that gives way to any other.
    #[serde(default)]
    pub generic: bool,
    /// It tells of something outside the container, which may yet come up.
    #[serde(default)]
    pub peer: bool,
    /// It shows work in progress, which is neither a failure nor a success.
    #[serde(default)]
    pub pending: bool,
    /// For how many seconds it must hold before `--wait` takes it for certain.
    pub patience: Option<u64>,
    /// Matches with the same key are one cause.
    #[serde(default)]
    pub key: String,
    pub message: String,
    pub fix: String,
    #[serde(default)]
    pub hints: Vec<Hint>,
}

/// Narrows a cause down by other words of the same line.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    pub when: Pattern,
    /// It counts only where no other hint does.
    #[serde(default)]
    pub otherwise: bool,
    pub says: Option<String>,
    pub fix: Option<String>,
    pub patience: Option<u64>,
}

/// How far a deploy had got. It decides which later success undoes the failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Apply,
    /// Applied by kubectl, so that no success of Helm's undoes it.
    Kubectl,
    Create,
    Schedule,
    Start,
    Run,
    Wait,
    Olm,
    Requirements,
}

/// How much a match explains. The heaviest ones give the findings, and the others become their evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Symptom,
    State,
    Clue,
    #[default]
    Cause,
}

impl Signature {
    pub fn named(id: &str) -> &'static Self {
        SIGNATURES.iter().find(|signature| signature.id == id).expect("the code names signatures of the table")
    }

    pub fn rank(&self) -> usize {
        SIGNATURES.iter().take_while(|signature| signature.id != self.id).count()
    }
}

/// The heaviest matches in one line. Where two overlap, that of the earlier signature counts.
pub fn recognize(line: &str) -> Vec<(&'static Signature, Match)> {
    let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    let mut found: Vec<(&Signature, Match)> = Vec::new();
    for (pattern, signature) in PATTERNS.matching(line) {
        // A clue within the text of another is its detail, as "connection refused" is of a failing probe.
        if found.iter().any(|(first, _)| first.weight > signature.weight) {
            continue;
        }
        for candidate in pattern.find_all(line).take(500) {
            if !found.iter().any(|(_, taken)| overlap(&taken.span, &candidate.span)) {
                found.push((signature, candidate));
            }
        }
    }
    let heaviest = found.iter().map(|(signature, _)| signature.weight).max();
    found.retain(|(signature, _)| Some(signature.weight) == heaviest);
    found
}
