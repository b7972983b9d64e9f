//! `rules/gitops.yaml`: what each field of Flux and Argo CD means for a prediction.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::finding::CheckId;
use crate::base::json::{Json, Value};
use crate::base::table::table;

static TABLE: LazyLock<Table> = table!("rules/gitops");

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    kinds: BTreeMap<String, Fields>,
    annotations: BTreeMap<String, Fields>,
    sync_options: Fields,
    copiers: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Fields {
    modelled: String,
    inert: String,
    doubts: BTreeMap<String, Vec<CheckId>>,
    unchecked: String,
}

/// A setting that a prediction does not take in.
#[derive(Debug, PartialEq)]
pub enum Gap {
    /// It may void the findings of these checks, or of all if none is named.
    Doubt(&'static [CheckId]),
    /// It may fail the install.
    Unchecked,
    Unknown,
}

impl Fields {
    fn names(&self) -> impl Iterator<Item = &str> {
        let lists = [&self.modelled, &self.inert, &self.unchecked].into_iter();
        lists.flat_map(|list| list.split_whitespace()).chain(self.doubts.keys().map(String::as_str))
    }

    fn gap(&'static self, name: &str) -> Option<Gap> {
        match self.doubts.get(name) {
            Some(checks) => Some(Gap::Doubt(checks)),
            None if self.unchecked.split_whitespace().any(|it| it == name) => Some(Gap::Unchecked),
            None => (!self.names().any(|it| it == name)).then_some(Gap::Unknown),
        }
    }

    fn add_gaps(&'static self, prefix: &str, value: &Value, gaps: &mut Vec<(String, Gap)>) {
        value.items().iter().for_each(|item| self.add_gaps(prefix, item, gaps));
        for (key, child) in value.entries().filter(|(_, child)| !child.is_null() && child.as_bool() != Some(false)) {
            let (name, inner) = (format!("{prefix}{key}"), format!("{prefix}{key}."));
            if self.names().any(|it| it.starts_with(&inner)) {
                self.add_gaps(&inner, child, gaps);
            } else {
                gaps.extend(self.gap(&name).map(|gap| (name, gap)));
            }
        }
    }
}

/// The fields of a `spec` that are set and that a prediction does not take in.
pub fn gaps_in(kind: &str, spec: &Value) -> Vec<(String, Gap)> {
    let mut gaps = Vec::new();
    TABLE.kinds.get(kind).inspect(|fields| fields.add_gaps("", spec, &mut gaps));
    gaps
}

pub fn gap_of_annotation(key: &str) -> Option<Gap> {
    TABLE.annotations.iter().find_map(|(prefix, fields)| fields.gap(key.strip_prefix(prefix)?))
}

/// `option` is `Name=value`.
pub fn gap_of_sync_option(option: &str) -> Option<Gap> {
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    TABLE.sync_options.gap(name).filter(|_| value != "false" && !name.is_empty())
}

pub fn copies_between_namespaces(name: &str) -> bool {
    TABLE.copiers.iter().any(|copier| name.contains(copier))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::base::json::json;
    use crate::base::yaml;
    use crate::testing::lab_tool;

    #[test]
    fn a_field_is_a_gap_unless_it_is_modelled_inert_or_off() {
        let spec = json!({"path": "a", "suspend": false, "dependsOn": [{"name": "a", "readyExpr": "b"}], "novel": 1});
        let gaps = gaps_in("Kustomization", &spec);
        let doubt = Gap::Doubt(&[CheckId::Reference, CheckId::Kind]);
        assert_eq!(gaps, [("dependsOn.readyExpr".to_owned(), doubt), ("novel".to_owned(), Gap::Unknown)]);
        assert_eq!(gap_of_annotation("argocd.argoproj.io/novel"), Some(Gap::Unknown));
        assert_eq!((gap_of_annotation("example.com/a"), gap_of_sync_option("Replace=true")), (None, None));
    }

    /// A value that sets every field of a schema.
    fn fullest(schema: &Value) -> Value {
        match (schema.get("items"), schema.get("properties")) {
            (Some(items), _) => fullest(items),
            (_, Some(fields)) => Value::Object(fields.entries().map(|(key, field)| (key, fullest(field))).collect()),
            _ => true.into(),
        }
    }

    #[test]
    fn every_field_of_our_schemas_of_argo_cd_is_accounted_for() {
        let schemas: Value = serde_yaml::from_str(include_str!("../../data/schemas/argo-cd.yaml")).unwrap();
        let spec_of = |kind: &str| fullest(&schemas[&format!("argoproj.io/v1alpha1/{kind}")]["properties"]["spec"]);
        let (application, set) = (spec_of("Application"), spec_of("ApplicationSet"));
        for (kind, spec) in
            [("Application", &application), ("ApplicationSource", &application["source"]), ("ApplicationSet", &set)]
        {
            let gaps = gaps_in(kind, spec);
            assert!(spec.is_object() && gaps.iter().all(|(_, gap)| *gap != Gap::Unknown), "{kind}: {gaps:?}");
        }
    }

    #[test]
    #[ignore = "needs the lab"]
    fn every_field_of_fluxs_own_crds_is_accounted_for() {
        let output = Command::new(format!("{}/flux", lab_tool("flux"))).args(["install", "--export"]).output().unwrap();
        let exported = String::from_utf8(output.stdout).unwrap();
        let mut kinds = 0;
        for (crd, _) in yaml::parse_all(&exported).into_iter().map(|(_, parsed)| parsed.unwrap()) {
            let (spec, kind) = (&crd["spec"], crd["spec"]["names"]["kind"].text());
            for version in
                spec["versions"].items().iter().filter(|_| !spec["group"].text().starts_with("notification."))
            {
                let every_field = fullest(&version["schema"]["openAPIV3Schema"]["properties"]["spec"]);
                let unknown: Vec<_> =
                    gaps_in(kind, &every_field).into_iter().filter(|(_, gap)| *gap == Gap::Unknown).collect();
                assert!(TABLE.kinds.contains_key(kind) && unknown.is_empty(), "{kind}: {unknown:?}");
                kinds += 1;
            }
        }
        assert!(kinds >= 8, "{kinds}");
    }
}
