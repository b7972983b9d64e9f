//! Goes through a log line by line, and notes its failures, its successes and what surrounds them.

use super::conditions::Conditions;
use super::lines::{self, Level, Statement};
use super::status::Status;
use super::success::{Seen, Successes};
use super::table::Table;
use super::transcript::{Role, Success, TRANSCRIPT};
use super::{Command, Failure, name_object, object_name, telling};
use crate::base::finding::Doubt;
use crate::diagnose::cause::Cause;
use crate::diagnose::condition::Health;
use crate::diagnose::pattern::Fields;
use crate::diagnose::recognizer::Recognizer;
use crate::diagnose::signature::{Stage, Weight};

/// A program's last words count as a failure even with no level.
const LAST_WORDS: usize = 3;
/// Over how many further lines a message may go on.
const MOST_CONTINUATIONS: usize = 3;

/// The lines about one described object or one release.
#[derive(Default)]
struct Block {
    fields: Fields,
    /// The position in `Reader::commands`.
    command: usize,
}

pub(super) struct Reader<'a> {
    recognizer: &'a Recognizer,
    pub commands: Vec<Command>,
    blocks: Vec<Block>,
    pub failures: Vec<Failure>,
    pub successes: Successes,
    table: Table,
    conditions: Conditions,
    /// The first line of the last words.
    pub ending: usize,
}

impl<'a> Reader<'a> {
    pub fn read(text: &str, recognizer: &'a Recognizer) -> Self {
        let (commands, blocks) = (vec![Command::default()], vec![Block::default()]);
        let (failures, successes, table, conditions, ending) = Default::default();
        let mut reader = Self { recognizer, commands, blocks, failures, successes, table, conditions, ending };
        let statements = Vec::from_iter(lines::statements(text));
        for (index, statement) in statements.iter().enumerate() {
            reader.take(statement, &statements[index + 1..]);
        }
        if let Some(status) = reader.conditions.finish() {
            reader.add_status(status, &TRANSCRIPT.healthy_condition);
        }
        let spoken = statements.iter().rev().filter(|statement| !telling::is_frame(statement));
        let spoken = spoken.filter(|statement| !TRANSCRIPT.is_farewell(&statement.text));
        reader.ending = spoken.take(LAST_WORDS).last().map_or(0, |statement| statement.line);
        reader.settle();
        reader
    }

    fn take(&mut self, statement: &Statement, following: &[Statement]) {
        if let Some(status) = self.conditions.take(statement) {
            self.add_status(status, &TRANSCRIPT.healthy_condition);
        }
        let row = self.table.take(statement);
        let roles = TRANSCRIPT.roles_of(&statement.text);
        let level = statement.level();
        let is_failure = row.is_none() && statement.is_failure();
        let is_failure = is_failure && (statement.is_fatal() || !TRANSCRIPT.is_transient(&statement.text));
        let goes_on = is_failure || statement.warning_event().is_some();
        let rest =
            following.iter().take(if goes_on { 2 * MOST_CONTINUATIONS } else { 0 }).take_while(|it| it.may_continue());
        let rest = rest.filter(|next| !telling::is_frame(next)).take(MOST_CONTINUATIONS);
        let rest = rest.take_while(|next| self.recognizer.causes_in(&next.text).is_empty());
        let rest = Vec::from_iter(rest.map(|next| next.text.as_str()));
        let mut causes = self.causes_in(statement, &rest);
        for (role, fields) in &roles {
            match role {
                Role::Noise => return,
                Role::Lookup if !following.is_empty() => return,
                Role::Command => self.start_command(&statement.text),
                Role::Context => self.add_context(fields),
                Role::Success(success) if causes.is_empty() && !is_failure => {
                    let mut fields = fields.clone();
                    fields.fill_from(&TRANSCRIPT.subject_of(&statement.text));
                    self.successes.add(success, self.seen(statement, fields));
                }
                Role::Lookup | Role::Success(_) => {}
            }
        }
        if !roles.iter().any(|(role, _)| matches!(role, Role::Command)) {
            self.weigh(statement, &rest, is_failure, &mut causes);
        }
        causes.into_iter().for_each(|cause| self.add_failure(cause, statement, level));
        if let Some(row) = row {
            self.add_status(row, &TRANSCRIPT.healthy_row);
        }
    }

