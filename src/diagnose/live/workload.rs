//! The workloads of a namespace with their pods, and why one is not ready.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;

use super::events::since_last;
use super::pod::{is_ready, state_of};
use super::{PATIENCE_SECONDS, Survey, prefix_chains};
use crate::base::finding::{Doubt, Place};
use crate::base::json::{Json, Value, json};
use crate::base::object::Kind;
use crate::base::redact::excerpt;
use crate::base::text::list;
use crate::diagnose::cause::{Cause, heaviest};
use crate::diagnose::chain::{Chain, Link};
use crate::diagnose::signature::Weight;
use crate::k8s::selector::Requirement;
use crate::k8s::stateful_set::STATEFUL_SET;
use crate::k8s::volume::CLAIM;

const CONTROLLERS: [Kind; 6] = [
    Kind::DEPLOYMENT,
    STATEFUL_SET,
    Kind::DAEMON_SET,
    Kind::fixed("batch", "Job"),
    Kind::fixed("", "ReplicationController"),
    Kind::fixed("apps", "ReplicaSet"),
];

/// Enough to name the nodes of a cause, without reading a whole fleet.
const MOST_PODS: usize = 50;

/// A controller, a pod that has none, or a claim or Service that an installer waits for.
pub struct Workload<'a> {
    pub object: Cow<'a, Value>,
    pub replica_sets: Vec<&'a Value>,
    pub pods: Vec<&'a Value>,
}

type Key<'a> = (Option<&'a str>, &'a str, &'a str);

pub fn controller_of(object: &Value) -> Option<&Value> {
    let owners = object["metadata"]["ownerReferences"].items();
    owners.iter().find(|owner| owner["controller"].is_true()).or(owners.first())
}

fn key_of(object: &Value) -> Key<'_> {
    (object.namespace(), object.kind(), object.name())
}

fn owner_key(object: &Value) -> Option<Key<'_>> {
    controller_of(object).map(|owner| (object.namespace(), owner.kind(), owner["name"].text()))
}

impl<'a> Workload<'a> {
    fn of(object: Cow<'a, Value>) -> Self {
        Self { object, replica_sets: Vec::new(), pods: Vec::new() }
    }

    /// The object, or one of its pods where the object itself is not known.
    pub fn specified(&self) -> &Value {
        self.pods.first().copied().filter(|_| self.object["spec"].is_null()).unwrap_or(&self.object)
    }

    /// How many pods are ready, and how many should be.
    fn counts(&self) -> Option<(u64, u64)> {
        let (spec, status) = (&self.object["spec"], &self.object["status"]);
        let number = |value: &Value| value.as_u64().unwrap_or_default();
        match self.object.kind() {
            "DaemonSet" => Some((number(&status["numberReady"]), number(&status["desiredNumberScheduled"]))),
            "Deployment" if !spec["paused"].is_true() => Some((
                number(&status["readyReplicas"]).min(number(&status["updatedReplicas"])),
                spec["replicas"].as_u64()?,
            )),
            _ => Some((number(&status["readyReplicas"]), spec["replicas"].as_u64()?)),
        }
    }

    pub fn is_finished(&self) -> bool {
        let only_success =
            self.object["spec"].is_null() && self.pods.iter().any(|pod| pod["status"]["phase"] == "Succeeded");
        ["Complete", "SuccessCriteriaMet"].iter().any(|it| self.object.has_condition(it)) || only_success
    }

    fn lacks_pods(&self) -> bool {
        match self.object.kind() {
            "Job" => self.pods.iter().all(|pod| pod["status"]["phase"] == "Failed"),
            _ => self.counts().is_some_and(|(ready, wanted)| ready < wanted),
        }
    }

