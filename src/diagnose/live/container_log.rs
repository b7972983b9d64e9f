//! What the log of a container that has crashed, or that waits, says about it.

use super::Survey;
use super::pod::is_ready;
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::redact::Secrets;
use crate::diagnose::cause::Cause;
use crate::diagnose::chain::Link;
use crate::diagnose::log::{last_cause, last_words};
use crate::facts::Log;
use crate::k8s::selector::Selector;

#[derive(Default)]
pub struct ContainerLog {
    pub cause: Option<Cause>,
    /// Redacted.
    pub last_words: Vec<String>,
}

impl Survey<'_> {
    /// The kubelet moves a run from the current log to the previous one at its own time, so both are read.
    pub fn log_of_crash(&mut self, pod: &Value, log: Log) -> ContainerLog {
        let texts = [self.facts.log(log.clone()), self.facts.log(Log { previous: !log.previous, ..log })];
        if let [Err(unknown), Err(_)] = &texts {
            self.known::<()>(Err(unknown.clone()));
        }
        // The kubelet answers so for a run that it has cleared away.
        let texts = texts.into_iter().flatten().filter(|text| !text.starts_with("unable to retrieve container logs"));
        self.read(pod, &Vec::from_iter(texts))
    }

    pub fn log_of_waiting(&self, pod: &Value, log: Log) -> ContainerLog {
        self.read(pod, &Vec::from_iter(self.facts.log(log)))
    }

    fn read(&self, pod: &Value, texts: &[&str]) -> ContainerLog {
        let mut cause = texts.iter().find_map(|text| last_cause(text, self.recognizer));
        cause.iter_mut().flat_map(|it| &mut it.evidence).for_each(|quote| quote.insert_str(0, "container log: "));
        let words = texts.iter().map(|text| last_words(text)).find(|words| !words.is_empty()).unwrap_or_default();
        let secrets = Secrets::of_object(pod).sparing_names();
        ContainerLog { cause, last_words: words.iter().map(|line| secrets.hide(line)).collect() }
    }

    /// A Service that one of these texts names, and that has no ready pod.
    pub fn awaited_service<'t>(&mut self, pod: &Value, texts: impl Iterator<Item = &'t str>) -> Option<Cause> {
        let words: Vec<&str> =
            texts.flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && !"-.".contains(it))).collect();
        let own = pod.namespace().unwrap_or_default();
        let in_full = words.iter().filter_map(|word| word.split_once(".svc")?.0.rsplit('.').next());
        let mut homes: Vec<&str> = in_full.filter(|home| !home.is_empty() && home.is_ascii()).chain([own]).collect();
        homes.dedup();
        homes.into_iter().find_map(|home| self.awaited_in_namespace(pod, home, &words))
    }

    fn awaited_in_namespace(&self, pod: &Value, home: &str, words: &[&str]) -> Option<Cause> {
        let (services, pods) = (self.facts.list(&Kind::SERVICE, Some(home)), self.facts.list(&Kind::POD, Some(home)));
        let (services, pods, is_own) = (services.ok()?, pods.ok()?, pod.namespace() == Some(home));
        services.iter().find_map(|service| {
            let names = |word: &&str| {
                let mut labels = word.trim_end_matches('.').split('.');
                labels.next() == Some(service.name()) && labels.next().map_or(is_own, |label| label == home)
                    || service["spec"]["clusterIP"] == **word
            };
            let selector = Selector::of_labels(&service["spec"]["selector"]);
            if selector.0.is_empty() || is_own && selector.matches(pod.labels()) || !words.iter().any(names) {
                return None;
            }
            let backends =
                Vec::from_iter(pods.iter().filter(|it| selector.matches(it.labels()) && !it.is_being_deleted()));
            if backends.iter().copied().any(is_ready) {
                return None;
            }
            let labels = service["spec"]["selector"].entries().map(|(key, value)| format!("{key}={}", value.text()));
            let (selector, backend) = (Vec::from_iter(labels).join(","), backends.first().map_or("", |it| it.name()));
            let fields = [("service", service.name()), ("selector", &selector), ("home", home), ("backend", backend)];
            let mut cause = Cause::named("service-without-endpoints", &fields);
            cause.chains.push(vec![Link::of(service).in_state(Some("no endpoints"))]);
            Some(if backends.is_empty() { cause } else { self.in_time(cause, pod.created_at()) })
        })
    }
}