    /// Notes a line that no signature explains: as a failure, or as a doubt that only keeps the log from passing.
    fn weigh(&mut self, statement: &Statement, rest: &[&str], is_failure: bool, causes: &mut Vec<Cause>) {
        let (level, is_event) = (statement.level(), statement.warning_event().is_some());
        let quote = || {
            let rest = rest.first().filter(|_| statement.is_heading()).map(|next| format!(" {next}"));
            let text = format!("{}{}", statement.text, rest.unwrap_or_default());
            vec![telling::quote(&Statement { text, line: statement.line })]
        };
        let unknown = || Cause { lines: quote(), ..Cause::named("unknown-error", &[]) };
        let has_only_clues = causes.iter().all(|cause| cause.weight() == Weight::Clue);
        // A chart's notes speak of errors that may never happen.
        let is_in_notes = self.blocks.last().is_some_and(|block| block.fields.get("notes").is_some());
        let is_mild = match level {
            Level::Info => true,
            Level::Warning => causes.iter().all(|cause| cause.weight() < Weight::Cause),
            level => level == Level::Unmarked && is_in_notes && has_only_clues && !is_event,
        };
        let is_unexplained = causes.is_empty() || has_only_clues && level == Level::Unmarked;
        let is_doubtful = match is_mild {
            true => !std::mem::take(causes).is_empty() && level != Level::Info || statement.has_failure_words(),
            false => is_unexplained && (is_event || !causes.is_empty()),
        };
        if is_failure && is_unexplained && !is_mild {
            self.add_failure(unknown(), statement, level);
        } else if is_doubtful {
            self.add_failure(unknown(), statement, Level::Warning);
        }
        causes.iter_mut().filter(|cause| cause.weight() == Weight::Clue).for_each(|clue| clue.lines = quote());
    }

    /// A terminal or a chat breaks a long message anywhere, so one that explains nothing is tried with its next lines.
    fn causes_in(&self, statement: &Statement, rest: &[&str]) -> Vec<Cause> {
        let weight = |causes: &[Cause]| causes.iter().map(Cause::weight).max();
        let mut causes = self.recognizer.causes_in(&statement.text);
        for joint in [" ", ""].into_iter().filter(|_| !rest.is_empty()) {
            let text = format!("{}{joint}{}", statement.text, rest.join(joint));
            if weight(&causes) < Some(Weight::Cause) {
                let joined = self.recognizer.causes_in(&text);
                if weight(&joined) == Some(Weight::Cause) {
                    causes = joined;
                }
            } else if statement.warning_event().is_some() {
                causes.iter_mut().for_each(|cause| cause.take_hints(&text));
            }
        }
        causes
    }

    /// Where a signature knows the message of a row or a condition, it speaks for it.
    fn add_status(&mut self, Status { health, fields, line }: Status, success: &'static Success) {
        let seen = Seen { line, age: None, block: self.blocks.len() - 1, command: self.commands.len() - 1, fields };
        let own = self.failures.iter().rposition(|failure| failure.seen.line < line).map_or(0, |before| before + 1);
        let mut known = self.failures.split_off(own);
        let is_told = |it: &Failure| it.seen.line == line && it.cause.is("unknown-error");
        known.retain(|failure| !is_told(failure));
        let mut has_cause = false;
        for failure in known.iter_mut().filter(|failure| failure.seen.line == line && health != Health::Good) {
            failure.cause.fields.fill_from(&seen.fields.clone().with("state", "").with("detail", ""));
            failure.level = Level::Error;
            has_cause = true;
        }
        self.failures.extend(known);
        if health == Health::Good {
            self.successes.add(success, seen);
        } else if !has_cause {
            let mut cause = Cause { fields: seen.fields.clone(), ..Cause::named("unready", &[]) };
            cause.take_hints(seen.fields.get("state").unwrap_or_default());
            cause.doubt = (health != Health::Failed).then_some(Doubt::Harmless);
            self.failures.push(Failure { cause, stage: Stage::Wait, level: Level::Error, is_fatal: false, seen });
        }
    }

