//! From troubles to findings: how sure each is, what it says, and what to do.

use std::collections::{BTreeSet, HashSet};

use super::autoscalers::{self, Growth};
use super::unschedulable::{Certainty, Trouble};
use super::{ID, Scene};
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Findings, Place};
use crate::base::group;
use crate::base::text::list_some;
use crate::k8s::fit::{Constraint, Count, Shortfall};
use crate::knowledge::accelerators;
use crate::knowledge::scheduling::SCHEDULING;
use crate::knowledge::signs::any_matches;

/// Troubles that one change would cure.
struct Case<'a> {
    first: &'a Trouble,
    parties: Vec<usize>,
    doubt: Option<Doubt>,
    /// What each of the troubles gives alone.
    parts: Vec<Finding>,
    evidence: Vec<String>,
    nodes: Vec<&'a str>,
}

pub fn report(scene: &Scene, troubles: &[Trouble], findings: &mut Findings) {
    let alone = troubles.iter().map(|trouble| {
        let case = weigh(scene, trouble, findings);
        Case { parts: vec![case.finding(scene, &mut HashSet::new())], ..case }
    });
    let cases = group::merged(alone, Case::shared_cause, |earlier, case| {
        earlier.parties.extend(case.parties);
        earlier.nodes.extend(case.nodes);
        earlier.evidence.extend(case.evidence);
        earlier.parts.extend(case.parts);
    });
    let mut causes = HashSet::new();
    for case in &cases {
        findings.add(case.finding(scene, &mut causes));
    }
}

fn weigh<'a>(scene: &Scene, trouble: &'a Trouble, findings: &mut Findings) -> Case<'a> {
    let shortfall = &trouble.shortfall;
    let mut doubts = doubts(scene, trouble);
    let mut evidence = shortfall.evidence();
    if matches!(trouble.certainty, Certainty::NoOrderWorks | Certainty::Undecided) {
        let Growth { hopes, refusals } = autoscalers::growth(scene, shortfall, findings);
        doubts.extend(hopes);
        evidence.extend(refusals);
    }
    let doubt = match trouble.certainty {
        Certainty::NoOrderWorks => (!doubts.is_empty()).then_some(Doubt::MayBeProvided),
        Certainty::Undecided => Some(Doubt::NotModelled),
        Certainty::NeedsPreemption => Some(Doubt::Survivable),
        Certainty::SomeOrdersFail => Some(Doubt::Timing),
    };
    Case {
        first: trouble,
        parties: trouble.parties.clone(),
        doubt,
        parts: Vec::new(),
        evidence: [doubts, evidence].concat(),
        nodes: shortfall.nodes().collect(),
    }
}

fn doubts(scene: &Scene, trouble: &Trouble) -> Vec<String> {
    let (shortfall, plan) = (&trouble.shortfall, scene.plan);
    let (pending, demand) = (&scene.workloads[shortfall.demand], &scene.demands[shortfall.demand]);
    let mut doubts: Vec<String> =
        trouble.parties.iter().flat_map(|&party| scene.workloads[party].doubts.clone()).collect();
    for constraint in shortfall.removed.keys() {
        let Constraint::Taint(taint) = constraint else { continue };
        let key = taint.split(['=', ':']).next().unwrap_or_default();
        if any_matches(&SCHEDULING.startup_taints, key) {
            doubts.push(format!("a node loses the taint {key} once it has started"));
        } else if !pending.is_admitted && taint.ends_with(":NoSchedule") && demand.footprint.requests.contains(key) {
            doubts.push(format!(
                "the admission plugin ExtendedResourceToleration, if it is on, lets the pods tolerate {key}"
            ));
        }
    }
    if shortfall.awaits_pods && (plan.has_custom_resources() || !plan.earlier.is_empty()) {
        doubts.push("an operator or an earlier install may make the pods that the affinity selects".to_owned());
    }
    if scene.cluster.hosts.is_empty() {
        doubts.push("a platform that makes nodes on demand may have none yet".to_owned());
    }
    doubts
}

