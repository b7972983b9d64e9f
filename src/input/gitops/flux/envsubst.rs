//! The grammar of Flux's `${name}`. It looks like a shell's, but takes less, and refuses what it does not take.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

const MAX_NESTING: usize = 32;
/// More than the API server takes in one request.
const MAX_GROWTH_BYTES: usize = 4 << 20;
const TOO_LARGE: &str = "its variables make it larger than an object may be";
const BAD_SUBSTITUTION: &str = "bad substitution";
/// In Flux all of these give the default for an empty value, even `:+` and `:?`.
const DEFAULTS: [&str; 5] = [":=", ":-", ":+", ":?", "="];
/// Each before those that it starts with.
const OTHER_OPERATORS: [&str; 15] =
    [":", "//", "/#", "/%", "/", "##", "#", "%%", "%", "^^", ",,", "^,", ",^", "^", ","];

#[derive(Default)]
pub struct Variables {
    /// `None` is a value that is set but hidden from us, as in a Secret.
    pub values: BTreeMap<String, Option<String>>,
    /// Whether a ConfigMap or Secret that only the cluster holds may set any other name.
    pub is_open: bool,
    /// Whether a Kustomization that we do not see may patch more names in.
    pub may_be_patched: bool,
}

/// The names that a text used and that had no value.
#[derive(Default, Debug)]
pub struct MissingVariables {
    /// The cluster may know these. They stay in the text as `${name}`.
    pub unknown: BTreeSet<String>,
    /// Nothing sets these, and they have no default. They count as empty.
    pub undefined: BTreeSet<String>,
}

/// In Flux's words.
pub type Refusal = &'static str;

impl Variables {
    pub fn fill(&self, text: &str, gaps: &mut MissingVariables) -> Result<String, Refusal> {
        let mut reader = Reader { rest: text, variables: self, gaps };
        let mut filled = String::new();
        while !reader.rest.is_empty() {
            filled += &reader.piece("", &["$$"], 0)?;
            if filled.len() > text.len() + MAX_GROWTH_BYTES {
                return Err(TOO_LARGE);
            }
        }
        Ok(filled)
    }
}

struct Reader<'a> {
    rest: &'a str,
    variables: &'a Variables,
    gaps: &'a mut MissingVariables,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn eat_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let (eaten, rest) = self.rest.split_at(self.rest.find(|letter| !accept(letter)).unwrap_or(self.rest.len()));
        self.rest = rest;
        eaten
    }

    /// One expression, or the text up to the next or to one of `ends`. An escape stands for its second character.
    fn piece(&mut self, ends: &str, escapes: &[&str], depth: usize) -> Result<String, Refusal> {
        if self.eat("${") {
            return self.expression(depth + 1);
        }
        let mut text = String::new();
        while let Some(letter) = self.rest.chars().next().filter(|_| !self.rest.starts_with("${")) {
            match escapes.iter().find(|escape| self.eat(escape)) {
                Some(escape) => text += &escape[1..],
                None if ends.contains(letter) => break,
                None => {
                    text.push(letter);
                    self.rest = &self.rest[letter.len_utf8()..];
                }
            }
        }
        if text.is_empty() { Err("unable to parse substitution within function") } else { Ok(text) }
    }

    fn expression(&mut self, depth: usize) -> Result<String, Refusal> {
        if depth > MAX_NESTING {
            return Err("its variables nest too deeply");
        }
        let is_length = self.eat("#");
        let name = self.eat_while(|letter| letter.is_alphanumeric() || letter == '_');
        if name.is_empty() {
            return Err(if is_length { BAD_SUBSTITUTION } else { "unable to parse variable name" });
        }
        let mut operators = DEFAULTS.iter().chain(&OTHER_OPERATORS).filter(|_| !is_length);
        let operator = operators.find(|operator| self.eat(operator)).copied().unwrap_or_default();
        let arguments = self.arguments(operator, depth)?;
        if !self.eat("}") {
            return Err(if operator.is_empty() && !is_length { "missing closing brace" } else { BAD_SUBSTITUTION });
        }
        match self.value_of(name, operator) {
            Some(value) if is_length => Ok(value.len().to_string()),
            Some(value) => apply(operator, value, &arguments),
            None => Ok(format!("${{{name}}}")),
        }
    }

    fn arguments(&mut self, operator: &str, depth: usize) -> Result<Vec<String>, Refusal> {
        const ESCAPES: [&str; 3] = ["$$", "\\/", "\\\\"];
        let mut arguments = Vec::new();
        match operator {
            _ if DEFAULTS.contains(&operator) => {
                while !self.rest.starts_with('}') {
                    arguments.push(self.piece("}", &[], depth)?);
                }
            }
            ":" => {
                arguments.push(self.piece(":}", &[], depth)?);
                if !self.eat_while(|letter| letter == ':').is_empty() {
                    arguments.push(self.piece("}", &[], depth)?);
                }
            }
            "/" | "//" | "/#" | "/%" => {
                arguments.push(self.piece("/", &ESCAPES, depth)?);
                if self.eat_while(|letter| letter == '/').is_empty() {
                    return Err(BAD_SUBSTITUTION);
                }
                if !self.rest.starts_with('}') {
                    arguments.push(self.piece("}", &ESCAPES, depth)?);
                }
            }
            "#" | "##" | "%" | "%%" => arguments.push(self.piece("}", &[], depth)?),
            _ => {}
        }
        Ok(arguments)
    }

    fn value_of(&mut self, name: &str, operator: &str) -> Option<&'a str> {
        match self.variables.values.get(name) {
            Some(Some(value)) if !value.contains("${") || DEFAULTS.contains(&operator) || operator.is_empty() => {
                return Some(value);
            }
            None if !self.variables.is_open && (DEFAULTS.contains(&operator) || !self.variables.may_be_patched) => {
                self.gaps.undefined.extend((!DEFAULTS.contains(&operator)).then(|| name.to_owned()));
                return Some("");
            }
            _ => self.gaps.unknown.insert(name.to_owned()),
        };
        None
    }
}

