//! From one line of text to causes, by the signatures and by the log lines of the product rules.

use std::sync::Arc;

use regex::{Regex, RegexSet};

use super::cause::Cause;
use super::signature;
use crate::base::redact::excerpt;
use crate::base::text::list;
use crate::knowledge::catalog::Catalog;

/// A product rule whose log line was seen.
#[derive(Debug)]
pub struct Issue {
    pub rule: String,
    pub product: String,
    pub summary: String,
    pub versions: Option<String>,
    pub fix: String,
    pub confirm: Option<String>,
    pub sources: Vec<String>,
}

pub struct Recognizer {
    any_issue: RegexSet,
    issues: Vec<(Regex, Arc<Issue>)>,
}

impl Recognizer {
    pub fn new(catalog: &Catalog) -> Self {
        let mut issues = Vec::new();
        for (product, rule) in catalog.rules().filter(|(_, rule)| !rule.logs.is_empty()) {
            let issue = Arc::new(Issue {
                rule: product.id_of(rule),
                product: product.name.clone(),
                summary: rule.summary.clone(),
                versions: rule.versions.as_ref().map(ToString::to_string),
                fix: rule.fix.clone(),
                confirm: rule.confirm.clone(),
                sources: rule.sources.clone(),
            });
            let patterns = rule.logs.iter().map(|log| Regex::new(log).expect("checked when the rule was loaded"));
            issues.extend(patterns.map(|pattern| (pattern, Arc::clone(&issue))));
        }
        let any_issue = RegexSet::new(issues.iter().map(|(pattern, _)| pattern.as_str())).unwrap_or_default();
        Self { any_issue, issues }
    }

    /// Each cause has the words that matched as its evidence.
    pub fn causes_in(&self, line: &str) -> Vec<Cause> {
        let mut causes: Vec<Cause> = (signature::recognize(line).into_iter())
            .map(|(signature, found)| {
                let mut cause = Cause::new(signature, found.fields);
                cause.evidence.push(found.quote);
                cause.take_hints(line);
                cause
            })
            .collect();
        if let Some((issue, captured)) = self.issue_in(line) {
            if causes.is_empty() {
                let fields = [("rule", &*issue.rule), ("product", &issue.product), ("detail", &captured)];
                causes.push(Cause::named("known-issue", &fields));
            }
            causes.iter_mut().for_each(|cause| cause.issue = Some(Arc::clone(issue)));
        }
        causes
    }

    /// The rule, if it names log lines.
    pub fn issue(&self, rule: &str) -> Option<&Arc<Issue>> {
        self.issues.iter().map(|(_, issue)| issue).find(|issue| issue.rule == rule)
    }

    fn issue_in(&self, line: &str) -> Option<(&Arc<Issue>, String)> {
        let (pattern, issue) = &self.issues[self.any_issue.matches(line).into_iter().next()?];
        let captures = pattern.captures(line)?;
        let names = pattern.capture_names().flatten();
        let captured = names.filter_map(|name| Some(format!("{name} {}", excerpt(captures.name(name)?.as_str()))));
        Some((issue, list(captured)))
    }
}
