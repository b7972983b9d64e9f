//! The values of a HelmRelease.

use crate::base::finding::{CheckId, Place, Unchecked};
use crate::base::json::{Json, Value, json};
use crate::base::text;
use crate::facts::Reason;
use crate::input::chart::merge_values;
use crate::input::gitops::declaration::Declaration;
use crate::input::gitops::view::View;
use crate::input::recipe::Failure;
use crate::installer::Install;

const MAX_LIST_INDEX: usize = 1000;
/// Stands for one value that only the cluster holds.
const HIDDEN_VALUE: &str = "${valuesFrom}";
const FIELD: &[&str] = &["spec", "valuesFrom"];

/// Each of `valuesFrom` in turn, then `values`.
pub fn merged(release: &Declaration, view: &View, install: &mut Install) -> Result<Value, Failure> {
    let (mut merged, mut own, mut lack) = (json!({}), release.spec()["values"].clone(), None);
    for reference in release.spec()["valuesFrom"].items() {
        let what = format!("{} {}", reference["kind"].text(), reference["name"].text());
        let key = reference["valuesKey"].non_empty().unwrap_or("values.yaml");
        let is_optional = reference["optional"].is_true();
        let data = view.data(reference, &release.namespace);
        let text = match data.as_ref().map(|data| (data, data.iter().rfind(|(name, _)| name == key))) {
            Some((_, Some((_, text)))) => text.clone(),
            Some((_, None)) if is_optional => continue,
            // Another controller may fill one that is declared empty.
            Some((data, None)) if !data.is_empty() => {
                let keys = text::list_some(data.iter().map(|(name, _)| name), 5);
                let message = format!("{} takes its values from the key {key}, which {what} lacks", release.id());
                let fix = format!("Add the key, or set `valuesKey` to one that is there: {keys}.");
                return Err(release.fault(&what, FIELD, message, fix).into());
            }
            _ => None,
        };
        let message = format!("the values in {what} are encrypted or not in the input");
        let fix = "Render the chart with those values, and check the result.";
        match (reference["targetPath"].non_empty(), text) {
            (Some(path), text) => {
                install.placeholders.extend(text.is_none().then(|| HIDDEN_VALUE.to_owned()));
                let text = text.as_deref().unwrap_or(HIDDEN_VALUE);
                let value = if reference["literal"].is_true() { Some(text.into()) } else { typed(text) };
                let value = value.ok_or_else(|| {
                    let message = format!("{} cannot set {path}: the key {key} of {what} holds a comma", release.id());
                    let fix = "Flux reads it as Helm reads `--set`. Write `\\,`, or set `literal: true`.";
                    release.fault(&what, FIELD, message, fix)
                })?;
                // Flux sets it in maps that it shares with `values`, so it overrides those too, unless it is at the top.
                if path.contains(['.', '[']) {
                    set(&mut own, path, value.clone());
                }
                set(&mut merged, path, value);
            }
            (None, Some(text)) => merge_values(&mut merged, &release.values_in(&text, &what)?),
            (None, None) if is_optional => {
                let unchecked = Unchecked::new(CheckId::Input, Reason::NotRequested, message, fix);
                install.problems.skip(unchecked.at(Place::of(&release.object)));
            }
            (None, None) => _ = lack.get_or_insert(Failure::lack(Reason::NotModelled, message, fix)),
        }
    }
    merge_values(&mut merged, &own);
    lack.map_or(Ok(merged), Err)
}

/// As by Helm's `--set`, or `--set-string` if it is in quotes. `None` if Helm cannot read it.
fn typed(text: &str) -> Option<Value> {
    let is_quoted = ['"', '\''].iter().any(|quote| text.starts_with(*quote) && text.ends_with(*quote));
    let text = if is_quoted { text.trim_matches(['"', '\'']) } else { text }.replace("\\,", "\0");
    let scalar = |text: &str| {
        let typed = serde_json::from_str::<Value>(&text.to_lowercase()).ok();
        let typed = typed.filter(|it| it.is_bool() || it.is_null() || it.as_i64().is_some());
        typed.filter(|_| !is_quoted && text == text.trim()).unwrap_or_else(|| text.replace('\0', ",").into())
    };
    if let Some(list) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        return Some(list.split(',').map(scalar).collect::<Vec<_>>().into());
    }
    // A comma ends the value, and what follows must set another key.
    let mut parts = text.trim_end_matches(',').split(',');
    let value = scalar(parts.next()?);
    parts.all(|part| part.contains('=')).then_some(value)
}

/// `path` is in the notation of `--set`, as in `a.b[0].c\.d`.
fn set(values: &mut Value, path: &str, value: Value) {
    let path = path.replace("\\.", "\0").replace('[', ".[");
    let slot = path.split('.').fold(values, |parent, part| {
        let index = part.strip_prefix('[').and_then(|rest| rest.trim_end_matches(']').parse::<usize>().ok());
        let Some(index) = index.filter(|index| *index < MAX_LIST_INDEX) else {
            return &mut parent[&part.replace('\0', ".")];
        };
        let mut items = parent.items().to_vec();
        items.resize(items.len().max(index + 1), Value::Null);
        *parent = items.into();
        &mut parent[index]
    });
    *slot = value;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_value_is_read_as_helm_reads_its_set_flag() {
        let read = ["True", "null", "12", "012", "'12'", "{a,2}", r"a\,b", "a,b=c"].map(|text| typed(text).unwrap());
        assert_eq!(Value::from(read.to_vec()).to_string(), r#"[true,null,12,"012","12",["a",2],"a,b","a"]"#);
        assert_eq!((typed("a,b"), typed("'a,b'")), (None, None));
    }
}
