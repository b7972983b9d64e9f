//! Wording that messages share.

use std::borrow::Cow;

use super::json::{Json, Value};
use super::object::Kind;

/// A regular expression that is compiled on first use. A long one is given in parts.
macro_rules! lazy_regex {
    ($($part:literal),+) => {
        std::sync::LazyLock::new(|| regex::Regex::new(concat!($($part),+)).expect("a fixed pattern"))
    };
}

pub(crate) use lazy_regex;

/// `1 node`, `2 nodes`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = match noun.chars().last() {
        _ if number == 1 => "",
        Some('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list_some(items, usize::MAX)
}

/// Like [`list`], but past `most` items: `a, b and 7 more`.
pub fn list_some(items: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > most.saturating_add(1) {
        let rest = items.split_off(most).len();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// An age as kubectl prints it, such as `2m30s`.
pub fn seconds_of_age(age: &str) -> Option<i64> {
    const UNITS: [(char, i64); 4] = [('s', 1), ('m', 60), ('h', 3600), ('d', 86400)];
    let seconds = |part: &str| {
        let (number, seconds) = UNITS.iter().find_map(|(unit, seconds)| Some((part.strip_suffix(*unit)?, seconds)))?;
        Some(i64::from(number.parse::<u16>().ok()?) * seconds)
    };
    age.split_inclusive(UNITS.map(|(unit, _)| unit)).map(seconds).sum()
}

/// One word of a suggested command, whatever the text holds.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    shlex::try_quote(text).unwrap_or(Cow::Borrowed("''"))
}

/// `deployment.apps/web -n shop`, for commands.
pub fn kubectl_target(object: &Value) -> String {
    let name = format!("{}/{}", Kind::of(object).to_string().to_lowercase(), object.name());
    let namespace = object.namespace().map(|namespace| format!(" -n {}", shell_word(namespace)));
    format!("{}{}", shell_word(&name), namespace.unwrap_or_default())
}

/// Spells out control characters, so that text from a manifest or a cluster cannot drive a terminal. Also breaks
/// what a CI runner would read as a command: `::` at the start of a line, and `##[` anywhere.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            safe.push('\\');
        }
        for letter in line.chars() {
            if is_unprintable(letter) {
                safe.extend(letter.escape_default());
            } else {
                safe.push(letter);
            }
        }
    }
    safe.replace("##[", r"##\[")
}

/// Control characters but the newline, overrides of the writing direction, and the two that XML forbids.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() && letter != '\n'
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Matches a name against a pattern that may hold one `*`.
pub fn name_matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}

/// The name that `wanted` is most likely a slip for. Names that differ only in digits are siblings, not slips.
pub fn near_miss<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let distance = |name: &&str| strsim::osa_distance(&wanted.to_lowercase(), &name.to_lowercase());
    let slips = names.into_iter().filter(|name| letters(name) != letters(wanted));
    slips.min_by_key(distance).filter(|name| distance(name) <= (wanted.len() / 4).min(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ages_add_up() {
        assert_eq!(["2m30s", "1d2h", "<unknown>"].map(seconds_of_age), [Some(150), Some(93600), None]);
    }

    #[test]
    fn lists_read_as_prose() {
        assert_eq!(list(["a"]), "a");
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
        assert_eq!(list_some(["a", "b", "c"], 2), "a, b and c");
        assert_eq!(list_some(["a", "b", "c", "d"], 2), "a, b and 2 more");
    }

    #[test]
    fn foreign_text_stays_text() {
        assert_eq!(printable("a\u{1b}[2J\rb"), "a\\u{1b}[2J\\rb");
        assert_eq!(shell_word("x; rm -r /"), "'x; rm -r /'");
    }
}