    fn start_command(&mut self, text: &str) {
        let words = text.split_once(['$', '#', '%', '+', '❯']).filter(|(prompt, _)| !prompt.contains(' '));
        let text = words.map_or(text, |(_, command)| command).trim().to_owned();
        self.blocks.push(Block { fields: Fields::default(), command: self.commands.len() });
        self.commands.push(Command { arguments: TRANSCRIPT.arguments_of(&text), text });
    }

    fn add_context(&mut self, fields: &Fields) {
        let identity =
            |fields: &Fields| ["name", "pod", "release"].iter().find_map(|it| fields.get(it).map(str::to_owned));
        let Some(block) = self.blocks.last_mut() else { return };
        let continues = match (identity(&block.fields), identity(fields)) {
            (_, None) => true,
            // The events of a pod name it after its first failures.
            (None, Some(_)) => fields.get("pod").is_some(),
            (old, new) => old == new && fields.get("name").is_none(),
        };
        if continues {
            block.fields.fill_from(fields);
        } else {
            let command = block.command;
            self.blocks.push(Block { fields: fields.clone(), command });
        }
    }

    fn add_failure(&mut self, mut cause: Cause, statement: &Statement, level: Level) {
        if level == Level::Warning {
            cause.doubt = Some(Doubt::Survivable);
        }
        let is_event = statement.warning_event().is_some();
        cause.fields.fill_from(&TRANSCRIPT.subject_of(&statement.text));
        let stage = match cause.signature.stage {
            Stage::Wait => Stage::Wait,
            _ if statement.text.contains("FailedCreate ") || statement.text.contains("Error creating: ") => {
                Stage::Create
            }
            Stage::Apply if cause.is("unknown-error") && is_event => Stage::Start,
            _ if statement.is_from_kubectl() => Stage::Kubectl,
            Stage::Apply if statement.is_from_controller() => Stage::Run,
            Stage::Start if statement.is_from_controller() && cause.signature.lacks.is_some() => Stage::Run,
            stage => stage,
        };
        let seen = self.seen(statement, Fields::default());
        self.failures.push(Failure { cause, stage, level, is_fatal: is_event || statement.is_fatal(), seen });
    }

    fn seen(&self, statement: &Statement, fields: Fields) -> Seen {
        let (block, command) = (self.blocks.len() - 1, self.commands.len() - 1);
        Seen { line: statement.line, age: statement.age(), block, command, fields }
    }

    /// Completes each line from its surroundings, and drops the failures that are over.
    fn settle(&mut self) {
        let Self { blocks, commands, failures, successes, .. } = self;
        let complete = |fields: &mut Fields, block: usize| {
            let Block { fields: around, command } = &blocks[block];
            let is_about_another =
                object_name(fields).zip(object_name(around)).is_some_and(|(own, other)| own != other);
            let is_refusal = fields.get("missing").is_some() || fields.get("resource").is_some();
            if !is_about_another || is_refusal && around.get("pod").is_none() {
                fields.fill_from(around);
            }
            fields.fill_from(&commands[*command].arguments);
        };
        successes.complete(complete);
        failures.retain_mut(|failure| {
            complete(&mut failure.cause.fields, failure.seen.block);
            name_object(&mut failure.cause.fields);
            failure.cause.take_exit_code();
            let has_restarted = failure.cause.fields.get("state") == Some("CrashLoopBackOff")
                || ["which", "looping"].iter().any(|it| failure.cause.fields.get(it).is_some());
            failure.cause.fields.offer("previous", if has_restarted { "--previous" } else { "" });
            failure.cause.fields.get("recovered").is_none() && !successes.undo(failure, commands)
        });
    }
}
