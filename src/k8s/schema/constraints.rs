//! The keywords of a schema that judge one value. No message quotes the value, which may be secret.

use std::net::{Ipv4Addr, Ipv6Addr};

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose};

use crate::base::json::{Json, Value};
use crate::k8s::fault::{Fault, Flaw};
use crate::k8s::pattern;
use crate::k8s::quantity::Quantity;
use crate::k8s::validation::has_syntax;

pub fn wrong_type(node: &Value, value: &Value) -> Option<String> {
    let is_integer = value.as_f64().is_some_and(|number| number.fract() == 0.0);
    let (fits, wanted) = match node["type"].text() {
        _ if node["x-kubernetes-int-or-string"].is_true() || node["format"] == "int-or-string" => {
            (is_integer || value.is_string(), "an integer or a string")
        }
        "string" => (value.is_string(), "a string"),
        "integer" => (is_integer, "an integer"),
        "number" => (value.is_number(), "a number"),
        "boolean" => (value.is_bool(), "a boolean"),
        "array" => (value.is_array(), "a list"),
        "object" => (value.is_object(), "a map"),
        _ => return None,
    };
    let found = match value {
        Value::Null => "null",
        Value::Bool(_) if wanted == "a string" => "a boolean: quote it",
        Value::Number(_) if wanted == "a string" => "a number: quote it",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    };
    (!fits).then(|| format!("must be {wanted}, and is {found}"))
}

/// A value of the right JSON type that a built-in kind's Go type cannot hold.
pub fn undecodable(definition: &str, node: &Value, value: &Value) -> Option<&'static str> {
    match node["format"].text() {
        _ if definition.ends_with(".Quantity") && Quantity::of(value).is_none() => {
            Some("must be a quantity such as 500m, 2 or 1Gi")
        }
        "int32" | "int-or-string"
            if value.as_f64().is_some_and(|it| it < f64::from(i32::MIN) || it > f64::from(i32::MAX)) =>
        {
            Some("must fit in 32 bits")
        }
        "int64" if value.as_f64().is_some_and(|number| number.abs() > i64::MAX as f64) => Some("must fit in 64 bits"),
        "byte" if !is_base64(value.text()) => Some("must be base64"),
        "date-time" if value.timestamp().is_none() => Some("must be a time such as 2006-01-02T15:04:05Z"),
        _ => None,
    }
}

fn is_base64(text: &str) -> bool {
    const AS_GO: GeneralPurpose =
        GeneralPurpose::new(&base64::alphabet::STANDARD, general_purpose::PAD.with_decode_allow_trailing_bits(true));
    AS_GO.decode(text.replace(['\r', '\n'], "")).is_ok()
}

pub fn unsupported(node: &Value, value: &Value) -> Option<String> {
    let allowed = node["enum"].items();
    let is_same = |other: &Value| other == value || value.is_number() && other.as_f64() == value.as_f64();
    let listed = || allowed.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
    (!allowed.is_empty() && !allowed.iter().any(is_same)).then(|| format!("must be one of {}", listed()))
}

pub fn faults(node: &Value, value: &Value, field: &str) -> Vec<Fault> {
    let unlisted = unsupported(node, value).map(|problem| Fault::new(Flaw::UnsupportedValue, field, problem));
    let mut problems = Vec::new();
    match value {
        Value::Number(number) => problems.extend(out_of_range(node, number.as_f64().unwrap_or_default())),
        Value::String(text) => {
            let format = node["format"].text();
            problems.extend((!has_format(format, text)).then(|| format!("must have the format {format}")));
            if let Some(source) = node["pattern"].as_str() {
                let Some(regex) = pattern::compile(source) else {
                    return vec![Fault::new(Flaw::NotEvaluated, field, format!("cannot read the pattern {source}"))];
                };
                problems.extend((!regex.is_match(text)).then(|| format!("must match {source}")));
            }
        }
        _ => {}
    }
    unlisted
        .into_iter()
        .chain(wrong_size(node, value, field))
        .chain(problems.into_iter().map(|problem| Fault::invalid(field, problem)))
        .collect()
}

fn out_of_range(node: &Value, number: f64) -> Option<String> {
    let limit = |keyword: &str| node[keyword].as_f64();
    match (limit("minimum"), limit("maximum"), limit("multipleOf")) {
        (Some(min), ..) if number <= min && node["exclusiveMinimum"].is_true() => Some(format!("must be above {min}")),
        (Some(min), ..) if number < min => Some(format!("must be at least {min}")),
        (_, Some(max), _) if number >= max && node["exclusiveMaximum"].is_true() => {
            Some(format!("must be below {max}"))
        }
        (_, Some(max), _) if number > max => Some(format!("must be at most {max}")),
        (.., Some(step)) if (number / step - (number / step).round()).abs() > 1e-6 => {
            Some(format!("must be a multiple of {step}"))
        }
        _ => None,
    }
}

fn wrong_size(node: &Value, value: &Value, field: &str) -> Option<Fault> {
    let ([min, max], size, unit) = match value {
        Value::Array(items) => (["minItems", "maxItems"], items.len(), "items"),
        Value::Object(fields) => (["minProperties", "maxProperties"], fields.len(), "fields"),
        Value::String(text) => (["minLength", "maxLength"], text.chars().count(), "characters"),
        _ => return None,
    };
    let max_length = node[max].as_u64().map(|max| max as usize).filter(|max| value.is_string() && size > *max);
    let rule = match (node[min].as_u64(), node[max].as_u64()) {
        (Some(min), _) if (size as u64) < min => format!("must have at least {min} {unit}"),
        (_, Some(max)) if size as u64 > max => format!("must have at most {max} {unit}"),
        _ => return None,
    };
    Some(Fault { max_length, ..Fault::invalid(field, format!("{rule}, and has {size}")).breaking(rule) })
}

/// The server ignores formats that it does not know, and we also pass those that it reads loosely.
pub fn has_format(format: &str, text: &str) -> bool {
    let matches = |source: &str| pattern::compile(source).is_none_or(|regex| regex.is_match(text));
    match format {
        "byte" => is_base64(text),
        "date" => matches(r"^\d{4}-\d\d-\d\d$") && text.parse::<jiff::civil::Date>().is_ok(),
        "date-time" | "datetime" => matches(r"(?i)^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(.\d+)?(Z|[+-]\d\d:\d\d)$"),
        "duration" => matches(r"^[+-]?0$|\d\.?\s*[A-Za-zµ]"),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok() || matches(r"^(.*:)?(0*(25[0-5]|2[0-4]\d|1?\d?\d)(\.|$)){4}$"),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        "cidr" => has_syntax("cidr", text),
        "hostname" => matches(r"^[\pL\pS0-9.-]{1,255}$"),
        "mac" => matches(r"(?i)^([0-9a-f]{2}([:-]?[0-9a-f]{2}){5,}|[0-9a-f]{4}(\.[0-9a-f]{4}){2,})$"),
        "uri" => matches(r"^(/|\*$|[A-Za-z][A-Za-z0-9+.-]*:)"),
        "email" => text.contains('@'),
        "uuid" => matches(r"(?i)^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$"),
        _ => true,
    }
}
