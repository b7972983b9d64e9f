//! Where kustomize reads YAML otherwise than kubectl. It follows YAML 1.2, and takes no key twice.

use std::collections::HashSet;

use serde_yaml::Value as Yaml;

use crate::base::json::{Json, Value};
use crate::base::object::Kind;
use crate::base::yaml;
use crate::installer::helm::hooks::HOOK;

/// Whether a build of this file alone would give the objects that we read in it.
pub fn changes_nothing(file: &str) -> bool {
    yaml::parse_all(file).into_iter().all(|(document, parsed)| {
        let Some((body, _)) = parsed.ok().filter(|(body, _)| body.is_object()) else { return true };
        // kustomize makes a text of each annotation.
        body["metadata"]["annotations"].entries().all(|(_, value)| value.is_string())
            && serde_yaml::from_str(&file[document.range]).is_ok_and(|read| is_same(&read, &body))
    })
}

fn is_same(read: &Yaml, ours: &Value) -> bool {
    match read {
        Yaml::Mapping(map) => {
            let has =
                |key: &Yaml, child| key.as_str().and_then(|key| ours.get(key)).is_some_and(|it| is_same(child, it));
            map.iter().all(|(key, child)| has(key, child))
        }
        Yaml::Sequence(items) => items.iter().zip(ours.items()).all(|(item, ours)| is_same(item, ours)),
        // A number with a leading zero is a text only to this library.
        Yaml::String(_) => !ours.is_bool(),
        _ => true,
    }
}

/// Why kustomize cannot read what a chart has rendered. helm-controller has it label every release.
pub fn refusal_of_chart(rendered: &str, includes_hooks: bool) -> Option<String> {
    let mut seen = HashSet::new();
    yaml::parse_all(rendered).into_iter().find_map(|(document, parsed)| {
        let (body, _) = parsed.ok()?;
        let is_hook = body.annotation(HOOK).is_some();
        if body.kind().is_empty()
            || body.get("items").is_some()
            || Kind::CRD.matches(&body)
            || is_hook && !includes_hooks
        {
            return None;
        }
        let what = body.title();
        let id = format!("{} {} {what}", body.api_version(), body.namespace().unwrap_or("default"));
        match serde_yaml::from_str::<Yaml>(&rendered[document.range]) {
            _ if body.name().is_empty() => Some(format!("a {} has no name", body.kind())),
            _ if !seen.insert((id, is_hook)) => Some(format!("it holds {what} twice")),
            Ok(read) => has_key_of_another_type(&read).then(|| format!("{what} has a key that is no string")),
            Err(error) => {
                let error = error.to_string();
                Some(format!(
                    "{what} has the key {} twice",
                    error.split_once("duplicate entry with key ")?.1.split(" at ").next()?
                ))
            }
        }
    })
}

fn has_key_of_another_type(read: &Yaml) -> bool {
    match read {
        Yaml::Mapping(map) => map.iter().any(|(key, child)| !key.is_string() || has_key_of_another_type(child)),
        Yaml::Sequence(items) => items.iter().any(has_key_of_another_type),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";

    #[test]
    fn only_yaml_that_both_read_alike_needs_no_build() {
        assert!(changes_nothing(&format!("# a\n{MAP}data: {{a: 'yes'}}\nmode: 0644\n")));
        for rest in ["data: {a: yes}", "data: {on: a}", "data: {a: b, a: c}", "data: {80: a}", "  annotations: {a: 1}"]
        {
            assert!(!changes_nothing(&format!("{MAP}{rest}\n")), "{rest}");
        }
    }

    #[test]
    fn a_chart_that_helm_takes_may_not_get_past_kustomize() {
        let refusal = |rest: &str| refusal_of_chart(&format!("{MAP}{rest}\n"), false);
        assert_eq!(refusal("  labels: {a: b, a: b}").as_deref(), Some("ConfigMap a has the key \"a\" twice"));
        assert_eq!(refusal(MAP).as_deref(), Some("it holds ConfigMap a twice"));
        assert_eq!(refusal("data: {80: a}").as_deref(), Some("ConfigMap a has a key that is no string"));
        assert_eq!(refusal("  annotations: {helm.sh/hook: test}\ndata: {80: a}"), None);
    }
}
