//! What the installer deletes, because the input no longer holds it.

use std::collections::HashSet;

use super::{Phase, Plan, Step};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::facts::{Facts, Known, Unknown};

#[derive(Default)]
pub struct Pruning {
    /// As the cluster has them.
    pub objects: Vec<Value>,
    /// Why some may be missing.
    pub gaps: Vec<Unknown>,
    keys: HashSet<(Kind, Option<String>, String)>,
}

impl Pruning {
    pub(super) fn of(plan: &Plan, facts: &Facts) -> Self {
        let mut pruning = Self::default();
        let inventory = (plan.install.behaviour().inventory)(&plan.install, facts);
        for held in inventory.map_err(|gap| pruning.gaps.push(gap)).unwrap_or_default() {
            match pruned(plan, facts, &held) {
                Ok(Some(live)) if pruning.keys.insert(key(live)) => pruning.objects.push(live.clone()),
                Ok(_) => {}
                Err(gap) => pruning.gaps.push(gap),
            }
        }
        pruning
    }
}

impl Plan {
    /// For an entry of the `ownerReferences` of an object in this namespace.
    pub fn prunes_owner(&self, owner: &Value, namespace: Option<&str>) -> bool {
        let mut namesakes =
            self.pruning.objects.iter().filter(|it| it.kind() == owner.kind() && owner["name"] == it.name());
        namesakes.any(|it| it.namespace().is_none() || it.namespace() == namespace)
    }

    pub fn prunes(&self, object: &Value) -> bool {
        !self.pruning.keys.is_empty() && self.pruning.keys.contains(&key(object))
    }
}

fn key(object: &Value) -> (Kind, Option<String>, String) {
    (Kind::of(object), object.namespace().map(str::to_owned), object.name().to_owned())
}

fn pruned<'a>(plan: &Plan, facts: &Facts<'a>, held: &Value) -> Known<Option<&'a Value>> {
    let (kind, installer) = (Kind::of(held), plan.install.behaviour());
    // An object that has become an untracked hook is pruned after the pre-hooks, which may have marked it.
    let saves = |step: &Step| {
        !step.is_hook()
            || installer.tracks_hooks
            || step.phase == Phase::PreHook && (installer.keeps)(&step.object.body)
    };
    // A controller leaves what another of its installs has taken over.
    let has_moved =
        installer.is_controller && plan.earlier.named(held.namespace(), held.name()).any(|it| kind.matches(&**it));
    if has_moved || plan.steps_for(&kind, held.namespace(), held.name()).any(saves) {
        return Ok(None);
    }
    Ok(facts.get(&kind, held.namespace(), held.name())?.filter(|live| !(installer.keeps)(live)))
}
