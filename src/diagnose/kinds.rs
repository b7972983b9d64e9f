//! `no matches for kind`, explained as the `kind` check would: one finding for all the kinds of one provider.

use super::cause::Cause;
use super::products::Worded;
use crate::base::finding::{self, CheckId, Finding};
use crate::base::json::{join_api_version, split_api_version};
use crate::base::object::Kind;
use crate::base::text::list_some;
use crate::checks::kind::absence::{self, Wanted};
use crate::cluster::built_in;
use crate::facts::{Discovery, Facts, Resource};
use crate::knowledge::apis;

/// Stands for the version where a message names none.
const ANY_VERSION: &str = "*";

const ORDER_HINT: &str = " A CRD in the same apply, or in a chart's templates/, comes too late for its objects.";

struct Missing {
    api_version: String,
    /// The kind, or else the resource or the API version that the message names.
    name: String,
    cause: Cause,
}

pub fn explain(causes: Vec<Cause>, facts: &Facts) -> Vec<Worded> {
    if causes.is_empty() {
        return Vec::new();
    }
    let discovery = facts.discovery().ok().filter(|discovery| !discovery.built_in_only);
    let minor = facts.minor();
    let mut missing: Vec<Missing> = causes.into_iter().map(Missing::new).collect();
    let mut verdicts = Vec::new();
    if let Some(discovery) = discovery {
        verdicts.extend(missing.extract_if(.., |it| discovery.unavailable.contains(&it.api_version)).map(dead_api));
        verdicts.extend(served_now(missing.extract_if(.., |it| it.is_served_by(discovery)).collect()));
    }
    // With no cluster, a slip in one of Kubernetes' own kinds still shows against the newest version.
    let (own, foreign): (Vec<Missing>, Vec<Missing>) =
        missing.into_iter().partition(|it| apis::is_built_in(&it.kind().group));
    let newest = built_in::discovery(None);
    let is_old = |it: &Missing| it.is_served_by(&newest);
    let known = discovery.or(Some(&newest).filter(|_| !own.iter().any(is_old)));
    verdicts.extend(absent(&own, known, minor).chain(absent(&foreign, discovery, minor)));
    verdicts
}

impl Missing {
    fn new(cause: Cause) -> Self {
        let field = |name| cause.fields.get(name);
        let joined = join_api_version(field("group").unwrap_or_default(), field("version").unwrap_or(ANY_VERSION));
        let api_version = field("apiVersion").map_or(joined, str::to_owned);
        let name = field("kind").or(field("resource")).unwrap_or(&api_version).to_owned();
        Self { api_version, name, cause }
    }

    fn kind(&self) -> Kind {
        Kind::new(split_api_version(&self.api_version).0, &self.name)
    }

    fn is_served_by(&self, discovery: &Discovery) -> bool {
        let (group, version) = split_api_version(&self.api_version);
        let is_named = |it: &Resource| [&it.kind, &it.plural, &self.api_version].contains(&&self.name);
        discovery
            .resources
            .iter()
            .any(|it| it.group == group && [ANY_VERSION, &it.version].contains(&version) && is_named(it))
    }
}

fn absent<'a>(
    missing: &'a [Missing],
    discovery: Option<&Discovery>,
    minor: Option<u32>,
) -> impl Iterator<Item = Worded> + use<'a> {
    let wanted = missing.iter().flat_map(|it| {
        let places = it.cause.places.iter().cloned();
        places.map(|place| Wanted { api_version: it.api_version.clone(), kind: it.name.clone(), place: Some(place) })
    });
    let hint = if missing.iter().any(|it| it.cause.blocked.is_some()) { "" } else { ORDER_HINT };
    absence::explain(wanted.collect(), discovery, minor, hint).into_iter().filter_map(|mut finding| {
        let is_its = |it: &&Missing| it.cause.places.iter().any(|place| finding.objects.contains(place));
        let cause = joined(missing.iter().filter(is_its))?;
        finding.doubts = Vec::from_iter(cause.doubt);
        Some(Worded::of(&cause, cause.support(finding)))
    })
}

fn joined<'a>(mut missing: impl Iterator<Item = &'a Missing>) -> Option<Cause> {
    let mut cause = missing.next()?.cause.clone();
    missing.for_each(|other| cause.merge(other.cause.clone()));
    Some(cause)
}

fn served_now(missing: Vec<Missing>) -> Option<Worded> {
    let cause = joined(missing.iter())?;
    let kinds = list_some(missing.iter().map(|it| format!("{} in {}", it.name, it.api_version)), 5);
    let fix = match cause.blocked {
        Some(_) => "The CRD is there now: restart the pod.",
        None => {
            "The CRD is there now: apply again. To need no second run, apply the CRDs first, or put them in a chart's crds/."
        }
    };
    let message = format!("the cluster did not serve {kinds} in time");
    let finding = Finding::new(CheckId::Kind, finding::Cause::of("kind/late", &[]), message);
    let finding = finding.doubt(cause.doubt).fix(fix).places(cause.places.iter().cloned());
    Some(Worded::of(&cause, cause.support(finding)))
}

fn dead_api(missing: Missing) -> Worded {
    let (group, version) = split_api_version(&missing.api_version);
    let mut cause = Cause::named("aggregated-api-down", &[("group", group), ("version", version)]);
    cause.doubt = missing.cause.doubt;
    cause.explain(&missing.cause);
    cause.places = missing.cause.places;
    Worded::of(&cause, cause.finding())
}
