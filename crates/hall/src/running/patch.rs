//! What turns one JSON value into another, in few bytes. `docs/results.md` has the format.

use serde_json::json;

use crate::json::Members;

/// `None` if they are the same.
pub fn between(before: &str, now: &str) -> Option<String> {
    if before == now {
        return None;
    }
    let member = |name: &str, before: Option<&str>, now: &str| {
        let patch = before.map_or_else(|| Some(whole(now)), |before| between(before, now))?;
        Some(format!("{}:{patch}", json!(name)))
    };
    let members: Vec<_> = match Members::of(before).zip(Members::of(now)) {
        Some((Members::Fields(before), Members::Fields(now)))
            if before.keys().all(|name| now.contains_key(name)) =>
        {
            now.iter()
                .filter_map(|(name, now)| member(name, before.get(name).map(|raw| raw.get()), now.get()))
                .collect()
        }
        Some((Members::Items(before), Members::Items(now))) if before.len() <= now.len() => {
            let items = now.iter().enumerate();
            items
                .filter_map(|(index, now)| {
                    member(&index.to_string(), before.get(index).map(|raw| raw.get()), now.get())
                })
                .collect()
        }
        _ => return Some(whole(now)),
    };
    Some(format!("{{{}}}", members.join(",")))
}

pub fn whole(json: &str) -> String {
    if json.starts_with(['[', '{']) { format!("[{json}]") } else { json.into() }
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
        let [before, now] = [before, now].map(|value| value.to_string());
        assert_eq!(
            (between(&before, &now).map(|patch| patch.parse().unwrap()), between(&now, &now)),
            (Some(patch), None)
        );
    }
}
