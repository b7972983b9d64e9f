//! Runs checks on manifests and a cluster that a unit test writes out.

use std::sync::Arc;

use serde::Deserialize;

use crate::base::finding::{CheckId, Finding, Findings, Place, Severity, Unchecked};
use crate::base::json::{Json, Value, json};
use crate::base::object::{Kind, Object, plural};
use crate::checks::run_checks;
use crate::cluster::built_in;
use crate::cluster::store::Store;
use crate::facts::{
    Answer, Backend, Discovery, HostPath, Known, List, Query, Reason, Resource, ServerVersion, Source, Target, Unknown,
};
use crate::facts::{Driver, Reply};
use crate::installer::{Install, Installer};
use crate::k8s::host_path::PathType;
use crate::plan::Plan;

const NAMESPACES: &str = "
{apiVersion: v1, kind: Namespace, metadata: {name: default}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}";

pub fn documents(yaml: &str) -> Vec<Value> {
    let documents = serde_yaml::Deserializer::from_str(yaml).map(|document| Value::deserialize(document).unwrap());
    documents.filter(|document| !document.is_null()).collect()
}

/// An install with `kubectl apply -n default`, and a cluster of which everything is known.
pub struct Scenario {
    pub install: Install,
    pub store: Store,
    script: Script,
}

/// Answers what a store cannot, and leaves the rest to it.
type Script = Box<dyn Fn(&Query) -> Option<Answer> + Send + Sync>;

impl Scenario {
    pub fn new(manifests: &str) -> Self {
        let objects = documents(manifests).into_iter().map(|body| Arc::new(Object::unwritten(body))).collect();
        let observed_at = "2026-01-01T12:00:00Z".parse().unwrap();
        let target = Target::of(Source::Snapshot, observed_at);
        let mut store =
            Store::new(target, |query| Unknown::new(Reason::NotRecorded, format!("no record of {query}"), "-"));
        store.version = Some(ServerVersion("v1.34.3".into()));
        store.discovery = Some(Arc::default());
        store.pods = Some(Vec::new());
        let mut scenario =
            Self { install: Install::new("test", "default", objects), store, script: Box::new(|_| None) };
        built_in::discovery(Some(34)).resources.into_iter().for_each(|resource| scenario.serve(resource));
        scenario.cluster(NAMESPACES)
    }

    /// Adds objects to the cluster. Their kinds become served, as do those of a CRD.
    pub fn cluster(mut self, yaml: &str) -> Self {
        for mut object in documents(yaml) {
            let scope = if object.namespace().is_some() { "" } else { "!" };
            if self.discovery().serving(&object).is_none() {
                self = self.serving(&format!("{} {scope}{}", object.api_version(), object.kind()));
            }
            if self.discovery().serving(&object).unwrap().namespaced && object.namespace().is_none() {
                object["metadata"]["namespace"] = "default".into();
            }
            if Kind::CRD.matches(&object) {
                Resource::defined_by(&object).for_each(|resource| self.serve(resource));
            }
            if Kind::POD.matches(&object) {
                self.store.pods.get_or_insert_default().push(serde_json::from_str(&object.to_string()).unwrap());
            }
            self.store.insert(object);
        }
        self
    }

    /// Serves kinds, as in `example.com/v1 Widget !ClusterWidget`. A `!` marks one that is cluster-scoped.
    pub fn serving(mut self, line: &str) -> Self {
        let mut words = line.split_whitespace();
        let api_version = words.next().unwrap();
        for word in words {
            let kind = word.trim_start_matches('!');
            self.serve(Resource::new(api_version, kind, &plural(kind), kind == word));
        }
        self
    }

    /// Makes it unknown which objects of a kind exist.
    pub fn hiding(mut self, kind: &Kind) -> Self {
        self.store.complete.retain(|list| list.kind != *kind);
        self.store.objects.remove(kind);
        self
    }

    /// As if the nodes were probed: each has these paths, by node and type, and no others.
    pub fn with_host_files(self, files: &[(&str, &str, PathType)]) -> Self {
        let files = files.iter().map(|&(node, path, wanted)| HostPath { node: node.into(), path: path.into(), wanted });
        let files = Vec::from_iter(files);
        let script = move |query: &Query| {
            let Query::HostPath(path) = query else { return None };
            Some(Answer::HostPath(files.contains(path)))
        };
        Self { script: Box::new(script), ..self }
    }

    /// The cluster takes dry runs and reviews, and the script answers them.
    pub fn live(mut self, script: impl Fn(&Query) -> Option<Answer> + Send + Sync + 'static) -> Self {
        self.store.target.can_send = true;
        Self { script: Box::new(script), ..self }
    }