    /// A pod that has failed matters only until another takes its place.
    fn unready_pods(&self) -> Vec<&'a Value> {
        let current = self.pods.iter().copied().filter(|pod| !pod.is_being_deleted() && !is_ready(pod));
        let (failed, unready): (Vec<&Value>, Vec<&Value>) = current.partition(|pod| pod["status"]["phase"] == "Failed");
        if !unready.is_empty() || !self.lacks_pods() && failed.len() < self.pods.len() || self.counts() == Some((0, 0))
        {
            return unready;
        }
        failed.into_iter().max_by_key(|pod| pod["metadata"]["creationTimestamp"].text()).into_iter().collect()
    }

    /// The pods of an update are not all new yet, or the controller has not seen it.
    fn is_rolling_out(&self) -> bool {
        let (spec, status) = (&self.object["spec"], &self.object["status"]);
        let number = |value: &Value| value.as_u64().unwrap_or_default();
        let strategy = &spec["updateStrategy"];
        let lacks_new_pods = match self.object.kind() {
            _ if strategy["type"] == "OnDelete" || spec["paused"].is_true() => false,
            "Deployment" => number(&status["replicas"]) > number(&status["updatedReplicas"]),
            "StatefulSet" => {
                number(&status["updatedReplicas"]) + number(&strategy["rollingUpdate"]["partition"])
                    < number(&spec["replicas"])
            }
            "DaemonSet" => number(&status["updatedNumberScheduled"]) < number(&status["desiredNumberScheduled"]),
            _ => return false,
        };
        lacks_new_pods || number(&status["observedGeneration"]) < number(&self.object["metadata"]["generation"])
    }

    /// A StatefulSet that rolls its pods in order waits for each to be ready, even for one that it is to replace.
    fn is_stuck_on(&self, pod: &Value) -> bool {
        let (spec, wanted) = (&self.object["spec"], self.object["status"]["updateRevision"].non_empty());
        self.object.kind() == "StatefulSet"
            && spec["podManagementPolicy"] != "Parallel"
            && spec["updateStrategy"]["type"] != "OnDelete"
            && spec["updateStrategy"]["rollingUpdate"]["partition"].as_u64().unwrap_or_default() == 0
            && wanted.zip(pod.label("controller-revision-hash")).is_some_and(|(wanted, own)| wanted != own)
    }

    pub fn runs_nowhere(&self) -> Option<Cause> {
        let object = &*self.object;
        let wants_none = object.kind() == "DaemonSet" && object["status"]["desiredNumberScheduled"] == 0;
        (wants_none && !self.is_rolling_out()).then(|| {
            let spec = &object["spec"]["template"]["spec"];
            let required = &spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
            let terms = required["nodeSelectorTerms"].items().iter().flat_map(|term| term["matchExpressions"].items());
            let labels = spec["nodeSelector"].entries().map(|(key, value)| format!("{key}={}", value.text()));
            let labels = list(labels.chain(terms.map(|term| Requirement::of(term).to_string())));
            let cause = Cause::named("runs-nowhere", &[("object", &object.title()), ("labels", &labels)]);
            Cause { doubt: Some(Doubt::Harmless), places: vec![Place::in_cluster(object)], ..cause }
        })
    }

    fn heading(&self) -> Link {
        let counts = self.counts().map(|(ready, wanted)| format!("{ready}/{wanted} ready"));
        Link::of(&self.object).in_state(counts.or(self.object.has_condition("Failed").then(|| "Failed".to_owned())))
    }

    fn chain_to(&self, pod: &Value) -> Chain {
        let replica_set = self.replica_sets.iter().find(|it| owner_key(pod) == Some(key_of(it))).map(|it| Link::of(it));
        let controllers = (self.object.kind() != "Pod").then(|| self.heading()).into_iter().chain(replica_set);
        controllers.chain([Link::of(pod).in_state(Some(state_of(pod)))]).collect()
    }
}

