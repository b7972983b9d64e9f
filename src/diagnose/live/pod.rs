//! Why one pod is not ready.

use std::sync::Arc;

use super::Survey;
use super::events::{last_seen, since_last};
use super::node::sick_node;
use crate::base::finding::Doubt;
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::redact::excerpt;
use crate::diagnose::cause::Cause;
use crate::diagnose::chain::Link;
use crate::diagnose::log::TRANSCRIPT;
use crate::diagnose::signature::Weight;
use crate::facts::Log;
use crate::k8s::pod::containers;
use crate::k8s::quantity::Quantity;

/// A container that has restarted is trusted again once it has run for this long.
pub const STEADY_SECONDS: i64 = 60;
/// No container runtime starts anything in less.
const LEAST_MEMORY_BYTES: usize = 1 << 20;

/// One container of a pod, with its events.
struct Container<'a> {
    pod: &'a Value,
    spec: &'a Value,
    status: &'a Value,
    events: &'a [&'a Value],
}

pub fn is_ready(pod: &Value) -> bool {
    pod["status"]["phase"] == "Succeeded" || pod.has_condition("Ready")
}

/// What `kubectl get pods` would show.
pub fn state_of(pod: &Value) -> &str {
    let waiting = statuses(pod).find_map(|status| status["state"]["waiting"]["reason"].non_empty());
    pod["status"]["reason"].non_empty().or(waiting).or(pod["status"]["phase"].non_empty()).unwrap_or("Pending")
}

fn statuses(pod: &Value) -> impl Iterator<Item = &Value> {
    pod["status"]["initContainerStatuses"].items().iter().chain(pod["status"]["containerStatuses"].items())
}

impl<'a> Survey<'a> {
    /// A workload's pods fail alike, so the caller asks for the logs of only the first.
    pub fn causes_of_pod(&mut self, pod: &'a Value, read_logs: bool) -> Vec<Cause> {
        let node_name = pod["spec"]["nodeName"].non_empty();
        let node = node_name.and_then(|name| self.known(self.facts.get(&Kind::NODE, None, name)));
        let names_no_node =
            node == Some(None) && !self.facts.target.may_lack_nodes && pod["status"]["conditions"].is_null();
        let node = node.flatten();
        let mut causes = self.recognize("pod status", pod["status"]["message"].text());
        if causes.is_empty() {
            causes = match node.and_then(sick_node) {
                Some(cause) if pod["status"]["phase"] != "Failed" => vec![cause],
                _ if node_name.is_none() => self.unscheduled(pod),
                _ if names_no_node => vec![Cause::named("node-missing", &[])],
                _ => self.on_node(pod, read_logs),
            };
        }
        let blocked = causes.first().map(|_| Arc::new(pod.clone()));
        for cause in &mut causes {
            cause.fields.set("pod", pod.name());
            cause.fields.offer("node", node_name.unwrap_or_default());
            cause.fields.offer("architecture", node.map_or("", |it| it.at("status.nodeInfo.architecture").text()));
            cause.blocked.clone_from(&blocked);
            if pod["status"]["phase"] == "Failed" && pod["metadata"]["ownerReferences"].is_null() {
                cause.patience = Some(0);
            }
        }
        causes
    }

    /// A pod that is ready between two crashes.
    pub fn is_flapping(&self, pod: &Value) -> bool {
        statuses(pod).any(|status| {
            let started = status["state"]["running"]["startedAt"].timestamp();
            status["restartCount"].as_u64() >= Some(3) && self.age(started).is_some_and(|age| age < STEADY_SECONDS)
        })
    }

    pub fn has_fresh_restart(&self, pod: &Value) -> bool {
        statuses(pod).any(|status| {
            let ended = status["lastState"]["terminated"]["finishedAt"].timestamp();
            self.age(ended).is_some_and(|age| age < STEADY_SECONDS)
        })
    }

    fn on_node(&mut self, pod: &'a Value, read_logs: bool) -> Vec<Cause> {
        if let Some(cause) = too_little_memory(pod).or_else(|| self.bypassed_claim(pod)) {
            return vec![cause];
        }
        let events = self.events_of(pod);
        let mut causes = Vec::new();
        for status in statuses(pod) {
            let name = status["name"].text();
            let own_path = format!("{{{name}}}");
            let is_its =
                |it: &&Value| it["involvedObject"]["fieldPath"].non_empty().is_none_or(|it| it.ends_with(&own_path));
            let events: Vec<&Value> = events.iter().copied().filter(is_its).collect();
            let spec =
                containers(&pod["spec"]).map(|it| it.value).find(|it| it["name"] == name).unwrap_or(&Value::Null);
            for mut cause in self.causes_of_container(&Container { pod, spec, status, events: &events }, read_logs) {
                cause.fields.offer("container", name);
                cause.fields.offer("image", spec["image"].text());
                cause.fields.offer("previous", previous_flag(status));
                let onwards = cause.chains.pop().unwrap_or_default();
                cause.chains.push([Link::new("container", name)].into_iter().chain(onwards).collect());
                causes.push(cause);
            }
        }
        let has_started = statuses(pod)
            .any(|status| status["state"]["waiting"].is_null() || status["restartCount"].as_u64() > Some(0));
        if causes.is_empty() && !has_started {
            let recent = since_last(&events, &["Pulling", "Pulled", "Created", "Started"]);
            let is_holding_up = |event: &&Value| event["type"] == "Warning" && event["reason"] != "FailedScheduling";
            let warnings = Vec::from_iter(recent.into_iter().filter(is_holding_up));
            causes = warnings.iter().flat_map(|event| self.recognize_event(event)).collect();
            if causes.is_empty() {
                causes.extend(warnings.into_iter().rev().find_map(unknown_warning));
            }
        }
        if causes.is_empty() {
            causes.extend(self.closed_gate(pod));
        }
        causes
    }

