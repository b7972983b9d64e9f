//! Drops a Secret's values as soon as it arrives.

use crate::json::{Json, Value};
use crate::model::release;
use crate::object::Kind;

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub fn drop_secret_values(object: &mut Value) {
    if !Kind::SECRET.matches(object) {
        return;
    }
    release::attach_summary(object);
    blank_values(object);
    // kubectl keeps a copy of the whole Secret there. Its keys still say what an apply would remove.
    if let Some(copy) = object.pointer_mut("/metadata/annotations").and_then(|all| all.get_mut(LAST_APPLIED)) {
        let mut applied = serde_json::from_str(copy.text()).unwrap_or_default();
        blank_values(&mut applied);
        *copy = applied.to_string().into();
    }
}

fn blank_values(secret: &mut Value) {
    for field in ["data", "stringData"] {
        let values = secret.get_mut(field).and_then(Value::as_object_mut).into_iter().flat_map(|it| it.values_mut());
        values.for_each(|value| *value = "".into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::json;

    #[test]
    fn keys_stay_and_values_go_from_the_applied_copy_too() {
        let copy = json!({ "stringData": { "password": "hunter2" } }).to_string();
        let mut secret = json!({ "apiVersion": "v1", "kind": "Secret", "data": { "password": "aHVudGVyMg==" },
                                 "metadata": { "annotations": { LAST_APPLIED: copy } } });
        drop_secret_values(&mut secret);
        assert_eq!(secret["data"], json!({ "password": "" }));
        assert_eq!(secret.annotation(LAST_APPLIED), Some(r#"{"stringData":{"password":""}}"#));
    }
}
