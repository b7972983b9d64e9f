//! The schemas of Flux's and Argo CD's own kinds, which a GitOps repository uses and seldom defines.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::value::RawValue;

use crate::base::json::Value;
use crate::base::table::table;
use crate::k8s::schema::{CustomSchema, SchemaSource};

/// The Flux operator adds its own to the kinds that an Alert or a Receiver may name.
const OPERATOR_KINDS: [&str; 3] = ["FluxInstance", "ResourceSet", "ResourceSetInputProvider"];
static FLUX: LazyLock<HashMap<&str, &RawValue>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../../data/schemas/flux.json")).expect("a test reads it"));
static ARGO_CD: LazyLock<Value> = table!("data/schemas/argo-cd");

pub fn installer_schema(api_version: &str, kind: &str) -> Option<CustomSchema> {
    let key = format!("{api_version}/{kind}");
    let (mut root, product): (Value, _) = match api_version.starts_with("argoproj.io/") {
        true => (ARGO_CD.get(&key)?.clone(), "Argo CD"),
        false => (serde_json::from_str(FLUX.get(key.as_str())?.get()).ok()?, "Flux"),
    };
    let sources = format!("/properties/spec/properties/{}", if kind == "Alert" { "eventSources" } else { "resources" });
    if let Some(kinds) =
        root.pointer_mut(&format!("{sources}/items/properties/kind/enum")).and_then(Value::as_array_mut)
    {
        kinds.extend(OPERATOR_KINDS.map(Value::from));
    }
    Some(CustomSchema { root, source: SchemaSource::BuiltIn(product) })
}
