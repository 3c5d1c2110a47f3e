//! Cuts a JSON value into small parts, so that a small change to a large event is a small write.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

/// A value with more leaves than this is cut into its members.
const MOST_LEAVES: usize = 64;

/// JSON by path. A path is a JSON pointer, and a value that has been cut up is there as `[]` or `{}`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Parts(pub BTreeMap<String, String>);

impl Parts {
    pub fn of(value: &Value) -> Self {
        let mut parts = Self::default();
        parts.add(String::new(), value);
        parts
    }

    fn add(&mut self, path: String, value: &Value) {
        let json = match value {
            Value::Array(items) if leaves(value) > MOST_LEAVES => {
                for (index, item) in items.iter().enumerate() {
                    self.add(format!("{path}/{index}"), item);
                }
                "[]".into()
            }
            Value::Object(fields) if leaves(value) > MOST_LEAVES => {
                for (name, field) in fields {
                    self.add(format!("{path}/{}", name.replace('~', "~0").replace('/', "~1")), field);
                }
                "{}".into()
            }
            _ => value.to_string(),
        };
        self.0.insert(path, json);
    }

    /// SQLite checks its own structure, but not what a row holds or whether one has gone.
    pub fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        for text in self.0.iter().flat_map(|(path, json)| [path, json]) {
            checksum.update(text.as_bytes());
        }
        checksum.finalize()
    }

    pub fn join(&self) -> Result<Value> {
        let mut parts: Vec<_> = self.0.iter().collect();
        // Then a member comes after what holds it, and item 9 before item 10.
        parts.sort_by_key(|(path, _)| path.len());
        let mut whole = Value::Object(Map::new());
        for (path, json) in parts {
            let part = serde_json::from_str(json)?;
            let Some((holder, name)) = path.rsplit_once('/') else {
                whole = part;
                continue;
            };
            match whole.pointer_mut(holder).with_context(|| format!("{holder} is missing"))? {
                Value::Array(items) if name == items.len().to_string() => items.push(part),
                Value::Object(fields) => {
                    fields.insert(name.replace("~1", "/").replace("~0", "~"), part);
                }
                _ => bail!("{path} is out of place"),
            }
        }
        Ok(whole)
    }
}

fn leaves(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(leaves).sum(),
        Value::Object(fields) => fields.values().map(leaves).sum(),
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn random_value(random: &mut fastrand::Rng, depth: u32) -> Value {
        let count = random.usize(..[1, 6, 30, 14][depth as usize]);
        match random.u8(..if depth == 0 { 3 } else { 9 }) {
            0 => Value::Null,
            1 => random.i64(..).into(),
            2 => "[]".into(),
            3..6 => (0..count).map(|_| random_value(random, depth - 1)).collect(),
            _ => (0..count)
                .map(|index| {
                    (format!("{}{index}", ["", "/", "~1", "~"][index % 4]), random_value(random, depth - 1))
                })
                .collect(),
        }
    }

    #[test]
    fn any_value_comes_back_the_same() {
        let mut cut_up = 0;
        for seed in 0..300 {
            let value = random_value(&mut fastrand::Rng::with_seed(seed), 3);
            let parts = Parts::of(&value);
            cut_up += usize::from(parts.0.len() > 1);
            assert_eq!(parts.join().unwrap(), value, "seed {seed}");
        }
        assert!(cut_up > 100);
    }

    #[test]
    fn a_change_to_one_of_a_thousand_games_is_a_change_to_one_part() {
        let mut event = json!({ "rounds": [{ "games": vec![json!({ "white": 1, "result": null }); 1000] }] });
        let before = Parts::of(&event);
        event["rounds"][0]["games"][700]["result"] = "1-0".into();
        let after = Parts::of(&event);
        let changed: Vec<_> = after.0.iter().filter(|&(path, json)| before.0[path] != *json).collect();
        assert_eq!(changed, [(&"/rounds/0/games/700".into(), &r#"{"result":"1-0","white":1}"#.into())]);
        assert_ne!(before.checksum(), after.checksum());
    }
}
