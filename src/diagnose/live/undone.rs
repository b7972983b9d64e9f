//! A deploy that Helm has rolled back or uninstalled. Its pods are gone, and their events remain for an hour.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use super::events::{EVENT, last_seen, since_last};
use super::{Survey, prefix_chains};
use crate::base::finding::{Doubt, Place};
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::diagnose::cause::{Cause, heaviest};
use crate::diagnose::chain::Link;
use crate::diagnose::names::workload_of;
use crate::k8s::release::StoredRelease;

pub const RECENT_SECONDS: i64 = 3600;
/// Time for an upgrade that was started beside `--wait` to show.
pub const RELEASE_PATIENCE: u64 = 5;

impl<'a> Survey<'a> {
    /// `record` holds the revision that failed.
    pub fn causes_of_rollback(&mut self, record: &Value, failed: StoredRelease) -> Vec<Cause> {
        let since = record.created_at();
        let names = failed.objects.iter().map(Json::name).chain(failed.hooks.iter().map(|hook| hook.name.as_str()));
        let names: Vec<&str> = names.collect();
        let is_its = |name: &str| names.iter().any(|own| name.starts_with(own));
        let mut causes = self.causes_in_events_left(record.namespace(), since, &is_its);
        let failure = format!("Error: {}", failed.failure.as_deref().unwrap_or_default());
        causes.extend(self.recognize("Helm", &failure));
        let revision = record.label("version").unwrap_or_default();
        let mut rolled_back = Cause::named("rolled-back", &[("revision", revision)]);
        rolled_back.attempted = Some(failed.into());
        causes.push(rolled_back);
        let is_asked_about = self.scope.release.is_some() || self.outlook.looks_back;
        let is_history = !is_asked_about && self.age(since).is_some_and(|age| age > RECENT_SECONDS);
        let (doubt, patience) = (is_history.then_some(Doubt::Survivable), Some(RELEASE_PATIENCE));
        heaviest(causes).into_iter().map(|cause| Cause { doubt, patience, ..cause }).collect()
    }

    /// Where nothing is left of an install, not even its record.
    pub fn causes_of_uninstall(&mut self) -> Vec<Cause> {
        let scope = self.scope;
        let is_its = |name: &str| scope.release.as_deref().is_none_or(|release| name.contains(release));
        let namespaces = scope.namespaces.iter();
        heaviest(namespaces.flat_map(|it| self.causes_in_events_left(it.as_deref(), None, &is_its)).collect())
    }

    fn causes_in_events_left(
        &mut self,
        namespace: Option<&str>,
        since: Option<Timestamp>,
        is_its: &dyn Fn(&str) -> bool,
    ) -> Vec<Cause> {
        let Ok(pods) = self.facts.list(&Kind::POD, namespace) else { return Vec::new() };
        let present: HashSet<_> =
            pods.iter().filter(|pod| !pod.is_being_deleted()).map(|it| &it["metadata"]["uid"]).collect();
        let mut by_object = BTreeMap::<_, Vec<&Value>>::new();
        for event in self.list(&EVENT, namespace) {
            let involved = &event["involvedObject"];
            if is_its(involved["name"].text()) && !present.contains(&involved["uid"]) && last_seen(event) >= since {
                let key = (event.namespace(), involved.kind(), involved["name"].text(), involved["uid"].text());
                by_object.entry(key).or_default().push(event);
            }
        }
        let mut causes = Vec::new();
        for ((namespace, kind, name, _), events) in by_object {
            let mut last = since_last(&events, &["Scheduled", "Started", "SuccessfulCreate", "ProvisioningSucceeded"]);
            last.extend(events.iter().filter(|event| event["reason"] == "BackOff"));
            // A pod that is being stopped fails its probes, whatever else is wrong.
            let stopped = events.iter().find(|event| event["message"].text().starts_with("Stopping container"));
            let is_teardown = |event: &Value| {
                let first = event["firstTimestamp"].timestamp();
                stopped.is_some_and(|stopped| first >= last_seen(stopped))
            };
            let warnings = last.into_iter().filter(|event| event["type"] == "Warning" && !is_teardown(event));
            let mut seen: Vec<Cause> = warnings.flat_map(|event| self.recognize_event(event)).collect();
            for cause in &mut seen {
                cause.fields.offer("object", &format!("{kind} {name}"));
                cause.fields.set("pod", "");
                cause.fields.set("gone", workload_of(name));
                cause.fields.offer("namespace", namespace.unwrap_or_default());
                let (kind, name, namespace) = (kind.to_owned(), name.to_owned(), namespace.map(str::to_owned));
                cause.places.push(Place { kind, name, namespace, ..Place::default() });
            }
            causes.extend(prefix_chains(seen, &[Link::new(kind, name).in_state(Some("undone"))]));
        }
        causes
    }
}
