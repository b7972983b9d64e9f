//! Follows whatever is unhealthy in a cluster down to its causes.

mod container_log;
mod custom;
mod events;
mod installer;
mod node;
mod olm;
#[cfg(test)]
mod origin_tests;
mod pod;
#[cfg(test)]
mod tests;
mod undone;
mod unscheduled;
mod wiring;
mod workload;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use jiff::Timestamp;

use installer::Installer;
use workload::{Workload, controller_of};

use super::Diagnosis;
use super::cause::{Cause, heaviest};
use super::chain::Link;
use super::log;
use super::recognizer::Recognizer;
use super::signature::Weight;
use crate::base::finding::{CheckId, Doubt, Findings, Place, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::redact::excerpt;
use crate::facts::{Facts, Known, List, Reason};
use crate::knowledge::catalog::Catalog;

/// How long something may wait for no visible reason.
const PATIENCE_SECONDS: i64 = 600;

#[derive(Clone, Debug)]
pub struct Scope {
    /// `None` is every namespace.
    pub namespaces: Vec<Option<String>>,
    /// The name of a Helm release, an Argo CD Application, a Flux object or a Subscription.
    pub release: Option<String>,
}

/// What the rest of the run asks of a survey.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// Under `--wait`: whatever is still at work counts as not ready.
    pub follows: bool,
    /// A log says that the deploy was undone.
    pub looks_back: bool,
}

pub struct Survey<'a> {
    outlook: Outlook,
    catalog: &'a Arc<Catalog>,
    custom: Vec<&'a Value>,
    scope: &'a Scope,
    recognizer: &'a Recognizer,
    facts: &'a Facts<'a>,
    /// What could not be read.
    gaps: Findings,
    /// By namespace, then by the name of their object.
    events: HashMap<String, HashMap<&'a str, Vec<&'a Value>>>,
}

#[derive(Default)]
pub struct Surveyed {
    pub causes: Vec<Cause>,
    /// The workloads and installers' objects in the namespaces that have a cause, for the product rules.
    pub neighbours: Vec<Value>,
    /// What could not be read, and what the wiring check warns of.
    pub gaps: Findings,
    /// There are workloads, and none is in trouble.
    pub is_all_ready: bool,
    /// The scope holds anything at all.
    pub is_found: bool,
    /// It holds objects that lead to no pod, such as ConfigMaps. Looked into only under `--wait`.
    pub has_inert_objects: bool,
    /// The workloads may not be listed, so an empty scope proves nothing. Looked into only under `--wait`.
    pub is_hidden: bool,
    /// A container has restarted within the last minute.
    pub has_fresh_restart: bool,
}

/// Installers and workloads, each visited once. `Some(true)` marks one that has a cause.
struct Graph<'a> {
    installers: Vec<(Installer<'a>, Option<bool>)>,
    workloads: Vec<(Workload<'a>, Option<bool>)>,
}

pub fn survey<'a>(scope: &'a Scope, outlook: Outlook, diagnosis: &'a Diagnosis, facts: &'a Facts<'a>) -> Surveyed {
    let Diagnosis { recognizer, catalog, .. } = diagnosis;
    let (custom, gaps, events) = Default::default();
    let mut survey = Survey { scope, outlook, recognizer, catalog, facts, custom, gaps, events };
    survey.custom = survey.custom_resources();
    let mut graph = survey.graph();
    let mut causes = Vec::new();
    for position in survey.roots(&graph) {
        causes.extend(survey.follow_installer(&mut graph, position));
    }
    for (workload, visited) in &mut graph.workloads {
        if visited.is_none() && scope.holds(&workload.object) && scope.names(&workload.object) {
            causes.extend(survey.follow_workload(workload, visited));
        }
    }
    let followed = Vec::from_iter(graph.workloads.iter().filter(|(_, it)| it.is_some()).map(|(workload, _)| workload));
    let pods = || followed.iter().flat_map(|workload| &workload.pods);
    let is_found = !followed.is_empty()
        || graph.installers.iter().any(|(_, it)| it.is_some())
        || survey.custom.iter().any(|it| it.condition("Ready").is_some() && scope.names(it));
    let has_inert_objects = outlook.follows && !is_found && survey.has_inert_objects();
    let is_hidden = outlook.follows && !is_found && survey.hides_workloads();
    let has_fresh_restart = pods().any(|pod| survey.has_fresh_restart(pod));
    if pods().next().is_none() {
        causes.extend(followed.iter().filter_map(|workload| workload.runs_nowhere()));
    }
    if !outlook.follows && (!is_found || outlook.looks_back && !causes.iter().any(Cause::is_error)) {
        causes.extend(survey.causes_of_uninstall());
    }
    if !is_found && !has_inert_objects && causes.is_empty() && survey.gaps.unchecked.is_empty() {
        survey.gaps.skip(scope.found_nothing());
    }
    let hosts: BTreeSet<&str> = pods().map(|pod| pod["spec"]["nodeName"].text()).collect();
    causes.extend(survey.causes_of_nodes(|node| hosts.contains(node)));
    let causes = survey.trace_to_providers(causes);
    survey.follow_wiring(graph.workloads.iter().map(|(workload, _)| workload.specified()));
    let troubled: BTreeSet<_> =
        causes.iter().flat_map(|cause| &cause.places).map(|place| place.namespace.as_deref()).collect();
    let objects =
        graph.workloads.iter().map(|(it, _)| it.specified()).chain(graph.installers.iter().map(|(it, _)| it.object));
    let neighbours =
        objects.filter(|it| troubled.contains(&it.namespace()) && it["spec"].is_object()).cloned().collect();
    let visited: BTreeSet<bool> = graph.workloads.iter().filter_map(|(_, visited)| *visited).collect();
    let is_all_ready = visited == BTreeSet::from([false])
        && !outlook.looks_back
        && !causes.iter().any(|it| it.is_error() && !it.is_timeout());
    let gaps = survey.gaps;
    Surveyed { causes, neighbours, gaps, is_all_ready, is_found, has_inert_objects, is_hidden, has_fresh_restart }
}

