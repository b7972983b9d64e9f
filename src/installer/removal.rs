//! What it means for the cluster when an object leaves the input.

use std::collections::HashSet;
use std::sync::Arc;

use super::install::SinceBase;
use super::{Install, Installer};
use crate::base::json::{Json, Value};
use crate::base::object::{Kind, Object};
use crate::facts::Facts;

impl Install {
    /// Whether the cluster is as before when the object leaves the input. kubectl deletes nothing, but only a
    /// namespace is usually made by other means from then on.
    pub fn outlives_its_manifest(&self, object: &Object) -> bool {
        let spec = self.declared_by.as_ref().map_or(&Value::Null, |declaration| &declaration.body["spec"]);
        spec["prune"] == false
            || spec["syncPolicy"]["automated"]["prune"] == false
            || self.installer == Installer::Kubectl && Kind::NAMESPACE.matches(object)
            || !(self.behaviour().lasts)(object)
            || (self.behaviour().keeps)(&object.body)
    }

    /// What a controller's live object lists and the install no longer declares, and what goes with that in turn.
    /// `fate` gives `None` for an object that stays, and else whether it takes its own objects along.
    pub(super) fn with_cascade<'a>(
        &self,
        own: Option<&'a Value>,
        facts: &Facts<'a>,
        listed_by: fn(&Value) -> Vec<Value>,
        fate: impl Fn(&Value, Option<&Value>) -> Option<bool>,
    ) -> Vec<Value> {
        let ids = self.objects.iter().map(|it| (it.kind(), it.name(), it.namespace().unwrap_or(&self.namespace)));
        let declared: HashSet<_> = ids.flat_map(|(kind, name, home)| [(kind, name, home), (kind, name, "")]).collect();
        // Of an install that was not rendered whole, none is known to be gone.
        let has_variable = |it: &Arc<Object>| [it.name(), it.namespace().unwrap_or_default()].concat().contains("${");
        let own = own.filter(|_| !self.is_opaque && !self.objects.iter().any(has_variable));
        let (mut owners, mut done, mut gone) = (Vec::from_iter(own), 0, Vec::new());
        while let Some(&owner) = owners.get(done) {
            done += 1;
            for it in listed_by(owner) {
                if !declared.contains(&(it.kind(), it.name(), it.namespace().unwrap_or_default()))
                    && let live = facts.get(&Kind::of(&it), it.namespace(), it.name()).ok().flatten()
                    && let Some(cascades) = fate(owner, live)
                {
                    owners.extend(live.filter(|live| cascades && !owners.contains(live)));
                    gone.push(it);
                }
            }
        }
        gone
    }
}

impl SinceBase {
    /// With no namespace: in any.
    pub fn removes(&self, kind: &Kind, namespace: Option<&str>, name: &str) -> bool {
        let mut namesakes = self.removed.iter().filter(|it| it.name() == name && kind.matches(&***it));
        namesakes.any(|it| namespace.is_none() || it.namespace() == namespace)
    }
}