    fn closed_gate(&self, pod: &Value) -> Option<Cause> {
        let containers = pod.condition("ContainersReady").filter(|ready| ready["status"] == "True")?;
        let gates = pod["spec"]["readinessGates"].items().iter().map(|gate| gate["conditionType"].text());
        let (gate, condition) =
            gates.map(|gate| (gate, pod.condition(gate))).find(|(_, it)| it.is_none_or(|it| it["status"] != "True"))?;
        let state = condition.map(|it| excerpt(&format!("{} {}", it["status"].text(), it["message"].text())));
        let cause = Cause::named("readiness-gate", &[("gate", gate), ("state", &state.unwrap_or_default())]);
        let deadline = condition.is_none().then_some(STEADY_SECONDS);
        Some(self.within(cause, containers["lastTransitionTime"].timestamp(), deadline))
    }

    fn causes_of_container(&mut self, container: &Container, read_logs: bool) -> Vec<Cause> {
        let Container { pod, spec, status, events } = *container;
        let (state, last) = (&status["state"], &status["lastState"]["terminated"]);
        let waiting = &state["waiting"];
        let said = format!("Reason: {} {}", waiting["reason"].text(), waiting["message"].text());
        let mut blocked = self.recognize("container status", &said);
        blocked.retain(|cause| !cause.is("crash"));
        // Between two attempts the status says only that it backs off.
        for event in events.iter().filter(|event| event["reason"] == "Failed") {
            blocked.iter_mut().for_each(|cause| cause.take_hints(event["message"].text()));
        }
        let is_done =
            state["terminated"]["exitCode"] == 0 && (pod["spec"]["restartPolicy"] != "Always" || is_init(pod, spec));
        if !blocked.is_empty() || is_done {
            return blocked;
        }
        let running_for = self.age(state["running"]["startedAt"].timestamp());
        let exit = [&state["terminated"], last].into_iter().find(|exit| exit.is_object());
        match exit.filter(|_| running_for.is_none_or(|seconds| seconds < STEADY_SECONDS)) {
            Some(exit) if !status["ready"].is_true() || self.is_flapping(pod) => {
                let log = log_of(pod, status, !state["terminated"].is_object());
                self.crash(container, exit, Some(log).filter(|_| read_logs))
            }
            _ if status["ready"].is_true() || running_for.is_none() => Vec::new(),
            _ => {
                let started = state["running"]["startedAt"].timestamp();
                let recent: Vec<&Value> = events.iter().copied().filter(|event| last_seen(event) >= started).collect();
                let probed = self.killed(spec, &recent).or_else(|| self.failing_probe(spec, &recent, "Readiness"));
                let is_blocking = is_init(pod, spec) && spec["restartPolicy"] != "Always";
                let waiting = || self.in_time(Cause::named("init-waits", &[]), started);
                let cause = probed.or_else(|| is_blocking.then(waiting));
                Vec::from_iter(cause.map(|cause| match read_logs && cause.weight() < Weight::Cause {
                    true => self.with_log_of_waiting(cause, container),
                    false => cause,
                }))
            }
        }
    }

    fn with_log_of_waiting(&mut self, mut waiting: Cause, &Container { pod, spec, status, .. }: &Container) -> Cause {
        let log = self.log_of_waiting(pod, log_of(pod, status, false));
        waiting.lines = log.last_words;
        let words = || spec["command"].texts().chain(spec["args"].texts());
        // A loop that waits often has the name in a variable.
        let variables = spec["env"].items().iter().filter(|it| words().any(|word| word.contains(it["name"].text())));
        let command = words().chain(variables.map(|it| it["value"].text())).filter(|_| is_init(pod, spec));
        let service = self.awaited_service(pod, waiting.lines.iter().map(String::as_str).chain(command));
        let known = log.cause.filter(|cause| cause.weight() == Weight::Cause);
        let Some(mut cause) = known.or(service) else { return waiting };
        cause.explain(&waiting);
        cause
    }

