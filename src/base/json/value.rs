//! A JSON value that is cheap to copy.
//!
//! A run holds every object of the input, and sends or judges many of them with one field changed. Here a copy shares
//! all that it leaves alone, and a small map takes a fifth of the room of serde_json's.

use std::ops::{Index, IndexMut};

use derive_more::IsVariant;
use ecow::EcoString;
use serde_json::Number;

use super::Map;

#[derive(Clone, Default, PartialEq, Eq, Hash, IsVariant)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(EcoString),
    Array(Vec<Value>),
    Object(Map),
}

impl Value {
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.as_i64()
    }

    pub fn as_u64(&self) -> Option<u64> {
        self.as_number()?.as_u64()
    }

    pub fn as_f64(&self) -> Option<f64> {
        self.as_number()?.as_f64()
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&Vec<Self>> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_array_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&Map> {
        if let Self::Object(map) = self { Some(map) } else { None }
    }

    pub fn as_object_mut(&mut self) -> Option<&mut Map> {
        if let Self::Object(map) = self { Some(map) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.as_object_mut()?.get_mut(key)
    }

    /// The value at a route of keys, such as `/spec/versions`.
    pub fn pointer(&self, route: &str) -> Option<&Self> {
        route.split('/').skip(1).try_fold(self, Self::get)
    }

    /// The value at keys that are joined by dots, such as `spec.replicas`. What is absent reads as null.
    pub fn at(&self, path: &str) -> &Self {
        // On so short a text, a set of letters is found sooner than a single one.
        path.split(['.']).fold(self, |value, key| &value[key])
    }

    pub fn pointer_mut(&mut self, route: &str) -> Option<&mut Self> {
        route.split('/').skip(1).try_fold(self, Self::get_mut)
    }

    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    /// Applies a JSON merge patch (RFC 7386): maps merge, null removes, and anything else replaces.
    pub fn merge(&mut self, patch: &Self) {
        let Self::Object(changes) = patch else { return self.clone_from(patch) };
        let kept = self.as_object().cloned().unwrap_or_default();
        let changed = changes.iter().filter(|(_, change)| !change.is_null()).map(|(key, change)| {
            let mut value = kept.get(key).cloned().unwrap_or_default();
            value.merge(change);
            (key.clone(), value)
        });
        let untouched = kept.iter().filter(|(key, _)| !changes.contains_key(key));
        *self = untouched.map(|(key, value)| (key.clone(), value.clone())).chain(changed).collect();
    }
}

/// What is absent reads as null.
impl<Key: AsRef<str> + ?Sized> Index<&Key> for Value {
    type Output = Self;

    fn index(&self, key: &Key) -> &Self {
        self.get(key.as_ref()).unwrap_or(&Self::Null)
    }
}

impl Index<usize> for Value {
    type Output = Self;

    fn index(&self, index: usize) -> &Self {
        self.as_array().and_then(|items| items.get(index)).unwrap_or(&Self::Null)
    }
}

/// A manifest may hold anything where a map belongs, so a write makes it one.
impl<Key: AsRef<str> + ?Sized> IndexMut<&Key> for Value {
    fn index_mut(&mut self, key: &Key) -> &mut Self {
        match self {
            Self::Object(map) => map.get_or_null(key.as_ref()),
            other => {
                *other = Self::Object(Map::new());
                &mut other[key]
            }
        }
    }
}

impl IndexMut<usize> for Value {
    fn index_mut(&mut self, index: usize) -> &mut Self {
        &mut self.as_array_mut().unwrap()[index]
    }
}
