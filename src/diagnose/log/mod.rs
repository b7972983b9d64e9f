//! The failures that a log shows and does not show to be over.

mod conditions;
mod lines;
mod reader;
mod status;
mod success;
mod table;
mod telling;
#[cfg(test)]
mod tests;
mod transcript;

use std::collections::HashMap;

use lines::{Level, Statement};
use reader::Reader;
use success::Seen;
pub use telling::last_words;
pub use transcript::TRANSCRIPT;

use super::cause::{Cause, add_lines};
use super::names::well_known_kind;
use super::pattern::Fields;
use super::recognizer::Recognizer;
use super::signature::{Stage, Weight};
use crate::base::finding::{Doubt, Place};
use crate::base::text::count;

pub struct Reading {
    /// In the order of their last appearance.
    pub causes: Vec<Cause>,
    /// Every step that it shows has succeeded, or a later one has.
    pub shows_success: bool,
    /// Errors that no signature knows and that may have done no harm, each with its line.
    pub unrecognized: Vec<(usize, String)>,
}

#[derive(Default)]
struct Command {
    text: String,
    arguments: Fields,
}

struct Failure {
    cause: Cause,
    stage: Stage,
    level: Level,
    is_fatal: bool,
    seen: Seen,
}

/// Text that a user hands over. Its causes point to their lines in `file`.
pub fn read_pasted(file: &str, text: &str, recognizer: &Recognizer) -> Reading {
    let Reader { mut failures, successes, commands, ending, .. } = Reader::read(text, recognizer);
    let is_last = |failure: &Failure| failure.seen.line >= ending;
    let has_crash = failures.iter().any(|failure| failure.cause.is("crash"));
    failures.retain(|it| {
        it.cause.weight() != Weight::Clue || it.is_fatal || it.level == Level::Error || has_crash || is_last(it)
    });
    excuse_slow_starts(&mut failures, has_crash);

    let (mut unknown, mut failures): (Vec<Failure>, Vec<Failure>) =
        failures.into_iter().partition(|failure| failure.cause.is("unknown-error"));
    unknown.retain(|it| it.level != Level::Warning || it.seen.line > successes.last_line());
    let is_final = |it: &Failure| {
        it.level != Level::Warning && it.seen.line > successes.last_line() && (it.is_fatal || is_last(it))
    };
    if unknown.iter().chain(&failures).any(|it| it.level == Level::Error) {
        unknown.retain(|failure| failure.level != Level::Warning);
    }
    unknown.sort_by_key(|failure| !is_final(failure));
    let mut quotes = Vec::new();
    for Failure { cause, seen, .. } in &unknown {
        if quotes.len() < telling::MOST_LINES && quotes.iter().all(|(_, known)| *known != cause.lines[0]) {
            quotes.push((seen.line, cause.lines[0].clone()));
        }
    }
    if !failures.iter().any(|failure| failure.cause.is_error()) {
        failures.extend(unknown.into_iter().next().filter(is_final));
    }
    for Failure { cause, .. } in
        failures.iter_mut().filter(|it| it.cause.is_error() && it.cause.weight() < Weight::Cause)
    {
        add_lines(&mut cause.lines, &Vec::from_iter(quotes.iter().map(|(_, quote)| quote.clone())));
    }
    let causes = without_repeats(failures).map(|(Failure { mut cause, seen, .. }, times)| {
        let repeats = if times > 1 { format!(" ({})", count(times, "time")) } else { String::new() };
        let quote = cause.evidence.pop().or(cause.issue.as_ref().map(|_| "the line of a known issue".to_owned()));
        cause.evidence.extend(quote.map(|quote| format!("{file}:{}: {quote}{repeats}", seen.line)));
        cause.places.push(place_of(&cause.fields, file, seen.line));
        cause
    });
    let last_step = commands.iter().rposition(Command::needs_success).unwrap_or_default();
    Reading {
        causes: causes.collect(),
        shows_success: successes.last_command() >= Some(last_step),
        unrecognized: quotes,
    }
}

/// A startup probe is meant to fail for a while. Past its threshold the kubelet says that it restarts the container.
fn excuse_slow_starts(failures: &mut [Failure], has_crash: bool) {
    if has_crash || failures.iter().any(|failure| failure.cause.fields.get("which").is_some()) {
        return;
    }
    for Failure { cause, .. } in failures.iter_mut().filter(|it| it.cause.fields.get("probe") == Some("Startup")) {
        let fields = cause.fields.clone().with("state", "its startup probe does not pass yet");
        *cause = Cause {
            doubt: Some(Doubt::Harmless),
            evidence: cause.evidence.clone(),
            fields,
            ..Cause::named("unready", &[])
        };
    }
}