    /// A dry run of this kind gets a 403 with these words, and any other passes. Of all namespaces, `new` is missing.
    pub fn refusing(self, kind: &'static str, words: &str) -> Self {
        let words = words.to_owned();
        self.live(move |query| {
            let Query::Send(request) = query else { return None };
            let (code, body) = match &request.body {
                _ if request.path.contains("review") => return None,
                sent if sent.namespace() == Some("new") => {
                    (404, json!({"code": 404, "message": r#"namespaces "new" not found"#}))
                }
                sent if sent.kind() == kind => (403, json!({"code": 403, "message": words})),
                sent => (201, sent.clone()),
            };
            Some(Answer::Reply(Reply { code, body, warnings: Vec::new() }))
        })
    }

    pub fn admitting_all(self) -> Self {
        self.refusing("no kind", "")
    }

    pub fn with(mut self, change: impl FnOnce(&mut Install)) -> Self {
        change(&mut self.install);
        self
    }

    pub fn by(self, installer: Installer) -> Self {
        self.with(|install| install.installer = installer)
    }

    pub fn in_namespace(self, namespace: &str) -> Self {
        self.with(|install| install.namespace = namespace.to_owned())
    }

    pub fn discovery(&mut self) -> &mut Discovery {
        Arc::make_mut(self.store.discovery.as_mut().unwrap())
    }

    pub fn plan(self) -> (Plan, Driver) {
        let mut driver = Driver::new(Box::new(Scripted(self.store, self.script)));
        (driver.settle_each(&[Arc::new(self.install)], Plan::build).remove(0), driver)
    }

    /// What these checks report, after merging with all the others.
    pub fn run(self, checks: &[CheckId]) -> ScenarioResult {
        let (plan, mut driver) = self.plan();
        let mut findings = run_checks(&mut driver, &[plan]).merged();
        findings.found.retain(|finding| checks.contains(&finding.check));
        findings.unchecked.retain(|unchecked| checks.contains(&unchecked.check));
        ScenarioResult(findings)
    }

    fn serve(&mut self, resource: Resource) {
        self.store.complete.push(List::new(&Kind::new(&resource.group, &resource.kind), None));
        self.discovery().resources.push(resource);
    }
}

struct Scripted(Store, Script);

impl Backend for Scripted {
    fn target(&self) -> Target {
        self.0.target()
    }

    fn answer(&self, queries: &[Query]) -> Vec<Known<Answer>> {
        queries.iter().map(|query| self.1(query).map_or_else(|| self.0.answer_one(query), Ok)).collect()
    }
}

#[derive(Debug)]
pub struct ScenarioResult(pub Findings);

impl ScenarioResult {
    /// There is exactly one error, and it holds each phrase.
    #[track_caller]
    pub fn assert_error(&self, phrases: &[&str]) -> &Finding {
        let errors: Vec<&Finding> = self.at(Severity::Error).collect();
        assert!(matches!(errors[..], [only] if says(only, phrases) && !only.fix.is_empty()), "{phrases:?}: {self:#?}");
        errors[0]
    }

    /// There is no error, and a warning holds each phrase.
    #[track_caller]
    pub fn assert_warning(&self, phrases: &[&str]) {
        self.assert_no_errors();
        assert!(self.at(Severity::Warning).any(|warning| says(warning, phrases)), "{phrases:?}: {self:#?}");
    }

    /// There is no error, and an unchecked note holds each phrase.
    #[track_caller]
    pub fn assert_unchecked(&self, phrases: &[&str]) {
        self.assert_no_errors();
        assert!(self.0.unchecked.iter().any(|note| says(note, phrases)), "{phrases:?}: {self:#?}");
    }

    #[track_caller]
    pub fn assert_no_errors(&self) {
        assert_eq!(self.at(Severity::Error).count(), 0, "{self:#?}");
    }

    /// The checks ran in full, and found no error and no warning.
    #[track_caller]
    pub fn assert_clean(&self) {
        self.assert_clean_but_unchecked(&[]);
    }

    /// The same, but for what only a dry run can show.
    #[track_caller]
    pub fn assert_clean_offline(&self) {
        self.assert_clean_but_unchecked(&["no dry runs were sent", "only a dry run shows"]);
    }

    /// There is no error and no warning, and each unchecked note holds one of the phrases.
    #[track_caller]
    pub fn assert_clean_but_unchecked(&self, phrases: &[&str]) {
        assert_eq!(self.at(Severity::Error).chain(self.at(Severity::Warning)).count(), 0, "{self:#?}");
        let unexpected = self.0.unchecked.iter().find(|note| !phrases.iter().any(|phrase| says(*note, &[phrase])));
        assert!(unexpected.is_none(), "unchecked: {unexpected:?}");
    }

    fn at(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.0.found.iter().filter(move |finding| finding.severity() == severity)
    }
}

/// What a reader of the report sees.
pub trait Shown {
    fn shown(&self) -> Vec<String>;
}

impl Shown for Finding {
    fn shown(&self) -> Vec<String> {
        let texts = [&self.message, &self.fix].into_iter().chain(&self.rule).chain(&self.evidence).chain(&self.links);
        texts.chain(&self.nodes).cloned().chain(self.objects.iter().flat_map(Place::shown)).collect()
    }
}

impl Shown for Unchecked {
    fn shown(&self) -> Vec<String> {
        let texts = [&self.message, &self.fix].into_iter().chain(&self.nodes);
        texts.cloned().chain(self.objects.iter().flat_map(Place::shown)).collect()
    }
}

impl Shown for Place {
    fn shown(&self) -> Vec<String> {
        let file = self.file.iter().map(|file| format!("{file}:{}", self.line.unwrap_or_default()));
        file.chain(self.namespace.clone()).chain([format!("{} {}", self.kind, self.name)]).collect()
    }
}

fn says(report: &impl Shown, phrases: &[&str]) -> bool {
    let texts = report.shown();
    phrases.iter().all(|phrase| texts.iter().any(|text| text.contains(phrase)))
}

/// The folder of a program that `scripts/lab` installs.
pub fn lab_tool(name: &str) -> String {
    let mut lab = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/lab"));
    String::from_utf8(lab.args(["tool", name]).output().unwrap().stdout).unwrap().trim().to_owned()
}

/// Holds a generated file of the repository against its source. `UPDATE_GENERATED=1` rewrites it.
#[track_caller]
pub fn assert_generated(path: &str, content: &str) {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&file, content).unwrap();
    }
    let stored = std::fs::read_to_string(file).unwrap_or_default();
    let difference = stored.lines().zip(content.lines()).find(|(stored, generated)| stored != generated);
    assert!(stored == content, "{path} is out of date: run `UPDATE_GENERATED=1 cargo test`\n{difference:#?}");
}
