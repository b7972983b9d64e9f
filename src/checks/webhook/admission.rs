//! Admission webhooks that fail closed, and the objects and pods of the install that they catch.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::backend::{self, Outage, Repair};
use super::{ID, refused};
use crate::base::finding::{Cause, Doubt, Finding, Findings, Place};
use crate::base::group;
use crate::base::json::{Json, Value, json};
use crate::base::object::Kind;
use crate::base::text::shell_word;
use crate::facts::{Known, Reason, Unknown};
use crate::k8s::change;
use crate::k8s::selector::Selector;
use crate::k8s::webhook::{MUTATING, Request, VALIDATING, fails_closed, lists_resource};
use crate::plan::needs::{Needs, Revision};
use crate::plan::workloads::Controller;
use crate::plan::{self, Phase, State, Step, Workload};

pub fn check(needs: &Needs, findings: &mut Findings) {
    let workloads = || needs.workloads().filter(|workload| workload.controller != Controller::Pod);
    // Most installs meet no webhook, and need neither.
    let made = LazyCell::new(|| Vec::from_iter(workloads().map(|workload| (workload, made_for(workload)))));
    let made_resources: LazyCell<HashSet<_>, _> = LazyCell::new(|| {
        made.iter().flat_map(|(_, objects)| objects).map(|(object, plural)| (object.group(), *plural)).collect()
    });
    let steps = needs.plan.steps.iter();
    let by_resource =
        group::by_key(steps.filter_map(|step| step.resource().map(|it| ((&*it.group, &*it.plural), step))));
    for kind in &[MUTATING, VALIDATING] {
        let live = findings.known(ID, needs.facts.list(kind, None));
        if live.is_none() {
            findings.found.extend(needs.plan.steps.iter().filter_map(|step| refused::of_step(needs, step, None)));
            findings.found.extend(workloads().filter_map(|workload| refused::of_workload(needs, workload, None)));
        }
        for configuration in needs.revisions(kind, None, live.unwrap_or_default()) {
            for webhook in configuration.object["webhooks"].items().iter().filter(|webhook| fails_closed(webhook)) {
                let hook = Hook { needs, configuration: &configuration, webhook };
                let lists_what_controllers_make = made_resources.iter().any(|resource| hook.lists(resource));
                let concerned = by_resource.iter().filter(|(resource, _)| hook.lists(resource)).map(|(_, steps)| steps);
                let mut steps: Vec<&Step> = concerned.flatten().copied().collect();
                steps.sort_by_key(|step| step.index);
                let on_objects = steps.into_iter().map(|step| hook.on_step(step));
                let workloads = if lists_what_controllers_make { &made[..] } else { &[] };
                let on_pods = workloads.iter().map(|(workload, objects)| hook.on_workload(workload, objects));
                on_objects.chain(on_pods).for_each(|fault| findings.judge(ID, fault));
            }
        }
    }
}

pub fn cause(webhook: &str) -> Cause {
    Cause::of("webhook", &[webhook])
}

/// What controllers create for a workload, each with its plural.
fn made_for(workload: &Workload) -> Vec<(Value, &'static str)> {
    let metadata = &workload.first_pod()["metadata"];
    let mut made = vec![(workload.first_pod().clone(), "pods")];
    match workload.controller {
        Controller::Deployment => {
            made.push((json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": metadata}), "replicasets"))
        }
        Controller::CronJob => {
            made.push((json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata}), "jobs"))
        }
        _ => {}
    }
    made.extend(
        plan::claims::from_templates(workload).into_iter().take(1).map(|(claim, _)| (claim, "persistentvolumeclaims")),
    );
    made
}

struct Hook<'a> {
    needs: &'a Needs<'a>,
    configuration: &'a Revision<'a>,
    webhook: &'a Value,
}

impl<'a> Hook<'a> {
    /// A quick test that spares most pairs of a webhook and an object the full one.
    fn lists(&self, (group, plural): &(&str, &str)) -> bool {
        self.webhook["rules"].items().iter().any(|rule| lists_resource(rule, group, plural))
    }

    fn on_step(&self, step: &Step) -> Known<Option<Finding>> {
        let Needs { plan, facts, .. } = *self.needs;
        let Some(resource) = step.resource().filter(|_| self.configuration.in_force.contains(&step.index)) else {
            return Ok(None);
        };
        let object = &step.object.body;
        let create = Request { object, old_object: None, plural: &resource.plural, namespace: object.namespace() };
        let may_catch =
            [create, Request { old_object: Some(object), ..create }].iter().any(|it| it.is_selected_by(self.webhook));
        let Some(outage) = self.outage_if(may_catch)? else {
            return Ok(self.if_asked(may_catch).and_then(|own| refused::of_step(self.needs, step, Some(own))));
        };

        let is_new = step.apply.is_always_created && step.apply.frees_name && step.phase != Phase::Namespace;
        let old_object = if is_new { None } else { step.live(facts)? };
        let caught = self.catches(Request { old_object, ..create }, plan.before(step, facts))?;
        if !caught || outage.is_over_at(plan, step) {
            return Ok(None);
        }
        let differs = |live| change::differs(plan.as_recorded(facts, step), live);
        let may_be_spared =
            step.phase != Phase::ReleaseRecord && !step.is_server_side() && !old_object.is_none_or(differs);
        let unsent = may_be_spared.then(|| format!("{} looks unchanged, in which case it is not sent", step.title()));
        let finding = self.report(&outage, &step.title(), step.place()).doubt(outage.doubt_at(plan, step));
        let finding = finding.doubt(plan.doubt_of_record(step)).doubt_for(Doubt::PartialView, unsent);
        Ok(Some(finding.follows_from(Cause::namespace_of(object))))
    }

