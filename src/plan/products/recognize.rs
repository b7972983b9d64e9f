//! Which products an install holds, and at which versions.

use std::collections::BTreeSet;
use std::sync::Arc;

use semver::Version;

use super::scope::Scope;
use crate::base::json::{Json, Value};
use crate::base::object::{Kind, Object};
use crate::facts::{Facts, List, olm};
use crate::k8s::cel;
use crate::knowledge::catalog::Catalog;
use crate::knowledge::format::{KindName, Product, Rule, Signs};
use crate::knowledge::image::Image;
use crate::knowledge::{apis, version};
use crate::plan::{Plan, Step};

/// An object of this install, or of an earlier one.
#[derive(Clone, Copy)]
pub struct Planned<'a> {
    pub object: &'a Arc<Object>,
    /// `None` for an earlier install.
    pub step: Option<usize>,
}

/// What one application of a rule is about.
#[derive(Clone)]
pub struct Subject<'a> {
    pub planned: Planned<'a>,
    /// The container that runs the product, or null.
    pub container: &'a Value,
    pub version: Option<Version>,
    pub namespace: &'a str,
    /// The product's own workload was found, in the input or in the cluster.
    pub is_found: bool,
}

pub struct Recognized<'a> {
    pub product: &'a Product,
    /// The containers and OLM objects that run it. With none, the install only holds its resources.
    pub runners: Vec<Subject<'a>>,
    /// Objects of the cluster that its rules may be `for`, beside those of the install.
    live: &'a [Arc<Object>],
}

/// An object that could run a product, read once for all products.
struct Candidate<'a> {
    planned: Planned<'a>,
    package: Option<&'a str>,
    containers: Vec<(&'a Value, Image<'a>)>,
    labels: &'a Value,
}

impl<'a> Candidate<'a> {
    fn of(planned: Planned<'a>) -> Option<Self> {
        let object = &planned.object.body;
        let containers: Vec<_> = containers(object).map(|it| (it, Image::parse(it["image"].text()))).collect();
        let package = olm::package(object);
        (package.is_some() || !containers.is_empty()).then(|| Self {
            planned,
            package,
            containers,
            labels: workload_labels(object),
        })
    }
}

pub fn planned<'a>(plan: &'a Plan, kind: &Kind) -> impl Iterator<Item = Planned<'a>> {
    with_earlier(plan.steps_of(kind), plan.earlier.of_kind(kind, None))
}

fn with_earlier<'a>(
    steps: impl Iterator<Item = &'a Step>,
    earlier: impl Iterator<Item = &'a Arc<Object>>,
) -> impl Iterator<Item = Planned<'a>> {
    let own = steps.map(|step| Planned { object: &step.object, step: Some(step.index) });
    own.chain(earlier.map(|object| Planned { object, step: None }))
}

pub fn runs_a_product(object: &Arc<Object>, rules: &Catalog) -> bool {
    Candidate::of(Planned { object, step: None }).is_some_and(|Candidate { package, containers, labels, .. }| {
        let runs = |signs: &Signs| {
            containers.iter().any(|(_, image)| signs.has_image(image))
                || signs.label_pairs().any(|(key, value)| labels[key] == value)
        };
        package.is_some() || rules.entries().any(|entry| runs(&entry.signs))
    })
}

pub fn products<'a>(plan: &'a Plan, facts: &Facts) -> Vec<Recognized<'a>> {
    let own = plan.runners.iter().map(|&index| &plan.steps[index]);
    let candidates = Vec::from_iter(with_earlier(own, plan.earlier.runners()).filter_map(Candidate::of));
    let entries = || plan.install.rules.entries();
    let held = plan.holds_resources.get_or_init(|| entries().map(|it| holds_any(plan, &it.signs.kinds)).collect());
    let recognized = entries().zip(held).filter_map(|(entry, &has_resources)| {
        let runners = entry.signs.runners(&candidates, &plan.install.namespace, facts);
        (has_resources || !runners.is_empty()).then(|| Recognized { product: entry.product(), runners, live: &[] })
    });
    recognized.collect()
}