impl<'a> Case<'a> {
    /// Equal for workloads that each fail alone, on the same constraint.
    fn shared_cause(&self) -> impl Ord + use<'a> {
        let Trouble { shortfall, parties, certainty } = self.first;
        let constraint = shortfall.nearest.as_ref().map(|miss| &miss.constraint);
        let joint = (parties.len() != 1).then_some(parties);
        (joint, self.doubt.is_some(), *certainty, shortfall.placed > 0, shortfall.old_pods > 0, constraint)
    }

    /// `causes` holds the keys that are taken.
    fn finding(&self, scene: &Scene, causes: &mut HashSet<Cause>) -> Finding {
        let stuck = &scene.workloads[self.first.shortfall.demand];
        let parties = || self.parties.iter().map(|&party| scene.workloads[party].workload);
        let own_cause = || Cause::of("unschedulable", &[&stuck.workload.namespace, &stuck.workload.title()]);
        let cause =
            stuck.vendor.map(|vendor| vendor.cause()).filter(|it| causes.insert(it.clone())).unwrap_or_else(own_cause);
        let check = if stuck.vendor.is_some() { CheckId::Accelerator } else { ID };
        let subject = list_some(parties().map(|workload| workload.title()), 3);
        let message = format!("{}{}", self.headline(scene, &subject), reason(&self.first.shortfall));
        let finding = Finding::new(check, cause, message)
            .doubt(self.doubt)
            .parts(self.parts.clone())
            .evidence(&self.evidence)
            .nodes(self.nodes.iter().copied())
            .places(parties().map(|workload| Place::of(&workload.object)));
        let cited = match &stuck.workload.implied {
            Some(implied) => implied.citation.cite(finding),
            None => finding,
        };
        let advised = match self.other_names(scene) {
            Some((evidence, fix)) => cited.evidence([evidence]).fix(fix),
            None => cited.fix(self.fix()),
        };
        let may_lack_nodes = advised.is_certain() && scene.facts.target.may_lack_nodes;
        advised.doubt_for(Doubt::PartialView, may_lack_nodes.then_some("The dump may not hold every node."))
    }

    /// The devices are there, and a partitioning or sharing setting offers them under another name.
    fn other_names(&self, scene: &Scene) -> Option<(String, String)> {
        let Constraint::AbsentResource(wanted) = &self.first.shortfall.nearest.as_ref()?.constraint else {
            return None;
        };
        let vendor = accelerators::vendor_of(wanted).filter(|vendor| !vendor.naming.is_empty())?;
        let offered = scene.cluster.hosts.iter().flat_map(|host| host.allocatable.iter());
        let names =
            BTreeSet::from_iter(offered.filter(|(name, amount)| vendor.owns(name) && !amount.is_zero()).map(|it| it.0));
        let offer = list_some(&names, 4);
        let fix = format!("Ask for what the nodes offer ({offer}), or change their setting. {}", vendor.naming);
        (!names.is_empty() && !names.contains(wanted.as_str()))
            .then(|| (format!("The nodes offer {offer} instead."), fix))
    }

    fn headline(&self, scene: &Scene, subject: &str) -> String {
        let Trouble { shortfall: Shortfall { demand, placed, wanted, old_pods, .. }, parties, certainty } = self.first;
        let is_single = self.parties.len() == 1;
        match certainty {
            Certainty::NeedsPreemption => {
                format!("there is room for {subject} only if pods of a lower priority are preempted")
            }
            Certainty::Undecided => format!("no order was found that places every pod of {subject}"),
            Certainty::SomeOrdersFail if scene.workloads[*demand].finishes() => {
                format!("pods of {subject} may have to wait for room")
            }
            Certainty::SomeOrdersFail => {
                format!("a pod of {subject} may be left without a node, depending on where others go first")
            }
            Certainty::NoOrderWorks if parties.len() > 1 => format!("{subject} do not fit on the nodes together"),
            Certainty::NoOrderWorks if *old_pods > 0 => {
                format!("the rollout of {subject} stalls, with no node for a new pod while the old ones run")
            }
            Certainty::NoOrderWorks if is_single && matches!(scene.demands[*demand].count, Count::OnEach(_)) => {
                match placed {
                    0 => format!("{subject} can run on none of its nodes"),
                    _ => format!("{subject} cannot run on {} of its {wanted} nodes", wanted - placed),
                }
            }
            Certainty::NoOrderWorks if *placed > 0 && is_single => {
                format!("the nodes take only {placed} of the {wanted} pods of {subject}")
            }
            Certainty::NoOrderWorks if *placed > 0 => format!("the nodes take only some of the pods of {subject}"),
            Certainty::NoOrderWorks => format!("no node can run {subject}"),
        }
    }

    fn fix(&self) -> String {
        let advice = self.first.shortfall.advice();
        match self.first.shortfall.old_pods {
            0 => advice,
            _ => format!(
                "Let old pods go first, with `maxUnavailable: 1` and `maxSurge: 0` in the update strategy, \
                 or make room. {advice}"
            ),
        }
    }
}

fn reason(shortfall: &Shortfall) -> String {
    let Some(miss) = &shortfall.nearest else { return ": the cluster has no node".to_owned() };
    match &miss.constraint {
        Constraint::NodeName(name) => format!(": there is no node {name}"),
        Constraint::Selector(label) => format!(": none has the label {label}"),
        Constraint::NodeAffinity(terms) => format!(": none matches the node affinity {terms}"),
        Constraint::AbsentResource(name) => format!(": {name} is not on offer"),
        constraint => format!(" ({}: {constraint})", list_some(&shortfall.removed[constraint], 2)),
    }
}
