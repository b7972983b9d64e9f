//! What Helm, Argo CD, Flux and OLM record of an install: its state, and the objects that it waits for.

use jiff::Timestamp;

use super::Survey;
use super::workload::controller_of;
use crate::base::group;
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::diagnose::cause::Cause;
use crate::diagnose::chain::Link;
use crate::installer::flux::listed_by;
use crate::installer::helm::history::{self, stored_release};
use crate::installer::helm::{RELEASE_NAME, RELEASE_NAMESPACE};
use crate::k8s::release::StoredRelease;

const APPLICATION: Kind = Kind::fixed("argoproj.io", "Application");
const FLUX: [Kind; 7] = [
    Kind::fixed("kustomize.toolkit.fluxcd.io", "Kustomization"),
    Kind::fixed("helm.toolkit.fluxcd.io", "HelmRelease"),
    Kind::fixed("source.toolkit.fluxcd.io", "HelmChart"),
    Kind::fixed("source.toolkit.fluxcd.io", "GitRepository"),
    Kind::fixed("source.toolkit.fluxcd.io", "HelmRepository"),
    Kind::fixed("source.toolkit.fluxcd.io", "OCIRepository"),
    Kind::fixed("source.toolkit.fluxcd.io", "Bucket"),
];

pub struct Installer<'a> {
    pub object: &'a Value,
    pub link: Link,
    /// Absent while it is healthy.
    pub state: Option<String>,
    /// It has failed, and will not try again by itself.
    pub is_final: bool,
    pub since: Option<Timestamp>,
    /// Its own account of what went wrong.
    pub messages: Vec<String>,
    /// Causes that its fields show.
    pub causes: Vec<Cause>,
    /// What it installs or waits for.
    pub members: Vec<Member>,
    /// The labels or annotations that it puts on what it installs.
    pub marks: Vec<(String, String)>,
    /// Where it installs, besides the namespaces of its members.
    pub target: Option<&'a str>,
}

pub struct Member {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl<'a> Installer<'a> {
    pub fn of(object: &'a Value) -> Self {
        let (state, messages, causes, members, marks, target) = Default::default();
        let since = object.created_at();
        Self { object, link: Link::of(object), state, is_final: false, since, messages, causes, members, marks, target }
    }

    pub fn add_member(&mut self, kind: &str, namespace: Option<&str>, name: &str) {
        let namespace = namespace.or(self.object.namespace()).unwrap_or_default().to_owned();
        self.members.push(Member { kind: kind.to_owned(), namespace, name: name.to_owned() });
    }

    /// Also what an operator has made for one of its members.
    pub fn owns(&self, object: &Value) -> bool {
        let has_mark = |(key, value): &(String, String)| object.label(key).or(object.annotation(key)) == Some(value);
        let owner = controller_of(object);
        let is_member = |member: &Member| {
            member.kind == object.kind()
                && member.name == object.name()
                && object.namespace() == Some(&member.namespace)
                || owner.is_some_and(|owner| owner.kind() == member.kind && owner["name"] == *member.name)
        };
        let is_child = object.namespace() == self.object.namespace().or(object.namespace())
            && owner.is_some_and(|owner| owner.kind() == self.object.kind() && owner["name"] == *self.object.name());
        is_child || !self.marks.is_empty() && self.marks.iter().all(has_mark) || self.members.iter().any(is_member)
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.object
            .namespace()
            .into_iter()
            .chain(self.target)
            .chain(self.members.iter().map(|it| it.namespace.as_str()))
    }

    pub fn heading(&self) -> Link {
        self.link.clone().in_state(self.state.clone())
    }
}

impl<'a> Survey<'a> {
    /// These install into other namespaces than their own, so all are read where that is allowed.
    pub fn gitops_in(&mut self, namespaces: &[Option<String>]) -> Vec<Installer<'a>> {
        let mut list = |kind: &Kind| match self.facts.list(kind, None) {
            Ok(all) => all.iter().collect(),
            Err(_) => namespaces.iter().flat_map(|namespace| self.list(kind, namespace.as_deref())).collect::<Vec<_>>(),
        };
        let applications = list(&APPLICATION).into_iter().map(application).collect::<Vec<_>>();
        applications.into_iter().chain(FLUX.iter().flat_map(list).map(flux_object)).collect()
    }

