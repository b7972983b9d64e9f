//! Label selectors and node selectors, matched against `metadata.labels`.

use std::collections::BTreeSet;
use std::fmt;

use derive_more::Display;
use itertools::Itertools;

use crate::base::json::{Json, Value, json};

const MOST_VALUES_SHOWN: usize = 10;

/// One `key operator values` expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requirement {
    pub key: String,
    pub operator: String,
    /// Sorted.
    pub values: Vec<String>,
}

impl Requirement {
    pub fn new(key: &str, operator: &str, value: &str) -> Self {
        Self { key: key.to_owned(), operator: operator.to_owned(), values: vec![value.to_owned()] }
    }

    pub fn of(expression: &Value) -> Self {
        let values: BTreeSet<&str> = expression["values"].texts().collect();
        Self {
            key: expression["key"].text().to_owned(),
            operator: expression["operator"].text().to_owned(),
            values: values.into_iter().map(str::to_owned).collect(),
        }
    }

    /// Whether the label's value, or its absence, meets the requirement.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        let is_listed = || value.is_some_and(|value| self.values.binary_search_by_key(&value, String::as_str).is_ok());
        let order = || Some(value?.parse::<i64>().ok()?.cmp(&self.values.first()?.parse().ok()?));
        match self.operator.as_str() {
            "In" => is_listed(),
            "NotIn" => !is_listed(),
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            "Gt" => order().is_some_and(|order| order.is_gt()),
            "Lt" => order().is_some_and(|order| order.is_lt()),
            // Only Karpenter's node pools have these two.
            "Gte" => order().is_some_and(|order| order.is_ge()),
            "Lte" => order().is_some_and(|order| order.is_le()),
            _ => false,
        }
    }

    pub fn matches(&self, labels: &Value) -> bool {
        // The server reads a null as the empty string.
        self.accepts(labels.get(&self.key).map(Json::text))
    }
}

/// In kubectl's `-l` notation.
impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { key, operator, values } = self;
        match (operator.as_str(), values.as_slice()) {
            ("In", [value]) => write!(out, "{key}={value}"),
            ("NotIn", [value]) => write!(out, "{key}!={value}"),
            ("Gt", [value]) => write!(out, "{key}>{value}"),
            ("Lt", [value]) => write!(out, "{key}<{value}"),
            ("Exists", _) => write!(out, "{key}"),
            ("DoesNotExist", _) => write!(out, "!{key}"),
            (_, values) => {
                let (shown, rest) = values.split_at(values.len().min(MOST_VALUES_SHOWN));
                let more = if rest.is_empty() { "" } else { ",..." };
                write!(out, "{key} {} ({}{more})", operator.to_lowercase(), shown.join(","))
            }
        }
    }
}

/// Requirements that must all hold. One without any matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Display)]
#[display("{}", _0.iter().join(","))]
pub struct Selector(pub Vec<Requirement>);

impl Selector {
    /// Reads a `LabelSelector`. What an absent one means differs by field, so that gives `None`.
    pub fn of(selector: &Value) -> Option<Self> {
        selector.as_object()?;
        let mut all = Self::of_labels(&selector["matchLabels"]);
        all.0.extend(selector["matchExpressions"].items().iter().map(Requirement::of));
        Some(all)
    }

    /// Reads a plain map, as in a pod's `nodeSelector` or a Service's `selector`.
    pub fn of_labels(labels: &Value) -> Self {
        Self(labels.entries().map(|(key, value)| Requirement::new(key, "In", value.text())).collect())
    }

    pub fn matches(&self, labels: &Value) -> bool {
        self.0.iter().all(|requirement| requirement.matches(labels))
    }
}

/// A `NodeSelector`, as in required node affinity: one of its terms must hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSelector(pub Vec<NodeSelectorTerm>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSelectorTerm {
    pub labels: Selector,
    /// `matchFields`, whose only key is `metadata.name`.
    pub name: Selector,
}

impl NodeSelectorTerm {
    fn only_name(&self) -> Option<&str> {
        let ([], [Requirement { operator, values, .. }]) = (&self.labels.0[..], &self.name.0[..]) else { return None };
        values.first().filter(|_| operator == "In" && values.len() == 1).map(String::as_str)
    }
}

impl NodeSelector {
    /// Reads `{nodeSelectorTerms: [...]}`; `None` if it is absent.
    pub fn of(selector: &Value) -> Option<Self> {
        selector.as_object()?;
        let all = |expressions: &Value| Selector(expressions.items().iter().map(Requirement::of).collect());
        let terms = (selector["nodeSelectorTerms"].items().iter())
            .map(|term| NodeSelectorTerm { labels: all(&term["matchExpressions"]), name: all(&term["matchFields"]) })
            // Unlike an empty label selector, an empty term matches nothing.
            .filter(|term| !term.labels.0.is_empty() || !term.name.0.is_empty());
        // A term can name only one node. Thousands of such terms become one, so that a match stays cheap.
        let (named, mut terms): (Vec<_>, Vec<_>) = terms.partition(|term| term.only_name().is_some());
        if !named.is_empty() {
            let names: Vec<_> = named.iter().filter_map(NodeSelectorTerm::only_name).collect();
            let field = Requirement::of(&json!({"key": "metadata.name", "operator": "In", "values": names}));
            terms.push(NodeSelectorTerm { labels: Selector::default(), name: Selector(vec![field]) });
        }
        Some(Self(terms))
    }

    pub fn matches(&self, node: &Value) -> bool {
        self.0.iter().any(|term| {
            term.labels.matches(node.labels()) && term.name.0.iter().all(|field| field.accepts(Some(node.name())))
        })
    }
}

impl fmt::Display for NodeSelector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let term = |term: &NodeSelectorTerm| Selector([term.labels.0.as_slice(), &term.name.0].concat()).to_string();
        out.write_str(&self.0.iter().map(term).join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_treat_an_absent_label_as_kubernetes_does() {
        let cases = [
            ("In", [true, false, false]),
            ("NotIn", [false, true, true]),
            ("Exists", [true, true, false]),
            ("DoesNotExist", [false, false, true]),
            ("Gt", [false, true, false]),
            ("Lt", [false, false, false]),
        ];
        for (operator, expected) in cases {
            let requirement = Requirement::new("size", operator, "9");
            assert_eq!([Some("9"), Some("10"), None].map(|value| requirement.accepts(value)), expected, "{operator}");
        }
    }

    #[test]
    fn an_empty_label_selector_matches_all_and_an_empty_node_term_none() {
        assert!(Selector::of(&json!({})).unwrap().matches(&Value::Null));
        assert_eq!(Selector::of(&Value::Null), None);
        assert!(!NodeSelector::of(&json!({"nodeSelectorTerms": [{}]})).unwrap().matches(&json!({})));
    }

    #[test]
    fn one_node_selector_term_is_enough() {
        let selector = NodeSelector::of(&json!({"nodeSelectorTerms": [
            {"matchExpressions": [{"key": "zone", "operator": "In", "values": ["a", "b"]}]},
            {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["one"]}]},
        ]}))
        .unwrap();
        assert!(selector.matches(&json!({"metadata": {"name": "one"}})));
        assert!(selector.matches(&json!({"metadata": {"name": "two", "labels": {"zone": "b"}}})));
        assert!(!selector.matches(&json!({"metadata": {"name": "two", "labels": {"zone": "c"}}})));
        assert_eq!(selector.to_string(), "zone in (a,b) or metadata.name=one");
    }
}
