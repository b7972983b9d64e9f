//! Whether a chart calls `lookup`, and whether the place where it failed depends on such a call.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::lazy_regex;

/// A comment, or an action. A string in an action may hold `}}`.
static ACTION: LazyLock<Regex> =
    lazy_regex!(r#"(?s)\{\{-?\s*/\*.*?\*/\s*-?\}\}|\{\{((?:"(?:[^"\\]|\\.)*"|`[^`]*`|.)*?)\}\}"#);
/// A string, a name with its `$` or dots, or an assignment.
static WORD: LazyLock<Regex> = lazy_regex!(r#"(?s)"(?:[^"\\]|\\.)*"|`[^`]*`|[$.\w]+|:?="#);

/// What stands between `{{` and `}}`.
struct Action<'a> {
    lines: RangeInclusive<usize>,
    words: Vec<&'a str>,
}

fn actions(template: &str) -> impl Iterator<Item = Action<'_>> {
    let (mut line, mut end) = (1, 0);
    ACTION.captures_iter(template).filter_map(move |found| {
        let inside = found.get(1)?;
        let first = line + template[end..inside.start()].matches('\n').count();
        (line, end) = (first + inside.as_str().matches('\n').count(), inside.end());
        Some(Action { lines: first..=line, words: WORD.find_iter(inside.as_str()).map(|it| it.as_str()).collect() })
    })
}

pub fn is_called_in(template: &str) -> bool {
    template.contains("lookup") && actions(template).any(|action| action.words.contains(&"lookup"))
}

/// The named templates of a chart that call `lookup`, themselves or through others.
pub struct Callers<'a>(HashSet<&'a str>);

impl<'a> Callers<'a> {
    pub fn among(templates: &'a [String]) -> Self {
        let mut bodies: HashMap<&str, Vec<&str>> = HashMap::new();
        for template in templates {
            let mut defined = None;
            for Action { words, .. } in actions(template) {
                match (&words[..], defined) {
                    (["define", name], _) => defined = Some(*name),
                    (_, Some(name)) => bodies.entry(name).or_default().extend(words),
                    _ => {}
                }
            }
        }
        let mut callers = HashSet::from(["lookup"]);
        let calls = |callers: &HashSet<&str>, words: &[&str]| words.iter().any(|word| callers.contains(word));
        while let Some((name, _)) = bodies.iter().find(|(name, it)| !callers.contains(*name) && calls(&callers, it)) {
            callers.insert(*name);
        }
        Self(callers)
    }

    /// Follows what `lookup` found through variables, conditions and changed maps.
    pub fn decide(&self, template: &str, line: usize) -> bool {
        let (mut variables, mut blocks, mut has_changed_a_map) = (HashSet::new(), Vec::new(), false);
        for Action { lines, words } in actions(template).take_while(|action| *action.lines.start() <= line) {
            let is_use = |word: &&str| self.0.contains(word) || variables.contains(&word.split('.').next());
            let depends = has_changed_a_map || blocks.contains(&true) || words.iter().any(is_use);
            if depends && lines.contains(&line) {
                return true;
            }
            match words.first().copied() {
                Some("if" | "with" | "range" | "define" | "block") => blocks.push(depends),
                Some("else") => blocks.last_mut().into_iter().for_each(|block| *block |= depends),
                Some("end") => drop(blocks.pop()),
                _ => {}
            }
            if depends {
                let assigned = words.iter().position(|word| [":=", "="].contains(word)).unwrap_or(0);
                variables.extend(words[..assigned].iter().filter(|it| it.starts_with('$')).map(|it| Some(*it)));
                has_changed_a_map |= words.iter().any(|word| ["set", "merge", "mergeOverwrite"].contains(word));
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_call_counts() {
        assert!(is_called_in("{{- $old := (lookup\n\"v1\" \"Secret\" \"\" \"}}\") }}"));
        for other in
            ["# a DNS lookup {{ .A }}", "{{/* lookup it */}}", "{{ fail \"lookup it\" }}", "{{ .Values.lookup }}"]
        {
            assert!(!is_called_in(other), "{other}");
        }
    }

    #[test]
    fn a_failure_is_excused_only_where_it_depends_on_the_call() {
        let helpers = [r#"{{ define "find" }}{{ lookup 1 }}{{ end }}{{ define "key" }}{{ include "find" . }}{{ end }}
            {{ define "name" }}app{{ end }}"#
            .to_owned()];
        let callers = Callers::among(&helpers);
        for (template, is_excused) in [
            ("{{ $old := lookup 1 }}\n{{ required \"x\" $old.data }}", true),
            ("{{ if lookup 1 }}{{ else }}\n{{ fail \"x\" }}{{ end }}", true),
            ("{{ $a := 0 }}{{ with lookup 1 }}{{ $a = 1 }}{{ end }}\n{{ required \"x\" $a }}", true),
            ("\n{{ include \"key\" . }}", true),
            ("{{ $old := lookup 1 }}\n{{ required \"x\" .Values.host }}", false),
            ("{{ if lookup 1 }}a{{ end }}\n{{ include \"name\" . }}", false),
            ("\n{{ fail \"x\" }}\n{{ lookup 1 }}", false),
        ] {
            assert_eq!(callers.decide(template, 2), is_excused, "{template}");
        }
    }
}
