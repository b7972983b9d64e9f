//! Faults that come of upgrading a CRD, and that no edit of the refused field would mend.

use crate::base::finding::{Cause, CheckId, Doubt, Finding, Place};
use crate::base::json::{Json, Value};
use crate::base::object::{Field, Kind};
use crate::base::text::{list, shell_word};
use crate::facts::Facts;
use crate::installer::helm;
use crate::k8s::fault::{Fault, Flaw};
use crate::k8s::schema::Schema;
use crate::plan::{LeftOut, Plan, Step};

/// Takes out the faults that it explains.
pub fn explain(plan: &Plan, facts: &Facts, step: &Step, faults: &mut Vec<Fault>) -> Option<Finding> {
    if Kind::CRD.matches(&*step.object) {
        let finding = dropped_stored_version(step, step.live(facts).ok()??)?;
        faults.retain(|fault| !fault.field.contains("storedVersions"));
        return Some(finding);
    }
    let finding = needs_new_crd(plan, step, faults)?;
    faults.clear();
    Some(finding)
}

fn dropped_stored_version(step: &Step, live: &Value) -> Option<Finding> {
    let crd = &step.object;
    let is_kept = |name: &str| crd.body["spec"]["versions"].items().iter().any(|version| version["name"] == name);
    let (kept, dropped): (Vec<_>, Vec<_>) = live["status"]["storedVersions"].texts().partition(|name| is_kept(name));
    let first = dropped.first()?;
    let (name, dropped) = (shell_word(crd.name()), list(&dropped));
    let storage = live["spec"]["versions"].items().iter().find(|it| it["storage"].is_true())?["name"].text();
    let fix = if kept.contains(&storage) {
        let patch = format!(r#"{{"status":{{"storedVersions":[{}]}}}}"#, Value::from(storage));
        format!(
            "Migrate each CRD that is listed. Store its objects, if it has any, as {storage} with \
             `kubectl get {name} -A -o json | kubectl replace -f -`, then record that with \
             `kubectl patch crd {name} --subresource=status --type=merge -p {}`.",
            shell_word(&patch)
        )
    } else {
        format!(
            "First install a release whose CRD still has {dropped} and stores the new version, and migrate to that."
        )
    };
    let message = format!("CRD {} drops version {dropped}, in which objects may still be stored", crd.name());
    let finding =
        Finding::new(CheckId::Schema, Cause::of("stored-version", &[live["spec"]["group"].text(), first]), message)
            .evidence([format!("{}: status.storedVersions has {dropped}", crd.name())]);
    Some(finding.fix(fix).at(Place::at(crd, &Field::of(&["spec", "versions"]))))
}

/// The object is valid by the chart's own CRD, which Helm does not send.
fn needs_new_crd(plan: &Plan, step: &Step, faults: &[Fault]) -> Option<Finding> {
    let (object, first) = (&step.object, faults.iter().find(|fault| fault.flaw != Flaw::NotEvaluated)?);
    let name = format!("{}.{}", step.resource()?.plural, object.group());
    let (crd, _) = plan.left_out.iter().find(|(crd, why)| *why != LeftOut::Hook && crd.name() == name)?;
    let remaining = Schema::of_crd(&crd.body, object.version())?.validate(&object.body, None, step.is_server_side());
    if remaining.iter().any(|fault| fault.flaw != Flaw::NotEvaluated) {
        return None;
    }
    let is_dropped = !step.apply.is_strict && faults.iter().all(|fault| fault.flaw == Flaw::UnknownField);
    let title = object.title();
    let verb = if is_dropped { "loses" } else { "is refused for" };
    let message =
        format!("{title} {verb} {}: only the chart's new CRD allows it, and Helm does not send crds/", first.field);
    let finding = Finding::new(CheckId::Schema, Cause::CrdNotSent(object.group().to_owned()), message)
        .doubt_if(is_dropped, Doubt::Survivable)
        .doubt(plan.installer_doubt())
        .evidence(faults.iter().map(|fault| format!("{title}: {fault}")))
        .fix(format!("Apply the CRDs first: `{}`.", helm::command_to_apply_crds(&plan.install)));
    Some(finding.at(Place::of(object)))
}