    fn on_workload(&self, workload: &Workload, made: &[(Value, &str)]) -> Known<Option<Finding>> {
        let (plan, state) = (self.needs.plan, workload.settled(self.needs.plan, self.needs.facts));
        let step = &plan.steps[workload.step];
        let requests = made.iter().map(|(object, plural)| Request {
            object,
            old_object: None,
            plural,
            namespace: Some(&workload.namespace),
        });
        let selected: Vec<_> = requests.filter(|request| request.is_selected_by(self.webhook)).collect();
        let may_catch = !selected.is_empty() && self.configuration.in_force.contains(&step.awaited_after);
        let Some(outage) = self.outage_if(may_catch)? else {
            return Ok(self.if_asked(may_catch).and_then(|own| refused::of_workload(self.needs, workload, Some(own))));
        };
        let is_backend = matches!(outage.repair, Repair::By(backend) if std::ptr::eq(backend, workload));
        // Controllers try again until the backend is up.
        if !is_backend && matches!(outage.repair, Repair::By(backend) if backend.step < step.awaited_after) {
            return Ok(None);
        }
        let verdicts: Known<Vec<bool>> = selected.iter().map(|request| self.catches(*request, state)).collect();
        let Some(caught) = verdicts?.iter().position(|caught| *caught) else { return Ok(None) };
        let caught = format!("the {} of {}", selected[caught].plural, workload.title());
        let mut finding = self.report(&outage, &caught, Some(Place::of(&workload.object)));
        if is_backend {
            finding.message =
                format!("webhook {} blocks its own backend, {}, from starting", self.name(), workload.title());
            finding.fix =
                "Exempt the backend with a namespaceSelector or an objectSelector, or set failurePolicy: Ignore."
                    .into();
        }
        let Revision { sent_by, live, .. } = self.configuration;
        let is_a_race = sent_by.is_some_and(|sent| sent.index > step.index) && live.is_none();
        let race = format!("the webhook is sent after {}, whose first pods may get ahead of it", workload.title());
        let finding = finding.doubt_if(!is_a_race && matches!(outage.repair, Repair::Perhaps), Doubt::MayBeProvided);
        Ok(Some(self.needs.at_stake(workload, finding.doubt_for(Doubt::Timing, is_a_race.then_some(race)))))
    }

    /// The webhook, if a dry run calls this very one. One with a ready backend can still fail, as on an expired certificate.
    fn if_asked(&self, may_catch: bool) -> Option<&Value> {
        let Revision { object, live, .. } = *self.configuration;
        live.filter(|live| may_catch && !change::differs(&object["webhooks"], &live["webhooks"])).map(|_| self.webhook)
    }

    /// The backend is looked up only for a webhook that the install concerns.
    fn outage_if(&self, may_catch: bool) -> Known<Option<Outage<'a>>> {
        let client = &self.webhook["clientConfig"];
        let is_callable = self.needs.facts.target.can_send && self.if_asked(true).is_some();
        if may_catch && client["url"].is_string() && !is_callable {
            let message = format!("webhook {} has a URL, so only a dry run shows whether it answers", self.name());
            return Err(Unknown::new(
                Reason::NotRequested,
                message,
                "Run against a cluster that has it, as the installer.",
            ));
        }
        if may_catch { backend::outage(self.needs, client) } else { Ok(None) }
    }

    fn catches(&self, request: Request, state: State) -> Known<bool> {
        if !request.is_selected_by(self.webhook) {
            return Ok(false);
        }
        if let Some(selector) =
            Selector::of(&self.webhook["namespaceSelector"]).filter(|selector| !selector.0.is_empty())
        {
            let is_selected = match request.namespace {
                Some(namespace) => selector.matches(&state.namespace_labels(namespace)?),
                None if Kind::NAMESPACE.matches(request.object) => selector.matches(&own_labels(request.object)),
                None => true,
            };
            if !is_selected {
                return Ok(false);
            }
        }
        request.meets_conditions(self.webhook).map_err(|error| {
            let message =
                format!("webhook {} has no backend, and a match condition cannot be judged: {error}", self.name());
            Unknown::new(Reason::NotModelled, message, "Bring its backend up, or remove it.")
        })
    }

    fn report(&self, outage: &Outage, caught: &str, place: Option<Place>) -> Finding {
        let Revision { object: configuration, sent_by, .. } = *self.configuration;
        let way_out = match sent_by {
            Some(_) => "Or correct the webhook's clientConfig.".to_owned(),
            None => {
                let (kind, name) = (configuration.kind().to_lowercase(), shell_word(configuration.name()));
                format!("If it is left over from something that was removed, run `kubectl delete {kind} {name}`.")
            }
        };
        Finding::new(ID, cause(self.name()), format!("webhook {} refuses {caught}: {}", self.name(), outage.describe()))
            .evidence([format!("{} has it with failurePolicy: Fail", configuration.title())])
            .fix(outage.advice(self.needs.plan.install.installer, &way_out))
            .places(place)
            .related(self.configuration.place())
    }

    fn name(&self) -> &str {
        self.webhook["name"].text()
    }
}

fn own_labels(namespace: &Value) -> Value {
    let name = ("kubernetes.io/metadata.name", Value::from(namespace.name()));
    namespace.labels().entries().map(|(key, value)| (key, value.clone())).chain([name]).collect()
}
