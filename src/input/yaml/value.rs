//! Builds the JSON that kubectl would send from the events of a document.

use std::collections::HashMap;

use ecow::EcoString;

use super::events::{Event, Events, Node, read_with};
use super::{MAX_DEPTH, SyntaxError};
use crate::json::Value;

/// Aliases may copy a hundred times the document's own size, which is about what kubectl allows.
const MAX_ALIAS_FACTOR: usize = 100;
const MAX_ALIAS_BYTES: usize = 8 << 20;

/// The value of the first document in `text`, and the line where it starts.
pub fn parse(text: &str) -> Result<(Value, usize), SyntaxError> {
    read_with(text, |events| {
        let alias_budget = MAX_ALIAS_BYTES.min(text.len().saturating_mul(MAX_ALIAS_FACTOR));
        let mut builder = Builder { events, entries: Vec::new(), anchors: HashMap::new(), alias_budget };
        let first = builder.events.next_event()?;
        let line = first.line;
        Ok((builder.value(first, 0)?, line))
    })
}

struct Builder<'e, 'a> {
    events: &'e mut dyn Events<'a>,
    /// Those of every open map, the innermost last.
    entries: Vec<(EcoString, Value)>,
    anchors: HashMap<usize, Value>,
    alias_budget: usize,
}

impl<'a> Builder<'_, 'a> {
    fn value(&mut self, event: Event<'a>, depth: usize) -> Result<Value, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(event.line));
        }
        let value = match event.node {
            Node::Scalar(scalar) => scalar.into_value().map_err(|problem| SyntaxError::new(event.line, problem))?,
            Node::Alias(anchor) => self.copy_of(anchor, event.line, depth)?,
            Node::List => self.list(depth + 1)?,
            Node::Map => self.map(depth + 1)?,
            Node::End => Value::Null,
        };
        if let Some(anchor) = event.anchor {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn list(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        let mut items = Vec::new();
        while let Some(event) = self.events.next_child()? {
            items.push(self.value(event, depth)?);
        }
        items.shrink_to_fit();
        Ok(Value::Array(items))
    }

    /// Entries apply in the order written, so a repeated key wins, and so does a merge over the keys above it.
    fn map(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        let first = self.entries.len();
        while let Some(event) = self.events.next_child()? {
            let line = event.line;
            let is_merge = matches!(&event.node, Node::Scalar(scalar) if scalar.is_merge_key());
            let key = self.key(event, depth)?;
            let event = self.events.next_event()?;
            let value = self.value(event, depth)?;
            if is_merge {
                merge(&mut self.entries, value)
                    .ok_or_else(|| SyntaxError::new(line, "`<<` needs a map or a list of maps"))?;
            } else {
                self.entries.push((key, value));
            }
        }
        Ok(self.entries.drain(first..).collect())
    }

    fn key(&mut self, event: Event<'a>, depth: usize) -> Result<EcoString, SyntaxError> {
        let line = event.line;
        match event {
            Event { node: Node::Scalar(scalar), anchor: None, .. } => {
                scalar.into_key().map_err(|problem| SyntaxError::new(line, problem))
            }
            event => match self.value(event, depth)? {
                Value::String(text) => Ok(text),
                scalar @ (Value::Bool(_) | Value::Number(_)) => Ok(scalar.to_string().into()),
                _ => Err(SyntaxError::new(line, "a key is a map, a list or null")),
            },
        }
    }

    fn copy_of(&mut self, anchor: usize, line: usize, depth: usize) -> Result<Value, SyntaxError> {
        let unknown = || SyntaxError::new(line, "an alias (`*name`) has no finished anchor above it in this document");
        let value = self.anchors.get(&anchor).ok_or_else(unknown)?;
        let (bytes, height) = measure(value);
        if depth + height > MAX_DEPTH {
            return Err(SyntaxError::too_deep(line));
        }
        self.alias_budget = self.alias_budget.checked_sub(bytes).ok_or_else(|| {
            let megabytes = MAX_ALIAS_BYTES >> 20;
            let limit = format!("{MAX_ALIAS_FACTOR} times the document's size or {megabytes} MiB");
            SyntaxError::new(line, format!("aliases expand past the limit of {limit}"))
        })?;
        Ok(value.clone())
    }
}

/// Of several merged maps, the first wins.
fn merge(map: &mut Vec<(EcoString, Value)>, merged: Value) -> Option<()> {
    let sources = if let Value::Array(sources) = merged { sources } else { vec![merged] };
    for source in sources.into_iter().rev() {
        let Value::Object(entries) = source else { return None };
        map.extend(entries);
    }
    Some(())
}

/// Roughly the bytes that a value takes when written out, and the levels below it.
fn measure(value: &Value) -> (usize, usize) {
    let add = |(bytes, height): (usize, usize), (key, child): (usize, &Value)| {
        let (child_bytes, child_height) = measure(child);
        (bytes + key + child_bytes, height.max(child_height + 1))
    };
    match value {
        Value::Array(items) => items.iter().map(|item| (0, item)).fold((2, 0), add),
        Value::Object(map) => map.iter().map(|(key, child)| (key.len(), child)).fold((2, 0), add),
        scalar => (2 + scalar.as_str().map_or(0, str::len), 0),
    }
}
