//! Whether the nodes get the image. Where a kubelet has tried, its word stands over the registry's.

use super::pod::Use;
use super::{Gaps, ID};
use crate::base::finding::{Cause, Doubt, Finding, Findings};
use crate::base::json::{Json, Value};
use crate::base::{group, text};
use crate::facts::image::{Access, ImageLookup, ImagePull, KubeletAnswer, RegistryAnswer};
use crate::facts::{Known, Reason, Unknown};
use crate::k8s::image::{Platform, PullPolicy, Reference, is_listed_by};
use crate::k8s::node_filter::is_ready;
use crate::knowledge::distribution::is_virtual;
use crate::knowledge::image_sources::IMAGE_SOURCES;
use crate::knowledge::scheduling::SCHEDULING;
use crate::plan::needs::Needs;

/// What is known of one image on the nodes of one platform.
pub struct Answers<'a> {
    pub platform: Option<&'a Platform>,
    pub nodes: &'a [&'a Value],
    pub registry: Option<Known<&'a RegistryAnswer>>,
    pools: Vec<Pool<'a>>,
}

/// Nodes that are taken to pull alike, and the answer of the one that tried.
struct Pool<'a> {
    nodes: Vec<&'a Value>,
    tried_on: &'a Value,
    answer: Known<&'a KubeletAnswer>,
}

impl Answers<'_> {
    pub fn is_settled_by_kubelets(&self) -> bool {
        !self.pools.is_empty() && self.pools.iter().all(|pool| pool.answer.is_ok())
    }
}

pub fn ask<'a>(used: &Use<'a>) -> Vec<Answers<'a>> {
    let (pod, facts) = (used.pod, used.pod.needs.facts);
    let sources = facts.target.images;
    let answers = pod.nodes.iter().map(|(platform, nodes)| {
        let lookup =
            || ImageLookup { image: used.image.clone(), platform: platform.clone(), secrets: pod.secrets.clone() };
        // What the registry has says nothing of an image that is never pulled.
        let registry = (sources.registries && used.policy != PullPolicy::Never).then(|| facts.image(lookup()));
        let pools = if sources.kubelets { ask_pools(used, nodes) } else { Vec::new() };
        Answers { platform: platform.as_ref(), nodes, registry, pools }
    });
    answers.collect()
}

fn ask_pools<'a>(used: &Use<'a>, nodes: &[&'a Value]) -> Vec<Pool<'a>> {
    let pod = used.pod;
    let usable = nodes.iter().filter(|node| is_ready(node) && !is_virtual(node));
    let pools = group::by_key(usable.map(|&node| (SCHEDULING.pool_of(node), node)));
    let ask = |nodes: Vec<&'a Value>| {
        let must_pull = |node: &&Value| used.policy == PullPolicy::Always || !is_listed_by(node, &used.image);
        let pulling = Vec::from_iter(nodes.iter().copied().filter(must_pull));
        let Some(&tried_on) = pulling.first() else {
            return Pool { tried_on: nodes[0], nodes, answer: Ok(&KubeletAnswer::OnTheNode) };
        };
        let answer = pod.needs.facts.pull(ImagePull {
            image: used.spelling.to_owned(),
            policy: used.policy,
            node: tried_on.name().to_owned(),
            namespace: pod.namespace.clone(),
            service_account: pod.service_account.clone(),
            secrets: pod.secrets.clone(),
        });
        Pool { nodes: pulling, tried_on, answer }
    };
    pools.into_values().map(ask).collect()
}

pub fn judge(used: &Use, all: &[Answers], gaps: &mut Gaps, findings: &mut Findings) {
    let (mut faults, mut failing): (Vec<Finding>, Vec<&Value>) = (Vec::new(), Vec::new());
    for answers in all {
        for Pool { nodes, tried_on, answer } in &answers.pools {
            match answer {
                Ok(KubeletAnswer::OnTheNode) => {}
                Ok(KubeletAnswer::Failed(cause)) => {
                    faults.push(failed_pull(used, tried_on, cause));
                    failing.extend(nodes);
                }
                Err(unknown) => used.leave_open(unknown, gaps),
            }
        }
        if answers.pools.is_empty() && answers.registry.is_none() {
            used.leave_open(&nobody_to_ask(used), gaps);
        }
        let kubelet_has_failed = answers.pools.iter().any(|pool| matches!(pool.answer, Ok(KubeletAnswer::Failed(_))));
        if let Some(fault) = by_registry(used, answers, gaps, findings).filter(|_| !kubelet_has_failed) {
            faults.push(fault);
            failing.extend(answers.nodes);
        }
    }
    let is_everywhere = all.iter().all(|answers| matches!(answers.registry, Some(Ok(RegistryAnswer::NotFound))))
        && all.iter().all(|answers| answers.pools.is_empty());
    for fault in faults {
        findings.add(if is_everywhere { used.everywhere(fault) } else { used.on_nodes(fault, &failing) });
    }
}

fn nobody_to_ask(used: &Use) -> Unknown {
    match used.pod.needs.facts.target.images.kubelets {
        true => Unknown::new(Reason::NotModelled, "no ready node is known on which to try it", "Add --check-images."),
        false => {
            Unknown::new(Reason::NotRequested, "it is never pulled, so only a node can tell", "Add --probe-images.")
        }
    }
}

