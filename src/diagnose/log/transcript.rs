//! The table `rules/transcripts.yaml`: what the lines around a failure mean.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::table::table;
use crate::diagnose::condition::Health;
use crate::diagnose::pattern::{Fields, Pattern, PatternSet};
use crate::diagnose::signature::Stage;

pub static TRANSCRIPT: LazyLock<Transcript> = table!("rules/transcripts");

static LINES: LazyLock<PatternSet<Role>> = LazyLock::new(|| {
    let table = &*TRANSCRIPT;
    let all = |patterns: &'static [Pattern], role: Role| patterns.iter().map(move |pattern| (pattern, role));
    let successes = table.successes.iter().flat_map(|success| all(&success.patterns, Role::Success(success)));
    let others = all(&table.noise, Role::Noise).chain(all(&table.lookups, Role::Lookup));
    let others = others.chain(all(&table.commands, Role::Command));
    PatternSet::new(others.chain(all(&table.context, Role::Context)).chain(successes))
});

static CONTINUED: LazyLock<PatternSet<&Pattern>> =
    LazyLock::new(|| PatternSet::new(TRANSCRIPT.continued.iter().map(|it| (&it.line, &it.by))));

static SUBJECTS: LazyLock<PatternSet<()>> =
    LazyLock::new(|| PatternSet::new(TRANSCRIPT.subjects.iter().map(|pattern| (pattern, ()))));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Transcript {
    noise: Vec<Pattern>,
    lookups: Vec<Pattern>,
    farewells: Vec<Pattern>,
    awaits: Vec<Pattern>,
    transient: Vec<Pattern>,
    failures: Vec<Pattern>,
    continued: Vec<Continued>,
    subjects: Vec<Pattern>,
    context: Vec<Pattern>,
    commands: Vec<Pattern>,
    arguments: Vec<Pattern>,
    states: States,
    pub healthy_row: Success,
    pub healthy_condition: Success,
    successes: Vec<Success>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct States {
    failed: Vec<String>,
    progressing: Vec<String>,
    good: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Continued {
    line: Pattern,
    by: Pattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Success {
    pub clears: Vec<Stage>,
    #[serde(default)]
    pub covers: Cover,
    #[serde(default)]
    patterns: Vec<Pattern>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cover {
    #[default]
    Install,
    Object,
    Pod,
    /// Only the failures of signatures that are marked `peer`.
    Peer,
}

#[derive(Clone, Copy)]
pub enum Role {
    Noise,
    Lookup,
    Command,
    Context,
    Success(&'static Success),
}

impl Transcript {
    pub fn roles_of(&self, line: &str) -> Vec<(Role, Fields)> {
        LINES.matching(line).filter_map(|(pattern, role)| Some((*role, pattern.find(line)?.fields))).collect()
    }

    pub fn continuation_of(&self, line: &str) -> Option<&'static Pattern> {
        CONTINUED.matching(line).next().map(|(_, by)| *by)
    }

    pub fn health_of(&self, word: &str) -> Option<Health> {
        let States { failed, progressing, good } = &self.states;
        let lists = [(failed, Health::Failed), (progressing, Health::Progressing), (good, Health::Good)];
        lists.into_iter().find(|(words, _)| words.iter().any(|own| own == word)).map(|(_, health)| health)
    }

    pub fn is_noise(&self, line: &str) -> bool {
        LINES.matching(line).any(|(_, role)| matches!(role, Role::Noise))
    }

    pub fn is_farewell(&self, line: &str) -> bool {
        self.farewells.iter().any(|pattern| pattern.is_match(line))
    }

    pub fn awaits_something(&self, line: &str) -> bool {
        self.awaits.iter().any(|pattern| pattern.is_match(line))
    }

    pub fn is_transient(&self, line: &str) -> bool {
        self.transient.iter().any(|pattern| pattern.is_match(line))
    }

    pub fn reports_failure(&self, line: &str) -> bool {
        self.failures.iter().any(|pattern| pattern.is_match(line))
    }

    pub fn subject_of(&self, line: &str) -> Fields {
        captured(SUBJECTS.matching(line).map(|(pattern, ())| *pattern), line)
    }

    pub fn arguments_of(&self, command: &str) -> Fields {
        captured(self.arguments.iter(), command)
    }
}

fn captured<'a>(patterns: impl Iterator<Item = &'a Pattern>, line: &str) -> Fields {
    patterns.filter_map(|pattern| pattern.find(line)).fold(Fields::default(), |mut fields, found| {
        fields.fill_from(&found.fields);
        fields
    })
}
