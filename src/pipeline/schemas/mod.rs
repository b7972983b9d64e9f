//! Finds schemas for the custom resources of a run: in its CRDs, under `--schemas`, among the built-in ones, and last
//! in the rest of the repository.

mod location;
mod references;
mod repository;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use ahash::HashSet;
use rayon::prelude::*;

pub use self::location::Location;
use super::config::Config;
use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::cluster::built_in;
use crate::facts::{Driver, Facts, Known, Source};
use crate::installer::Install;
use crate::k8s::schema::{CustomSchema, CustomSchemas, SchemaSource};

/// The API versions and kinds that the cluster has no schema for, or none that it is sure to give.
fn wanted(installs: &[Arc<Install>], facts: &Facts) -> HashSet<(String, String)> {
    let objects = installs.iter().flat_map(|install| &install.objects);
    let mut types: HashSet<_> = objects.map(|object| (object.api_version(), object.kind())).collect();
    let live = facts.discovery().ok().filter(|_| facts.target.source == Source::Live);
    types.retain(|(api_version, kind)| {
        let is_served =
            live.iter().flat_map(|it| &it.resources).any(|it| it.kind == *kind && it.api_version() == *api_version);
        !is_served && api_version.split_once('/').is_some_and(|(group, _)| !built_in::has_group(group))
    });
    types.into_iter().map(|(api_version, kind)| (api_version.to_owned(), kind.to_owned())).collect()
}

pub fn find(
    driver: &mut Driver,
    installs: &[Arc<Install>],
    locations: &[Arc<Location>],
    config: &Config,
) -> CustomSchemas {
    let (wanted, version) = driver.settle(|facts| (wanted(installs, facts), facts.version().map(ToString::to_string)));
    let version = version.as_deref().unwrap_or("master");
    let objects = installs.iter().flat_map(|install| install.objects.iter().map(|it| (install.id.as_str(), &it.body)));
    let mut defined = defined_by(objects.filter(|(_, it)| Kind::CRD.matches(*it)), &wanted);
    let undefined: Vec<_> = wanted.iter().map(|key| (defined.remove(key), key.clone())).collect();
    let found = undefined.into_par_iter().filter_map(|(defined, key)| {
        let schemas =
            defined.map(Ok).or_else(|| Some(elsewhere(&key.0, &key.1, locations, version)?.map(|it| vec![it])))?;
        Some((key, schemas))
    });
    let mut found: HashMap<_, _> = found.collect();

    let missing: HashSet<_> = wanted.into_iter().filter(|key| found.get(key).is_none_or(Result::is_err)).collect();
    if !missing.is_empty() && driver.target.source != Source::Live {
        let kinds: BTreeSet<&str> = missing.iter().map(|(_, kind)| kind.as_str()).collect();
        let users = installs.iter().filter(|install| install.objects.iter().any(|it| kinds.contains(it.kind())));
        let roots: BTreeSet<_> = users.filter_map(|install| repository::root_of(install, config)).collect();
        let crds = Vec::from_iter(roots.iter().flat_map(|root| repository::crds_in(root, &kinds, config)));
        let defined = defined_by(crds.iter().map(|(file, crd)| (file.as_str(), crd)), &missing);
        found.extend(defined.into_iter().map(|(key, schemas)| (key, Ok(schemas))));
    }
    CustomSchemas(found)
}

/// Each CRD comes with the install or the file that holds it.
fn defined_by<'a>(
    crds: impl Iterator<Item = (&'a str, &'a Value)>,
    wanted: &HashSet<(String, String)>,
) -> HashMap<(String, String), Vec<CustomSchema>> {
    let mut defined: HashMap<_, Vec<CustomSchema>> = HashMap::new();
    for (holder, spec) in crds.map(|(holder, crd)| (holder, &crd["spec"])) {
        for version in spec["versions"].items().iter().filter(|version| version["served"].is_true()) {
            let api_version = format!("{}/{}", spec["group"].text(), version["name"].text());
            let key = (api_version, spec["names"]["kind"].text().to_owned());
            let root = &version["schema"]["openAPIV3Schema"];
            if !wanted.contains(&key) || !root.is_object() {
                continue;
            }
            let known = defined.entry(key).or_default();
            if known.iter().all(|other| other.root != *root) {
                known.push(CustomSchema { root: root.clone(), source: SchemaSource::Crd(holder.to_owned()) });
            }
        }
    }
    defined
}

/// A location that cannot be read matters only if no other source has the schema.
fn elsewhere(api_version: &str, kind: &str, locations: &[Arc<Location>], version: &str) -> Option<Known<CustomSchema>> {
    let mut gap = None;
    for location in locations {
        match location.find(api_version, kind, version) {
            Ok(Some(schema)) => return Some(Ok(schema)),
            Ok(None) => {}
            Err(unknown) => gap = gap.or(Some(unknown)),
        }
    }
    built_in::installer_schema(api_version, kind).map(Ok).or(gap.map(Err))
}