impl Command {
    /// Whether its output has to show a success for the log to pass. A mere listing need not.
    fn needs_success(&self) -> bool {
        const VERBS: [&str; 8] = ["apply", "describe", "install", "logs", "rollout", "sync", "upgrade", "wait"];
        self.text.split(' ').any(|word| VERBS.contains(&word)) && !self.text.contains("--dry-run")
    }
}

/// The log of a container that has exited. Earlier errors did not stop it, so only the last cause counts.
pub fn last_cause(text: &str, recognizer: &Recognizer) -> Option<Cause> {
    let failures = Reader::read(text, recognizer).failures.into_iter().map(|failure| failure.cause);
    let fatal = failures.filter(|cause| cause.is_error() && cause.weight() >= Weight::Clue);
    let last = fatal.max_by_key(|cause| (cause.weight(), !cause.signature.generic))?;
    Some(Cause { lines: Vec::new(), ..last })
}

/// Whether a line that was quoted from a log tells of a failure.
pub fn is_failure(line: &str) -> bool {
    Statement { line: 0, text: line.to_owned() }.is_failure()
}

fn object_name(fields: &Fields) -> Option<&str> {
    fields.get("pod").or(fields.get("name"))
}

/// Sets `object`, such as `Deployment web`, from whichever fields the line gave.
fn name_object(fields: &mut Fields) {
    if let Some(pod) = fields.get("pod").map(str::to_owned) {
        fields.offer("name", &pod);
        fields.offer("kind", if fields.get("name") == Some(&pod) { "Pod" } else { "" });
    }
    if let Some(listed) = fields.get("name").and(fields.get("listed")).filter(|it| !it.starts_with("event")) {
        let listed = listed.to_owned();
        fields.offer("kind", &listed);
    }
    let written = fields.get("kind").or(fields.get("resource")).unwrap_or_default();
    let is_lowercase = !written.starts_with(char::is_uppercase);
    if let Some(kind) = well_known_kind(written).filter(|_| is_lowercase) {
        *fields = std::mem::take(fields).with("kind", kind);
    }
    let object = match (fields.get("kind"), fields.get("name")) {
        (Some(kind), Some(name)) => format!("{kind} {name}"),
        (Some(kind), None) => format!("a {kind}"),
        (None, name) => name.unwrap_or_default().to_owned(),
    };
    fields.offer("object", &object);
}

fn place_of(fields: &Fields, file: &str, line: usize) -> Place {
    let field = |name| fields.get(name).unwrap_or_default().to_owned();
    let namespace = fields.get("namespace").map(str::to_owned);
    let in_log = Place::in_file(file, Some(line));
    Place { api_version: field("apiVersion"), kind: field("kind"), name: field("name"), namespace, ..in_log }
}

/// The last of each set of equal failures, and their number.
fn without_repeats(failures: Vec<Failure>) -> impl Iterator<Item = (Failure, usize)> {
    let (mut positions, mut kept) = (HashMap::new(), Vec::<(Failure, usize)>::new());
    for failure in failures.into_iter().rev() {
        let Cause { signature, fields, evidence, .. } = &failure.cause;
        let identity = (&signature.id, fields.clone(), evidence.clone(), failure.cause.is_error());
        let position = *positions.entry(identity).or_insert(kept.len());
        match kept.get_mut(position) {
            Some((last, times)) => {
                *times += 1;
                last.cause.merge(failure.cause);
            }
            None => kept.push((failure, 1)),
        }
    }
    kept.into_iter().rev()
}

/// The text of a status or an event, which holds now.
pub fn causes_in_message(message: &str, recognizer: &Recognizer) -> Vec<Cause> {
    let of_statement = |statement: Statement| {
        let mut causes = recognizer.causes_in(&statement.text);
        for cause in &mut causes {
            cause.fields.fill_from(&TRANSCRIPT.subject_of(&statement.text));
            name_object(&mut cause.fields);
        }
        causes
    };
    lines::statements(message).filter(|it| !TRANSCRIPT.is_noise(&it.text)).flat_map(of_statement).collect()
}
