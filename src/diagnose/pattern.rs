//! The patterns of the rule files: regular expressions in which `{name}` captures a word and `{name...}` the rest.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Captures, Regex, RegexBuilder, RegexSet, RegexSetBuilder};
use regex::regex;
use serde::Deserialize;

use crate::base::redact::excerpt;

const WORD: &str = r#"[^\s"']*[^\s"'.,;:)\]]"#;
/// Where free text stops: at the end of the line, of one of Helm's joined errors, or of a field of a structured log.
const END_OF_TEXT: &str = r#"$| && |" \w+=|", ?"\w+":|"\}$|; if you choose"#;

/// What patterns captured, by name. A name has several values once causes are merged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fields(BTreeMap<String, Vec<String>>);

impl Fields {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).first().map(String::as_str)
    }

    pub fn all(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// Does nothing if the value is empty or the name has one.
    pub fn offer(&mut self, name: &str, value: &str) {
        if !value.is_empty() && !self.0.contains_key(name) {
            self.0.insert(name.to_owned(), vec![value.to_owned()]);
        }
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.0.remove(name);
        self.offer(name, value);
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.set(name, value);
        self
    }

    pub fn retain(&mut self, name: &str, keep: impl FnMut(&String) -> bool) {
        if let Some(values) = self.0.get_mut(name) {
            values.retain(keep);
        }
    }

    pub fn fill_from(&mut self, other: &Self) {
        for (name, values) in &other.0 {
            self.0.entry(name.clone()).or_insert_with(|| values.clone());
        }
    }

    pub fn merge(&mut self, other: Self) {
        const MOST_VALUES: usize = 200;
        for (name, values) in other.0 {
            let known = self.0.entry(name).or_default();
            for value in values {
                if known.len() < MOST_VALUES && !known.contains(&value) {
                    known.push(value);
                }
            }
        }
    }
}

/// Compiled when first used: a run needs few of them.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    source: String,
    regex: OnceLock<Regex>,
}

pub struct Match {
    pub span: Range<usize>,
    pub fields: Fields,
    /// The matched text, less the groups whose names start with `_`.
    pub quote: String,
}

impl From<String> for Pattern {
    fn from(written: String) -> Self {
        let placeholder = regex!(r"\{([a-zA-Z]+)(\.\.\.)?\}");
        let source = placeholder.replace_all(&written, |found: &regex::Captures| match found.get(2) {
            Some(_) => format!("(?P<{}>.+?)(?P<_end>{END_OF_TEXT})", &found[1]),
            None => format!("(?P<{}>{WORD})", &found[1]),
        });
        Self { source: source.into_owned(), regex: OnceLock::new() }
    }
}

impl Pattern {
    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    pub fn find(&self, text: &str) -> Option<Match> {
        self.find_all(text).next()
    }

    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Match> {
        self.regex().captures_iter(text.as_bytes()).map(|captures| self.read(&captures, text.as_bytes()))
    }

    fn read(&self, captures: &Captures, text: &[u8]) -> Match {
        let span = captures.get_match().range();
        let (mut fields, mut quote, mut quoted_to) = (Fields::default(), Vec::new(), span.start);
        let groups = self.regex().capture_names().flatten().filter_map(|name| Some((name, captures.name(name)?)));
        for (name, group) in groups {
            if name.starts_with('_') {
                quote.extend(&text[quoted_to..group.start()]);
                quote.extend(if name == "_end" || group.is_empty() { "" } else { " …" }.as_bytes());
                quoted_to = group.end();
            } else {
                fields.offer(name, &excerpt(&String::from_utf8_lossy(group.as_bytes())));
            }
        }
        quote.extend(&text[quoted_to..span.end]);
        Match { span, fields, quote: excerpt(&String::from_utf8_lossy(&quote)) }
    }

    fn regex(&self) -> &Regex {
        // Without Unicode classes the table compiles many times faster.
        self.regex.get_or_init(|| RegexBuilder::new(&self.source).unicode(false).build().expect("a tested pattern"))
    }
}

/// Tells in one pass over a text which of many patterns match.
pub struct PatternSet<T> {
    set: RegexSet,
    members: Vec<(&'static Pattern, T)>,
}

impl<T> PatternSet<T> {
    pub fn new(members: impl IntoIterator<Item = (&'static Pattern, T)>) -> Self {
        let members: Vec<_> = members.into_iter().collect();
        let mut builder = RegexSetBuilder::new(members.iter().map(|(pattern, _)| &pattern.source));
        Self { set: builder.unicode(false).dfa_size_limit(64 << 20).build().expect("tested patterns"), members }
    }

    /// In the order in which they were given.
    pub fn matching(&self, text: &str) -> impl Iterator<Item = &(&'static Pattern, T)> {
        self.set.matches(text.as_bytes()).into_iter().map(|index| &self.members[index])
    }
}
