//! Takes out of an object whatever could hold a secret.

use crate::diagnose::redact_message;
use crate::json::{Json, Map, Value};
use crate::model::release;
use crate::object::Kind;
use crate::rules::apis;
use crate::rules::catalog::Catalog;

/// Annotations are free text, so only those that start like this are kept.
const KEPT_ANNOTATIONS: &[&str] = &[
    "meta.helm.sh/",
    "helm.sh/",
    "deployment.kubernetes.io/",
    "storageclass.kubernetes.io/",
    "storageclass.beta.kubernetes.io/",
    "ingressclass.kubernetes.io/",
    "volume.kubernetes.io/",
    "volume.beta.kubernetes.io/",
    "pv.kubernetes.io/",
    "storage.alpha.kubernetes.io/migrated-plugins",
    "scheduler.alpha.kubernetes.io/",
    "resource.kubernetes.io/",
    "cluster-autoscaler.kubernetes.io/last-updated",
    "argocd.argoproj.io/tracking-id",
    "olm.operatorframework.io/",
    "olm.operatorGroup",
    "olm.operatorNamespace",
    "olm.targetNamespaces",
];

/// Fields that carry commands, credentials, a machine's identity or a user's own settings, at whatever depth.
const DROPPED_FIELDS: &[&str] = &[
    "args",
    "bootID",
    "caBundle",
    "command",
    "helm",
    "httpHeaders",
    "kustomize",
    "lifecycle",
    "machineID",
    "managedFields",
    "mountOptions",
    "options",
    "parameters",
    "patches",
    "plugin",
    "postRenderers",
    "substitute",
    "systemUUID",
    "values",
    "valuesObject",
    "volumeAttributes",
];

/// In the settings of a custom resource, a string is kept only under one of these keys.
const KEPT_STRINGS: &[&str] = &[
    "apiVersion",
    "configMapName",
    "effect",
    "kind",
    "mode",
    "name",
    "namespace",
    "releaseName",
    "secretName",
    "storageNamespace",
    "targetNamespace",
    "version",
];

/// Custom groups whose settings the checks read, and whose only free text is in fields that are dropped anyway.
const OLM_GROUP: &str = "operators.coreos.com";

pub struct Scrubber<'a> {
    pub rules: &'a Catalog,
}

impl Scrubber<'_> {
    pub fn scrub(&self, mut object: Value) -> Value {
        let keeps_settings = apis::is_built_in(object.group()) || object.group().ends_with(OLM_GROUP);
        let holds_data = Kind::SECRET.matches(&object) || Kind::CONFIG_MAP.matches(&object);
        release::keep_only_names(&mut object);
        if Kind::CRD.matches(&object) {
            // The recorded OpenAPI documents have the schemas.
            let versions = object.pointer_mut("/spec/versions").and_then(Value::as_array_mut).into_iter().flatten();
            versions.filter_map(Value::as_object_mut).for_each(|version| drop(version.remove("schema")));
        }
        for (key, value) in object.as_object_mut().into_iter().flat_map(Map::iter_mut) {
            match key.as_str() {
                "data" | "binaryData" | "stringData" if holds_data => blank_values(value),
                "apiVersion" | "kind" => {}
                "message" | "note" if keeps_settings => *value = redact_message(value.text()).into(),
                _ => {
                    self.walk(value);
                    if !keeps_settings && !matches!(key.as_str(), "metadata" | "status") {
                        keep_only_names(value);
                    }
                }
            }
        }
        object
    }

    fn walk(&self, value: &mut Value) {
        let version_variables = self.version_variables(value);
        let is_selector_term = is_selector_term(value);
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item)),
            Value::Object(_) if is_selector_term => {}
            Value::Object(fields) => {
                fields.retain(|key, _| !DROPPED_FIELDS.contains(&key));
                for (key, child) in fields.iter_mut() {
                    match (key.as_str(), child) {
                        (key, _) if holds_labels(key) => {}
                        ("annotations", Value::Object(annotations)) => keep_known_annotations(annotations),
                        ("env", Value::Array(variables)) => drop_env_values(variables, &version_variables),
                        // The kubelet may fill it with the end of the container's log.
                        ("terminated", Value::Object(state)) => drop(state.remove("message")),
                        ("message" | "failure", Value::String(text)) => *text = redact_message(text).into(),
                        (key, Value::String(url)) if is_url_field(key) => *url = origin_of(url).into(),
                        (_, child) => self.walk(child),
                    }
                }
            }
            _ => {}
        }
    }

    fn version_variables(&self, container: &Value) -> Vec<&str> {
        if container["env"].is_null() {
            return Vec::new();
        }
        let running = self.rules.entries().filter(|entry| entry.signs.runs_in(container));
        running.filter_map(|entry| entry.signs.version_env.as_deref()).collect()
    }
}

