//! What the API server demands of built-in kinds beyond their types, for when it cannot be asked. The rules are a
//! table in `data/validation/`, and `scripts/mutations` holds them against a real server.

mod across;
mod cron;
mod syntax;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fmt::Display;

use self::syntax::Syntax;
use self::table::{Condition, Demand, Rule, Step, TABLE};
use super::fault::{Fault, Flaw, Part};
use crate::base::json::{Json, Value};

/// All annotations of an object together, keys included.
pub const MAX_ANNOTATION_BYTES: usize = 256 * 1024;
const IMAGE_VOLUMES_SINCE: u32 = 35;

/// Of an object whose values have the types that its schema asks for, on Kubernetes 1.`minor`.
pub fn faults(object: &Value, minor: u32, aggregated_domains: &[String]) -> Vec<Fault> {
    let mut validator = Validator { minor, faults: Vec::new() };
    let root = Part::root(object);
    TABLE.find("", "ObjectMeta").into_iter().for_each(|meta| validator.apply_type(meta, &root.get("metadata")));
    TABLE.find(object.api_version(), object.kind()).into_iter().for_each(|kind| validator.apply_type(kind, &root));
    across::any_kind(&mut validator, &root, aggregated_domains);
    let mut fields = HashSet::new();
    validator.faults.retain(|fault| fault.field == "data" || fields.insert(fault.field.clone()));
    validator.faults
}

/// Whether the server drops this field unread, as its feature gate is off by default.
pub fn is_dropped(field: &str, minor: u32) -> bool {
    field.ends_with(".lifecycle.stopSignal") || field.ends_with(".image.pullPolicy") && minor < IMAGE_VOLUMES_SINCE
}

/// By its name in the table. The empty text has none.
pub fn has_syntax(name: &str, text: &str) -> bool {
    syntax::named(name).is_some_and(|syntax| syntax.takes(text))
}

pub fn annotation_bytes(metadata: &Value) -> usize {
    bytes_of(&metadata["annotations"])
}

fn bytes_of(map: &Value) -> usize {
    map.entries().map(|(key, value)| key.len() + value.text().len()).sum()
}

struct Validator {
    minor: u32,
    faults: Vec<Fault>,
}

/// A rule at work on one value of its type.
struct Application<'a> {
    rule: &'static Rule,
    owner: &'a Value,
}

impl Validator {
    fn refuse_if(&mut self, is_broken: bool, part: &Part<'_>, problem: impl Display) {
        if is_broken {
            self.faults.push(Fault::invalid(part.field(), problem.to_string()));
        }
    }

    fn apply_type(&mut self, position: usize, part: &Part<'_>) {
        for rule in &TABLE.types[position] {
            if rule.conditions.iter().all(|condition| self.holds(condition, part.value)) {
                rule.paths
                    .iter()
                    .for_each(|path| self.follow(&Application { rule, owner: part.value }, path, part, true));
            }
        }
    }

    fn holds(&self, condition: &Condition, owner: &Value) -> bool {
        match condition {
            Condition::IsSet(field, wanted) => is_set(read(owner, field)) == *wanted,
            Condition::IsAmong(field, values, wanted) => is_among(read(owner, field), values) == *wanted,
            Condition::Since(minor) => self.minor >= *minor,
            Condition::Before(minor) => self.minor < *minor,
        }
    }

    /// A null item of a list exists all the same: Go decodes it as an empty one.
    fn follow(&mut self, at: &Application, path: &'static [Step], part: &Part<'_>, exists: bool) {
        let Some((step, rest)) = path.split_first() else { return self.judge(at, part, part.value) };
        match step {
            Step::Field(_) if !exists => {}
            Step::Field(name) | Step::InlineField(name) => {
                let exists = !part.value[*name].is_null();
                if exists || matches!(at.rule.demands[0], Demand::Required | Demand::Present) {
                    self.follow(at, rest, &part.field_named(name), exists);
                }
            }
            Step::Items => part.items().for_each(|item| self.follow(at, rest, &item, true)),
            Step::Values => part.entries().for_each(|(_, value)| self.follow(at, rest, &value, true)),
            Step::Keys => part.entries().for_each(|(key, entry)| self.judge_key(at, &entry, key)),
        }
    }

    fn judge_key(&mut self, at: &Application, entry: &Part<'_>, key: &str) {
        self.refuse_if(key.is_empty(), entry, "has an empty key");
        self.judge(at, entry, &key.into());
    }

    fn judge(&mut self, at: &Application, part: &Part<'_>, value: &Value) {
        for demand in &at.rule.demands {
            let fault = match demand {
                Demand::Type(position) => {
                    self.apply_type(*position, part);
                    continue;
                }
                Demand::Code(check) => {
                    check(self, part);
                    continue;
                }
                Demand::Unique(keys) => {
                    self.unique(part.items(), keys);
                    continue;
                }
                Demand::Syntax(syntax) => syntax.fault(value, part),
                Demand::MaxLength(max) if value.text().len() > *max => {
                    let rule = format!("must be no more than {max} characters");
                    let fault = Fault::invalid(part.field(), rule.clone() + &at.when()).breaking(rule);
                    Some(Fault { max_length: Some(*max), ..fault })
                }
                _ => at.problem(demand, value).map(|(flaw, problem)| {
                    Fault::new(flaw, part.field(), problem.clone() + &at.when()).breaking(problem)
                }),
            };
            if let Some(fault) = fault {
                let (max_length, reworded) =
                    (fault.max_length, at.rule.message.map(|it| Fault::invalid(part.field(), it)));
                return self.faults.push(Fault { max_length, ..reworded.unwrap_or(fault) });
            }
        }
    }

