//! What the installer waits for, and will not see ready.

use super::{ID, Rollout};
use crate::base::finding::{Cause, Doubt, Finding, Findings, Place};
use crate::base::json::{Json, Value};
use crate::base::text::kubectl_target;
use crate::dry_run;
use crate::facts::{Facts, Known};
use crate::installer::Readiness;
use crate::k8s::pod;
use crate::k8s::rollout;
use crate::knowledge::apis;
use crate::plan::Plan;
use crate::plan::workloads::Controller;

const REPAIR: &str = "Repair it, or install without waiting.";

impl Rollout<'_> {
    pub(super) fn wait_for_broken(&self) -> Known<Option<Finding>> {
        let is_unchanged = self.replaces_pods == Some(false) && self.is_awaited();
        let Some(live) = self.live.filter(|_| is_unchanged) else { return Ok(None) };
        let running = live["spec"]["replicas"].as_u64().or(live["status"]["desiredNumberScheduled"].as_u64());
        let running = running.unwrap_or(1) as usize;
        let is_per_node = self.workload.controller == Controller::DaemonSet;
        let wanted = if is_per_node { running } else { self.workload.wanted_replicas(Some(live)) };
        let Some(tolerated) = self.pods_that_may_be_down(wanted) else { return Ok(None) };
        let stuck = self.stuck_pods()?;
        // A scale-down may take the broken pods away.
        if stuck.len().saturating_sub(running.saturating_sub(wanted)) <= tolerated {
            return Ok(None);
        }
        let finding = unchanged(live, "is broken").fix(format!("{REPAIR} {}", self.how_to_diagnose()));
        Ok(self.because_of(&stuck, finding))
    }

    /// `None` where the installer does not look at the pods.
    fn pods_that_may_be_down(&self, wanted: usize) -> Option<usize> {
        let (object, readiness) = (&self.workload.object.body, self.plan.install.readiness());
        match (self.workload.controller, readiness) {
            (Controller::CronJob, _) => None,
            (Controller::Job, _) => self.awaits_completion().then_some(0),
            (Controller::StatefulSet, Readiness::Helm3 | Readiness::Kstatus) if self.is_on_delete() => None,
            (Controller::DaemonSet, Readiness::Helm3 | Readiness::ArgoCd) if self.is_on_delete() => None,
            // Helm 3 lets as many pods be down as a rollout may.
            (Controller::Deployment | Controller::DaemonSet, Readiness::Helm3)
                if object["spec"]["strategy"]["type"] != "Recreate" =>
            {
                rollout::bounds(object, wanted).map(|bounds| bounds.unavailable)
            }
            _ => Some(0),
        }
    }

    /// Helm 3 counts completions, and a Job that sets only its parallelism has none.
    fn awaits_completion(&self) -> bool {
        let (spec, install) = (&self.workload.object.body["spec"], &self.plan.install);
        let is_counted = !spec["completions"].is_null() || spec["parallelism"].is_null();
        install.waits_for_jobs() && (is_counted || install.readiness() != Readiness::Helm3)
    }

    /// A Job or a pod that has ended is not run again.
    pub(super) fn wait_for_ended(&self) -> Option<Finding> {
        let install = self.is_awaited().then_some(&self.plan.install)?;
        let Some(live) = self.live else { return self.wait_for_one_that_will_end() };
        let minds_jobs = install.waits_for_jobs() || install.readiness() == Readiness::Kstatus;
        let state = match (self.workload.controller, live["status"]["phase"].text()) {
            (Controller::Job, _) if minds_jobs && live.has_condition("Failed") => "has failed",
            (Controller::Pod, "Succeeded" | "Failed") if install.readiness() == Readiness::Helm3 => "has ended",
            _ => return None,
        };
        let fix = format!("Have it run again: `kubectl delete {}`.", kubectl_target(live));
        let may_be_gone = !live["spec"]["ttlSecondsAfterFinished"].is_null();
        Some(unchanged(live, state).doubt_if(may_be_gone, Doubt::Timing).fix(fix))
    }

    /// Helm 3 goes on only if it happens to look while the pod runs, and all else is ready by then.
    fn wait_for_one_that_will_end(&self) -> Option<Finding> {
        let ends = pod::runs_to_completion(self.workload.spec());
        (ends && self.workload.controller == Controller::Pod && self.plan.install.readiness() == Readiness::Helm3).then(
            || {
                let message = format!(
                    "Helm waits for {} to be ready, which a pod that has ended never is",
                    self.workload.title()
                );
                Finding::new(ID, Cause::of_object("ending-pod", &self.workload.object.body), message)
                    .doubt(Doubt::Timing)
                    .fix("Make it a Job or a hook, or install without waiting.")
            },
        )
    }

    /// To kstatus a Job is on its way until it has started.
    pub(super) fn wait_for_suspended(&self) -> Option<Finding> {
        let (job, install) = (&self.workload.object.body, &self.plan.install);
        let status = self.live.map_or(&Value::Null, |live| &live["status"]);
        let is_open = match install.readiness() {
            Readiness::ArgoCd => false,
            _ if install.options.wait_for_jobs && self.awaits_completion() => status["completionTime"].is_null(),
            readiness => readiness == Readiness::Kstatus && status["startTime"].is_null(),
        };
        let is_suspended = job.kind() == "Job" && job["spec"]["suspend"].is_true() && job["spec"]["completions"] != 0;
        (is_suspended && is_open && self.is_awaited()).then(|| {
            let message = format!("the installer waits for {}, which is suspended", self.workload.title());
            Finding::new(ID, Cause::of_object("suspended", job), message)
                .doubt_if(job["spec"]["managedBy"].is_string(), Doubt::NotModelled)
                .fix("Take spec.suspend out, or install without waiting.")
        })
    }
}

