//! Secrets and ConfigMaps with their keys, without which the kubelet does not start a container.

use std::collections::BTreeSet;

use super::ID;
use crate::base::finding::{Doubt, Finding, Findings};
use crate::base::json::{Json, Value};
use crate::base::object::{Kind, plural};
use crate::base::text::{self, shell_word};
use crate::facts::Discovery;
use crate::k8s::pod_references::{Reference, Use, references};
use crate::k8s::rbac::Permission;
use crate::knowledge::apis;
use crate::knowledge::apis::{Injection, platforms};
use crate::plan::Workload;
use crate::plan::needs::{Absence, Needed, Needs, Presence};
use crate::plan::products::planning;

pub fn check(needs: &Needs, workload: &Workload, findings: &mut Findings) {
    for reference in references(workload.spec()) {
        // A controller puts this one in every namespace.
        if reference.kind == Kind::CONFIG_MAP && reference.name == "kube-root-ca.crt" {
            continue;
        }
        let usage = Usage { needs, workload, reference: &reference };
        let presence =
            needs.look_up(&needs.plan.steps[workload.step], workload.settled(needs.plan, needs.facts), usage.needed());
        let finding = match findings.known(ID, presence) {
            Some(Presence::Absent(_)) if usage.injected_keys(&Value::Null).next().is_some() => None,
            Some(Presence::Absent(absence)) => Some(usage.absent(&absence)),
            Some(Presence::Present(object)) => usage.absent_keys(object),
            Some(Presence::Provided) | None => None,
        };
        if let Some(mut finding) = finding {
            finding.objects.insert(0, workload.place(&reference.field));
            findings.add(finding);
        }
    }
}

/// One place where a workload names a Secret or a ConfigMap.
struct Usage<'a> {
    needs: &'a Needs<'a>,
    workload: &'a Workload,
    reference: &'a Reference<'a>,
}