    fn crash(&mut self, container: &Container, exit: &Value, log: Option<Log>) -> Vec<Cause> {
        let Container { pod, spec, status, events } = *container;
        let (code, reason) = (exit["exitCode"].to_string(), exit["reason"].text());
        let ending = format!("exit code {code} ({reason}), restart count {}", status["restartCount"]);
        let mut causes = self.recognize("last state", &format!("Reason: {reason}"));
        if reason == "StartError" {
            let failed = events.iter().rfind(|event| event["reason"] == "Failed");
            causes.extend(failed.into_iter().flat_map(|event| self.recognize_event(event)));
        }
        if causes.is_empty() {
            causes.extend(self.killed(spec, events));
        }
        let log = log.filter(|_| causes.is_empty()).map(|log| self.log_of_crash(pod, log)).unwrap_or_default();
        causes.extend(log.cause);
        // Last, since a snapshot leaves this message out and must have asked for the log.
        if causes.is_empty() {
            causes = self.recognize("last state", exit["message"].text());
            causes.retain(Cause::is_explanation);
        }
        if causes.is_empty() {
            let state = status["state"]["waiting"]["reason"].as_str().filter(|it| *it == "CrashLoopBackOff");
            let mut crash = Cause::named("crash", &[("code", &code), ("state", state.unwrap_or_default())]);
            crash.take_exit_code();
            causes.push(crash);
        }
        let restarts = status["restartCount"].as_u64().unwrap_or_default();
        for cause in &mut causes {
            if cause.weight() < Weight::Cause {
                cause.lines.clone_from(&log.last_words);
                let service = self.awaited_service(pod, log.last_words.iter().map(String::as_str));
                if let Some(mut service) =
                    service.filter(|_| cause.is("peer-unreachable") || cause.is("host-unresolved") || cause.is("crash"))
                {
                    service.explain(cause);
                    service.patience = service.fields.get("backend").map(|_| u64::MAX);
                    *cause = service;
                }
            }
            cause.crashes = if status["state"]["running"].is_null() { restarts + 1 } else { 0 };
            cause.fields.offer("memory", spec["resources"]["limits"]["memory"].text());
            cause.evidence.push(ending.clone());
            cause.doubt = status["ready"].is_true().then_some(Doubt::Survivable);
        }
        causes
    }

    /// A probe also fails when the program has died by itself, so it is the cause only if the kubelet acted on it.
    fn killed(&self, spec: &Value, events: &[&Value]) -> Option<Cause> {
        let killing = events.iter().rfind(|event| event["reason"] == "Killing")?;
        let is_named = |probe: &&str| killing["message"].text().contains(&probe.to_lowercase());
        let probe = ["Liveness", "Startup"].into_iter().find(is_named);
        probe.and_then(|probe| self.failing_probe(spec, events, probe)).or_else(|| self.recognize_event(killing).pop())
    }

    fn failing_probe(&self, spec: &Value, events: &[&Value], probe: &str) -> Option<Cause> {
        let failure =
            events.iter().rev().find(|event| event["message"].text().starts_with(&format!("{probe} probe")))?;
        let mut cause = self.recognize_event(failure).pop()?;
        cause.fields.offer("target", &target_of(&spec[&format!("{}Probe", probe.to_lowercase())]));
        Some(cause)
    }
}

/// An event that no signature knows, and that the kubelet has had to repeat.
fn unknown_warning(event: &Value) -> Option<Cause> {
    let (reason, message) = (event["reason"].text(), event["message"].text());
    let is_lasting = event["count"].as_u64() > Some(1) && reason.contains("Fail") && !TRANSCRIPT.is_noise(message);
    is_lasting.then(|| Cause::named("pod-warning", &[("detail", &excerpt(&format!("{reason}: {message}")))]))
}

fn log_of(pod: &Value, status: &Value, previous: bool) -> Log {
    let namespace = pod.namespace().unwrap_or_default().to_owned();
    Log { namespace, pod: pod.name().to_owned(), container: status["name"].text().to_owned(), previous }
}

/// `--previous` needs an earlier run. While the one that has failed is the current one, the kubelet clears that away.
fn previous_flag(status: &Value) -> &'static str {
    let is_rerun = status["state"]["terminated"].is_null() && status["lastState"]["terminated"].is_object();
    if is_rerun { "--previous" } else { "" }
}

/// The runtime and the kubelet then fail in words of their own, such as "no space left on device".
fn too_little_memory(pod: &Value) -> Option<Cause> {
    containers(&pod["spec"]).map(|it| it.value).find_map(|container| {
        let limit = &container["resources"]["limits"]["memory"];
        Quantity::of(limit).filter(|it| !it.is_zero() && *it < Quantity::whole(1).times(LEAST_MEMORY_BYTES))?;
        Some(Cause::named("memory-too-small", &[("container", container["name"].text()), ("memory", limit.text())]))
    })
}

fn is_init(pod: &Value, container: &Value) -> bool {
    pod["spec"]["initContainers"].items().iter().any(|init| init["name"] == container["name"])
}

/// A probe's command and query may hold secrets, so they are not named.
fn target_of(probe: &Value) -> String {
    let port = |action: &str| probe[action]["port"].to_string().replace('"', "");
    let path = probe["httpGet"]["path"].text().split('?').next().unwrap_or_default();
    match ["httpGet", "tcpSocket", "grpc"].into_iter().find(|action| probe[action].is_object()) {
        Some("httpGet") => format!("GET {path} on port {}", port("httpGet")),
        Some(action) => format!("port {}", port(action)),
        None => String::new(),
    }
}
