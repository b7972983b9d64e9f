//! What the server denied in a dry run, and whether it will deny the real thing.

use super::{Subject, policy};
use crate::base::finding::{Cause, CheckId, Doubt, Findings, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::text;
use crate::dry_run::{self, DryRunResult, Reason, Refusal, StandIn, Trial};
use crate::facts;
use crate::k8s::scc;
use crate::k8s::selector::Selector;
use crate::k8s::webhook::{MUTATING, VALIDATING};

pub fn check(subject: &Subject<'_>, findings: &mut Findings) {
    match &subject.trial {
        Ok(trial) => {
            if let DryRunResult::Refused(refusal) = &trial.verdict {
                report(subject, trial, refusal, findings);
            }
            if !trial.is_in_own_namespace() {
                note_unasked_webhooks(subject, Some(dry_run::stand_in_namespace(subject.facts)), findings);
            }
        }
        Err(unknown) if subject.workload.is_some() || unknown.reason == facts::Reason::NotRequested => {
            findings.skip(Unchecked::because(CheckId::Admission, unknown));
        }
        Err(_) => note_unasked_webhooks(subject, None, findings),
    }
}

fn report(subject: &Subject<'_>, trial: &Trial<'_>, refusal: &Refusal, findings: &mut Findings) {
    let (denier, inspect) = match &refusal.reason {
        // In a stand-in namespace other bindings may apply, so the policies are evaluated here instead.
        Reason::Policy(_) if !trial.is_in_own_namespace() => return,
        Reason::Policy(name) => (format!("policy {name}"), policy::inspect(name)),
        Reason::WebhookDenied(name) => {
            (format!("webhook {name}"), "kubectl get validatingwebhookconfigurations".to_owned())
        }
        // The check of OpenShift's constraints judges these for their service account.
        Reason::SecurityContextConstraints if subject.workload.is_some() && is_openshift(subject) => return,
        Reason::SecurityContextConstraints => ("every security constraint".to_owned(), "kubectl get scc".to_owned()),
        Reason::Other => ("the API server".to_owned(), "kubectl apply --dry-run=server".to_owned()),
        _ => return,
    };
    if let Some(doubt) = doubt(subject, trial, refusal) {
        return findings.skip(subject.unchecked(format!("{denier} refused a dry run, but {doubt}")));
    }
    let is_certain = trial.is_in_own_namespace() || holds_in_any_namespace(subject, refusal);
    let cause = match refusal.reason {
        Reason::Other => Cause::of("admission", &[&subject.title()]),
        _ => Cause::of("admission", &[&denier]),
    };
    let place = if is_certain { "" } else { " in a stand-in for the namespace that the install creates" };
    let finding = subject
        .refused(cause, format!("{denier} refuses {}{place}: {}", subject.title(), reason(refusal)))
        .doubt_if(!is_certain, Doubt::PartialView);
    let fix = format!(
        "Change the manifest as the refusal says, or ask the cluster's administrators for an exemption. See: {inspect}"
    );
    findings.add(finding.fix(fix).evidence([format!("{}: {}", subject.title(), refusal.message)]));
}

fn reason(refusal: &Refusal) -> String {
    let after = |marker| refusal.message.split_once(marker).map(|(_, reason)| reason);
    let reason = after("denied the request:").or(after("denied request:")).unwrap_or(&refusal.message);
    // GKE adds who asked to every refusal, whatever its ground.
    let reason = reason.split("Requested by user:").next().unwrap_or_default();
    reason.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_openshift(subject: &Subject<'_>) -> bool {
    subject.facts.discovery().is_ok_and(|served| served.has_group(scc::GROUP))
}

/// Whether a webhook that at most exempts some namespaces has refused, on grounds that name none.
fn holds_in_any_namespace(subject: &Subject<'_>, refusal: &Refusal) -> bool {
    let Reason::WebhookDenied(name) = &refusal.reason else { return false };
    let (grounds, stand_in) = (reason(refusal).to_lowercase(), dry_run::stand_in_namespace(subject.facts));
    let mut words = grounds.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let only_exempts = |webhook: &Value| {
        let selector = Selector::of(&webhook["namespaceSelector"]).unwrap_or_default();
        selector.0.iter().all(|requirement| requirement.accepts(None))
    };
    let configurations = [VALIDATING, MUTATING].map(|kind| subject.facts.list(&kind, None).unwrap_or_default());
    let mut webhooks = configurations.into_iter().flatten().flat_map(|it| it["webhooks"].items());
    !words.any(|word| word == "namespace" || word == stand_in)
        && webhooks.any(|webhook| webhook["name"] == *name && only_exempts(webhook))
}

/// Why the real request may fare better.
fn doubt(subject: &Subject<'_>, trial: &Trial<'_>, refusal: &Refusal) -> Option<&'static str> {
    let grounds = match &refusal.reason {
        Reason::Policy(name) => format!("{} {}", reason(refusal), policy::expressions(subject, name)),
        _ => reason(refusal),
    };
    let is_anywhere = !trial.is_in_own_namespace() && holds_in_any_namespace(subject, refusal);
    let is_named = |it: &StandIn| !(is_anywhere && *it == StandIn::Namespace) && it.is_named_in(&grounds);
    if subject.workload.is_some() && depends_on_user(subject, refusal, &grounds) {
        Some("the verdict depends on who asks, and a controller will ask")
    } else if trial.stand_ins.iter().any(is_named) || awaits_earlier_step(subject, &grounds) {
        Some("the verdict may depend on an object that the install has yet to create")
    } else if is_lifted_by_install(subject, &refusal.reason) {
        Some("the install changes the rule, or what it applies to")
    } else {
        None
    }
}

fn depends_on_user(subject: &Subject<'_>, refusal: &Refusal, grounds: &str) -> bool {
    let names_user = |user: &facts::Identity| !user.username.is_empty() && grounds.contains(&user.username);
    refusal.reason == Reason::SecurityContextConstraints
        || ["userInfo", "authorizer"].iter().any(|word| grounds.contains(word))
        || subject.facts.identity().is_ok_and(names_user)
}

fn awaits_earlier_step(subject: &Subject<'_>, grounds: &str) -> bool {
    if !["not found", "not exist", "no params found", "NotFound"].iter().any(|words| grounds.contains(words)) {
        return false;
    }
    let steps = subject.plan.steps.iter().filter(|step| step.index != subject.step.index).map(|step| &step.object);
    let mut others = steps.chain(subject.plan.earlier.iter());
    others.any(|other| grounds.contains(other.name()) || grounds.contains(other.kind()))
}

fn is_lifted_by_install(subject: &Subject<'_>, reason: &Reason) -> bool {
    match reason {
        Reason::Policy(name) => policy::is_lifted_by_install(subject, name),
        Reason::WebhookDenied(name) => {
            let configurations = [VALIDATING, MUTATING].map(|kind| subject.state.list(&kind, None));
            let [Ok(validating), Ok(mutating)] = configurations else { return false };
            let mut webhooks = validating.into_iter().chain(mutating).flat_map(|it| it["webhooks"].items());
            !webhooks.any(|webhook| webhook["name"] == *name && selects_namespace(subject, webhook))
        }
        _ => false,
    }
}

pub fn selects_namespace(subject: &Subject<'_>, matcher: &Value) -> bool {
    let selector = Selector::of(&matcher["namespaceSelector"]).unwrap_or_default();
    selector.0.is_empty() || subject.namespace_labels().ok().flatten().is_none_or(|labels| selector.matches(&labels))
}

/// Webhooks that will judge the real request, and saw no dry run of it.
fn note_unasked_webhooks(subject: &Subject<'_>, stand_in: Option<&str>, findings: &mut Findings) {
    let Some(configurations) = findings.known(CheckId::Admission, subject.facts.list(&VALIDATING, None)) else {
        return;
    };
    let tried_in = stand_in.and_then(|namespace| subject.state.namespace_labels(namespace).ok());
    let was_asked = |webhook: &Value| {
        tried_in
            .as_ref()
            .is_some_and(|labels| Selector::of(&webhook["namespaceSelector"]).unwrap_or_default().matches(labels))
    };
    let webhooks = configurations.iter().flat_map(|configuration| configuration["webhooks"].items());
    let unasked = webhooks.filter(|webhook| {
        subject.request(subject.object).is_selected_by(webhook)
            && selects_namespace(subject, webhook)
            && !was_asked(webhook)
    });
    let names: Vec<&str> = unasked.map(|webhook| webhook["name"].text()).collect();
    if !names.is_empty() {
        let message = format!(
            "webhook {} cannot be asked about objects whose namespace or kind is still to come",
            text::list(names)
        );
        findings.skip(subject.unchecked(message));
    }
}
