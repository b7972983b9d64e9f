//! Failures in an accelerator's stack. The lowest on a node explains those above it, such as the pods that wait in
//! `Init` for the driver.

use std::cmp::Reverse;

use super::cause::Cause;
use crate::base::finding::{Severity, StackLink};
use crate::knowledge::accelerators;
use crate::knowledge::signs::any_matches;

/// What a container runtime says of any pod whose node lacks the vendor's runtime.
const RUNTIME_REFUSALS: [&str; 2] = ["runtime-handler-missing", "container-not-started"];

pub fn keep_lowest(mut causes: Vec<Cause>) -> Vec<Cause> {
    let mut order: Vec<usize> = (0..causes.len()).collect();
    order.sort_by_cached_key(|&at| {
        let cause = &causes[at];
        let is_waiting = cause.signature.breaks.is_some() && cause.is_consequence();
        (link_of(cause).map(|(_, link)| link).ok_or(()), is_waiting, Reverse(cause.weight()), cause.signature.rank())
    });
    let (mut lowest, mut is_explained) = (Vec::<usize>::new(), vec![false; causes.len()]);
    for at in order {
        match lowest.iter().find(|&&lower| explains(&causes[lower], &causes[at])) {
            Some(&lower) => {
                let consequence = causes[at].clone();
                causes[lower].explain(&consequence);
                is_explained[at] = true;
            }
            None => lowest.extend(link_of(&causes[at]).map(|_| at)),
        }
    }
    causes.into_iter().zip(is_explained).filter(|(_, is_explained)| !is_explained).map(|(cause, _)| cause).collect()
}

/// A driver or toolkit pod that is only slow. Building a driver takes minutes, in which the pods above it are refused.
pub fn is_coming_up(cause: &Cause) -> bool {
    cause.patience().is_none() && matches!(link_of(cause), Some((_, StackLink::Driver | StackLink::Runtime)))
}

/// The accelerator and the link, by the signature or else by the workload that failed.
fn link_of(cause: &Cause) -> Option<(&'static str, StackLink)> {
    let stated = cause.signature.breaks.as_ref().map(|(accelerator, link)| (accelerator.as_str(), *link));
    stated.or_else(|| {
        let workload = cause.workload()?;
        accelerators::vendors().iter().find_map(|vendor| {
            let (link, _) = vendor.stack.workloads.iter().find(|(_, names)| any_matches(names, workload))?;
            Some((vendor.name.as_str(), *link))
        })
    })
}

fn explains(lower: &Cause, upper: &Cause) -> bool {
    let (here, there) = (lower.fields.all("node"), upper.fields.all("node"));
    let shares_node = here.is_empty() || there.is_empty() || here.iter().any(|node| there.contains(node));
    let is_refusal = RUNTIME_REFUSALS.iter().any(|signature| upper.is(signature));
    let is_same_workload = lower.workload() == upper.workload() || lower.workload().is_none();
    let follows = match (link_of(lower), link_of(upper)) {
        (Some((vendor, _)), Some((other, _))) if vendor != other => false,
        // An operand's own trouble, such as an image that cannot be pulled, stays when the driver is mended.
        (Some((_, below)), Some((_, above))) => {
            is_refusal
                || upper.is_consequence()
                || upper.signature.breaks.is_some() && (below < above || is_same_workload)
        }
        _ => is_refusal && is_same_workload && lower.signature.breaks.is_some(),
    };
    follows && shares_node && lower.severity() != Severity::Warning
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::time::Duration;

    use super::*;
    use crate::base::finding::Doubt;
    use crate::diagnose::Diagnosis;
    use crate::diagnose::live::Surveyed;

    use crate::diagnose::signature::{SIGNATURES, Signature};
    use crate::diagnose::wait::{Clocks, Wait};
    use crate::knowledge::accelerators::vendor_named;
    use crate::knowledge::catalog::Catalog;

    #[test]
    fn signatures_name_accelerators_of_the_table() {
        let named = SIGNATURES.iter().filter_map(|signature| signature.breaks.as_ref());
        assert_eq!(named.map(|(name, _)| name).find(|name| vendor_named(name).is_none()), None);
    }

    #[test]
    fn a_wait_outlasts_the_refusals_while_the_driver_is_built() {
        let of = |signature, object| Cause::named(signature, &[("object", object)]);
        let after_ten_minutes = |beside: Cause| {
            let refused = of("runtime-handler-missing", "DaemonSet nvidia-device-plugin-daemonset");
            let surveyed = Surveyed { causes: vec![refused, beside], is_found: true, ..Surveyed::default() };
            let mut clocks = Clocks::default();
            clocks.judge(&surveyed, Duration::ZERO);
            clocks.judge(&surveyed, Duration::from_secs(600))
        };
        let slow = |object| Cause { doubt: Some(Doubt::Harmless), ..of("not-ready", object) };
        assert_eq!(after_ten_minutes(slow("DaemonSet nvidia-driver-daemonset")), Wait::Following);
        assert_eq!(after_ten_minutes(slow("DaemonSet nvidia-container-toolkit-daemonset")), Wait::Following);
        assert!(matches!(after_ten_minutes(slow("Deployment web")), Wait::Failed(_)));
        assert!(matches!(after_ten_minutes(of("nouveau", "DaemonSet nvidia-driver-daemonset")), Wait::Failed(_)));
    }

    #[test]
    fn each_accelerator_signature_has_a_healthy_look_alike() {
        let table: Vec<Signature> =
            serde_yaml::from_str(include_str!("../../rules/accelerator-signatures.yaml")).unwrap();
        let logs: BTreeMap<String, String> =
            serde_yaml::from_str(include_str!("../../testdata/logs/accelerator-look-alikes.yaml")).unwrap();
        assert_eq!(BTreeSet::from_iter(table.iter().map(|it| &it.id)), logs.keys().collect());

        let mut diagnosis = Diagnosis::new(Catalog::built_in());
        let mut alarms = Vec::new();
        for (id, log) in &logs {
            diagnosis.forget_logs();
            diagnosis.add_log("healthy.log", log);
            let found = crate::diagnose::no_cluster().settle(|facts| diagnosis.run(None, facts)).found;
            alarms.extend(found.iter().filter(|it| it.severity() > Severity::Info).map(|it| (id, it.message.clone())));
        }
        assert_eq!(alarms, []);
    }
}