impl Usage<'_> {
    fn needed(&self) -> Needed<'_> {
        Needed { kind: &self.reference.kind, namespace: Some(&self.workload.namespace), name: self.reference.name }
    }

    fn absent(&self, absence: &Absence) -> Finding {
        let Reference { kind, name, keys, used_for, .. } = self.reference;
        let (what, options) = match used_for {
            Use::ImagePull => {
                ("secret docker-registry", " --docker-server=... --docker-username=... --docker-password=...".into())
            }
            _ => (
                if *kind == Kind::SECRET { "secret generic" } else { "configmap" },
                keys.iter().map(|key| format!(" --from-literal={}=...", shell_word(key))).collect::<String>(),
            ),
        };
        let command =
            format!("kubectl create {what} {} -n {}{options}", shell_word(name), shell_word(&self.workload.namespace));
        let step = &self.needs.plan.steps[self.workload.step];
        let creates = Permission::new("create", "", &plural(&kind.name), None);
        let pod = self.needs.workload_that_may(step, &creates, Some(&self.workload.namespace));
        // One made by hand would keep the controller from making its own.
        let advice = match pod.map(Workload::title).or_else(|| self.resource_that_names_it()) {
            Some(maker) => format!(
                "If it is made for {maker}, leave that to it. Only if the product's manual asks you for it, add it to the install."
            ),
            None => {
                self.advice_on_failed_maker().unwrap_or_else(|| format!("Add it to the install, or run `{command}`."))
            }
        };
        let finding = self.needs.report(ID, self.workload, self.needed(), absence, &advice);
        if *used_for == Use::ImagePull {
            return finding
                .doubt_because(Doubt::Survivable, "the kubelet pulls without it, which works for public images only");
        }
        match self.unknown_issuer() {
            Some(issuer) => finding
                .doubt_because(Doubt::MayBeProvided, format!("{issuer} has its name, and may lead to it"))
                .fix(format!("Nothing, if it is made for {issuer}. Otherwise add it to the install.")),
            None => self.unless_a_pod_may(&["create"], None, finding),
        }
    }

    /// A resource with the Secret's name that by its kind issues credentials, and that no product rule describes.
    fn unknown_issuer(&self) -> Option<String> {
        const WORDS: [&str; 6] = ["Secret", "ServiceAccount", "User", "Credential", "Token", "Password"];
        let (plan, needed) = (self.needs.plan, self.needed());
        let is_described = |kind: &Kind| {
            plan.install.rules.entries().flat_map(|it| &it.signs.kinds).any(|it| it.matches(&kind.group, &kind.name))
        };
        let mut issuing = plan.kinds().filter(|kind| {
            WORDS.iter().any(|word| kind.name.trim_end_matches('s').ends_with(word)) && !apis::is_built_in(&kind.group)
        });
        let kind =
            issuing.find(|it| !is_described(it) && plan.sent_as(it, needed.namespace, needed.name).next().is_some())?;
        (*needed.kind == Kind::SECRET).then(|| format!("{} {}", kind.name, needed.name))
    }

    fn advice_on_failed_maker(&self) -> Option<String> {
        let Needed { kind, namespace, name } = self.needed();
        let maker =
            planning::failed_maker(self.needs.plan, self.needs.facts, |it| it.is_object(kind, namespace, name))?;
        let target = text::kubectl_target(&maker.body);
        Some(format!("Repair {}, which is to make it and is not ready: `kubectl describe {target}`.", maker.title()))
    }

    /// A custom resource of the install, whose operator may make the object.
    fn resource_that_names_it(&self) -> Option<String> {
        let name = self.reference.name;
        let steps = self.needs.plan.steps.iter().map(|step| &step.object);
        let mut custom =
            steps.filter(|it| it.namespace() == Some(&self.workload.namespace) && !apis::is_built_in(it.group()));
        let maker = custom
            .find(|it| it.kind().contains("Secret") && it.name() == name || names_as_output(&it.body["spec"], name))?;
        Some(maker.title())
    }

    fn absent_keys(&self, object: &Value) -> Option<Finding> {
        if self.reference.keys.is_empty() || self.needs.is_provided(self.needed()) {
            return None;
        }
        let mut present = self.keys_of(object);
        if self.reference.keys.iter().all(|key| present.contains(key)) {
            return None;
        }
        present.extend(self.keys_that_others_added());
        present.extend(self.injected_keys(object).map(String::as_str));
        let absent: Vec<_> = self.reference.keys.iter().filter(|key| !present.contains(*key)).collect();
        if absent.is_empty() {
            return None;
        }
        let (user, keys) = (self.workload.title(), text::list(absent));
        let source = format!("{} {}", self.reference.kind, self.reference.name);
        let has = if present.is_empty() { "none".into() } else { text::list_some(present, 10) };
        let finding =
            Finding::new(ID, self.needed().cause(), format!("{user} needs the key {keys} of {source}, which lacks it"))
                .evidence([format!("keys of {source}: {has}"), format!("{user} reads {keys}")])
                .fix(format!("Add the key to {source}, name one that it has, or mark the reference `optional: true`."));
        let finding = self.needs.at_stake(self.workload, finding);
        Some(self.unless_a_pod_may(&["update", "patch"], Some(self.reference.name), finding))
    }

    /// What a platform writes into this object, which is null if nobody else makes it.
    fn injected_keys<'a>(&'a self, object: &'a Value) -> impl Iterator<Item = &'a String> {
        let (Needs { plan, facts, .. }, Reference { kind, name, .. }) = (self.needs, self.reference);
        let applies = move |injection: &&Injection| {
            let is_marked =
                injection.marks.iter().any(|key| object.annotation(key).or(object.label(key)) == Some("true"));
            let is_meant = is_marked || injection.name.as_deref() == Some(name);
            let is_typed = injection.r#type.as_ref().is_some_and(|wanted| object["type"] == *wanted);
            // With no cluster to ask, the manifests show which platform they are for.
            let is_presumed = || is_meant || plan.kinds().any(|kind| kind.group.ends_with(&injection.groups));
            let is_there = |served: &Discovery| {
                served.resources.iter().any(|it| it.group.ends_with(&injection.groups))
                    || served.built_in_only && is_presumed()
            };
            *kind.name == injection.kind && (is_meant || is_typed) && facts.discovery().is_ok_and(is_there)
        };
        platforms().injections.iter().filter(applies).flat_map(|injection| &injection.keys)
    }

    fn keys_of<'a>(&self, object: &'a Value) -> BTreeSet<&'a str> {
        // An environment variable cannot come from `binaryData`.
        let binary = (self.reference.used_for == Use::Volume).then_some("binaryData");
        let maps = ["data", "stringData"].into_iter().chain(binary);
        let mut keys: BTreeSet<_> = maps.flat_map(|map| object[map].entries()).map(|(key, _)| key).collect();
        if object["type"] == "kubernetes.io/service-account-token" {
            keys.extend(["token", "ca.crt", "namespace"]);
        }
        keys
    }

    /// An apply removes the keys that the same installer set before, and keeps the others.
    fn keys_that_others_added(&self) -> BTreeSet<&str> {
        let Needed { kind, namespace, name } = self.needed();
        let Ok(Some(live)) = self.needs.facts.get(kind, namespace, name) else { return BTreeSet::new() };
        let managers = self.needs.plan.install.behaviour().field_managers;
        let is_installer = |entry: &&Value| managers.contains(&entry["manager"].text());
        let applied: Vec<_> = live["metadata"]["managedFields"].items().iter().filter(is_installer).collect();
        let mut keys = self.keys_of(live);
        keys.retain(|key| applied.iter().all(|entry| entry["fieldsV1"]["f:data"][&format!("f:{key}")].is_null()));
        keys
    }

    fn unless_a_pod_may(&self, verbs: &[&str], name: Option<&str>, finding: Finding) -> Finding {
        let plural = plural(&self.reference.kind.name);
        let step = &self.needs.plan.steps[self.workload.step];
        let able = verbs.iter().find_map(|verb| {
            let permission = Permission::new(verb, "", &plural, name);
            Some((verb, self.needs.workload_that_may(step, &permission, Some(&self.workload.namespace))?))
        });
        match able {
            Some((verb, able)) => finding
                .doubt_because(
                    Doubt::MayBeProvided,
                    format!("{} may {verb} {plural} there, and perhaps does", able.title()),
                )
                .fix(format!("Nothing, if {} provides it. Otherwise add it to the install.", able.title())),
            None => finding,
        }
    }
}

/// A `secretRef`, or a selector of one key, is how a resource names what it reads.
fn names_as_output(value: &Value, name: &str) -> bool {
    let fields = value.entries().filter(|(key, child)| !key.ends_with("Ref") && child.get("key").is_none());
    value == name || value.items().iter().chain(fields.map(|(_, child)| child)).any(|it| names_as_output(it, name))
}