fn apply(operator: &str, value: &str, arguments: &[String]) -> Result<String, Refusal> {
    let (first, others) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let [old, new] = [0, 1].map(|index| arguments.get(index).map_or("", String::as_str));
    let reversed = |text: &str| text.chars().rev().collect::<String>();
    Ok(match operator {
        "^^" => value.to_uppercase(),
        ",," => value.to_lowercase(),
        "^" => first.to_uppercase() + others,
        "," => first.to_lowercase() + others,
        "#" | "##" => without_prefix(value, old, operator == "##").to_owned(),
        "%" | "%%" => reversed(without_prefix(&reversed(value), &reversed(old), operator == "%%")),
        "/" => value.replacen(old, new, 1),
        "//" if value.matches(old).count() * new.len() > MAX_GROWTH_BYTES => return Err(TOO_LARGE),
        "//" => value.replace(old, new),
        "/#" | "/%" if arguments.len() < 2 => value.to_owned(),
        "/#" => value.strip_prefix(old).map_or_else(|| value.to_owned(), |rest| format!("{new}{rest}")),
        "/%" => value.strip_suffix(old).map_or_else(|| value.to_owned(), |rest| format!("{rest}{new}")),
        ":" => substring(value, arguments)?,
        _ if value.is_empty() => arguments.concat(),
        _ => value.to_owned(),
    })
}

/// Flux never takes the empty text for a match.
fn without_prefix<'a>(value: &'a str, glob: &str, is_longest: bool) -> &'a str {
    let pattern = regex::escape(glob).replace(r"\*", ".*").replace(r"\?", ".");
    let pattern = pattern.replace(r"\[\^", "[^").replace(r"\[", "[").replace(r"\]", "]").replace(r"\-", "-");
    let Ok(pattern) = Regex::new(&format!("(?s)^{pattern}$")) else { return value };
    let mut ends = (1..=value.len()).filter(|end| value.get(..*end).is_some_and(|start| pattern.is_match(start)));
    &value[if is_longest { ends.next_back() } else { ends.next() }.unwrap_or(0)..]
}

/// Counts bytes. A bound that is no number leaves the value whole.
fn substring(value: &str, bounds: &[String]) -> Result<String, Refusal> {
    let Ok(bounds) = bounds.iter().map(|bound| bound.parse()).collect::<Result<Vec<i64>, _>>() else {
        return Ok(value.to_owned());
    };
    let size = value.len() as i64;
    let start = if bounds[0] < 0 { (size + bounds[0]).max(0) } else { bounds[0] };
    let end = bounds.get(1).map_or(size, |length| start.saturating_add(*length));
    if end < size && end < start {
        return Err("a substring has a negative length");
    }
    Ok(String::from_utf8_lossy(&value.as_bytes()[start.min(size) as usize..end.min(size) as usize]).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variables(is_open: bool) -> Variables {
        let values = [("host", Some("web.example.com")), ("empty", Some("")), ("hidden", None)];
        Variables {
            values: values.map(|(name, value)| (name.to_owned(), value.map(str::to_owned))).into(),
            is_open,
            may_be_patched: false,
        }
    }

    #[test]
    fn functions_give_what_flux_gives() {
        for (text, expected) in [
            ("${host}:$port $${host}", Ok("web.example.com:$port ${host}")),
            ("${size:=5Gi} ${empty:-x} ${host:+x} ${name:=${host}}", Ok("5Gi x web.example.com web.example.com")),
            ("${#host} ${host^} ${host^^}", Ok("15 Web.example.com WEB.EXAMPLE.COM")),
            ("${host#*.} ${host##*.} ${host%.*} ${host%%.*}", Ok("example.com com web.example web")),
            ("${host/./-} ${host//./-} ${host/#web/api}", Ok("web-example.com web-example-com api.example.com")),
            ("${host:4} ${host:0:3}", Ok("example.com web")),
            ("${__field.name}", Err("missing closing brace")),
            ("${host-x}", Err("missing closing brace")),
            ("${{ a }}", Err("unable to parse variable name")),
        ] {
            let mut gaps = MissingVariables::default();
            assert_eq!(variables(false).fill(text, &mut gaps), expected.map(str::to_owned));
            assert!(gaps.unknown.is_empty() && gaps.undefined.is_empty(), "{text}: {gaps:?}");
        }
    }

    #[test]
    fn replacements_that_multiply_are_refused() {
        let text = "${host//e/".repeat(20) + "e" + &"}".repeat(20);
        assert_eq!(variables(false).fill(&text, &mut MissingVariables::default()), Err(TOO_LARGE));
    }

    #[test]
    fn a_hidden_value_stays_in_the_text_and_an_unset_one_is_empty() {
        let mut gaps = MissingVariables::default();
        assert_eq!(variables(false).fill("${hidden:=x} ${other}.", &mut gaps).unwrap(), "${hidden} .");
        assert_eq!((gaps.unknown, gaps.undefined), (["hidden".into()].into(), ["other".into()].into()));
    }

    #[test]
    fn a_default_is_not_trusted_where_the_cluster_may_set_the_name() {
        let mut gaps = MissingVariables::default();
        assert_eq!(variables(true).fill("${class:=fast}", &mut gaps).unwrap(), "${class}");
        assert_eq!(gaps.unknown, ["class".into()].into());
    }
}
