//! Validation without a dry run.

use crate::base::json::Json;
use crate::base::object::Kind;
use crate::cluster::built_in;
use crate::dry_run;
use crate::facts::{Facts, Known, Reason, Source, Unknown};
use crate::k8s::fault::{Fault, Flaw};
use crate::k8s::schema::Schema;
use crate::k8s::{locate, validation};
use crate::knowledge::apis::platforms;
use crate::plan::{Plan, Step};

pub fn faults(plan: &Plan, facts: &Facts, step: &Step) -> Known<Vec<Fault>> {
    Ok(faults_by(schema(plan, facts, step)?, facts, step))
}

pub fn faults_by(schema: Schema, facts: &Facts, step: &Step) -> Vec<Fault> {
    let object = &step.object.body;
    // Anything but a live cluster has had the strings of its custom resources blanked.
    let old = (facts.target.source == Source::Live).then(|| step.live(facts).ok()?).flatten();
    let mut faults = schema.validate(object, old, step.is_server_side());
    if !schema.is_custom() {
        faults.retain(|it| it.flaw != Flaw::UnsupportedValue || !validation::is_dropped(&it.field, minor(facts)));
    }
    if faults.iter().all(|fault| fault.flaw != Flaw::WrongType) {
        for fault in common_faults(facts, step) {
            match faults.iter().position(|known| known.field == fault.field && known.field != "data") {
                // The enum of a type may list values that this field does not take.
                Some(at) if fault.flaw == Flaw::UnsupportedValue && faults[at].flaw == fault.flaw => faults[at] = fault,
                Some(_) => {}
                None => faults.push(fault),
            }
        }
    }
    faults.retain(|fault| !is_supplied_by_old(facts, step, fault));
    faults
}

pub fn common_faults(facts: &Facts, step: &Step) -> Vec<Fault> {
    let faults_of = |object| validation::faults(object, minor(facts), &platforms().aggregated_domains);
    let mut faults = faults_of(&step.object.body);
    faults.retain(|fault| !is_supplied_by_old(facts, step, fault));
    // The server lets an object keep what it already has, though a later rule forbids it.
    if !faults.is_empty()
        && let Ok(Some(old)) = step.live(facts)
    {
        let kept = faults_of(old);
        faults.retain(|fault| !kept.contains(fault));
    }
    faults
}

/// With no version to go by, the newest rules apply, which take the most.
pub fn minor(facts: &Facts) -> u32 {
    facts.minor().unwrap_or(u32::MAX)
}

/// A manifest for an object that exists may leave out what the object has.
fn is_supplied_by_old(facts: &Facts, step: &Step, fault: &Fault) -> bool {
    let Ok(Some(old)) = step.live(facts) else { return false };
    locate::field(old, &fault.field).0.len() > locate::field(&step.object.body, &fault.field).0.len()
}

fn schema<'a>(plan: &'a Plan, facts: &'a Facts<'a>, step: &Step) -> Known<Schema<'a>> {
    let object = &step.object.body;
    let installed_crd = || {
        let resource = step.resource().filter(|resource| !built_in::has_group(&resource.group))?;
        facts.get(&Kind::CRD, None, &resource.crd_name()).ok()?
    };
    let crd = dry_run::new_crd(plan, facts, step).or_else(installed_crd);
    if let Some(schema) = crd.and_then(|crd| Schema::of_crd(crd, object.version())) {
        return Ok(schema);
    }
    Schema::in_document(facts.schema(object.api_version())?, object).ok_or_else(|| {
        let message = format!("there is no schema for {} in {}", object.kind(), object.api_version());
        Unknown::new(Reason::NotRecorded, message, "Run against a cluster that serves it, without --read-only.")
    })
}

/// Says so when the built-in schemas are those of another version than the one asked for.
pub fn stand_in_schemas(facts: &Facts, step: &Step) -> Option<String> {
    let is_built_in = facts.target.source == Source::BuiltIn && built_in::has_group(step.object.group());
    let minor = facts.version().ok().filter(|_| is_built_in)?.minor()?;
    let recorded = built_in::recorded_minor(minor);
    (recorded != minor).then(|| format!("the schemas of Kubernetes 1.{recorded} stand in for those of 1.{minor}"))
}
