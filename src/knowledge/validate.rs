//! The faults of a rule file that its shape does not show.

use std::collections::BTreeSet;

use super::accelerators::vendor_named;
use super::expression::{BUILT_IN_NAMES, Expression, Template};
use super::format::{KnownIssue, Lookup, Need, ObjectName, Product, Rule, Signs};

/// Built-in names that a file's own variables and lookups may hide, since stored files may use them.
const HIDABLE_NAMES: &[&str] = &["install", "node"];
/// The namespaces of CEL's functions, and its types, which a syntax tree shows as variables.
const CEL_NAMES: &[&str] =
    &["optional", "sets", "math", "lists", "strings", "bool", "int", "double", "string", "list", "map"];

#[derive(Debug, PartialEq)]
pub struct Mistake {
    pub line: usize,
    pub cause: String,
}

/// A fault, and the text of the file at which it lies.
type Check = Result<(), (String, String)>;

pub fn product(product: &Product, text: &str) -> Result<(), Mistake> {
    check(product).map_err(|(place, cause)| {
        // YAML may fold a long value, so look for its start, and then for less of it.
        let line_of = |length| {
            let start: String = place.chars().take(length).collect();
            text.lines().position(|line| line.contains(&start))
        };
        Mistake { line: [200, 40, 12].into_iter().find_map(line_of).unwrap_or_default() + 1, cause }
    })
}

fn ensure(holds: bool, place: &str, cause: impl Into<String>) -> Check {
    if holds { Ok(()) } else { Err((place.to_owned(), cause.into())) }
}

fn check(product: &Product) -> Check {
    let Signs { images, labels, kinds, packages, .. } = &product.recognize;
    let signs = images.len() + labels.len() + kinds.len() + packages.len();
    ensure(signs > 0, "recognize:", "give one of `images`, `labels`, `kinds` and `packages`")?;
    labels.iter().try_for_each(|label| ensure(label.contains('='), label, "write a label as key=value"))?;
    for name in product.variables.keys().chain(product.lookups.keys()) {
        let twice = product.variables.contains_key(name) && product.lookups.contains_key(name);
        ensure(!twice && !BUILT_IN_NAMES.contains(&name.as_str()), &format!("{name}:"), format!("`{name}` is taken"))?;
    }
    product.lookups.iter().try_for_each(|(name, lookup)| check_lookup(name, lookup))?;
    let accelerator = product.accelerator.as_deref();
    ensure(accelerator.is_none_or(|it| vendor_named(it).is_some()), "accelerator:", "no accelerator has that name")?;
    let mut ids = BTreeSet::new();
    for rule in &product.rules {
        ensure(ids.insert(&rule.id), &format!("id: {}", rule.id), format!("two rules are called {}", rule.id))?;
        check_rule(rule)?;
        let names_link =
            rule.provides.iter().any(|it| !it.links.is_empty()) || rule.known_issue.iter().any(|it| it.link.is_some());
        ensure(
            !names_link || accelerator.is_some(),
            &format!("id: {}", rule.id),
            "a link needs the file's `accelerator`",
        )?;
    }
    product.expressions().try_for_each(|expression| check_expression(product, expression))?;
    check_no_cycle(product)
}

fn check_lookup(name: &str, lookup: &Lookup) -> Check {
    let place = format!("{name}:");
    let given = [lookup.served.is_some(), lookup.get.is_some(), lookup.list.is_some()];
    ensure(is_one_of(&given), &place, format!("lookup {name} takes one of `served`, `get` and `list`"))?;
    ensure(lookup.get.is_some() == lookup.name.is_some(), &place, "`get` and `name` go together")
}