    fn syntax(&mut self, part: &Part<'_>, syntax: &Syntax) {
        self.faults.extend(syntax.fault(part.value, part));
    }

    /// With no keys, the items themselves must differ.
    fn unique<'a>(&mut self, items: impl Iterator<Item = Part<'a>>, keys: &[&'static str]) {
        let mut seen = HashSet::new();
        for item in items {
            match keys {
                [key] if is_set(&item.value[*key]) && !seen.insert(item.value[*key].clone()) => {
                    self.refuse_if(true, &item.get(key), format_args!("{} is a duplicate", item.value[*key]));
                }
                [_] => {}
                [] => self.refuse_if(!seen.insert(item.value.clone()), &item, "is a duplicate"),
                _ => {
                    let is_new = seen.insert(keys.iter().map(|key| item.value[*key].clone()).collect());
                    self.refuse_if(!is_new, &item, format_args!("has the {} of an earlier item", keys.join(" and ")));
                }
            }
        }
    }
}

impl Application<'_> {
    fn problem(&self, demand: &Demand, value: &Value) -> Option<(Flaw, String)> {
        let is_empty = || {
            value == ""
                || value.as_array().is_some_and(Vec::is_empty)
                || value.as_object().is_some_and(|it| it.is_empty())
        };
        let number = value.as_i64();
        let problem = match demand {
            Demand::Required if !is_set(value) => "is required".to_owned(),
            Demand::Present if value.is_null() => "is required".to_owned(),
            Demand::NotEmpty if is_empty() => "may not be empty".to_owned(),
            Demand::Forbidden if !value.is_null() && !is_empty() && *value != false && number != Some(0) => {
                "may not be set".to_owned()
            }
            Demand::Absent if !value.is_null() => "may not be set".to_owned(),
            Demand::Range(min, i64::MAX) if number? < *min => format!("must be at least {min}"),
            Demand::Range(min, max) if !(*min..=*max).contains(&number?) => format!("must be from {min} to {max}"),
            Demand::MaxLength(max) if value.items().len() + value.entries().count() > *max => {
                format!("must have at most {max} items")
            }
            Demand::OneOf(values) if is_set(value) && !is_among(value, values) => {
                let quoted = Vec::from_iter(values.iter().map(|value| format!("{value:?}")));
                return Some((Flaw::UnsupportedValue, format!("must be one of {}", quoted.join(", "))));
            }
            Demand::NoneOf(values) if is_among(value, values) => format!("may not be {}", values[0]),
            Demand::StartsWith(prefixes)
                if value.non_empty().is_some_and(|text| !prefixes.iter().any(|it| text.starts_with(it))) =>
            {
                format!("must start with {}", prefixes.join(" or "))
            }
            Demand::Includes(values) if !value.items().iter().any(|item| is_among(item, values)) => {
                format!("must include {}", values.join(" or "))
            }
            Demand::NotAbove(field) if number? > read(self.owner, field).as_i64()? => {
                format!("may not be above {field}")
            }
            Demand::Fields { least, most, names }
                if !(*least..=*most).contains(&names.iter().filter(|name| is_set(&value[**name])).count()) =>
            {
                let amount = match (least, most) {
                    (0, _) => "at most",
                    (_, 1) => "exactly",
                    _ => "at least",
                };
                let (last, others) = names.split_last()?;
                format!("must have {amount} one of {} and {last}", others.join(", "))
            }
            _ => return None,
        };
        Some((Flaw::Invalid, problem))
    }

    /// The conditions on other fields, in words.
    fn when(&self) -> String {
        let phrases = self.rule.conditions.iter().filter_map(|condition| match condition {
            Condition::IsSet(field, true) => Some(format!("{field} is set")),
            Condition::IsAmong(field, values, wanted) => {
                let values = Vec::from_iter(values.iter().map(|it| if it.is_empty() { "not set" } else { it }));
                Some(format!("{field} is {}{}", if *wanted { "" } else { "other than " }, values.join(" or ")))
            }
            Condition::IsSet(field, false) => Some(format!("{field} is not set")),
            Condition::Since(_) | Condition::Before(_) => None,
        });
        phrases.enumerate().map(|(at, phrase)| format!("{} {phrase}", if at == 0 { " when" } else { " and" })).collect()
    }
}

fn read<'a>(value: &'a Value, path: &str) -> &'a Value {
    if path == "." { value } else { value.at(path) }
}

fn is_set(value: &Value) -> bool {
    !value.is_null() && value != "" && value.as_array().is_none_or(|items| !items.is_empty())
}

/// Null reads as the empty string.
fn is_among(value: &Value, words: &[&str]) -> bool {
    match value {
        Value::Null | Value::String(_) => words.contains(&value.text()),
        Value::Bool(_) | Value::Number(_) => words.contains(&value.to_string().as_str()),
        _ => false,
    }
}
