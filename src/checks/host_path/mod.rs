mod creators;
mod moved;
mod read_only;
mod requirement;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::requirement::{Requirement, Requirer};
use super::Check;
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Gaps};
use crate::base::json::{Json, Value};
use crate::base::text;
use crate::facts::{Facts, Reason};
use crate::knowledge::distribution;
use crate::plan::Plan;

const ID: CheckId = CheckId::HostPath;

pub const CHECK: Check = Check {
    id: ID,
    summary: "Each mounted host path exists, with the right type, on the nodes where the pod can land",
    manual: include_str!("../host_path.md"),
    run,
};

/// A requirement, and the nodes that do not meet it.
struct Unmet<'a> {
    requirement: &'a Requirement<'a>,
    nodes: Vec<&'a Value>,
}

fn run(plan: &Plan, facts: &Facts, findings: &mut Findings) {
    let requirers = requirement::gather(plan, facts, findings);
    moved::check(plan, facts, findings);
    // Each batch of paths starts pods on the nodes, so all are asked for in one round.
    if facts.is_waiting() {
        return;
    }
    let mut gaps = Gaps::of(ID);
    for requirer in &requirers {
        judge(requirer, facts, &mut gaps, findings);
        read_only::judge(requirer, facts, findings);
    }
    gaps.report(findings);
}

fn judge(requirer: &Requirer, facts: &Facts, gaps: &mut Gaps, findings: &mut Findings) {
    let (mut faults, mut unasked) = (Vec::new(), BTreeSet::new());
    for requirement in &requirer.requirements {
        let mut nodes = Vec::new();
        for &node in &requirer.nodes {
            match requirement.is_met(node, facts) {
                Ok(true) => {}
                Ok(false) => nodes.push(node),
                // It is nearly always met, so only a look that was asked for and failed deserves a word.
                Err(unknown) if requirement.allows_absence() && !unknown.reason.is_failure() => {}
                Err(unknown) => {
                    unasked.extend((unknown.reason != Reason::Unreachable).then(|| node.name()));
                    gaps.note(&unknown, requirement.path(), &requirement.place).nodes.insert(node.name().to_owned());
                }
            }
        }
        faults.extend((!nodes.is_empty()).then_some(Unmet { requirement, nodes }));
    }
    if faults.is_empty() && !unasked.is_empty() {
        findings.found.extend(singled_out(requirer, unasked));
    }
    let (doubtful, certain): (Vec<Unmet>, Vec<Unmet>) =
        faults.into_iter().partition(|it| it.requirement.creator.is_some());
    for faults in [certain, doubtful] {
        findings.found.extend((!faults.is_empty()).then(|| report(requirer, &faults)));
    }
}

fn report(requirer: &Requirer, faults: &[Unmet]) -> Finding {
    let bad: BTreeSet<&str> = faults.iter().flat_map(|fault| &fault.nodes).map(|node| node.name()).collect();
    let creator = faults.iter().find_map(|fault| fault.requirement.creator.as_deref());
    let blocks = requirer.needs_every_node || bad.len() == requirer.nodes.len();

    let phrases: BTreeSet<String> = faults.iter().map(|fault| fault.requirement.fault()).collect();
    let message = format!("{} on {}", text::list_some(&phrases, 3), share(&bad, requirer));
    let consequence = match creator {
        Some(creator) => format!("{} cannot start there until it exists; {creator} may create it.", requirer.title),
        None if blocks => format!("{} cannot start there.", requirer.title),
        None => format!("{} cannot start if it lands there.", requirer.title),
    };
    let details = faults.iter().filter(|fault| phrases.len() > 4 || fault.nodes.len() < bad.len()).map(|fault| {
        format!("{} on {}", fault.requirement.fault(), text::list_some(fault.nodes.iter().map(|node| node.name()), 3))
    });
    let cause = Cause::of("host-path", &[&Vec::from_iter(phrases.iter().map(String::as_str)).join(",")]);
    let finding = Finding::new(ID, cause, message)
        .doubt_if(!blocks, Doubt::SomeNodes)
        .doubt_if(creator.is_some(), Doubt::MayBeProvided)
        .evidence(std::iter::once(consequence).chain(details))
        .nodes(bad)
        .places(faults.iter().map(|fault| fault.requirement.place.clone()));
    match &requirer.citation {
        Some(citation) => citation.cite(finding),
        None => finding.fix(fix(faults)),
    }
}

/// `node a`, or `2 of 3 nodes`.
fn share(nodes: &BTreeSet<&str>, requirer: &Requirer) -> String {
    match (nodes.first(), requirer.nodes.len()) {
        (Some(only), 1) => format!("node {only}"),
        (_, all) => format!("{} of {all} nodes", nodes.len()),
    }
}

fn fix(faults: &[Unmet]) -> String {
    let moved = faults.iter().find_map(|Unmet { requirement, nodes }| {
        let (distribution, node) = nodes.iter().find_map(|node| Some((distribution::distribution(node)?, node)))?;
        let place = distribution.place_of(node, requirement.path())?;
        Some(format!("On {} it is at {place}: set the volume's path to that.", distribution.name))
    });
    moved.unwrap_or_else(|| {
        "Correct the volume's path or type, create the path on those nodes, or keep the pod off them with a nodeSelector."
            .to_owned()
    })
}

/// A rule names these paths because they are often missing, so not having looked deserves more than a note.
fn singled_out(requirer: &Requirer, nodes: BTreeSet<&str>) -> Option<Finding> {
    let citation = requirer.citation.as_ref().filter(|citation| citation.is_grave)?;
    let needed = requirer.requirements.iter().filter(|requirement| !requirement.allows_absence());
    let paths = text::list(needed.clone().map(Requirement::path));
    let message = format!("{} needs {paths} on {}, which was not checked", citation.product, share(&nodes, requirer));
    let places = needed.map(|requirement| requirement.place.clone());
    let finding = Finding::new(ID, Cause::Rule(citation.rule.clone()), message)
        .doubt(Doubt::PartialView)
        .nodes(nodes)
        .places(places);
    Some(citation.cite(finding).fix(format!("Check with --probe-hosts. Where a path is missing: {}", citation.fix)))
}
