//! Evaluates a product's expressions for one subject. A value is computed, or fetched, when an expression names it.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::recognize::Subject;
use super::view;
use crate::base::json::{Json, Map, Value, json};
use crate::base::object::Kind;
use crate::base::text;
use crate::facts::{Facts, Known, List, Reason, Resource, Unknown};
use crate::k8s::cel;
use crate::knowledge::accelerators::stack::can_be_probed;
use crate::knowledge::expression::{Expression, Part, Template};
use crate::knowledge::format::{KindName, KnownIssue, Lookup, NodePath, Product};
use crate::plan::Plan;

pub struct Scope<'a> {
    pub plan: &'a Plan,
    pub facts: &'a Facts<'a>,
    pub product: &'a Product,
    pub subject: Subject<'a>,
    values: RefCell<HashMap<String, Known<Rc<Value>>>>,
}

impl<'a> Scope<'a> {
    pub fn new(plan: &'a Plan, facts: &'a Facts<'a>, product: &'a Product, subject: Subject<'a>) -> Self {
        Self { plan, facts, product, subject, values: RefCell::default() }
    }

    /// An unknown value is left unbound. It only makes the result unknown if `&&`, `||` and `?:` cannot do without it.
    pub fn evaluate(&self, expression: &Expression) -> Known<Value> {
        self.evaluate_on(None, expression)
    }

    fn evaluate_on(&self, node: Option<&Value>, expression: &Expression) -> Known<Value> {
        let compiled = expression.compiled().map_err(|error| self.failure(error))?;
        let (mut variables, mut first_unknown) = (cel::Scope::default(), None);
        for name in &compiled.names {
            match self.value(name) {
                Some(Ok(value)) => variables = variables.with(name, &value),
                Some(Err(unknown)) => first_unknown = first_unknown.or(Some(unknown)),
                None => {}
            }
        }
        if let Some(node) = node {
            variables = variables.with("node", node);
        }
        variables.evaluate(&compiled.program).map_err(|error| first_unknown.unwrap_or_else(|| self.failure(error)))
    }

    pub fn holds(&self, condition: &Expression) -> Known<bool> {
        self.evaluate(condition)?.as_bool().ok_or_else(|| self.failure("a condition is neither true nor false"))
    }

    pub fn holds_or(&self, condition: Option<&Expression>, default: bool) -> Known<bool> {
        condition.map_or(Ok(default), |condition| self.holds(condition))
    }

    pub fn node_names(&self, nodes: &Expression) -> Known<BTreeSet<String>> {
        let nodes = self.evaluate(nodes)?;
        let names = nodes
            .as_array()
            .and_then(|nodes| nodes.iter().map(|node| node["name"].as_str().map(str::to_owned)).collect());
        names.ok_or_else(|| self.failure("`nodes` is not a list of nodes"))
    }

    /// Those of the nodes that have every `present` path and no `absent` one.
    pub fn nodes_by_files(&self, nodes: &Expression, issue: &KnownIssue) -> Known<BTreeSet<String>> {
        let hosts: HashMap<&str, &Value> = self.facts.nodes()?.iter().map(|node| (node.name(), node)).collect();
        let tests = || issue.present.iter().map(|it| (it, true)).chain(issue.absent.iter().map(|it| (it, false)));
        let (mut struck, mut gap) = (BTreeSet::new(), None);
        for node in self.evaluate(nodes)?.items() {
            let name = node["name"].text();
            if !hosts.get(name).is_some_and(|host| can_be_probed(host)) {
                continue;
            }
            let meets = |(NodePath { path, wanted }, exists): (&NodePath, bool)| {
                let path = self.text_on(Some(node), path)?;
                if !path.starts_with('/') || path.contains("/..") {
                    return Err(self.failure("a host path is absolute and has no `..`"));
                }
                Ok(self.facts.host_path(name, &path, *wanted)? == exists)
            };
            let answers: Vec<Known<bool>> = tests().map(meets).collect();
            match answers.iter().find_map(|answer| answer.as_ref().err()) {
                _ if answers.contains(&Ok(false)) => {}
                // Such a rule only adds to what a probe finds, so a run with no probe lacks nothing.
                Some(unknown) if matches!(unknown.reason, Reason::NotRequested | Reason::NotRecorded) => {}
                Some(unknown) => gap = Some(unknown.clone()),
                None => _ = struck.insert(name.to_owned()),
            }
        }
        gap.filter(|_| struck.is_empty()).map_or(Ok(struck), Err)
    }

    pub fn text(&self, template: &Template) -> Known<String> {
        self.text_on(None, template)
    }