/// The cluster's Deployments that run a known product and are not scaled to zero.
pub fn running(plan: &Plan, facts: &Facts) -> Vec<Arc<Object>> {
    let all = facts.list(&Kind::DEPLOYMENT, None).unwrap_or_default().iter().filter(|it| it["spec"]["replicas"] != 0);
    let known = all.filter(|deployment| plan.install.rules.entries().any(|entry| entry.signs.runs(deployment)));
    known.map(|deployment| Arc::new(Object::unwritten(deployment.clone()))).collect()
}

/// The cluster's resources of known products that may reach the install's pods.
pub fn live_resources(plan: &Plan, facts: &Facts) -> Vec<Arc<Object>> {
    let Ok(served) = facts.discovery() else { return Vec::new() };
    let namespaces = BTreeSet::from_iter(plan.workloads.iter().map(|workload| Some(&*workload.namespace)));
    let kinds = plan.install.rules.entries().flat_map(|entry| &entry.signs.kinds).map(KindName::kind);
    let lists = kinds.filter(|kind| !apis::is_built_in(&kind.group)).flat_map(|kind| match served.preferred(&kind) {
        Some(resource) if resource.namespaced => Vec::from_iter(namespaces.iter().map(|it| facts.list(&kind, *it))),
        Some(_) => vec![facts.list(&kind, None)],
        None => Vec::new(),
    });
    lists.flatten().flatten().map(|resource| Arc::new(Object::unwritten(resource.clone()))).collect()
}

/// The products that these objects of the cluster run, or are resources of.
pub fn products_among<'a>(objects: &'a [Arc<Object>], plan: &'a Plan, facts: &Facts) -> Vec<Recognized<'a>> {
    let candidates = Vec::from_iter(objects.iter().filter_map(|object| Candidate::of(Planned { object, step: None })));
    let recognized = plan.install.rules.entries().filter_map(|entry| {
        let runners = entry.signs.runners(&candidates, &plan.install.namespace, facts);
        let has_resources = objects.iter().any(|it| is_any(&entry.signs.kinds, &Kind::of(&**it)));
        (has_resources || !runners.is_empty()).then(|| Recognized { product: entry.product(), runners, live: objects })
    });
    recognized.collect()
}

impl<'a> Recognized<'a> {
    pub fn subjects(&self, rule: &Rule, plan: &'a Plan, facts: &'a Facts<'a>) -> Vec<Subject<'a>> {
        if rule.kinds.is_empty() {
            return self.runners.clone();
        }
        let live = self.live.iter().filter(|it| is_any(&rule.kinds, &Kind::of(&***it)));
        let objects =
            self.objects_for(rule, plan, facts).into_iter().chain(live.map(|object| Planned { object, step: None }));
        let signs = &self.product.recognize;
        let runner = self.runners.iter().min_by_key(|runner| runner.version.is_none());
        let subjects = objects.map(|planned| {
            let operator =
                runner.map(|it| (it.namespace, it.version.clone())).or_else(|| signs.running_in_cluster(facts));
            let (is_found, (namespace, version)) =
                (operator.is_some(), operator.unwrap_or((&plan.install.namespace, None)));
            Subject {
                planned,
                container: &Value::Null,
                version: version.or_else(|| signs.version_in_labels(&planned.object.body)),
                namespace: planned.object.namespace().unwrap_or(namespace),
                is_found,
            }
        });
        subjects.collect()
    }

    /// What an earlier install needs is judged with that install, so its objects count only for what they provide.
    fn objects_for(&self, rule: &Rule, plan: &'a Plan, facts: &'a Facts<'a>) -> Vec<Planned<'a>> {
        let is_wanted = |kind: &Kind| is_any(&rule.kinds, kind);
        let kinds = plan.index.kinds().filter(|kind| is_wanted(kind));
        let mut steps = Vec::from_iter(kinds.flat_map(|kind| plan.steps_of(kind)));
        steps.sort_unstable_by_key(|step| step.index);
        let may_apply = |object: &Arc<Object>| {
            let planned = Planned { object, step: None };
            let subject = Subject { planned, container: &Value::Null, version: None, namespace: "", is_found: false };
            !Scope::new(plan, facts, self.product, subject).object_rules_out(&rule.when)
        };
        let key = std::ptr::from_ref(rule).addr();
        let earlier = rule.provides.iter().flat_map(|_| plan.earlier.sifted(key, is_wanted, may_apply));
        cel::on_one_stack(|| with_earlier(steps.into_iter(), earlier).collect())
    }
}

impl Signs {
    /// Labels only count where no image or package matches, since a chart puts them on its helpers too.
    fn runners<'a>(&self, candidates: &[Candidate<'a>], default_namespace: &'a str, facts: &Facts) -> Vec<Subject<'a>> {
        let subject = |planned: Planned<'a>, container, version| {
            let namespace = planned.object.namespace().unwrap_or(default_namespace);
            Subject { planned, container, version, namespace, is_found: true }
        };
        let mut runners = Vec::new();
        for &Candidate { planned, package, ref containers, .. } in candidates {
            let object = &planned.object.body;
            if package.is_some_and(|package| self.packages.iter().any(|known| known == package)) {
                let version = olm::bundle_version(object, facts).and_then(version::parse);
                runners.push(subject(planned, &Value::Null, version));
            } else {
                let own = containers.iter().filter(|(_, image)| self.has_image(image)).map(|&(container, _)| container);
                runners.extend(own.map(|container| subject(planned, container, self.version_of(object, container))));
            }
        }
        if runners.is_empty() {
            let pairs: Vec<_> = self.label_pairs().collect();
            let labelled = candidates.iter().filter(|it| pairs.iter().any(|&(key, value)| it.labels[key] == value));
            runners.extend(labelled.filter_map(|Candidate { planned, containers, .. }| {
                let (container, _) = containers.first()?;
                Some(subject(*planned, container, self.version_of(&planned.object.body, container)))
            }));
        }
        runners
    }

