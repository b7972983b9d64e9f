//! Whether the image's config lets the container start.

use super::pod::Use;
use super::pull::Answers;
use super::{Gaps, ID, cuda};
use crate::base::finding::{Cause, Doubt, Finding, Findings};
use crate::base::json::{Json, Value};
use crate::facts::image::RegistryAnswer;
use crate::k8s::image::{ImageConfig, UserFault};
use crate::plan::workloads::Controller;

pub fn judge(used: &Use, all: &[Answers], gaps: &mut Gaps, findings: &mut Findings) {
    let mut configs: Vec<(&ImageConfig, &Answers)> = Vec::new();
    for answers in all {
        match &answers.registry {
            Some(Ok(RegistryAnswer::Found { config: Some(config), .. })) => configs.push((config, answers)),
            // The pull is settled, and so has made no note of this.
            Some(Err(unknown)) if answers.is_settled_by_kubelets() && user_matters(used, answers) => {
                used.leave_open(unknown, gaps);
            }
            _ => {}
        }
    }
    let mut report = |fault_in: &dyn Fn(&ImageConfig, &Answers) -> Option<Finding>| {
        let faulty = configs.iter().filter_map(|(config, answers)| Some((fault_in(config, answers)?, answers.nodes)));
        let (faults, nodes): (Vec<Finding>, Vec<&[&Value]>) = faulty.unzip();
        let is_everywhere = faults.len() == all.len();
        let place = |fault| if is_everywhere { used.everywhere(fault) } else { used.on_nodes(fault, &nodes.concat()) };
        findings.found.extend(faults.into_iter().next().map(place));
    };
    report(&|config, answers| wrong_user(used, config).filter(|_| user_matters(used, answers)));
    report(&|config, _| no_command(used, config));
    cuda::judge(used, &configs, gaps, findings);
}

/// OpenShift gives a pod a user of its namespace, and Windows has no user ids.
fn user_matters(used: &Use, answers: &Answers) -> bool {
    let needs = used.pod.needs;
    ImageConfig::user_matters(&used.pod.spec, used.container)
        && answers.platform.is_none_or(|platform| platform.os != "windows")
        && !used.pod.workload.faces_constraints(needs.plan, needs.facts)
}

fn wrong_user(used: &Use, config: &ImageConfig) -> Option<Finding> {
    let (image, user) = (used.spelling, used.pod.workload.title());
    let (message, fix) = match config.user_fault()? {
        UserFault::Root => (
            format!("{image} runs as root, and {user} sets runAsNonRoot"),
            "Set runAsUser to an id that the image can work with, or give the image a numeric USER.".to_owned(),
        ),
        UserFault::Named(name) => (
            format!("{image} runs as the user {name}, a name that the kubelet cannot verify under runAsNonRoot"),
            format!("Set runAsUser to the numeric id of {name}."),
        ),
    };
    let finding = Finding::new(ID, Cause::of("image/user", &[&used.image.to_string()]), message)
        .evidence([format!("The pods of {user} stay in CreateContainerConfigError.")]);
    Some(unless_completed_later(finding.fix(fix), used))
}

fn no_command(used: &Use, config: &ImageConfig) -> Option<Finding> {
    config.leaves_no_command(used.container).then(|| {
        let (name, user) = (used.container["name"].text(), used.pod.workload.title());
        let message = format!("neither {} nor the container {name} of {user} names a command", used.spelling);
        let finding = Finding::new(ID, Cause::of("image/command", &[&used.image.to_string()]), message);
        unless_completed_later(finding.fix("Set the container's `command`, or give the image an ENTRYPOINT."), used)
    })
}

fn unless_completed_later(finding: Finding, used: &Use) -> Finding {
    let is_custom = used.pod.workload.controller == Controller::Custom;
    finding.doubt_for(Doubt::NotModelled, is_custom.then_some("Its operator may still complete the pod."))
}