    pub fn releases_in(&mut self, namespace: Option<&str>) -> Vec<Installer<'a>> {
        let records = self.known(history::records(self.facts, namespace, None)).unwrap_or_default();
        let histories = group::by_key(records.into_iter().map(|it| ((it.namespace(), it.label("name")), it)));
        let latest = histories.into_values().filter_map(|mut history| Some((history.pop()?, history.pop())));
        let installed = latest.filter(|(record, _)| record.label("status") != Some("uninstalled"));
        installed.map(|(record, before)| self.release(record, before)).collect()
    }

    fn release(&mut self, record: &'a Value, before: Option<&Value>) -> Installer<'a> {
        let (name, status) = (record.label("name").unwrap_or_default(), record.label("status").unwrap_or_default());
        let mut release = Installer { link: Link::new("Helm release", name), ..Installer::of(record) };
        let marks = [(RELEASE_NAME, name), (RELEASE_NAMESPACE, record.namespace().unwrap_or_default())];
        release.marks = marks.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
        release.state = (!matches!(status, "deployed" | "superseded")).then(|| status.to_owned());
        release.is_final = status == "failed";
        let is_chosen = self.scope.release.as_deref().is_none_or(|chosen| chosen == name);
        if status == "deployed"
            && let Some(before) = before.filter(|it| is_chosen && it.label("status") == Some("failed"))
            && let Some(failed) = self.undone_by(record, before)
        {
            release.state = Some(format!("revision {} was rolled back", before.label("version").unwrap_or_default()));
            release.causes = self.causes_of_rollback(before, failed);
        }
        if status.starts_with("pending") {
            release.causes.push(self.in_time(Cause::named("release-busy", &[]), release.since));
        }
        if release.state.is_none() && self.scope.release.as_deref() != Some(name) {
            return release;
        }
        let stored = self.known(stored_release(self.facts, record)).unwrap_or_default();
        stored.objects.iter().for_each(|object| release.add_member(object.kind(), object.namespace(), object.name()));
        stored.hooks.iter().for_each(|hook| release.add_member(&hook.kind, None, &hook.name));
        release.messages.extend(stored.failure.map(|failure| format!("Error: {failure}")));
        release
    }

    /// The revision before this one, if it failed and this one rolled it back.
    fn undone_by(&mut self, record: &Value, before: &Value) -> Option<StoredRelease> {
        self.known(stored_release(self.facts, record)).filter(|latest| latest.is_rollback)?;
        self.known(stored_release(self.facts, before))
    }
}

fn application(object: &Value) -> Installer<'_> {
    let (status, destination) = (&object["status"], &object["spec"]["destination"]);
    let (operation, health) = (&status["operationState"], status["health"]["status"].text());
    let mut application = Installer { target: destination["namespace"].non_empty(), ..Installer::of(object) };
    let errors = status["conditions"].items().iter().filter(|condition| condition["type"].text().ends_with("Error"));
    application.messages = errors.map(|error| error["message"].text().to_owned()).collect();
    let is_synced = status["sync"]["status"] == "Synced";
    let has_failed = matches!(operation["phase"].text(), "Failed" | "Error") && !(is_synced && health == "Healthy");
    if has_failed || operation["phase"] == "Running" {
        let results = operation["syncResult"]["resources"].items().iter();
        let refused = results.filter(|it| it["status"] == "SyncFailed" || it["hookPhase"] == "Failed");
        application.messages.extend(refused.chain([operation]).map(|it| it["message"].text().to_owned()));
    }
    application.is_final = has_failed;
    application.state = match health {
        _ if has_failed => Some("sync failed".to_owned()),
        _ if operation["phase"] == "Running" => Some("syncing".to_owned()),
        _ if !application.messages.is_empty() => Some("error".to_owned()),
        "Degraded" | "Progressing" => Some(health.to_owned()),
        _ => None,
    };
    let changed = status["health"]["lastTransitionTime"].timestamp().max(operation["startedAt"].timestamp());
    application.since = changed.or(application.since);
    let is_local = destination["server"].non_empty().is_none_or(|server| server.contains("kubernetes.default.svc"))
        && destination["name"].non_empty().is_none_or(|name| name == "in-cluster");
    if is_local {
        for resource in status["resources"].items().iter().chain(operation["syncResult"]["resources"].items()) {
            application.add_member(resource.kind(), resource["namespace"].non_empty(), resource["name"].text());
        }
    } else {
        application.target = None;
    }
    application
}

fn flux_object(object: &Value) -> Installer<'_> {
    let (spec, status) = (&object["spec"], &object["status"]);
    let mut flux = Installer { target: spec["targetNamespace"].non_empty(), ..Installer::of(object) };
    let marks = [("name", object.name()), ("namespace", object.namespace().unwrap_or_default())];
    flux.marks = marks.map(|(key, value)| (format!("{}/{key}", object.group()), value.to_owned())).into();
    listed_by(object).iter().for_each(|it| flux.add_member(it.kind(), it.namespace(), it.name()));
    let Some(ready) = object.condition("Ready").filter(|it| it["status"] != "True" && !spec["suspend"].is_true())
    else {
        return flux;
    };
    flux.state = Some(ready["reason"].non_empty().unwrap_or("not ready").to_owned());
    flux.is_final = object.has_condition("Stalled");
    flux.since = ready["lastTransitionTime"].timestamp().or(flux.since);
    let failed = ["Ready", "Released"]
        .into_iter()
        .filter_map(|name| object.condition(name))
        .filter(|it| it["status"] == "False");
    flux.messages = failed.map(|condition| condition["message"].text().to_owned()).collect();
    let sources = [&spec["sourceRef"], &spec["chartRef"], &spec["chart"]["spec"]["sourceRef"]];
    for needed in spec["dependsOn"].items().iter().chain(sources).filter(|needed| needed.is_object()) {
        let kind = needed["kind"].non_empty().unwrap_or(object.kind());
        flux.add_member(kind, needed["namespace"].non_empty(), needed["name"].text());
    }
    if let Some((namespace, chart)) = status["helmChart"].text().split_once('/') {
        flux.add_member("HelmChart", Some(namespace), chart);
    }
    flux
}