fn by_registry(used: &Use, answers: &Answers, gaps: &mut Gaps, findings: &mut Findings) -> Option<Finding> {
    let (image, needs) = (used.spelling, used.pod.needs);
    let wanted = answers.platform.map_or("any platform".to_owned(), Platform::to_string);
    let other_build =
        "Build it for that platform too, or keep the pod off those nodes by the label kubernetes.io/arch.";
    let fault = match answers.registry.as_ref()? {
        Ok(RegistryAnswer::BuiltFor(built)) => {
            let finding = about(&used.image, format!("{image} is built only for {built}, and the node is {wanted}"))
                .evidence(["It has no index, so it is pulled and then fails with `exec format error`."])
                .fix(other_build);
            let emulator = answers.nodes.iter().find_map(|node| IMAGE_SOURCES.local_cluster(node));
            let may_emulate = emulator.map(|name| format!("The nodes of {name} may emulate that CPU."));
            return Some(finding.doubt_for(Doubt::NotModelled, may_emulate));
        }
        _ if answers.is_settled_by_kubelets() => return None,
        Ok(RegistryAnswer::Found { access, .. }) => {
            judge_access(used, *access, gaps, findings);
            return None;
        }
        Ok(RegistryAnswer::NotFound) => not_found(image, &used.image),
        Ok(RegistryAnswer::NotInIndex(offered)) => about(&used.image, format!("{image} has no build for {wanted}"))
            .evidence(
                (!offered.is_empty())
                    .then(|| format!("It has {}.", text::list(offered.iter().map(Platform::to_string)))),
            )
            .fix(other_build),
        Ok(RegistryAnswer::Incomplete) => {
            about(&used.image, format!("{image} names a build for {wanted}, which the registry does not hold"))
                .fix("Push or copy the image again with all its platforms. A clean-up of untagged manifests does this.")
        }
        Err(unknown) => {
            used.leave_open(unknown, gaps);
            return None;
        }
    };
    Some(unless_had_otherwise(fault, &used.image, answers.nodes, needs))
}

fn judge_access(used: &Use, access: Access, gaps: &mut Gaps, findings: &mut Findings) {
    match access {
        Access::AsThePod => {}
        Access::DespiteTheSecret if !used.pod.awaits_secret => {
            let message =
                format!("{} refuses the pull secret with which {} is pulled", used.image.registry, used.spelling);
            let finding = about(&used.image, message)
                .doubt_because(Doubt::PartialView, "The image exists, and the nodes may have credentials of their own.")
                .fix("Put a valid login into the pull secret. --probe-images tells whether the nodes get it anyway.");
            findings.add(used.everywhere(finding));
        }
        _ => {
            let message = "it was found only with this machine's login, and the nodes may have none";
            used.leave_open(&Unknown::new(Reason::NotRequested, message, "Add --probe-images."), gaps);
        }
    }
}

fn about(image: &Reference, message: String) -> Finding {
    Finding::new(ID, Cause::of("image", &[&image.to_string()]), message)
}

pub fn not_found(spelling: &str, image: &Reference) -> Finding {
    about(image, format!("{spelling} does not exist in the registry {}", image.registry))
        .fix("Correct the name or the tag, or push the image.")
}

/// The registry that this machine reaches is not the only place from which a node can get an image.
pub fn unless_had_otherwise(finding: Finding, image: &Reference, nodes: &[&Value], needs: &Needs) -> Finding {
    let cached = nodes.iter().find(|node| is_listed_by(node, image));
    let cached = cached.map(|node| format!("Node {} has a copy, or a mirror that gave it one.", node.name()));
    let local = nodes.iter().find_map(|node| IMAGE_SOURCES.local_cluster(node));
    let local = local.map(|name| format!("On {name}, images are often loaded by hand."));
    let mirrored = IMAGE_SOURCES.mirrors.iter().find_map(|mirror| {
        let declared = needs.plan.finished(needs.facts).list_known(&mirror.kind(), None);
        let object = declared.into_iter().find(|object| mirror.declares_mirror(object, image))?;
        Some(format!("{} declares a mirror for it.", object.title()))
    });
    let reason = cached.or(mirrored).or(local).map(|reason| format!("{reason} --probe-images asks the nodes."));
    finding.doubt_for(Doubt::MayBeProvided, reason)
}

fn failed_pull(used: &Use, node: &Value, cause: &str) -> Finding {
    let lower = cause.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let finding = about(&used.image, format!("{} cannot be pulled on node {}", used.spelling, node.name()))
        .evidence([format!("The kubelet says: {cause}")]);
    if says(&["too many requests", "toomanyrequests", "service unavailable", "bad gateway", "internal server error"]) {
        finding
            .doubt(Doubt::Timing)
            .fix("The registry is busy or limits its rate. Pull with an account, or from a mirror.")
    } else if says(&["unauthorized", "authorization failed", "denied", "forbidden", "no basic auth", "authentication"])
    {
        let tried = match used.pod.secret_names.as_slice() {
            [] => "The pod has no pull secret.".to_owned(),
            names => format!("It was tried with the pull secret {}.", text::list(names)),
        };
        let fix =
            "Check the name, and put a valid login for that registry into a Secret that `imagePullSecrets` lists.";
        let untried = used.pod.awaits_secret.then_some("Its pull secret could not be tried before the install.");
        finding.evidence([tried]).fix(fix).doubt_for(Doubt::MayBeProvided, untried)
    } else if says(&["no match for platform", "no matching manifest", "for architecture"]) {
        let platform = Platform::of_node(node).map_or("the node's platform".to_owned(), |it| it.to_string());
        finding.fix(format!("Build it for {platform} too, or keep the pod off such nodes."))
    } else if used.policy == PullPolicy::Never {
        finding.fix("Load the image onto the nodes, or set `imagePullPolicy` to IfNotPresent.")
    } else if says(&["not found", "manifest unknown", "name unknown"]) {
        finding.fix("Correct the name or the tag, or push the image to the registry or to the nodes' mirror.")
    } else {
        finding
            .fix("Copy the image to the nodes' mirror, or mend their way to the registry: DNS, proxy, firewall and CA.")
    }
}