    fn text_on(&self, node: Option<&Value>, template: &Template) -> Known<String> {
        let parts = template.0.iter().map(|part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Value(expression) => self.evaluate_on(node, expression).map(|value| in_words(&value)),
        });
        parts.collect()
    }

    /// One name, or several where the whole template is an expression that gives a list.
    pub fn names(&self, template: &Template) -> Known<Vec<String>> {
        match &template.0[..] {
            [Part::Value(expression)] => Ok(match self.evaluate(expression)? {
                Value::Array(names) => names.iter().map(in_words).collect(),
                name => vec![in_words(&name)],
            }),
            _ => Ok(vec![self.text(template)?]),
        }
    }

    /// By default the product's namespace. A kind that is cluster-scoped has none.
    pub fn namespace_for(&self, kind: &Kind, stated: Option<&Template>) -> Known<Option<String>> {
        let resource = self.facts.discovery().ok().and_then(|discovery| discovery.preferred(kind));
        let is_namespaced = resource.map_or_else(|| self.defined_by_input(kind), |it| Some(it.namespaced));
        match stated {
            _ if is_namespaced == Some(false) => Ok(None),
            Some(template) => self.text(template).map(Some),
            None => Ok(Some(self.subject.namespace.to_owned())),
        }
    }

    /// Whether the input defines the kind as namespaced, if at all.
    fn defined_by_input(&self, kind: &Kind) -> Option<bool> {
        let crds = self.plan.finished(self.facts).sent(&Kind::CRD);
        crds.flat_map(|crd| Resource::defined_by(&crd.body)).find(|it| it.is(kind)).map(|it| it.namespaced)
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Unknown {
        let message = format!("a rule for {} cannot be evaluated: {cause}", self.product.name);
        let fix = format!("Check the types of the fields that it reads, or correct the rule file {}.", self.product.id);
        Unknown::new(Reason::NotModelled, message, fix)
    }

    /// `None` for a name of CEL's own.
    fn value(&self, name: &str) -> Option<Known<Rc<Value>>> {
        if let Some(known) = self.values.borrow().get(name) {
            return Some(known.clone());
        }
        let value = match (self.product.variables.get(name), self.product.lookups.get(name)) {
            (Some(expression), _) => self.evaluate(expression),
            (_, Some(lookup)) => self.look_up(lookup),
            _ => self.built_in(name)?,
        };
        let value = value.map(Rc::new);
        self.values.borrow_mut().insert(name.to_owned(), value.clone());
        Some(value)
    }

    fn built_in(&self, name: &str) -> Option<Known<Value>> {
        let Subject { planned, container, .. } = self.subject;
        let or_empty = |value: &Value| if value.is_null() { Value::Object(Map::new()) } else { view::object(value) };
        Some(match name {
            "object" => Ok(view::object(&planned.object.body)),
            "spec" => Ok(or_empty(&planned.object.body["spec"])),
            "container" => Ok(or_empty(container)),
            "env" => Ok(view::env(container)),
            "flags" => Ok(view::flags(container)),
            "product" => Ok(view::product(&self.subject)),
            "install" => trust_absence(self.plan).map(|()| view::install(self.plan, self.product)),
            "cluster" => self.facts.version().map(|version| json!({"version": version.0, "minor": version.minor()})),
            "nodes" => self.facts.nodes().map(|nodes| view::nodes(nodes, self.product, &planned.object.body["spec"])),
            _ => return None,
        })
    }

    fn look_up(&self, lookup: &Lookup) -> Known<Value> {
        let state = self.plan.finished(self.facts);
        match lookup {
            Lookup { served: Some(kind), .. } => {
                will_serve(self.plan, self.facts, &KindName(self.text(kind)?).kind()).map(Value::Bool)
            }
            Lookup { get: Some(kind), name: Some(name), namespace, .. } => {
                let namespace = self.namespace_for(&kind.kind(), namespace.as_ref())?;
                Ok(state.get(&kind.kind(), namespace.as_deref(), &self.text(name)?)?.map_or(Value::Null, view::object))
            }
            Lookup { list: Some(kind), namespace, fields, .. } => {
                let namespace = namespace.as_ref().map(|namespace| self.text(namespace)).transpose()?;
                let all = List::new(&kind.kind(), namespace.as_deref());
                let list = fields.iter().fold(all, |list, (path, value)| list.field(path, value));
                let sent = state.sent(&list.kind).map(Json::json).filter(|object| list.selects(object));
                let live = self.facts.select(list.clone())?.iter();
                let kept =
                    live.filter(|object| state.sent_object(&list.kind, object.namespace(), object.name()).is_none());
                Ok(sent.chain(kept).map(view::object).collect())
            }
            _ => Err(self.failure("a lookup asks for nothing")),
        }
    }
}

/// Whether the kind is served, at any version, once the install and the controllers that it starts have run.
pub fn will_serve(plan: &Plan, facts: &Facts, kind: &Kind) -> Known<bool> {
    let mut crds = plan.finished(facts).sent(&Kind::CRD);
    let discovery = facts.discovery()?;
    if discovery.preferred(kind).is_some()
        || crds.any(|crd| Resource::defined_by(&crd.body).any(|resource| resource.is(kind)))
        || plan.finished(facts).sent(&Kind::API_SERVICE).any(|service| service.body["spec"]["group"] == *kind.group)
        || plan.provider_of_group(&kind.group).is_some()
    {
        return Ok(true);
    }
    trust_absence(plan)?;
    let message = format!("it is unknown whether {} is served", kind.group);
    match discovery.is_certain_of(&kind.group) {
        true => Ok(false),
        false if discovery.built_in_only => {
            Err(Unknown::new(Reason::NotRequested, message, "Run against the cluster."))
        }
        false => Err(Unknown::new(Reason::Unreachable, message, "Repair its APIService: `kubectl get apiservices`.")),
    }
}

/// Nothing is surely absent after an install whose objects are unknown.
pub fn trust_absence(plan: &Plan) -> Known<()> {
    plan.opaque_predecessor().map_or(Ok(()), |earlier| Err(earlier.hides("what it provides")))
}

fn in_words(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_string(),
        Value::Array(items) => text::list_some(items.iter().map(in_words), 3),
        other => other.to_string(),
    }
}
