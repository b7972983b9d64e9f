//! The service account, priority class and runtime class, without which the API server refuses a pod.

use super::ID;
use crate::base::finding::{Cause, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::base::text::{self, shell_word};
use crate::dry_run::{self, Reason};
use crate::k8s::pod_defaults::{PRIORITY_CLASS, RUNTIME_CLASS};
use crate::plan::needs::{Absence, Needed, Needs, Presence};

use crate::k8s::pod_references::service_account;
use crate::plan::Workload;
use crate::plan::workloads::Controller;

pub fn check(needs: &Needs, workload: &Workload, findings: &mut Findings) {
    let spec = workload.spec();
    let account = service_account(spec);
    if account != "default" {
        let needed = Needed { kind: &Kind::SERVICE_ACCOUNT, namespace: Some(&workload.namespace), name: account };
        let command =
            format!("kubectl create serviceaccount {} -n {}", shell_word(account), shell_word(&workload.namespace));
        let advice = format!("Add it to the install, or run `{command}`.");
        require(needs, workload, needed, "serviceAccountName", &advice, findings);
    }
    if let Some(name) = spec["priorityClassName"].non_empty()
        && !matches!(name, "system-cluster-critical" | "system-node-critical")
    {
        let needed = Needed { kind: &PRIORITY_CLASS, namespace: None, name };
        let advice = "Add it to the install, or name one from `kubectl get priorityclasses`.";
        require(needs, workload, needed, "priorityClassName", advice, findings);
    }
    if let Some(name) = spec["runtimeClassName"].non_empty() {
        let needed = Needed { kind: &RUNTIME_CLASS, namespace: None, name };
        let advice = "Install that runtime and its RuntimeClass first, or name one from `kubectl get runtimeclasses`.";
        if let Some(class) = require(needs, workload, needed, "runtimeClassName", advice, findings)
            && !needs.is_provided(needed)
        {
            check_handler(needs, workload, class, findings);
        }
    }
}

fn require<'a>(
    needs: &Needs<'a>,
    workload: &Workload,
    needed: Needed,
    field: &str,
    advice: &str,
    findings: &mut Findings,
) -> Option<&'a Value> {
    let (plan, step) = (needs.plan, &needs.plan.steps[workload.step]);
    let state = match workload.controller {
        Controller::Pod if plan.install.behaviour().dry_runs_first && *needed.kind == Kind::SERVICE_ACCOUNT => {
            plan.before(&plan.steps[0], needs.facts)
        }
        _ => workload.when_admitted(plan, needs.facts),
    };
    let presence =
        needs.look_up(step, state, needed).or_else(|unknown| ask_admission(needs, workload, needed).ok_or(unknown));
    match findings.known(ID, presence)? {
        Presence::Present(object) => return Some(object),
        Presence::Provided => {}
        Presence::Absent(absence) => {
            let mut finding = needs.report(ID, workload, needed, &absence, advice);
            finding.objects.insert(0, workload.place(&Field::of(&[field])));
            findings.add(finding);
        }
    }
    None
}

/// One who may not read the object can still learn of it from the dry run of a pod.
fn ask_admission(needs: &Needs, workload: &Workload, needed: Needed) -> Option<Presence<'static>> {
    let trial = dry_run::of_pod(needs.plan, needs.facts, workload).ok()?;
    let missing = match trial.refusal().map(|refusal| &refusal.reason) {
        None => return trial.stand_ins.is_empty().then_some(Presence::Provided),
        Some(Reason::MissingServiceAccount) => Kind::SERVICE_ACCOUNT,
        Some(Reason::MissingPriorityClass) => PRIORITY_CLASS,
        Some(Reason::MissingRuntimeClass) => RUNTIME_CLASS,
        Some(_) => return None,
    };
    (missing == *needed.kind).then_some(Presence::Absent(Absence::Nowhere))
}

/// The scheduler does not look at handlers, so a pod can land where its runtime is not set up.
fn check_handler(needs: &Needs, workload: &Workload, class: &Value, findings: &mut Findings) {
    let Some(nodes) = findings.known(ID, workload.nodes(needs.plan, needs.facts)) else { return };
    let handler = class["handler"].text();
    let lacks_handler = |node: &&&Value| {
        let reported = node["status"]["runtimeHandlers"].items();
        !reported.is_empty() && reported.iter().all(|it| it["name"] != handler)
    };
    let lacking: Vec<&str> = nodes.iter().filter(lacks_handler).map(|node| node.name()).collect();
    if lacking.is_empty() {
        return;
    }
    let is_certain = lacking.len() == nodes.len() || workload.controller == Controller::DaemonSet;

    let message = format!(
        "RuntimeClass {} uses the handler {handler}, which is not set up on {} of the {} that {} can run on",
        class.name(),
        lacking.len(),
        text::count(nodes.len(), "node"),
        workload.title(),
    );
    let finding = Finding::new(ID, Cause::of("runtime-handler", &[handler]), message).doubt_if(!is_certain, Doubt::SomeNodes).doubt_if(may_set_up_nodes(needs), Doubt::MayBeProvided)
        .evidence([format!("status.runtimeHandlers lacks it on {}", text::list_some(&lacking, 3))])
        .fix("Add the handler to the container runtime there, or keep the pods off those nodes with the class's scheduling.nodeSelector.")
        .at(workload.place(&Field::of(&["runtimeClassName"]))).related(Place::in_cluster(class))
        .nodes(lacking);
    findings.add(needs.at_stake(workload, finding));
}

/// Runtimes are installed by a DaemonSet that writes to the host and runs under the default runtime.
fn may_set_up_nodes(needs: &Needs) -> bool {
    needs.plan.workloads.iter().any(|workload| {
        workload.controller == Controller::DaemonSet
            && workload.spec()["runtimeClassName"].is_null()
            && workload.spec()["volumes"].items().iter().any(|volume| volume["hostPath"].is_object())
    })
}
