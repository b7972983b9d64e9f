//! Pod templates inside custom resources, by the table in `rules/pod-templates.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind, Object};
use crate::base::table::table;
use crate::k8s::cel::{Program, Scope};

static TABLE: LazyLock<Vec<Entry>> = table!("rules/pod-templates");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    kinds: BTreeMap<String, String>,
    pods: Vec<PodSets>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PodSets {
    each: Option<String>,
    #[serde(default)]
    name: String,
    #[serde(default)]
    name_field: String,
    template: String,
    replicas: String,
}

pub struct Template {
    /// Empty where the resource has one set of pods.
    pub part: String,
    pub field: Field,
    pub replicas: usize,
}

pub fn templates(object: &Object) -> Vec<Template> {
    let kind = Kind::of(object).to_string();
    let Some((entry, root)) = TABLE.iter().find_map(|entry| Some((entry, route(entry.kinds.get(&kind)?)))) else {
        return Vec::new();
    };
    let all = entry.pods.iter().flat_map(|sets| {
        sets.items(&root, &object.body).into_iter().map(|(part, item)| Template {
            part: part.to_lowercase(),
            replicas: sets.count(item.read(&object.body), &object.body["spec"]).unwrap_or(1),
            field: item.join(&route(&sets.template)),
        })
    });
    all.filter(|template| !template.field.read(&object.body)["spec"]["containers"].items().is_empty()).collect()
}

/// Whether the value lists containers at any depth.
pub fn holds_containers(value: &Value) -> bool {
    value["containers"].items().iter().any(|container| container["image"].is_string())
        || value.entries().map(|(_, child)| child).chain(value.items()).any(holds_containers)
}

impl PodSets {
    fn items(&self, root: &Field, body: &Value) -> Vec<(String, Field)> {
        let Some(each) = &self.each else { return vec![(self.name.clone(), root.clone())] };
        let field = root.join(&route(each));
        let listed = (field.read(body).items().iter().enumerate())
            .map(|(index, item)| (item[&self.name_field].text().to_owned(), field.index(index)));
        listed.chain(field.read(body).entries().map(|(key, _)| (key.to_owned(), field.key(key)))).collect()
    }

    /// `None` when a count is no number, which the schema check reports.
    fn count(&self, item: &Value, spec: &Value) -> Option<usize> {
        let scope = Scope::default().with("item", item).with("spec", spec);
        usize::try_from(scope.evaluate(&Program::compile(&self.replicas).ok()?).ok()?.as_u64()?).ok()
    }
}

fn route(path: &str) -> Field {
    Field::of(&path.split_terminator('.').collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::json::json;

    #[test]
    fn every_entry_finds_and_counts_its_pods() {
        let pod = json!({"spec": {"containers": [{"image": "app"}]}});
        let ray = json!({"headGroupSpec": {"template": pod}, "workerGroupSpecs": [
            {"groupName": "gpu", "replicas": 1, "minReplicas": 2, "numOfHosts": 4, "template": pod},
        ]});
        let job = json!({"name": "train", "replicas": 2, "template": {"spec": {"parallelism": 3, "template": pod}}});
        let cases = [
            ("Rollout.argoproj.io", json!({"replicas": 3, "template": pod}), vec![("", 3)]),
            ("Rollout.argoproj.io", json!({"workloadRef": {"name": "web"}}), vec![]),
            ("RayJob.ray.io", json!({"rayClusterSpec": ray}), vec![("head", 1), ("gpu", 8)]),
            (
                "TFJob.kubeflow.org",
                json!({"tfReplicaSpecs": {"PS": {"replicas": 2, "template": pod}}}),
                vec![("ps", 2)],
            ),
            ("JobSet.jobset.x-k8s.io", json!({"replicatedJobs": [job]}), vec![("train", 6)]),
            (
                "LeaderWorkerSet.leaderworkerset.x-k8s.io",
                json!({"replicas": 2, "leaderWorkerTemplate": {"size": 4, "leaderTemplate": pod, "workerTemplate": pod}}),
                vec![("leader", 2), ("worker", 6)],
            ),
        ];
        for (kind, spec, expected) in cases {
            let (kind, group) = kind.split_once('.').unwrap();
            let object = Object::unwritten(json!({"apiVersion": format!("{group}/v1"), "kind": kind, "spec": spec}));
            let found = templates(&object);
            assert_eq!(found.iter().map(|it| (it.part.as_str(), it.replicas)).collect::<Vec<_>>(), expected, "{kind}");
            assert_eq!(holds_containers(&object.body), !expected.is_empty());
        }
    }
}
