//! Reads the fields at fault out of a refusal, and keeps the object's secrets out of its words.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::json::{Json, Value};
use crate::model::fault::{Fault, Flaw};
use crate::model::pattern;

const SECRET_FIELD: &str = r"(?i)^(string|binary)?data|(password|passphrase|secret|token|key|credentials?)$";
const MAX_QUOTED_LENGTH: usize = 100;
/// Shorter values, such as `true`, would blank out ordinary words.
const MIN_SECRET_LENGTH: usize = 5;

pub fn faults(status: &Value, object: &Value) -> Vec<Fault> {
    let message = status["message"].text();
    let causes = status["details"]["causes"].items();
    let mut faults = if message.starts_with("failed to create typed patch object") {
        of_apply(message)
    } else if let Some((_, fields)) = message.rsplit_once("strict decoding error: ") {
        let unknown = captures(r#"unknown field "([^"]+)""#, fields);
        unknown.into_iter().map(|[field]| Fault::new(Flaw::UnknownField, field, "unknown field")).collect()
    } else if let Some(problem) = decoding_problem(message, causes) {
        let field = captures(r"Go struct field \w*\.(\S+) of type", &problem).pop().map(|[field]| field.to_owned());
        vec![Fault::new(Flaw::WrongType, field.unwrap_or_default(), problem)]
    } else {
        causes.iter().filter_map(of_cause).collect()
    };
    for fault in &mut faults {
        fault.problem = without_secrets(&fault.problem, object);
    }
    faults.sort();
    faults.dedup();
    faults
}

fn captures<'a, const N: usize>(source: &str, text: &'a str) -> Vec<[&'a str; N]> {
    pattern::compile(source)
        .map_or_else(Vec::new, |regex| regex.captures_iter(text).map(|found| found.extract().1).collect())
}

/// Server-side apply lists faults as `.spec.ports[port=80].x: problem`, and prints wrong values as Go does.
fn of_apply(message: &str) -> Vec<Fault> {
    let listed = captures(r"(?m)(?:^\s+|\): )\.(.*?): (.*)$", message);
    let fault = |[field, problem]: [&str; 2]| match problem.split_once(", got") {
        Some((expected, _)) => Fault::new(Flaw::WrongType, field, expected),
        None if problem == "field not declared in schema" => Fault::new(Flaw::UnknownField, field, "unknown field"),
        None if problem.starts_with("duplicate entries") => Fault::new(Flaw::RepeatedKey, field, problem),
        None => Fault::invalid(field, problem),
    };
    listed.into_iter().map(fault).collect()
}

fn decoding_problem(message: &str, causes: &[Value]) -> Option<String> {
    // A patch that cannot be decoded is quoted whole, with the stored object, before the reason.
    if let Some(cause) = causes.iter().find(|cause| cause["field"] == "patch") {
        return cause["message"].text().rsplit_once("\": ").map(|(_, problem)| problem.to_owned());
    }
    let found =
        captures(r"(?:cannot be handled as an? \w+|^failed to convert .* to proper version): (.*)", message).pop();
    found.map(|[problem]| problem.to_owned())
}

fn of_cause(cause: &Value) -> Option<Fault> {
    let (field, message) = (cause["field"].text(), cause["message"].text());
    if !cause["reason"].text().starts_with("Field") || message.contains("some validation rules were not checked") {
        return None;
    }
    let holds_secrets = pattern::compile(SECRET_FIELD).is_none_or(|regex| regex.is_match(field));
    let quoted = captures(r"(?s)^(\w+ value): (.*)", message).pop();
    let message = match quoted.map(|[verdict, rest]| (verdict, rest.split_at(value_length(rest)))) {
        Some((verdict, (value, problem)))
            if holds_secrets || value.len() > MAX_QUOTED_LENGTH || value.contains(['{', '[']) =>
        {
            format!("{verdict}{problem}")
        }
        _ => message.to_owned(),
    };
    // What follows is an example and a regular expression, or the difference between two pods.
    let problem = message.split(" (e.g. ").next().and_then(|problem| problem.lines().next()).unwrap_or_default();
    Some(Fault::invalid(if field == "<nil>" { "" } else { field }, problem))
}

/// The length of the value that the text opens with: up to the first `: ` outside quotes and brackets.
fn value_length(text: &str) -> usize {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    for (index, character) in text.char_indices() {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' => depth -= 1,
            ':' if depth == 0 && text[index..].starts_with(": ") => return index,
            _ => {}
        }
    }
    text.len()
}

/// A webhook or a policy may quote any part of the object.
pub fn without_secrets(message: &str, object: &Value) -> String {
    let mut secrets = Vec::new();
    for (_, value) in ["data", "stringData", "binaryData"].iter().flat_map(|field| object[field].entries()) {
        secrets.push(value.text().to_owned());
        secrets.extend(STANDARD.decode(value.text()).ok().and_then(|bytes| String::from_utf8(bytes).ok()));
    }
    collect_env_values(object, &mut secrets);
    secrets.retain(|secret| secret.len() >= MIN_SECRET_LENGTH && secret != object.name());
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    secrets.iter().fold(message.to_owned(), |message, secret| {
        let escaped = Value::from(secret.as_str()).to_string();
        message.replace(secret, "[hidden]").replace(&escaped[1..escaped.len() - 1], "[hidden]")
    })
}

fn collect_env_values(value: &Value, found: &mut Vec<String>) {
    found.extend(value["env"].items().iter().map(|variable| variable["value"].text().to_owned()));
    for child in value.entries().map(|(_, child)| child).chain(value.items()) {
        collect_env_values(child, found);
    }
}
