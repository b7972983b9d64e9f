//! The schemas that `scripts/record-schemas` took from real API servers.

use std::collections::HashMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::json::{Json, split_api_version};

const RECORDED: [(u32, &str); 3] = [
    (32, include_str!("../../../data/schemas/1.32.json")),
    (33, include_str!("../../../data/schemas/1.33.json")),
    (34, include_str!("../../../data/schemas/1.34.json")),
];

/// The version whose schemas stand for this one.
pub fn recorded_minor(minor: u32) -> u32 {
    nearest(minor).0
}

fn nearest(minor: u32) -> (u32, &'static str) {
    RECORDED.into_iter().find(|&(recorded, _)| recorded >= minor).unwrap_or(RECORDED[RECORDED.len() - 1])
}

/// What `/openapi/v3` gives for one API version. Only the definitions that it uses are parsed.
pub fn schema_document(minor: u32, api_version: &str) -> Value {
    let all: HashMap<&str, &RawValue> = serde_json::from_str(nearest(minor).1).unwrap_or_default();
    let (group, version) = split_api_version(api_version);
    let package = if group.is_empty() { "core" } else { group.split('.').next().unwrap_or_default() };
    let package = format!(".{package}.{version}.");
    let mut wanted: Vec<String> =
        all.keys().filter(|name| name.contains(&package)).map(|&name| name.to_owned()).collect();
    let mut definitions = Map::new();
    while let Some(name) = wanted.pop() {
        if let Some(raw) = all.get(name.as_str()).filter(|_| !definitions.contains_key(&name)) {
            let definition = serde_json::from_str(raw.get()).unwrap_or_default();
            collect_references(&definition, &mut wanted);
            definitions.insert(name, definition);
        }
    }
    json!({"components": {"schemas": definitions}})
}

fn collect_references(schema: &Value, names: &mut Vec<String>) {
    names.extend(schema["$ref"].as_str().map(str::to_owned));
    schema.entries().for_each(|(_, child)| collect_references(child, names));
}
