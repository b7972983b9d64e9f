//! What is kept of an object: of a Secret as soon as it arrives, and of any object in a snapshot.

use std::cell::LazyCell;
use std::sync::LazyLock;

use super::{Secrets, fields, forms};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::table::table;

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

static ALLOWED: LazyLock<Value> = table!("src/base/redact/recorded");

/// Keeps the keys of a Secret. Leaves other objects alone.
pub fn drop_secret_values(object: &mut Value) {
    if !Kind::SECRET.matches(object) {
        return;
    }
    blank_data(object);
    // kubectl keeps a copy of the whole Secret there. Its keys still say what an apply would remove.
    if let Some(copy) = object.pointer_mut("/metadata/annotations").and_then(|all| all.get_mut(LAST_APPLIED)) {
        let mut applied = serde_json::from_str(copy.text()).unwrap_or_default();
        blank_data(&mut applied);
        *copy = applied.to_string().into();
    }
}

fn blank_data(secret: &mut Value) {
    for field in ["data", "stringData"] {
        if let Some(data) = secret.get_mut(field).filter(|data| data.is_object()) {
            *data = keys_alone(data);
        }
    }
}

fn keys_alone(map: &Value) -> Value {
    map.entries().map(|(key, _)| (key, Value::from(""))).collect()
}

/// Cuts objects down to what `recorded.yaml` allows.
pub struct Recorder<F> {
    /// Whether this variable of this container holds a product's version.
    pub is_version_variable: F,
}

/// Cleans a message of the object at hand.
type Clean<'a> = &'a dyn Fn(&str) -> String;

impl<F: Fn(&Value, &str) -> bool> Recorder<F> {
    pub fn object(&self, object: &Value) -> Value {
        self.about(object, object)
    }

    /// An event's message may quote `subject`, the object that it is about.
    pub fn about(&self, object: &Value, subject: &Value) -> Value {
        let secrets = LazyCell::new(|| Secrets::of_object(subject));
        let clean = |message: &str| secrets.hide(&forms::recorded_message(message));
        let own = &ALLOWED["kinds"][&Kind::of(object).to_string()];
        let kept = object.entries().filter_map(|(key, part)| {
            let rule = ALLOWED["everyObject"].get(key).or(own.get(key));
            let rule = rule.or(own.is_null().then(|| &ALLOWED["otherKinds"]))?;
            Some((key, self.keep(key, part, rule, &clean)?))
        });
        kept.collect()
    }

    fn keep(&self, key: &str, value: &Value, rule: &Value, clean: Clean) -> Option<Value> {
        Some(match (rule.as_str(), value) {
            _ if rule.is_null() => value.clone(),
            (Some("names"), _) => return names_alone(key, value, clean),
            (_, Value::Array(items)) => items.iter().filter_map(|item| self.keep(key, item, rule, clean)).collect(),
            (Some("message"), Value::String(text)) => clean(text).into(),
            (Some("origin"), Value::String(url)) => forms::origin(url).into(),
            (Some("keys"), Value::Object(_)) => keys_alone(value),
            (Some("annotations"), Value::Object(_)) => annotations(value),
            (None, Value::Object(_)) => {
                let kept = value.entries().filter_map(|(key, child)| match rule.get(key).or(rule.get("*"))? {
                    rule if rule == "variables" => Some((key, self.variables(value))),
                    rule => Some((key, self.keep(key, child, rule, clean)?)),
                });
                kept.collect()
            }
            _ => return None,
        })
    }

    fn variables(&self, container: &Value) -> Value {
        let variable = |variable: &Value| -> Value {
            let keeps_value = (self.is_version_variable)(container, variable["name"].text());
            let is_kept = |key: &str| matches!(key, "name" | "valueFrom") || key == "value" && keeps_value;
            variable.entries().filter(|(key, _)| is_kept(key)).map(|(key, value)| (key, value.clone())).collect()
        };
        container["env"].items().iter().map(variable).collect()
    }
}

fn annotations(all: &Value) -> Value {
    let lists = |list: &str, key: &str| {
        let mut names = ALLOWED["annotations"][list].texts();
        names.any(|name| name.strip_suffix('*').map_or(name == key, |start| key.starts_with(start)))
    };
    let kept = all.entries().filter_map(|(key, value)| match lists("whole", key) {
        true => Some((key, value.clone())),
        false => lists("arguments", key).then(|| (key, listed_settings(value.text()))),
    });
    kept.collect()
}

fn listed_settings(arguments: &str) -> Value {
    let words: Vec<String> = serde_json::from_str(arguments).unwrap_or_default();
    let parts = Vec::from_iter(words.iter().flat_map(|word| word.split('=')).map(|part| part.trim_start_matches('-')));
    let kept = parts.windows(2).filter(|pair| ALLOWED["annotations"]["settings"].texts().any(|name| name == pair[0]));
    Value::from_iter(kept.map(|pair| Value::from(pair.join("=")))).to_string().into()
}

/// Nobody knows what a custom resource holds, so its strings are blank unless they name something or place pods.
fn names_alone(key: &str, value: &Value, clean: Clean) -> Option<Value> {
    let is_selector_term = value["operator"].is_string() && value["key"].is_string();
    Some(match value {
        _ if fields::is_public_part(key) || is_selector_term => value.clone(),
        Value::Object(_) if key == "annotations" => annotations(value),
        _ if fields::is_free_part(key) && key != "env" && key != "data" => return None,
        Value::Object(_) if fields::is_free_part(key) => keys_alone(value),
        Value::Array(items) => items.iter().filter_map(|item| names_alone(key, item, clean)).collect(),
        Value::Object(_) => {
            // Only a condition's message is a controller's own account. Any other may be a user's setting.
            let is_account = |child: &str| child == "message" && matches!(key, "conditions" | "status");
            let named = value.entries().filter(|(name, _)| forms::is_name(name));
            let kept = named.filter_map(|(name, child)| match is_account(name) {
                true => Some((name, clean(child.text()).into())),
                false => Some((name, names_alone(name, child, clean)?)),
            });
            kept.collect()
        }
        Value::String(text) if fields::is_public(key) && forms::is_name(text) && !text.contains(['?', ' ']) => {
            value.clone()
        }
        Value::String(_) => "".into(),
        Value::Number(_) if fields::is_secret(key) => return None,
        _ => value.clone(),
    })
}