impl Scope {
    fn covers(&self, namespace: &str) -> bool {
        self.namespaces.iter().any(|scope| scope.as_deref().is_none_or(|scope| scope == namespace))
    }

    fn holds(&self, object: &Value) -> bool {
        self.covers(object.namespace().unwrap_or_default())
    }

    /// By the labels of a workload whose release has no record that can be read.
    fn names(&self, object: &Value) -> bool {
        let names = [object.annotation("meta.helm.sh/release-name"), object.label("app.kubernetes.io/instance")];
        self.release.is_none() || names.contains(&self.release.as_deref())
    }

    fn found_nothing(&self) -> Unchecked {
        let what =
            self.release.as_ref().map_or("nothing deployed".to_owned(), |release| format!("no release {release}"));
        let names: Vec<&str> = self.namespaces.iter().flatten().map(String::as_str).collect();
        let place = if names.is_empty() {
            "the cluster".to_owned()
        } else {
            format!("namespace {}", crate::base::text::list(names))
        };
        let fix = "Choose the namespace with -n or -A. An install that was refused leaves nothing: pass its output with --log.";
        Unchecked::new(CheckId::Workload, Reason::NotModelled, format!("there is {what} in {place}"), fix)
    }
}

impl<'a> Survey<'a> {
    fn graph(&mut self) -> Graph<'a> {
        let scope = self.scope;
        let mut installers = self.gitops_in(&scope.namespaces);
        for namespace in &scope.namespaces {
            installers.extend(self.operators_in(namespace.as_deref()));
            installers.extend(self.releases_in(namespace.as_deref()));
        }
        installers.extend(self.unready_resources());
        let followed =
            installers.iter().filter(|it| self.is_root(it) && (it.state.is_some() || scope.release.is_some()));
        let beyond: BTreeSet<&str> = followed.flat_map(Installer::namespaces).filter(|it| !scope.covers(it)).collect();
        let namespaces: Vec<Option<String>> =
            scope.namespaces.iter().cloned().chain(beyond.into_iter().map(|it| Some(it.to_owned()))).collect();
        let workloads = namespaces.iter().flat_map(|namespace| self.workloads_in(namespace.as_deref()));
        Graph {
            workloads: workloads.map(|it| (it, None)).collect(),
            installers: installers.into_iter().map(|it| (it, None)).collect(),
        }
    }

    fn has_inert_objects(&self) -> bool {
        let role = Kind::fixed("rbac.authorization.k8s.io", "Role");
        let kinds = [Kind::CONFIG_MAP, Kind::SERVICE, Kind::fixed("batch", "CronJob"), role];
        let lists =
            kinds.iter().flat_map(|kind| self.scope.namespaces.iter().map(move |it| List::new(kind, it.as_deref())));
        let listed = Vec::from_iter(lists.filter_map(|list| self.facts.select(list.metadata_only()).ok()));
        // Every namespace is given the cluster's certificate authorities.
        let is_own = |object: &&Value| !["-ca.crt", "-ca-root-cert"].iter().any(|it| object.name().ends_with(it));
        listed.into_iter().flatten().chain(self.custom.iter().copied()).filter(is_own).any(|it| self.scope.names(it))
    }

    fn hides_workloads(&self) -> bool {
        let mut lists = self.scope.namespaces.iter().map(|it| List::new(&Kind::DEPLOYMENT, it.as_deref()));
        lists.any(|list| self.facts.select(list.metadata_only()).is_err())
    }

    fn is_root(&self, installer: &Installer) -> bool {
        (installer.object.namespace().is_none() || installer.namespaces().any(|namespace| self.scope.covers(namespace)))
            && self.scope.release.as_deref().is_none_or(|release| release == installer.link.name)
    }

    /// Those that no other installer leads to come first, so that each chain starts at its top.
    fn roots(&self, graph: &Graph) -> Vec<usize> {
        let installers = || graph.installers.iter().map(|(installer, _)| installer);
        let mut roots: Vec<_> = installers().enumerate().filter(|(_, installer)| self.is_root(installer)).collect();
        roots
            .sort_by_cached_key(|(_, root)| installers().any(|other| other.state.is_some() && other.owns(root.object)));
        roots.into_iter().map(|(position, _)| position).collect()
    }

    fn follow_installer(&mut self, graph: &mut Graph<'a>, position: usize) -> Vec<Cause> {
        if graph.installers[position].1.is_some() {
            return Vec::new();
        }
        graph.installers[position].1 = Some(false);
        // Of an install that is well, only the parts within the scope are of interest.
        let is_followed_out = graph.installers[position].0.state.is_some() || self.scope.release.is_some();
        let (mut below, mut is_explained, mut has_members) = (Vec::new(), false, false);
        for other in (0..graph.installers.len()).filter(|&other| other != position) {
            let (installer, member) = (&graph.installers[position].0, &graph.installers[other].0);
            if installer.owns(member.object) && (is_followed_out || self.is_root(member)) {
                below.extend(self.follow_installer(graph, other));
                is_explained |= graph.installers[other].1 == Some(true);
            }
        }
        let installer = &graph.installers[position].0;
        for (workload, visited) in &mut graph.workloads {
            if installer.owns(&workload.object) && (is_followed_out || self.scope.holds(&workload.object)) {
                below.extend(self.follow_workload(workload, visited));
                is_explained |= *visited == Some(true);
                has_members = true;
            }
        }
        let own = self.causes_of_installer(installer, is_explained, has_members);
        let causes = prefix_chains(with_consequences(below, own), &[installer.heading()]);
        graph.installers[position].1 = Some(is_explained || !causes.is_empty());
        causes
    }

    fn follow_workload(&mut self, workload: &Workload<'a>, visited: &mut Option<bool>) -> Vec<Cause> {
        if visited.is_some() {
            return Vec::new();
        }
        let causes = self.causes_of_workload(workload);
        *visited = Some(!causes.is_empty());
        match controller_of(&workload.object).filter(|it| !matches!(it.kind(), "ClusterServiceVersion" | "Node")) {
            Some(owner) => prefix_chains(causes, &[Link::new(owner.kind(), owner["name"].text())]),
            None => causes,
        }
    }

    fn causes_of_installer(&self, installer: &Installer, is_explained: bool, has_members: bool) -> Vec<Cause> {
        let Some(state) = &installer.state else { return Vec::new() };
        let mut causes = installer.causes.clone();
        causes
            .extend(installer.messages.iter().flat_map(|message| self.recognize(&installer.link.to_string(), message)));
        if causes.is_empty() && !is_explained {
            let mut waiting = waiting_for(installer.object, state);
            waiting.evidence.extend(installer.messages.iter().filter(|it| !it.is_empty()).map(|it| excerpt(it)));
            let has_failed = state.to_lowercase().contains("fail") || state == "error";
            causes.push(if has_failed { waiting } else { self.in_time(waiting, installer.since) });
        }
        for cause in &mut causes {
            cause.fields.offer("release", &installer.link.name);
            cause.fields.offer("object", &installer.link.to_string());
            cause.fields.offer("namespace", installer.target.or(installer.object.namespace()).unwrap_or_default());
            cause.places.push(Place::in_cluster(installer.object));
            if installer.is_final && cause.is_error() {
                cause.patience = Some(undone::RELEASE_PATIENCE);
            }
            if cause.is("dependency-not-ready") {
                *cause = self.in_time(cause.clone(), installer.since);
            } else if has_members && !is_explained && cause.is_timeout() && !self.outlook.follows {
                cause.doubt = Some(Doubt::Timing);
                cause.fields.offer("recovered", "yes");
            }
        }
        if is_explained {
            causes.retain(|cause| cause.is_error() || cause.weight() > Weight::Symptom);
        }
        heaviest(causes)
    }

    /// The causes in the text of a status or an event.
    fn recognize(&self, origin: &str, message: &str) -> Vec<Cause> {
        let mut causes = log::causes_in_message(message, self.recognizer);
        causes.iter_mut().flat_map(|cause| &mut cause.evidence).for_each(|quote| *quote = format!("{origin}: {quote}"));
        causes
    }

    fn recognize_event(&self, event: &Value) -> Vec<Cause> {
        self.recognize(&format!("event {}", event["reason"].text()), event["message"].text())
    }

    /// Whether the object whose absence blocked a pod has been created since. The pod then only waits for a retry.
    fn is_resolved(&self, cause: &Cause, namespace: Option<&str>) -> bool {
        super::refine::exists_now(cause, namespace, self.facts)
    }

    fn in_time(&self, waiting: Cause, since: Option<Timestamp>) -> Cause {
        self.within(waiting, since, None)
    }

    /// Waiting is no failure until its deadline.
    fn within(&self, mut waiting: Cause, since: Option<Timestamp>, deadline: Option<i64>) -> Cause {
        let (age, deadline) = (self.age(since).unwrap_or_default(), deadline.unwrap_or(PATIENCE_SECONDS));
        waiting.doubt = (age <= deadline).then_some(Doubt::Harmless);
        waiting.evidence.push(format!("it has waited {}, of {} that it is given", duration(age), duration(deadline)));
        waiting
    }

    fn age(&self, since: Option<Timestamp>) -> Option<i64> {
        since.map(|since| (self.facts.now().as_second() - since.as_second()).max(0))
    }

    fn list(&mut self, kind: &Kind, namespace: Option<&str>) -> &'a [Value] {
        self.known(self.facts.list(kind, namespace)).unwrap_or_default()
    }

    fn known<T>(&mut self, fact: Known<T>) -> Option<T> {
        self.gaps.known(CheckId::Workload, fact)
    }
}

