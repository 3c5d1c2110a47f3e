//! What turns one JSON value into another, in few bytes. `docs/results.md` has the format.

use serde_json::{Map, Value, json};

/// `None` if they are the same.
pub fn between(before: &Value, now: &Value) -> Option<Value> {
    let member = |before: Option<&Value>, now: &Value| {
        before.map_or_else(|| Some(whole(now)), |before| between(before, now))
    };
    let members: Map<_, _> = match (before, now) {
        (Value::Object(before), Value::Object(now)) if before.keys().all(|name| now.contains_key(name)) => {
            now.iter()
                .filter_map(|(name, now)| Some((name.clone(), member(before.get(name), now)?)))
                .collect()
        }
        (Value::Array(before), Value::Array(now)) if before.len() <= now.len() => {
            let items = now.iter().enumerate();
            items
                .filter_map(|(index, now)| {
                    member(before.get(index), now).map(|patch| (index.to_string(), patch))
                })
                .collect()
        }
        _ => return (before != now).then(|| whole(now)),
    };
    (!members.is_empty()).then_some(Value::Object(members))
}

pub fn whole(value: &Value) -> Value {
    if value.is_object() || value.is_array() { json!([value]) } else { value.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_names_only_what_differs_and_replaces_what_has_lost_a_member() {
        let before =
            json!({ "same": [1], "rows": [{ "a": 1, "b": 2 }], "byes": { "7": "half" }, "short": [1, 2] });
        let now = json!({ "same": [1], "rows": [{ "a": 1, "b": null }, { "a": 3 }], "byes": {}, "short": [1], "new": 5 });
        let patch = json!({ "rows": { "0": { "b": null }, "1": [{ "a": 3 }] }, "byes": [{}], "short": [[1]], "new": 5 });
        assert_eq!((between(&before, &now), between(&now, &now)), (Some(patch), None));
    }
}