fn check_rule(rule: &Rule) -> Check {
    let place = format!("id: {}", rule.id);
    let ensure_that = |holds, cause: &str| ensure(holds, &place, format!("rule {} {cause}", rule.id));
    let given = [
        !rule.needs.is_empty(),
        rule.implies.is_some(),
        rule.provides.is_some(),
        !rule.images.is_empty(),
        rule.known_issue.is_some(),
    ];
    ensure_that(is_one_of(&given), "takes one of `needs`, `implies`, `provides`, `images` and `knownIssue`")?;
    let has_nodes = |issue: &KnownIssue| issue.nodes.is_some() || issue.present.is_empty() && issue.absent.is_empty();
    ensure_that(rule.known_issue.iter().all(has_nodes), "has `present` or `absent`, and no `nodes`")?;
    ensure_that(!rule.sources.is_empty(), "cites no source")?;
    ensure_that(rule.provides.is_some() || !rule.fix.is_empty(), "has no `fix`")?;
    let host_files = rule.needs.iter().filter_map(|need| match need {
        Need::HostFile(paths) => Some(paths),
        _ => None,
    });
    ensure_that(host_files.clone().all(|paths| !paths.is_empty()), "has a `hostFile` with no path")?;
    let implied = rule.implies.iter().flat_map(|workload| &workload.host_paths).map(|mount| &mount.path);
    for path in host_files.flatten().chain(implied) {
        ensure(path.starts_with('/') && !path.contains("/.."), path, "a host path is absolute and has no `..`")?;
    }
    rule.logs.iter().try_for_each(|pattern| match regex::Regex::new(pattern) {
        Ok(_) => Ok(()),
        Err(error) => Err((pattern.clone(), error.to_string())),
    })
}

fn is_one_of(given: &[bool]) -> bool {
    given.iter().filter(|given| **given).count() == 1
}

fn check_expression(product: &Product, expression: &Expression) -> Check {
    let source = &expression.source;
    let compiled = expression.compiled().map_err(|error| (source.clone(), format!("invalid CEL: {error}")))?;
    compiled.names.iter().try_for_each(|name| {
        let known = BUILT_IN_NAMES.iter().chain(HIDABLE_NAMES).chain(CEL_NAMES).any(|known| known == name)
            || product.variables.contains_key(name)
            || product.lookups.contains_key(name);
        ensure(known, source, format!("`{name}` is neither built in, nor in `variables` or `lookups`"))
    })
}

/// Takes away the names that use no remaining name, until none is left or only a cycle is.
fn check_no_cycle(product: &Product) -> Check {
    let variables = product.variables.iter().map(|(name, expression)| (name, vec![expression]));
    let lookups = product.lookups.iter().map(|(name, lookup)| (name, lookup.expressions().collect()));
    let mut remaining: Vec<(&String, Vec<&Expression>)> = variables.chain(lookups).collect();
    while let Some(&(first, _)) = remaining.first() {
        let names: BTreeSet<&String> = remaining.iter().map(|(name, _)| *name).collect();
        remaining.retain(|(_, expressions)| {
            let compiled = expressions.iter().filter_map(|expression| expression.compiled().ok());
            compiled.flat_map(|compiled| &compiled.names).any(|used| names.contains(used))
        });
        let cause = format!("`{first}` rests on variables that use each other in a circle");
        ensure(remaining.len() < names.len(), &format!("{first}:"), cause)?;
    }
    Ok(())
}

impl Product {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let lookups = self.lookups.values().flat_map(Lookup::expressions);
        self.variables.values().chain(lookups).chain(self.rules.iter().flat_map(Rule::expressions))
    }
}

impl Lookup {
    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        [&self.served, &self.name, &self.namespace].into_iter().flatten().flat_map(Template::expressions)
    }
}

impl Rule {
    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let needed = self.needs.iter().filter_map(|need| match need {
            Need::Object(object) => Some(object),
            _ => None,
        });
        let objects = needed.chain(self.provides.iter().flat_map(|provides| &provides.objects));
        let templates = objects
            .flat_map(|ObjectName { name, namespace, .. }| namespace.iter().chain([name]))
            .chain(&self.images)
            .chain(self.known_issue.iter().flat_map(|issue| &issue.message))
            .chain(self.known_issue.iter().flat_map(|it| it.present.iter().chain(&it.absent)).map(|it| &it.path));
        let implied = self.implies.iter().flat_map(|workload| {
            [
                &workload.nodes_are_guessed,
                &workload.labels_its_namespace,
                &workload.tolerations,
                &workload.node_selector,
            ]
            .into_iter()
            .flatten()
            .chain([&workload.nodes])
        });
        let issue_nodes = self.known_issue.iter().flat_map(|issue| issue.nodes.iter().chain(&issue.pods));
        self.when
            .iter()
            .chain(&self.certain)
            .chain(implied)
            .chain(issue_nodes)
            .chain(templates.flat_map(Template::expressions))
    }
}