fn is_selector_term(value: &Value) -> bool {
    value["operator"].is_string() && (value["key"].is_string() || value["scopeName"].is_string())
}

fn holds_labels(key: &str) -> bool {
    matches!(key, "labels" | "matchLabels" | "nodeSelector")
}

fn is_url_field(key: &str) -> bool {
    matches!(key, "url" | "repoURL" | "repository")
}

/// A URL can carry a password or a token in any part but its host.
fn origin_of(text: &str) -> String {
    let Some((scheme, rest)) = text.split_once("://") else { return text.to_owned() };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    format!("{scheme}://{}", authority.rsplit('@').next().unwrap_or_default())
}

fn keep_known_annotations(annotations: &mut Map) {
    annotations.retain(|key, _| KEPT_ANNOTATIONS.iter().any(|start| key.starts_with(start)));
}

fn drop_env_values(variables: &mut [Value], kept: &[&str]) {
    for variable in variables.iter_mut().filter(|variable| !kept.contains(&variable["name"].text())) {
        variable.as_object_mut().map(|variable| variable.remove("value"));
    }
}

fn blank_values(data: &mut Value) {
    data.as_object_mut().into_iter().flat_map(Map::values_mut).for_each(|value| *value = "".into());
}

/// Nobody knows what a custom resource holds, so its strings go unless they name something or place pods.
fn keep_only_names(value: &mut Value) {
    if is_selector_term(value) {
        return;
    }
    match value {
        Value::String(text) => text.clear(),
        Value::Array(items) => items.iter_mut().for_each(keep_only_names),
        Value::Object(fields) => {
            let is_kept = |key: &str, child: &Value| {
                holds_labels(key)
                    || matches!(key, "limits" | "requests" | "taints" | "startupTaints" | "tolerations")
                    || child.is_string() && KEPT_STRINGS.contains(&key)
            };
            fields.iter_mut().filter(|(key, child)| !is_kept(key, child)).for_each(|(_, child)| keep_only_names(child));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::documents;

    fn scrubbed(yaml: &str) -> String {
        let scrubber = Scrubber { rules: &Catalog::built_in() };
        documents(yaml).into_iter().map(|object| scrubber.scrub(object).to_string()).collect()
    }

    #[test]
    fn secrets_go_and_what_the_checks_read_stays() {
        let kept = scrubbed(
            "
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {note: SECRET, meta.helm.sh/release-name: kept1}}, data: {args: SECRET}}
---
apiVersion: v1
kind: Pod
metadata: {name: a, labels: {command: kept2}}
spec:
  affinity: {matchExpressions: [{key: zone, operator: In, values: [kept3]}]}
  containers:
    - {image: 'quay.io/kubevirt/ssp-operator', args: [SECRET], env: [{name: A, value: SECRET}, {name: OPERATOR_VERSION, value: kept4}]}
    - {image: other, env: [{name: OPERATOR_VERSION, value: SECRET}], livenessProbe: {exec: {command: [SECRET]}}}
status: {containerStatuses: [{lastState: {terminated: {reason: kept5, message: SECRET}}}]}
---
{apiVersion: v1, kind: Node, metadata: {name: a}, status: {nodeInfo: {machineID: SECRET, systemUUID: SECRET}}}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: a}
spec: {password: SECRET, users: [SECRET], mode: kept6, values: {name: SECRET}}
status: {source: {repoURL: 'https://me:SECRET@kept7.example/a?token=SECRET', helm: {releaseName: SECRET}}}",
        );
        assert!(!kept.contains("SECRET"), "{kept}");
        assert!((1..=7).all(|number| kept.contains(&format!("kept{number}"))), "{kept}");
        assert!(kept.contains(r#""data":{"args":""}"#), "{kept}");
    }
}