    pub fn runs(&self, workload: &Value) -> bool {
        self.label_pairs().any(|(key, value)| workload_labels(workload)[key] == value)
            || containers(workload).any(|container| self.runs_in(container))
    }

    pub fn runs_in(&self, container: &Value) -> bool {
        self.has_image(&Image::parse(container["image"].text()))
    }

    fn has_image(&self, image: &Image) -> bool {
        self.images.iter().any(|ending| image.is(ending))
    }

    fn label_pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.labels.iter().filter_map(|label| label.split_once('='))
    }

    /// The namespace and version of an operator that was installed before.
    fn running_in_cluster<'a>(&self, facts: &Facts<'a>) -> Option<(&'a str, Option<Version>)> {
        self.label_pairs().find_map(|(key, value)| {
            let deployment = facts.select(List::new(&Kind::DEPLOYMENT, None).label(key, value)).ok()?.first()?;
            Some((deployment.namespace()?, self.version_of(deployment, containers(deployment).next()?)))
        })
    }

    fn version_of(&self, workload: &Value, container: &Value) -> Option<Version> {
        let in_env = || {
            let name = self.version_env.as_deref()?;
            version::parse(container["env"].items().iter().find(|entry| entry["name"] == name)?["value"].text())
        };
        let in_tag = Image::parse(container["image"].text()).tag.and_then(version::parse);
        in_tag.or_else(in_env).or_else(|| self.version_in_labels(workload))
    }

    fn version_in_labels(&self, object: &Value) -> Option<Version> {
        self.version_labels.iter().filter_map(|key| object.label(key)).find_map(|value| {
            let starts = std::iter::once(0).chain(value.match_indices('-').map(|(dash, _)| dash + 1));
            starts.into_iter().find_map(|start| version::parse(&value[start..]))
        })
    }
}

fn holds_any(plan: &Plan, kinds: &[KindName]) -> bool {
    !kinds.is_empty() && plan.kinds_where(|kind| is_any(kinds, kind)).next().is_some()
}

fn is_any(kinds: &[KindName], kind: &Kind) -> bool {
    kinds.iter().any(|name| name.matches(&kind.group, &kind.name))
}

fn workload_labels(object: &Value) -> &Value {
    if object.group() == "apps" { object.labels() } else { &Value::Null }
}

fn containers(object: &Value) -> impl Iterator<Item = &Value> {
    let own = if object.kind() == "Pod" { &object["spec"] } else { &object["spec"]["template"]["spec"] };
    let bundled = olm::deployments(object).iter().map(|deployment| &deployment["spec"]["template"]["spec"]);
    let lists = std::iter::once(own).chain(bundled).flat_map(|pod| [&pod["containers"], &pod["initContainers"]]);
    lists.flat_map(Json::items)
}
