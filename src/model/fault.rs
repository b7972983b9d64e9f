//! What is wrong with one field of an object, whether the API server says so or our model of it.

use std::fmt;

use serde_json::Value;

use crate::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// Refused by strict installers, and dropped by the others.
    UnknownField,
    /// The object cannot be decoded, so nothing else about it is looked at.
    WrongType,
    /// A value outside a list that a later version may extend.
    UnsupportedValue,
    /// Two items of a list with one key, which only server-side apply minds in a built-in kind.
    RepeatedKey,
    Invalid,
    /// A rule that we cannot evaluate.
    NotEvaluated,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    pub flaw: Flaw,
    /// As the API server writes it: `spec.ports[0].name`, `metadata.labels[app.kubernetes.io/name]`.
    pub field: String,
    pub problem: String,
}

impl Fault {
    pub fn new(flaw: Flaw, field: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { flaw, field: field.into(), problem: problem.into() }
    }

    pub fn invalid(field: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::new(Flaw::Invalid, field, problem)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.field.is_empty() {
            write!(out, "{}", self.problem)
        } else {
            write!(out, "{}: {}", self.field, self.problem)
        }
    }
}

/// A value with its place in the object.
#[derive(Clone)]
pub struct Part<'a> {
    pub field: String,
    pub value: &'a Value,
}

impl<'a> Part<'a> {
    pub fn root(object: &'a Value) -> Self {
        Self { field: String::new(), value: object }
    }

    /// `path` is a key, or several joined by dots.
    pub fn get(&self, path: &str) -> Self {
        let field = if self.field.is_empty() { path.to_owned() } else { format!("{}.{path}", self.field) };
        Self { field, value: path.split('.').fold(self.value, |value, key| &value[key]) }
    }

    pub fn items(&self) -> Vec<Self> {
        let items = self.value.items().iter().enumerate();
        items.map(|(index, value)| Self { field: format!("{}[{index}]", self.field), value }).collect()
    }

    pub fn entries(&self) -> Vec<(&'a str, Self)> {
        let entries = self.value.entries();
        entries.map(|(key, value)| (key, Self { field: format!("{}[{key}]", self.field), value })).collect()
    }
}
