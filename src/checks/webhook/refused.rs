//! Failed webhook calls that only a dry run shows: the backend looks ready, or we may not look at it.

use super::ID;
use super::admission::cause;
use crate::base::finding::{Doubt, Finding, Place};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::dry_run::{self, Reason, Refusal};
use crate::plan::needs::Needs;
use crate::plan::{Step, Workload};

/// With a `webhook`, only its own failure counts.
pub fn of_step(needs: &Needs, step: &Step, webhook: Option<&Value>) -> Option<Finding> {
    let finding = report(dry_run::step_refusal(needs.plan, needs.facts, step)?, &step.title(), webhook)?;
    Some(finding.places(step.place()).doubt(needs.plan.installer_doubt().filter(|_| !step.is_from_input())))
}

pub fn of_workload(needs: &Needs, workload: &Workload, webhook: Option<&Value>) -> Option<Finding> {
    let refusal = dry_run::pod_refusal(needs.plan, needs.facts, workload)?;
    let finding = report(refusal, &format!("the pods of {}", workload.title()), webhook)?;
    let service = webhook.map_or(&Value::Null, |webhook| &webhook["clientConfig"]["service"]);
    let sent = workload.settled(needs.plan, needs.facts).sent_object(
        &Kind::SERVICE,
        service["namespace"].as_str(),
        service["name"].text(),
    );
    let hope = sent.map(|_| "the install brings its backend, and may mend it");
    Some(needs.at_stake(workload, finding.doubt_for(Doubt::MayBeProvided, hope).at(Place::of(&workload.object))))
}

fn report(refusal: Refusal, caught: &str, webhook: Option<&Value>) -> Option<Finding> {
    let Reason::WebhookDown(name) = &refusal.reason else { return None };
    let fix = "Repair its backend or certificate, or remove it if it is left over. \
               `kubectl get mutatingwebhookconfigurations,validatingwebhookconfigurations` lists them.";
    webhook.is_none_or(|webhook| webhook["name"] == *name).then(|| {
        Finding::new(ID, cause(name), format!("webhook {name} refuses {caught}: the call to it fails"))
            .evidence([&refusal.message])
            .fix(fix)
    })
}