fn waiting_for(object: &Value, state: &str) -> Cause {
    Cause::named("waiting", &[("kind", &object.kind().to_lowercase()), ("name", object.name()), ("state", state)])
}

/// An installer's time-out follows from the causes below it. A refusal that it reports is a cause of its own.
fn with_consequences(mut below: Vec<Cause>, own: Vec<Cause>) -> Vec<Cause> {
    if below.is_empty() {
        return own;
    }
    let (consequences, own): (Vec<Cause>, Vec<Cause>) = own.into_iter().partition(Cause::is_consequence);
    below.sort_by_key(|cause| std::cmp::Reverse(cause.severity()));
    let graver = below.iter().filter(|cause| cause.severity() == below[0].severity()).count();
    super::cause::explain_by(&mut below[..graver], &consequences);
    own.into_iter().chain(below).collect()
}

fn prefix_chains(mut causes: Vec<Cause>, links: &[Link]) -> Vec<Cause> {
    for cause in &mut causes {
        match cause.chains.as_mut_slice() {
            [] => cause.chains.push(links.to_vec()),
            chains => chains.iter_mut().for_each(|chain| {
                // A workload names its owner by itself, without that owner's state.
                let is_repeated =
                    links.last().zip(chain.first()).is_some_and(|(a, b)| a.kind == b.kind && a.name == b.name);
                *chain = [links, &chain[usize::from(is_repeated)..]].concat();
            }),
        }
    }
    causes
}

fn duration(seconds: i64) -> String {
    match seconds {
        ..120 => format!("{seconds} s"),
        120..7200 => format!("{} min", seconds / 60),
        _ => format!("{} h", seconds / 3600),
    }
}
