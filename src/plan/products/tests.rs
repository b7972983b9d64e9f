//! Runs the cases of `testdata/rules/`: for each built-in rule, an install on which it fires and look-alikes.

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;

use crate::base::finding::{CheckId, Finding, Severity};
use crate::base::json::{Json, Value, json};
use crate::facts::ServerVersion;
use crate::installer::Provided;
use crate::k8s::host_path::PathType;
use crate::knowledge::catalog::Catalog;
use crate::testing::{Scenario, Shown};

#[derive(Deserialize)]
struct Case {
    rule: String,
    /// The finding's severity. Absent for a rule that only adds to the plan.
    gives: Option<Severity>,
    says: Vec<String>,
    #[serde(flatten)]
    setting: Setting,
    /// Each replaces parts of the setting, so that the rule stays silent.
    unless: Vec<Setting>,
    /// One line for each of the rule's signatures.
    #[serde(default)]
    logs: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Setting {
    install: Option<Vec<Value>>,
    cluster: Option<Vec<Value>>,
    kubernetes: Option<ServerVersion>,
    /// What a probe finds on node `a`. Absent: there is no probe.
    files: Option<Vec<(String, PathType)>>,
}

fn cases() -> Vec<Case> {
    let files =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/rules")).unwrap().map(|it| it.unwrap().path());
    let read = |file| {
        serde_yaml::from_str::<Vec<Case>>(&fs::read_to_string(&file).unwrap())
            .unwrap_or_else(|error| panic!("{file:?}: {error}"))
    };
    files.flat_map(read).collect()
}

/// Writes out `{run: IMAGE}`, `{node: NAME}` and `{is: API_VERSION/KIND}`.
fn expand(item: &Value) -> Value {
    let mut metadata = json!({"name": item["name"].non_empty().unwrap_or("it"), "labels": item["labels"]});
    for key in ["namespace", "annotations", "uid"].into_iter().filter(|key| !item[key].is_null()) {
        metadata[key] = item[key].clone();
    }
    if let Some(name) = item["node"].as_str() {
        metadata["name"] = name.into();
        let conditions = json!([{"type": "Ready", "status": item["ready"].non_empty().unwrap_or("True")}]);
        let status = json!({"conditions": conditions, "nodeInfo": item["info"], "allocatable": item["allocatable"]});
        return json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": item["spec"], "status": status});
    }
    if item["run"].is_string() {
        let env = Value::from_iter(item["env"].entries().map(|(name, value)| json!({"name": name, "value": value})));
        let pod = json!({"containers": [{"name": "main", "image": item["run"], "args": item["args"], "env": env}]});
        let kind = item["kind"].non_empty().unwrap_or("Deployment");
        return json!({"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": {"template": {"spec": pod}}});
    }
    let (api_version, kind) = item["is"].text().rsplit_once('/').expect("an item has `run`, `node` or `is`");
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
    for key in ["spec", "status", "data", "subjects", "handler"].into_iter().filter(|key| !item[key].is_null()) {
        object[key] = item[key].clone();
    }
    object
}

/// A node with `copies: N` stands for that many.
fn copies(item: &Value) -> Vec<Value> {
    let copy = |number| {
        let mut node = item.clone();
        node["node"] = format!("node-{number}").into();
        node
    };
    item["copies"].as_i64().map_or_else(|| vec![item.clone()], |count| (0..count).map(copy).collect())
}

fn scenario(setting: &Setting, base: &Setting) -> Scenario {
    let yaml = |own: &Option<Vec<Value>>, base: &Option<Vec<Value>>| -> String {
        let items = own.as_ref().or(base.as_ref()).into_iter().flatten().flat_map(copies);
        items.map(|item| format!("---\n{}\n", expand(&item))).collect()
    };
    let mut scenario =
        Scenario::new(&yaml(&setting.install, &base.install)).cluster(&yaml(&setting.cluster, &base.cluster));
    scenario.store.version = setting.kubernetes.clone().or(base.kubernetes.clone()).or(scenario.store.version);
    match setting.files.as_ref().or(base.files.as_ref()) {
        Some(files) => {
            scenario.with_host_files(&Vec::from_iter(files.iter().map(|(path, of)| ("a", path.as_str(), *of))))
        }
        None => scenario,
    }
}

/// What the rule added to the plan, a line for each thing.
fn additions(rule: &str, scenario: Scenario) -> String {
    let (plan, mut driver) = scenario.plan();
    let mut lines = driver.settle(|facts| {
        Vec::from_iter(super::planning::brought_links(&plan, facts).iter().map(|it| format!("link: {}", it.link)))
    });
    let operands = driver.settle(|facts| crate::plan::images::operands(&plan, facts));
    lines.extend(operands.into_iter().flatten().flatten().map(|named| format!("image \"{}\"", named.image)));
    lines.extend(plan.provisions.iter().map(|provision| match &provision.what {
        Provided::Object { kind, namespace, name } => {
            format!("{} \"{name}\" in {}", kind.name, namespace.as_deref().unwrap_or("any namespace"))
        }
        Provided::ApiGroup(group) => format!("API group {group}"),
        Provided::NodeLabel(label) => format!("node label {label}"),
        Provided::NodeResource(resource) => format!("node resource {resource}"),
        Provided::NodeReadiness => "node readiness".to_owned(),
    }));
    let implied = plan.workloads.iter().filter(|it| it.implied.as_ref().is_some_and(|it| it.citation.rule == rule));
    lines.extend(implied.map(|workload| workload.template.to_string()));
    lines.join("\n")
}

/// What the rule did, as text, and how gravely.
fn effect(case: &Case, setting: &Setting) -> Option<(Option<Severity>, String)> {
    let scenario = scenario(setting, &case.setting);
    if case.gives.is_none() {
        let text = additions(&case.rule, scenario);
        return case.says.iter().all(|phrase| text.contains(phrase)).then_some((None, text));
    }
    let findings = scenario.run(&[CheckId::KnownIssue, CheckId::HostPath]).0;
    assert!(findings.unchecked.iter().all(|note| !note.message.contains("evaluated")), "{}: {findings:#?}", case.rule);
    let finding = findings.found.iter().find(|finding| finding.rule.as_ref() == Some(&case.rule))?;
    Some((Some(finding.severity()), Value::from_iter(finding.shown()).to_string()))
}

#[test]
fn each_rule_fires_on_its_cases_and_not_on_their_look_alikes() {
    let mut wrong = Vec::new();
    for (number, case) in cases().iter().enumerate() {
        match effect(case, &Setting::default()) {
            Some((severity, text)) if severity == case.gives && case.says.iter().all(|it| text.contains(it)) => {}
            other => wrong.push(format!("{} (case {number}) should say {:?}: {other:?}", case.rule, case.says)),
        }
        for (index, setting) in case.unless.iter().enumerate() {
            wrong.extend(
                effect(case, setting).map(|effect| format!("{} fires on look-alike {index}: {effect:?}", case.rule)),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn the_largest_cluster_stays_within_the_limits_of_an_expression() {
    let case = cases().into_iter().find(|case| case.rule == "nvidia-gpu-operator/rhel-subscription").unwrap();
    let mut node = case.setting.cluster.as_ref().unwrap()[0].clone();
    (0..60)
        .for_each(|number| node["labels"][&format!("feature.node.kubernetes.io/cpu-cpuid.{number}")] = "true".into());
    let mut scenario = scenario(&Setting { cluster: Some(Vec::new()), ..Setting::default() }, &case.setting);
    for number in 0..5000 {
        node["node"] = format!("node-{number}").into();
        scenario.store.insert(expand(&node));
    }
    let (plan, _) = scenario.plan();
    assert_eq!(plan.workloads.iter().filter(|workload| workload.implied.is_some()).count(), 2);
}

#[test]
fn rights_to_an_unserved_group_are_only_a_note() {
    let role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{apiGroups: [example.com]}]}";
    let service = "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, spec: {group: example.com}}";
    let notes =
        |scenario: Scenario| Vec::from_iter(scenario.run(&[CheckId::KnownIssue]).0.found.iter().map(Finding::severity));
    assert_eq!(notes(Scenario::new(role)), [Severity::Info]);
    assert_eq!(notes(Scenario::new(role).serving("example.com/v1 Widget")), []);
    assert_eq!(notes(Scenario::new(&format!("{role}\n---\n{service}"))), []);
}

#[test]
fn each_rule_has_a_case_with_a_look_alike_and_a_line_for_each_signature() {
    let (cases, catalog) = (cases(), Catalog::built_in());
    let ids: BTreeSet<String> = catalog.rules().map(|(product, rule)| product.id_of(rule)).collect();
    assert_eq!(ids, cases.iter().filter(|case| !case.unless.is_empty()).map(|case| case.rule.clone()).collect());
    for (product, rule) in catalog.rules() {
        let lines: Vec<&String> =
            cases.iter().filter(|it| it.rule == product.id_of(rule)).flat_map(|it| &it.logs).collect();
        for pattern in &rule.logs {
            let signature = regex::Regex::new(pattern).unwrap();
            assert!(lines.iter().any(|line| signature.is_match(line)), "no line matches {pattern}");
        }
    }
}
