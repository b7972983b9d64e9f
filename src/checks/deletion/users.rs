//! Who still uses a deleted object. The `reference` check speaks for the install's own pods.

use super::{Deletions, Loss};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::text::list_some;
use crate::facts::Known;
use crate::k8s::pod_references::{references, service_account};
use crate::k8s::stateful_set::STATEFUL_SET;
use crate::k8s::volume::CLAIM;
use crate::k8s::{pod, webhook};

const WORKLOADS: &[Kind] =
    &[Kind::DEPLOYMENT, STATEFUL_SET, Kind::DAEMON_SET, Kind::fixed("batch", "CronJob"), Kind::POD];
const INGRESSES: &[Kind] = &[Kind::fixed("networking.k8s.io", "Ingress")];
const WEBHOOKS: &[Kind] = &[webhook::MUTATING, webhook::VALIDATING];
const API_SERVICES: &[Kind] = &[Kind::API_SERVICE];
const CLAIMS: &[Kind] = &[CLAIM];
const BINDINGS: &[Kind] = &[crate::k8s::rbac::ROLE_BINDING, crate::k8s::rbac::CLUSTER_ROLE_BINDING];

impl Deletions<'_> {
    pub(super) fn users_of(&self, used: &Value) -> Known<Option<Loss>> {
        let kinds: &[&[Kind]] = match (used.group(), used.kind()) {
            ("", "Secret") => &[WORKLOADS, INGRESSES],
            ("", "ConfigMap" | "ServiceAccount" | "PersistentVolumeClaim") => &[WORKLOADS],
            ("scheduling.k8s.io", "PriorityClass") | ("node.k8s.io", "RuntimeClass") => &[WORKLOADS],
            ("", "Service") => &[INGRESSES, WEBHOOKS, API_SERVICES],
            ("", "PersistentVolume") => &[CLAIMS],
            ("networking.k8s.io", "IngressClass") => &[INGRESSES],
            ("rbac.authorization.k8s.io", "Role") => &[&BINDINGS[..1]],
            ("rbac.authorization.k8s.io", "ClusterRole") => &[BINDINGS],
            _ => &[],
        };
        let (mut users, mut gap) = (Vec::new(), None);
        for kind in kinds.iter().copied().flatten() {
            let namespace = used.namespace().filter(|_| !WEBHOOKS.contains(kind) && !API_SERVICES.contains(kind));
            match self.plan.finished(self.facts).list(kind, namespace) {
                Ok(all) => users.extend(all.into_iter().filter(|user| self.stays(user) && uses(user, used))),
                Err(unknown) => gap = Some(unknown),
            }
        }
        if users.is_empty() {
            return gap.map_or(Ok(None), Err);
        }
        let verb = if users.len() == 1 { "uses" } else { "use" };
        let users = list_some(users.iter().map(|user| user.title()), 3);
        Ok(Some(Loss::new(format!(", which {users} still {verb}"))))
    }

    /// A pod is spoken for by its controller, where that is among the kinds that are listed.
    fn stays(&self, user: &Value) -> bool {
        let kind = Kind::of(user);
        let is_own = WORKLOADS.contains(&kind) && self.plan.steps_for(&kind, user.namespace(), user.name()).count() > 0;
        let speaks_for_it = |owner: &Value| {
            matches!(owner.kind(), "ReplicaSet" | "StatefulSet" | "DaemonSet")
                || self.plan.prunes_owner(owner, user.namespace())
        };
        let is_spent = Kind::POD.matches(user)
            && (user["metadata"]["ownerReferences"].items().iter().any(speaks_for_it) || pod::has_finished(user));
        !is_own && !is_spent && !user.is_being_deleted() && !self.plan.prunes(user)
    }
}

fn uses(user: &Value, used: &Value) -> bool {
    let (spec, name) = (&user["spec"], used.name());
    let pod = match user.kind() {
        "Pod" => spec,
        "CronJob" => &spec["jobTemplate"]["spec"]["template"]["spec"],
        _ => &spec["template"]["spec"],
    };
    match used.kind() {
        "Secret" | "ConfigMap" => {
            references(pod).iter().any(|it| it.kind.matches(used) && it.name == name)
                || spec["tls"].items().iter().any(|tls| tls["secretName"] == name)
        }
        "ServiceAccount" => service_account(pod) == name,
        "PersistentVolumeClaim" => {
            pod["volumes"].items().iter().any(|volume| volume["persistentVolumeClaim"]["claimName"] == name)
        }
        "PersistentVolume" => spec["volumeName"] == name,
        "PriorityClass" => pod["priorityClassName"] == name,
        "RuntimeClass" => pod["runtimeClassName"] == name,
        "IngressClass" => spec["ingressClassName"] == name,
        "Service" => {
            let paths = spec["rules"].items().iter().flat_map(|rule| rule["http"]["paths"].items());
            let mut backends = paths.map(|path| &path["backend"]).chain([&spec["defaultBackend"]]);
            let webhooks = user["webhooks"].items().iter().map(|webhook| &webhook["clientConfig"]["service"]);
            let mut called = webhooks.chain([&spec["service"]]);
            backends.any(|backend| backend["service"]["name"] == name)
                || called.any(|it| it["name"] == name && it["namespace"].as_str() == used.namespace())
        }
        role => user["roleRef"]["kind"] == role && user["roleRef"]["name"] == name,
    }
}
