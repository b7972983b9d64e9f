//! A Kustomization's `postBuild`. Flux writes each object as YAML, fills the variables in, and reads the text again.

use std::sync::Arc;

use super::controllers::Controllers;
use super::envsubst::{MissingVariables, Variables};
use crate::base::finding::{Cause, CheckId, Doubt, Finding, Place, Unchecked};
use crate::base::json::{Json, Value};
use crate::base::object::Object;
use crate::base::yaml;
use crate::facts::Reason;
use crate::input::gitops::Scope;
use crate::input::gitops::declaration::Declaration;
use crate::installer::{Caveat, Install};

const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// `None` where Flux leaves the text alone. A Secret's values count as hidden: they would reach the report.
pub fn variables(kustomization: &Declaration, scope: &Scope) -> Option<Variables> {
    let post_build = kustomization.spec().get("postBuild")?;
    let mut variables = Variables { may_be_patched: !scope.is_whole, ..Variables::default() };
    for reference in post_build["substituteFrom"].items() {
        let data = scope.view.data(reference, &kustomization.namespace);
        variables.is_open |= data.is_none();
        let shown = |value: Option<String>| value.filter(|_| reference["kind"] != "Secret");
        variables.values.extend(data.into_iter().flatten().map(|(name, value)| (name, shown(value))));
    }
    let given = post_build["substitute"].entries().filter(|(_, value)| !value.is_null());
    let text_of = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    variables.values.extend(given.map(|(name, value)| (name.to_owned(), Some(text_of(value)))));
    variables.values.values_mut().flatten().for_each(|value| value.retain(|letter| letter != '\n'));
    let is_active = !variables.values.is_empty() || variables.is_open || post_build["substituteStrategy"] == "Always";
    is_active.then_some(variables)
}

/// Gives a finding for each use of a variable that has no value, for [`judge_unset`].
pub fn substitute(install: &mut Install, kustomization: &Declaration, variables: &Variables) -> Vec<Finding> {
    let (id, mut unset) = (kustomization.id(), Vec::new());
    let is_enabled =
        |it: &Object| it.label(SUBSTITUTE) != Some("disabled") && it.annotation(SUBSTITUTE) != Some("disabled");
    for name in variables.values.keys().filter(|name| !is_name(name) && install.objects.iter().any(|it| is_enabled(it)))
    {
        let message = format!("{id} does not build, because {name} is not a valid name for a variable");
        let fix = "Rename it, with letters, digits and underscores only. Flux refuses it even if nothing uses it.";
        install.problems.add(kustomization.fault(name, &["spec", "postBuild"], message, fix));
    }
    let mut objects = std::mem::take(&mut install.objects);
    for object in objects.iter_mut().filter(|object| is_enabled(object) && holds_dollar(&object.body)) {
        let mut gaps = MissingVariables::default();
        match filled(&object.body, variables, &mut gaps) {
            Ok(body) => Arc::make_mut(object).body = body,
            Err(why) => {
                let message = format!("Flux cannot fill in the variables of {}: {why}", object.title());
                let fix = format!(
                    "Write `$${{...}}` where it is not Flux's, or annotate the object `{SUBSTITUTE}: disabled`."
                );
                let cause = Cause::of("substitution", &[&id, object.kind(), object.name()]);
                let finding = Finding::new(CheckId::Input, cause, message).fix(fix).at(Place::of(object));
                // With nothing but an optional source that is absent, Flux would leave the text alone.
                install.problems.add(finding.doubt_if(may_be_inactive(kustomization, variables), Doubt::PartialView));
                install.placeholders.insert("${".to_owned());
                continue;
            }
        }
        note_gaps(install, object, gaps, &mut unset);
    }
    install.objects = objects;
    unset
}

pub fn judge_unset(finding: Finding, flux: &Controllers) -> Finding {
    match flux.substitutes_strictly() {
        Some(true) => finding.evidence(["This Flux substitutes strictly, so the build fails."]),
        Some(false) => finding.doubt_because(Doubt::Harmless, "This Flux leaves it empty."),
        None => finding.doubt_because(Doubt::PartialView, "From Flux 2.9 that fails the build."),
    }
}

fn may_be_inactive(kustomization: &Declaration, variables: &Variables) -> bool {
    let sources = kustomization.spec()["postBuild"]["substituteFrom"].items();
    variables.is_open && variables.values.is_empty() && sources.iter().all(|source| source["optional"].is_true())
}

fn note_gaps(install: &mut Install, object: &Object, gaps: MissingVariables, unset: &mut Vec<Finding>) {
    for name in gaps.unknown {
        let message = format!(
            "the variable {name} comes from a Secret or from the cluster, so the fields that use it were not judged"
        );
        let fix = "To check it, set it in `postBuild.substitute`.";
        install.problems.skip(Unchecked::new(CheckId::Input, Reason::NotRequested, message, fix).at(Place::of(object)));
        install.placeholders.insert(format!("${{{name}}}"));
    }
    for name in gaps.undefined {
        let finding =
            Finding::new(CheckId::Input, Cause::of("variable", &[&name]), format!("the variable {name} has no value"))
                .fix("Set it or give it a default. If it is not Flux's, write `$${...}`.")
                .at(Place::of(object));
        unset.push(finding);
        let why = format!("The variable {name} has no value, so it is empty here.");
        install.caveats.push(Caveat { doubt: None, ..Caveat::new(Doubt::NotModelled, why).about(object) });
    }
}

fn is_name(name: &str) -> bool {
    !name.starts_with(|letter: char| letter.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

fn holds_dollar(value: &Value) -> bool {
    value.text().contains('$')
        || value.items().iter().any(holds_dollar)
        || value.entries().any(|(key, child)| key.contains('$') || holds_dollar(child))
}

fn filled(body: &Value, variables: &Variables, gaps: &mut MissingVariables) -> Result<Value, &'static str> {
    let mut text = String::new();
    write(body, 0, &mut text);
    let read = yaml::parse_first(&variables.fill(&(text + "\n"), gaps)?).ok().filter(Value::is_object);
    read.ok_or("the result is not valid YAML")
}

/// Only the style of a text with a `$` can matter. Any other value is written as JSON, which keeps its type.
fn write(value: &Value, indent: usize, out: &mut String) {
    let line = format!("\n{}", " ".repeat(indent));
    let scalar = |text: &str| match serde_yaml::to_string(text).ok().filter(|_| text.contains('$')) {
        Some(written) => {
            let written = written.trim_end_matches("...\n");
            written
                .strip_suffix('\n')
                .unwrap_or(written)
                .replace('\n', &format!("\n{}", " ".repeat(indent.saturating_sub(2))))
        }
        None => Value::from(text).to_string(),
    };
    match value {
        Value::Array(items) if !items.is_empty() => items.iter().for_each(|item| {
            *out += &format!("{line}- ");
            write(item, indent + 2, out);
        }),
        Value::Object(map) if !map.is_empty() => value.entries().for_each(|(key, child)| {
            *out += &format!("{line}{}: ", scalar(key));
            write(child, indent + 2, out);
        }),
        Value::String(text) => *out += &scalar(text),
        _ => *out += &value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::json::json;

    #[test]
    fn an_unquoted_value_takes_the_type_of_its_text() {
        let body = json!({"a": ["${n:=3}", "yes", {"${k:=key}": "a: ${n:=3}"}], "script": " x\n${n:=3}\n\n", "z": {}});
        let expected = json!({"a": [3, "yes", {"key": "a: 3"}], "script": " x\n3\n\n", "z": {}});
        assert_eq!(filled(&body, &Variables::default(), &mut MissingVariables::default()), Ok(expected));
    }
}
