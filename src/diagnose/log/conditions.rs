//! The conditions in pasted YAML, JSON and `describe` output, whose indentation may be lost.

use std::sync::LazyLock;

use regex::Regex;

use super::lines::Statement;
use super::status::Status;
use crate::base::redact::excerpt;
use crate::base::text::lazy_regex;
use crate::diagnose::condition::{Health, health};
use crate::diagnose::pattern::Fields;

static ENTRY: LazyLock<Regex> =
    lazy_regex!(r#"^(- )?"?([A-Za-z][A-Za-z ]*)"?:(?: (?:[>|][+-]? )?["']?(.*?)["']?,?)?$"#);
/// `describe` lists the conditions of Kubernetes' own kinds as a table, for a node with two times in each row.
static ROW: LazyLock<Regex> =
    lazy_regex!(r"^([A-Z][A-Za-z]+) (True|False|Unknown)(?: .* [+-][0-9]{4})?(?: ([A-Z][A-Za-z]+)(?: (.*))?)?$");

#[derive(Default)]
pub struct Conditions {
    object: Fields,
    is_in_status: bool,
    /// The keys of the condition that is being read.
    entries: Fields,
    line: usize,
}

impl Conditions {
    /// Takes each line in turn, and gives a condition once it is complete.
    pub fn take(&mut self, statement: &Statement) -> Option<Status> {
        if let Some(row) = ROW.captures(&statement.text) {
            let cell = |index| row.get(index).map_or("", |cell| cell.as_str());
            let names = ["type", "status", "reason", "message"].into_iter().zip(1..);
            self.entries = names.fold(Fields::default(), |entries, (name, index)| entries.with(name, cell(index)));
            self.line = statement.line;
            return self.finish();
        }
        let Some(entry) = ENTRY.captures(&statement.text) else { return self.finish() };
        let (key, value) = (entry[2].to_lowercase().replace(' ', ""), entry.get(3).map_or("", |it| it.as_str()));
        let is_its =
            matches!(key.as_str(), "type" | "status" | "reason" | "message" | "observedgeneration" | "severity")
                || key.starts_with("last") && key.ends_with("time");
        let is_next = entry.get(1).is_some() || self.entries.get(&key).is_some() || !is_its;
        let finished = if is_next { self.finish() } else { None };
        match key.as_str() {
            "status" if value.is_empty() || value == "{" => self.is_in_status = true,
            "apiversion" | "name" if self.is_in_status && (key == "apiversion" || &entry[2] == "Name") => {
                *self = Self::default();
                self.identify(&key, value);
            }
            "kind" | "name" | "namespace" if !self.is_in_status => self.identify(&key, value),
            _ if is_its => {
                if key == "message" || self.entries.get("message").is_none() {
                    self.line = statement.line;
                }
                self.entries.offer(&key, value);
            }
            _ => {}
        }
        finished
    }

    /// A description's first two lines come joined.
    fn identify(&mut self, key: &str, value: &str) {
        let (value, namespace) = value.split_once(" Namespace: ").unwrap_or((value, ""));
        self.object.offer(key, value);
        self.object.offer("namespace", namespace);
    }

    pub fn finish(&mut self) -> Option<Status> {
        let entries = std::mem::take(&mut self.entries);
        let entry = |key| entries.get(key).unwrap_or_default();
        let (name, status) = (entries.get("type")?, entries.get("status")?);
        let health = match health(name, status, entry("reason")) {
            Health::Neutral => return None,
            // That one part is ready says nothing of the whole.
            Health::Good if !matches!(name, "Ready" | "Available" | "Healthy") => return None,
            Health::Unready if entry("message").is_empty() => Health::Progressing,
            Health::Unready => Health::Failed,
            Health::Progressing if entry("reason") == "KubeletNotReady" || entry("reason") == "NodeStatusUnknown" => {
                Health::Failed
            }
            health => health,
        };
        let reason = entries.get("reason").map(|reason| format!(", {}", excerpt(reason))).unwrap_or_default();
        let fields = self.object.clone().with("state", &format!("{name} is {status}{reason}"));
        Some(Status { health, fields: fields.with("detail", &excerpt(entry("message"))), line: self.line })
    }
}