impl<'a> Survey<'a> {
    pub fn workloads_in(&mut self, namespace: Option<&str>) -> Vec<Workload<'a>> {
        let mut workloads: BTreeMap<Key, Workload> = BTreeMap::new();
        let mut deployment_of = BTreeMap::new();
        for object in CONTROLLERS.iter().flat_map(|kind| self.list(kind, namespace)) {
            let deployment = owner_key(object).filter(|(_, kind, _)| *kind == "Deployment");
            if let Some(key) = deployment.filter(|key| object.kind() == "ReplicaSet" && workloads.contains_key(key)) {
                deployment_of.insert(key_of(object), key);
                workloads.entry(key).and_modify(|workload| workload.replica_sets.push(object));
            } else {
                workloads.insert(key_of(object), Workload::of(Cow::Borrowed(object)));
            }
        }
        for pod in self.list(&Kind::POD, namespace) {
            let owner = owner_key(pod).filter(|(_, kind, _)| *kind != "Node");
            let key = owner.map_or(key_of(pod), |owner| deployment_of.get(&owner).copied().unwrap_or(owner));
            let stand_in = || owner.map_or(Cow::Borrowed(pod), |_| Cow::Owned(owner_from(pod)));
            workloads.entry(key).or_insert_with(|| Workload::of(stand_in())).pods.push(pod);
        }
        let mut workloads: Vec<Workload> = workloads.into_values().collect();
        drop_earlier_runs(&mut workloads);
        let awaited = self.awaited_in(namespace, &workloads);
        workloads.extend(awaited.into_iter().map(|object| Workload::of(Cow::Borrowed(object))));
        workloads
    }

    /// Claims that no pod reports on, and load balancers.
    fn awaited_in(&mut self, namespace: Option<&str>, workloads: &[Workload]) -> Vec<&'a Value> {
        let pods = workloads.iter().flat_map(|workload| &workload.pods);
        let volumes =
            pods.flat_map(|pod| pod["spec"]["volumes"].items().iter().map(move |volume| (pod.namespace(), volume)));
        let used: HashSet<_> =
            volumes.map(|(namespace, it)| (namespace, it["persistentVolumeClaim"]["claimName"].text())).collect();
        let claims = self.list(&CLAIM, namespace).iter();
        let claims =
            claims.filter(|it| it["status"]["phase"] == "Pending" && !used.contains(&(it.namespace(), it.name())));
        let services = self.list(&Kind::SERVICE, namespace).iter().filter(|service| {
            service["spec"]["type"] == "LoadBalancer" && service["status"]["loadBalancer"]["ingress"].items().is_empty()
        });
        claims.chain(services).collect()
    }

    pub fn causes_of_workload(&mut self, workload: &Workload<'a>) -> Vec<Cause> {
        let object = &*workload.object;
        if object.is_being_deleted() || workload.is_finished() || object["spec"]["suspend"].is_true() {
            return Vec::new();
        }
        let mut causes = match (object.kind(), &workload.object) {
            ("PersistentVolumeClaim", Cow::Borrowed(claim)) => self.causes_of_claim(claim),
            ("Service", _) => prefix_chains(self.causes_of_load_balancer(object), &[Link::of(object)]),
            _ => self.causes_of_controller(workload),
        };
        for cause in &mut causes {
            if cause.chains.iter().flatten().all(|link| link.kind != CLAIM.name) {
                cause.fields.set("object", &object.title());
            }
            cause.fields.offer("namespace", object.namespace().unwrap_or_default());
            cause.places.push(Place::in_cluster(object));
        }
        heaviest(causes)
    }

    fn causes_of_load_balancer(&mut self, service: &Value) -> Vec<Cause> {
        let warning = self.events_of(service).into_iter().rfind(|event| event["type"] == "Warning");
        let mut causes = warning.map(|event| self.recognize_event(event)).unwrap_or_default();
        let waiting = Cause::named("no-load-balancer", &[("name", service.name())]);
        causes.push(self.in_time(waiting, service.created_at()));
        causes
    }

    fn causes_of_controller(&mut self, workload: &Workload<'a>) -> Vec<Cause> {
        let unready = workload.unready_pods();
        let flapping = workload.pods.iter().copied().find(|pod| is_ready(pod) && self.is_flapping(pod));
        let mut causes = if workload.lacks_pods() { self.refusal(workload) } else { Vec::new() };
        let mut states = HashSet::new();
        for &pod in unready.iter().take(MOST_PODS).chain(&flapping).chain(&self.evicted_again(workload)) {
            let mut of_pod = self.causes_of_pod(pod, states.insert(state_of(pod)));
            if of_pod.iter().any(Cause::is_error) && workload.is_stuck_on(pod) {
                let mut stuck = Cause::named("old-pod-stuck", &[("pod", pod.name())]);
                of_pod.iter().for_each(|cause| stuck.explain(cause));
                of_pod = vec![stuck];
            }
            causes.extend(prefix_chains(of_pod, &workload.chain_to(pod)));
        }
        causes.retain(|cause| !self.is_resolved(cause, workload.object.namespace()));
        if workload.object.kind() == "Job" {
            // A Job has its own number of attempts. They are cut short only for an error that each will repeat.
            let failed = workload.object["status"]["failed"].as_u64().unwrap_or_default();
            for cause in &mut causes {
                let will_repeat = cause.weight() >= Weight::Clue && !cause.signature.peer && !cause.signature.generic;
                cause.crashes = if will_repeat { cause.crashes.max(failed) } else { 0 };
            }
        }
        if let Some(failed) = workload.object.condition("Failed").filter(|failed| failed["status"] == "True") {
            let cause =
                Cause::named("job-failed", &[("name", workload.object.name()), ("reason", failed["reason"].text())]);
            causes.extend(prefix_chains(vec![cause], &[workload.heading()]));
        }
        let is_followed =
            self.outlook.follows && controller_of(&workload.object).is_none_or(|it| it.kind() != "CronJob");
        if causes.is_empty() && is_followed && workload.object.kind() == "Job" {
            let running = Cause::named("job-running", &[("name", workload.object.name())]);
            causes.push(Cause { doubt: Some(Doubt::Harmless), chains: vec![vec![workload.heading()]], ..running });
        }
        if causes.is_empty()
            && (workload.lacks_pods() || !unready.is_empty() || is_followed && workload.is_rolling_out())
        {
            causes.push(self.waiting(workload, &unready));
        }
        if workload.object.condition("Progressing").is_some_and(|it| it["reason"] == "ProgressDeadlineExceeded") {
            causes.iter_mut().for_each(|cause| cause.patience = Some(super::undone::RELEASE_PATIENCE));
        }
        causes
    }

    /// Pods that outgrow their own limit of storage are replaced, so that the workload looks ready between evictions.
    fn evicted_again(&self, workload: &Workload<'a>) -> Option<&'a Value> {
        let made = |pod: &&Value| pod.created_at();
        let newest = workload.pods.iter().copied().max_by_key(made).filter(|pod| is_ready(pod))?;
        let has_outgrown = |pod: &&Value| {
            let mentions = |word: &str| pod["status"]["message"].text().contains(word);
            let is_evicted = pod["status"]["reason"] == "Evicted" && mentions(" exceed") && mentions(" limit");
            is_evicted && owner_key(pod) == owner_key(newest)
        };
        let evicted = workload.pods.iter().copied().filter(has_outgrown);
        evicted.filter(|pod| self.age(made(pod)).is_some_and(|age| age < PATIENCE_SECONDS)).max_by_key(made)
    }

    /// Why the API server does not let the controller create its pods.
    fn refusal(&mut self, workload: &Workload<'a>) -> Vec<Cause> {
        let lacking = workload.replica_sets.iter().copied();
        let mut lacking = lacking.filter(|it| it["status"]["replicas"].as_u64() < it["spec"]["replicas"].as_u64());
        let creator = lacking.next().unwrap_or(&workload.object);
        let reported = creator.condition("ReplicaFailure").filter(|failure| failure["status"] == "True");
        let mut causes = match reported {
            Some(failure) => {
                self.recognize("ReplicaFailure", &format!("Error creating: {}", failure["message"].text()))
            }
            None => {
                let recent = since_last(&self.events_of(creator), &["SuccessfulCreate"]);
                let has_all = workload.counts().is_some_and(|(_, wanted)| workload.pods.len() as u64 >= wanted);
                let refused = recent.into_iter().rfind(|event| event["reason"] == "FailedCreate" && !has_all);
                refused.map(|event| self.recognize_event(event)).unwrap_or_default()
            }
        };
        let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": creator["spec"]["template"]["spec"]});
        pod["metadata"] = json!({"name": creator.name(), "namespace": creator.namespace(), "labels": creator["spec"]["template"].labels()});
        let pod = Arc::new(pod);
        causes.iter_mut().for_each(|cause| cause.blocked = Some(Arc::clone(&pod)));
        let links = [workload.heading()]
            .into_iter()
            .chain((creator.kind() != workload.object.kind()).then(|| Link::of(creator)));
        prefix_chains(causes, &links.collect::<Chain>())
    }

    fn waiting(&mut self, workload: &Workload<'a>, unready: &[&'a Value]) -> Cause {
        let object = &*workload.object;
        let progress = object.condition("Progressing");
        let oldest = unready.iter().copied().min_by_key(|pod| unready_since(pod));
        let state = match oldest {
            Some(pod) => {
                let place =
                    pod["spec"]["nodeName"].non_empty().map_or("with no node".to_owned(), |node| format!("on {node}"));
                format!("pod {} is {} {place}", pod.name(), state_of(pod))
            }
            None => match workload.pods.iter().find(|pod| pod.is_being_deleted()) {
                Some(pod) => {
                    let finalizers = list(pod["metadata"]["finalizers"].texts());
                    let held = if finalizers.is_empty() { "" } else { ", with the finalizer " };
                    format!("pod {} is terminating{held}{finalizers}", pod.name())
                }
                None => "its controller has not made all its pods".to_owned(),
            },
        };
        let mut cause = super::waiting_for(object, &state);
        cause.chains.push(oldest.map_or(vec![workload.heading()], |pod| workload.chain_to(pod)));
        let events = self.events_of(oldest.unwrap_or(object));
        let in_words = |event: &&Value| {
            excerpt(&format!("its last event is {}: {}", event["reason"].text(), event["message"].text()))
        };
        // What a probe printed can be anything.
        let is_telling = |event: &&&Value| !matches!(event["reason"].text(), "Unhealthy" | "MissingClusterDNS");
        cause.evidence.extend(events.iter().rfind(is_telling).map(in_words));
        let changed = progress.and_then(|it| it["lastUpdateTime"].timestamp());
        let pods_made = workload.pods.iter().filter_map(|pod| pod.created_at()).max();
        let since = oldest.and_then(unready_since).or(changed.max(pods_made)).or(object.created_at());
        let mut cause = self.within(cause, since, object["spec"]["progressDeadlineSeconds"].as_i64());
        if progress.is_some_and(|it| it["reason"] == "ProgressDeadlineExceeded") {
            cause.doubt = None;
            cause.evidence.push("it has exceeded its progress deadline".to_owned());
        }
        cause
    }
}

