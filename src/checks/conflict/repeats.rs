//! Objects that one Helm install creates twice.

use std::collections::HashMap;

use super::{Existing, ID};
use crate::base::finding::{Cause, Finding};
use crate::base::json::Json;
use crate::facts::Facts;
use crate::installer::Installer;
use crate::installer::helm::history;
use crate::plan::identity;
use crate::plan::{Phase, Plan, Step};

pub fn faults(plan: &Plan, facts: &Facts, existing: &[Existing]) -> Vec<Finding> {
    // Once Helm adopts anything, it looks before it creates.
    let adopts = plan.is_upgrade || existing.iter().any(|(step, _)| step.phase == Phase::Main);
    let lasting = plan.steps.iter().filter(|step| step.phase <= Phase::Main && !step.apply.is_deleted_on_success);
    let mut seen = HashMap::new();
    let mut findings = Vec::new();
    for second in lasting.filter(|step| !step.object.name().is_empty()) {
        let Some(first) = seen.insert(identity(&second.object.body), second) else { continue };
        let fails = match first.phase {
            // Helm checks who owns its templates' objects after it has sent `crds/`, which it does not mark.
            Phase::Crds => !plan.install.options.take_ownership && first.live(facts) == Ok(None),
            // Helm 3 stops at an object that has appeared since it looked, unless the last revision holds it.
            _ if adopts && plan.install.installer == Installer::Helm3 => {
                second.live(facts) == Ok(None)
                    && history::stored_object(&plan.install, facts, &second.object.body) == Ok(None)
            }
            _ => !adopts && !second.is_server_side(),
        };
        if fails && second.phase == Phase::Main {
            findings.push(report(plan, first, second));
        }
    }
    findings
}

fn report(plan: &Plan, first: &Step, second: &Step) -> Finding {
    let title = second.object.title();
    let (message, fix) = match first.phase {
        Phase::Namespace => (
            format!("--create-namespace creates {title}, and Helm then cannot create the chart's"),
            "Take the Namespace out of the chart.",
        ),
        Phase::Crds => (
            format!("the chart holds {title} in crds/ and in templates/, and Helm refuses to adopt the first"),
            "Keep it in one of the two folders, or install with --skip-crds.",
        ),
        _ => (
            format!("the chart holds {title} twice, and Helm cannot create the second"),
            "Remove or rename one of them.",
        ),
    };
    Finding::new(ID, Cause::of_object("exists", &second.object.body), message)
        .doubt(plan.installer_doubt())
        .fix(fix)
        .places([second, first].into_iter().filter_map(Step::place))
}
