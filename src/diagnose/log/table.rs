//! The rows of a status table, as of `kubectl get`, `flux get`, `helm list` and `argocd app`.
//!
//! A paste often loses the alignment of its columns, and cells may be empty. So a row is read by what its words are,
//! with the header to say which `True` or which number means what.

use std::sync::LazyLock;

use regex::Regex;

use super::lines::Statement;
use super::status::Status;
use super::transcript::TRANSCRIPT;
use crate::base::text::{lazy_regex, seconds_of_age};
use crate::diagnose::condition::{Health, health};
use crate::diagnose::pattern::Fields;

const STATUS_COLUMNS: [&str; 9] =
    ["READY", "STATUS", "PHASE", "STATE", "HEALTH", "AVAILABLE", "SYNCED", "COMPLETIONS", "DEGRADED"];
/// Columns of `True` and `False`, each with the type of its condition.
const CONDITION_COLUMNS: [(&str, &str); 13] = [
    ("ACCEPTED", "Accepted"),
    ("APPROVED", "Approved"),
    ("AVAILABLE", "Available"),
    ("DEGRADED", "Degraded"),
    ("HEALTHY", "Healthy"),
    ("INSTALLED", "Installed"),
    ("PROGRAMMED", "Programmed"),
    ("PROGRESSING", "Progressing"),
    ("READY", "Ready"),
    ("SUSPENDED", "Suspended"),
    ("SYNCED", "Synced"),
    ("UPDATED", "Updated"),
    ("UPDATING", "Updating"),
];
const OVERDUE_SECONDS: i64 = 600;
const RESTARTS_OF_A_LOOP: u32 = 3;
/// Older versions do not say when the last one was.
const RESTARTS_AT_ANY_TIME: u32 = 20;

static NAME: LazyLock<Regex> = lazy_regex!(r"^[a-z0-9][a-z0-9./:-]*$");
static POD_ROW: LazyLock<Regex> =
    lazy_regex!(r"^([a-z0-9-]+ )?(?:pod/)?[a-z0-9][a-z0-9.-]* [0-9]+/[0-9]+ [A-Z][^ ]+ [0-9]+ ");

#[derive(Default)]
pub struct Table {
    columns: Vec<String>,
}

impl Table {
    /// Takes each line in turn. A table lasts until a line is neither a row nor a header.
    pub fn take(&mut self, statement: &Statement) -> Option<Status> {
        let words: Vec<&str> = statement.text.split(' ').collect();
        let is_header =
            !statement.text.contains(char::is_lowercase) && words.iter().any(|it| matches!(*it, "NAME" | "REVISION"));
        if is_header {
            let has_status = words.iter().any(|word| STATUS_COLUMNS.contains(word));
            self.columns = words.iter().filter(|_| has_status).map(|word| (*word).to_owned()).collect();
            return None;
        }
        if let Some(row) = POD_ROW.captures(&statement.text).filter(|_| !self.has("RESTARTS")) {
            let columns = row.get(1).map(|_| "NAMESPACE").into_iter().chain(["NAME", "READY", "STATUS", "RESTARTS"]);
            return Self { columns: columns.map(str::to_owned).collect() }.row(&words, statement.line);
        }
        let row = self.row(&words, statement.line);
        if row.is_none() {
            self.columns.clear();
        }
        row
    }

    fn has(&self, column: &str) -> bool {
        self.position(column).is_some()
    }