fn unready_since(pod: &Value) -> Option<Timestamp> {
    let changed = pod.condition("Ready").and_then(|ready| ready["lastTransitionTime"].timestamp());
    changed.or(pod.created_at())
}

/// Stands for a pod's controller that is of a custom kind, or that a dump lacks.
fn owner_from(pod: &Value) -> Value {
    let owner = controller_of(pod).unwrap_or(pod);
    let metadata = json!({"name": owner["name"], "namespace": pod.namespace(), "labels": pod.labels()});
    json!({"apiVersion": owner.api_version(), "kind": owner.kind(), "metadata": metadata})
}

/// Of a CronJob's Jobs, only the latest says how it is doing.
fn drop_earlier_runs(workloads: &mut Vec<Workload>) {
    let run_of = |workload: &Workload| {
        let (namespace, kind, name) = owner_key(&workload.object)?;
        let created = workload.object.created_at();
        (kind == "CronJob").then(|| ((namespace.map(str::to_owned), name.to_owned()), created))
    };
    let mut runs: Vec<_> = workloads.iter().filter_map(run_of).collect();
    runs.sort();
    let latest: BTreeMap<_, _> = runs.into_iter().collect();
    workloads.retain(|workload| run_of(workload).is_none_or(|(cron_job, created)| latest[&cron_job] == created));
}