/// kstatus reads the conditions of custom resources too. Their operators decide, and may still come round.
pub fn resources(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let reads_conditions = plan.install.readiness() == Readiness::Kstatus;
    let awaited = plan.steps.iter().filter(|step| reads_conditions && step.apply.is_awaited && !step.is_hook());
    for step in awaited.filter(|step| !apis::is_built_in(step.object.group())) {
        let Ok(Some(live)) = step.live(facts) else { continue };
        let faults = [("Stalled", "True"), ("Ready", "False")];
        let holds = |(name, status): &(&str, &str)| live.condition(name).is_some_and(|it| it["status"] == *status);
        let Some((name, status)) = faults.into_iter().find(holds) else { continue };
        if !dry_run::changes_more_than_metadata(plan, facts, step) {
            let reason = live.condition(name).and_then(|it| it["reason"].non_empty()).unwrap_or("no reason given");
            let finding = unchanged(live, "is not ready")
                .doubt_because(Doubt::NotModelled, format!("its condition {name} is {status}: {reason}"));
            findings.add(finding.fix(REPAIR).at(Place::of(&step.object)));
        }
    }
}

fn unchanged(live: &Value, state: &str) -> Finding {
    let message = format!("the installer waits for {}, which {state} and stays unchanged", live.title());
    Finding::new(ID, Cause::of_object("already-broken", live), message)
        .evidence([format!("see `kubectl describe {}`", kubectl_target(live))])
}

#[cfg(test)]
mod tests {
    use super::ID;
    use crate::installer::Installer;
    use crate::testing::Scenario;

    #[test]
    fn helm_3_waits_in_vain_for_a_pod_that_ends() {
        let check = |policy: &str, installer| {
            let pod =
                format!("{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{restartPolicy: {policy}}}}}");
            Scenario::new(&pod).with(|install| (install.installer, install.options.wait) = (installer, true)).run(&[ID])
        };
        check("Never", Installer::Helm3).assert_warning(&["Pod a", "has ended"]);
        check("Always", Installer::Helm3).assert_clean();
        check("Never", Installer::Helm4).assert_clean();
    }
}
