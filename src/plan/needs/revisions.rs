//! Objects that govern others, such as quotas and webhooks, and the steps for which each version of them holds.

use std::ops::Range;

use super::Needs;
use crate::base::json::{Json, Value};
use crate::base::object::Kind;

use crate::base::finding::Place;
use crate::plan::{Phase, Step};

pub struct Revision<'a> {
    pub object: &'a Value,
    /// `None` for what the cluster has, or an earlier install brings.
    pub sent_by: Option<&'a Step>,
    /// The cluster's version today, which may be this one.
    pub live: Option<&'a Value>,
    /// In steps taken.
    pub in_force: Range<usize>,
}

impl Revision<'_> {
    pub fn place(&self) -> Place {
        self.sent_by.map_or_else(|| Place::in_cluster(self.object), |step| Place::of(&step.object))
    }
}

impl<'a> Needs<'a> {
    /// Each version of the objects of this kind, given those that the cluster has.
    pub fn revisions(&self, kind: &Kind, namespace: Option<&str>, live: &'a [Value]) -> Vec<Revision<'a>> {
        let plan = self.plan;
        let sent = plan.sent_in(kind, namespace).map(|(object, step)| (&object.body, step));
        let mut revisions: Vec<Revision> = Vec::new();
        for (object, sent_by) in live.iter().map(|object| (object, None)).chain(sent) {
            if object.namespace() != namespace {
                continue;
            }
            let start = sent_by.map_or(0, |step| step.index + 1);
            if let Some(replaced) = revisions.iter_mut().rfind(|revision| revision.object.name() == object.name()) {
                replaced.in_force.end = start;
            }
            let is_dropped = plan.prunes(object);
            let end =
                if is_dropped { plan.steps.partition_point(|step| step.phase <= Phase::Main) } else { usize::MAX };
            let live = live.iter().find(|live| live.name() == object.name());
            revisions.push(Revision { object, sent_by, live, in_force: start..end });
        }
        revisions
    }
}
