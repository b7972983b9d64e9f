//! RBAC lets nobody write or bind a role that grants more than they hold, unless they may `escalate` or `bind`.

use super::authority::Authority;
use super::{ID, Want};
use crate::base::finding::{Findings, Place};
use crate::base::json::{Json, Value, json};
use crate::base::object::plural;
use crate::dry_run::{self, Reason};
use crate::facts::Known;
use crate::k8s::change;
use crate::k8s::rbac::{self, Permission};
use crate::plan::Step;
use crate::plan::needs::Needs;

pub fn lacking(needs: &Needs, authority: &Authority, findings: &mut Findings) -> Vec<Want> {
    let steps = needs.plan.steps.iter().filter(|step| step.object.group() == rbac::GROUP && step.resource().is_some());
    steps.filter_map(|step| findings.known(ID, Grant { needs, authority, step }.lacking())).flatten().collect()
}

/// A role or a binding of the install.
struct Grant<'a> {
    needs: &'a Needs<'a>,
    authority: &'a Authority<'a>,
    step: &'a Step,
}

impl Grant<'_> {
    fn lacking(&self) -> Known<Vec<Want>> {
        let object = &self.step.object.body;
        let live = self.step.live(self.needs.facts).ok().flatten();
        if live.is_some_and(|live| !change::differs(object, live)) {
            return Ok(Vec::new());
        }
        if object.kind().ends_with("Binding") {
            return self.of_binding(object);
        }
        let is_named = live.is_some() || self.step.is_server_side();
        let escalate =
            Permission::new("escalate", rbac::GROUP, &plural(object.kind()), is_named.then(|| object.name()));
        if self.authority.allows(object.namespace(), &escalate)? {
            return Ok(Vec::new());
        }
        // A role that gathers others could come to grant anything.
        let everything = [json!({"verbs": ["*"], "apiGroups": ["*"], "resources": ["*"]})];
        let gathers = !object["aggregationRule"]["clusterRoleSelectors"].items().is_empty();

        let not_held = self.not_held(if gathers { &everything } else { object["rules"].items() })?;
        Ok(self.wants(
            if gathers && !not_held.is_empty() { vec![escalate] } else { not_held },
            "a role may grant only what its author holds, unless they may escalate",
        ))
    }

    fn of_binding(&self, binding: &Value) -> Known<Vec<Want>> {
        let (kind, namespace, name) = rbac::bound_role(binding);
        let bind = Permission::new("bind", rbac::GROUP, &plural(&kind.name), Some(name));
        if self.authority.allows(binding.namespace(), &bind)? {
            return Ok(Vec::new());
        }
        let role = format!("{} {name}", kind.name);
        let state = self.needs.plan.before(self.step, self.needs.facts);
        let found =
            match state.get(&kind, namespace, name) {
                Ok(found) => found,
                // The server knows the role that we may not read.
                Err(unknown) => {
                    let trial =
                        dry_run::of_step(self.needs.plan, self.needs.facts, self.step).map_err(|_| unknown.clone())?;
                    return match trial.refusal().map(|refusal| &refusal.reason) {
                        Some(Reason::Escalation) => Ok(self
                            .wants(vec![bind], &format!("{role} is absent, or grants more than the installer holds"))),
                        Some(_) => Err(unknown),
                        None => Ok(Vec::new()),
                    };
                }
            };
        let escalate = Permission::new("escalate", rbac::GROUP, &plural(&kind.name), Some(name));
        let is_new = state.sent_object(&kind, namespace, name).is_some()
            && self.needs.facts.get(&kind, namespace, name) == Ok(None);
        Ok(match found {
            // The rights that it takes to write the role are enough to bind it.
            Some(_) if is_new && !self.authority.allows(namespace, &escalate)? => Vec::new(),
            None => self.wants(vec![bind], &format!("{role} does not exist when it is sent")),
            Some(found) if self.not_held(found["rules"].items())?.is_empty() => Vec::new(),
            Some(_) => self.wants(vec![bind], &format!("{role} grants more than the installer holds")),
        })
    }

    fn not_held(&self, rules: &[Value]) -> Known<Vec<Permission>> {
        let held = self.authority.rules(self.step.object.namespace())?;
        Ok(rbac::permissions(rules).into_iter().filter(|permission| !permission.is_granted_by(held.clone())).collect())
    }

    fn wants(&self, permissions: Vec<Permission>, reason: &str) -> Vec<Want> {
        let want = |permission| Want {
            namespace: self.step.object.namespace().map(str::to_owned),
            permission,
            purpose: self.step.object.title(),
            reason: format!(": {reason}"),
            doubt: None,
            step: self.step.index,
            place: Some(Place::of(&self.step.object)),
        };
        permissions.into_iter().map(want).collect()
    }
}