    fn position(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|own| own == column)
    }

    fn row(&self, words: &[&str], line: usize) -> Option<Status> {
        let (mut fields, cells) = self.identity(words)?;
        let (health, state, message) = self.by_conditions(cells).or_else(|| self.by_states(cells))?;
        let age = cells.iter().rev().find_map(|cell| seconds_of_age(cell).filter(|_| !cell.is_empty()));
        let is_overdue = health == Health::Progressing && age.is_some_and(|age| age >= OVERDUE_SECONDS);
        fields.offer("state", &state);
        // The success of one Flux object must not undo the failure of its neighbour.
        let release = fields.get("name").filter(|_| self.has("MESSAGE") || self.has("STATUS") && !self.has("RESTARTS"));
        fields.offer("release", &release.map(str::to_owned).unwrap_or_default());
        fields.offer("detail", &crate::base::redact::excerpt(&message));
        Some(Status { health: if is_overdue { Health::Failed } else { health }, fields, line })
    }

    /// The object, and the cells after its name.
    fn identity<'a>(&self, words: &'a [&'a str]) -> Option<(Fields, &'a [&'a str])> {
        let mut fields = Fields::default();
        // In Argo CD's list of resources the group and the namespace may be empty.
        let at = match self.position("KIND").filter(|kind| Some(*kind) < self.position("NAME")) {
            Some(_) => {
                fields.offer("kind", words.iter().find(|word| word.starts_with(char::is_uppercase))?);
                words.iter().position(|word| TRANSCRIPT.health_of(word).is_some())?.checked_sub(1)?
            }
            None => self.position("NAME").or(self.position("REVISION"))?,
        };
        let written = words.get(at).filter(|name| NAME.is_match(name))?;
        let (kind, name) = written.rsplit_once('/').unwrap_or(("", written));
        // Argo CD puts the namespace of an Application there.
        fields.offer("kind", if self.has("SYNCPOLICY") { "Application" } else { kind.split('.').next()? });
        fields.offer("kind", if self.has("RESTARTS") { "Pod" } else { "" });
        fields.offer("kind", if self.has("CHART") { "Helm release" } else { "" });
        fields.offer("name", if self.has("NAME") { name } else { "(its last revision)" });
        let namespace = self.position("NAMESPACE").filter(|_| !self.has("KIND") && !self.has("SYNCPOLICY"));
        fields.offer("namespace", namespace.and_then(|at| words.get(at)).unwrap_or(&""));
        Some((fields, &words[at + 1..]))
    }

    fn by_conditions(&self, cells: &[&str]) -> Option<(Health, String, String)> {
        let types = self.columns.iter().filter_map(|column| CONDITION_COLUMNS.iter().find(|(own, _)| own == column));
        let truths = cells.iter().enumerate().filter(|(_, cell)| matches!(**cell, "True" | "False" | "Unknown"));
        let conditions: Vec<(&str, (usize, &&str))> = types.map(|(_, name)| *name).zip(truths).collect();
        let after = cells[conditions.last()?.1.0 + 1..].iter();
        let message = Vec::from_iter(after.filter(|cell| seconds_of_age(cell).is_none()).copied()).join(" ");
        let is_suspended = conditions.iter().any(|(name, (_, status))| *name == "Suspended" && **status == "True");
        let (name, (_, status)) = conditions.iter().max_by_key(|(name, (_, status))| health(name, status, ""))?;
        let health = match health(name, status, "") {
            _ if is_suspended => Health::Good,
            Health::Unready => Health::Failed,
            Health::Neutral => return None,
            health => health,
        };
        let has_message = ["MESSAGE", "STATUS", "REASON"].iter().any(|column| self.has(column));
        Some((health, format!("{name} is {status}"), if has_message { message } else { String::new() }))
    }

    fn by_states(&self, cells: &[&str]) -> Option<(Health, String, String)> {
        // `Ready,SchedulingDisabled` and `Init:Error` are read by one of their parts.
        let state_of = |cell: &str| TRANSCRIPT.health_of(cell.trim_start_matches("Init:").split(',').next()?);
        let has_message = self.columns.last().is_some_and(|last| matches!(last.as_str(), "MESSAGE" | "DESCRIPTION"));
        let stated = cells.iter().enumerate().filter_map(|(at, cell)| Some((state_of(cell)?, at)));
        let most = if has_message { 1 + usize::from(self.has("HEALTH")) } else { usize::MAX };
        let states: Vec<(Health, usize)> = stated.take(most).collect();
        let worst = states.iter().max().map(|(health, at)| (*health, cells[*at]));
        let message = states.last().filter(|_| has_message).map(|(_, at)| cells[at + 1..].join(" "));
        let restarts = self.has("RESTARTS").then(|| cells.get(2)?.parse::<u32>().ok()).flatten().unwrap_or_default();
        let (health, state) = match (worst, self.counts(cells)) {
            (Some((Health::Failed, state)), _) => (Health::Failed, state.to_owned()),
            (Some((_, "Completed" | "Complete" | "Succeeded" | "Terminating")), _) => (Health::Good, String::new()),
            (worst, Some((ready, wanted))) if ready < wanted => {
                let state = worst.map(|(_, state)| format!("{state}, ")).unwrap_or_default();
                match restarts >= RESTARTS_OF_A_LOOP {
                    true => (Health::Failed, format!("{state}{ready}/{wanted} ready after {restarts} restarts")),
                    false => (Health::Progressing, format!("{state}{ready}/{wanted} ready")),
                }
            }
            _ if is_restarting(restarts, cells) => (Health::Unready, format!("ready after {restarts} restarts")),
            (Some((health, state)), _) => (health, state.to_owned()),
            (None, counts) => counts.map(|_| (Health::Good, String::new()))?,
        };
        Some((health, state, message.unwrap_or_default()))
    }

    /// How many are ready, and how many should be.
    fn counts(&self, cells: &[&str]) -> Option<(u32, u32)> {
        let ratio = |cell: &&str| {
            let (ready, wanted) = cell.split_once('/')?;
            ready.parse().ok().zip(wanted.parse().ok())
        };
        let number = |column| cells.get(self.position(column)?.checked_sub(self.position("NAME")? + 1)?)?.parse().ok();
        let is_counted = self.has("READY") || self.has("COMPLETIONS");
        cells
            .iter()
            .find_map(ratio)
            .filter(|_| is_counted)
            .or_else(|| number("READY").or(number("AVAILABLE")).zip(number("DESIRED")))
    }
}

fn is_restarting(restarts: u32, cells: &[&str]) -> bool {
    match cells.iter().find_map(|cell| seconds_of_age(cell.strip_prefix('(')?)) {
        Some(ago) => restarts >= RESTARTS_OF_A_LOOP && ago < OVERDUE_SECONDS,
        None => restarts >= RESTARTS_AT_ANY_TIME,
    }
}
