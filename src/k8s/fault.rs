//! What is wrong with one field of an object, whether the API server says so or our model of it.

use std::fmt;
use std::rc::Rc;

use crate::base::json::{Json, Value};
use crate::base::redact;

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
    /// Valid only on a server that has turned on a feature gate.
    NeedsFeatureGate,
    /// A rule that we cannot evaluate.
    NotEvaluated,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    pub flaw: Flaw,
    /// As the API server writes it: `spec.ports[0].name`, `metadata.labels[app.kubernetes.io/name]`.
    pub field: String,
    pub problem: String,
    /// The problem without the value that was found, where it quotes one.
    pub rule: Option<String>,
    /// Where a text is too long: how long it may be.
    pub max_length: Option<usize>,
}

impl Fault {
    pub fn new(flaw: Flaw, field: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { flaw, field: redact::key(&field.into()), problem: problem.into(), rule: None, max_length: None }
    }

    pub fn invalid(field: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::new(Flaw::Invalid, field, problem)
    }

    pub fn breaking(self, rule: impl Into<String>) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    /// The same for each value that is wrong in this way.
    pub fn rule(&self) -> &str {
        self.rule.as_deref().unwrap_or(&self.problem)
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

/// A value with its place in the object. Few parts are at fault, so the place is spelt out only on demand.
#[derive(Clone)]
pub struct Part<'a> {
    pub value: &'a Value,
    route: Option<Rc<Route<'a>>>,
}

struct Route<'a> {
    parent: Option<Rc<Route<'a>>>,
    last: Hop<'a>,
}

enum Hop<'a> {
    Fields(&'a str),
    Entry(&'a str),
    Item(usize),
}

impl<'a> Part<'a> {
    pub fn root(object: &'a Value) -> Self {
        Self { value: object, route: None }
    }

    /// As in [`Fault::field`].
    pub fn field(&self) -> String {
        self.route.as_ref().map(ToString::to_string).unwrap_or_default()
    }

    /// `path` is a key, or several joined by dots.
    pub fn get(&self, path: &'a str) -> Self {
        self.child(Hop::Fields(path), self.value.at(path))
    }

    pub fn field_named(&self, key: &'a str) -> Self {
        self.child(Hop::Fields(key), &self.value[key])
    }

    pub fn items(&self) -> impl Iterator<Item = Self> + use<'a> {
        let list = self.clone();
        self.value.items().iter().enumerate().map(move |(index, value)| list.child(Hop::Item(index), value))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        let map = self.clone();
        self.value.entries().map(move |(key, value)| (key, map.child(Hop::Entry(key), value)))
    }

    fn child(&self, last: Hop<'a>, value: &'a Value) -> Self {
        Self { value, route: Some(Rc::new(Route { parent: self.route.clone(), last })) }
    }
}

impl fmt::Display for Route<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parent.iter().try_for_each(|parent| parent.fmt(out))?;
        match &self.last {
            Hop::Fields(path) if self.parent.is_none() => write!(out, "{path}"),
            Hop::Fields(path) => write!(out, ".{path}"),
            Hop::Entry(key) => write!(out, "[{key}]"),
            Hop::Item(index) => write!(out, "[{index}]"),
        }
    }
}
