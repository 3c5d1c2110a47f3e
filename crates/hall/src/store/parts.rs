//! Cuts a JSON value into small parts, so that a small change to a large event is a small write.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};

use crate::json::Members;

/// A value that is longer than this, in bytes, is cut into its members.
const LONGEST: usize = 1000;
/// In bytes of a path, so that a spoilt store cannot use up the stack.
const DEEPEST: usize = 200;

/// JSON by path. A path is a JSON pointer, and a value that has been cut up is there as `[]` or `{}`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Parts(pub BTreeMap<String, String>);

impl Parts {
    pub fn of(json: &str) -> Self {
        let mut parts = Self::default();
        parts.add(String::new(), json);
        parts
    }

    fn add(&mut self, path: String, json: &str) {
        let json = match Some(json).filter(|json| json.len() > LONGEST).and_then(Members::of) {
            Some(Members::Items(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.add(format!("{path}/{index}"), item.get());
                }
                "[]"
            }
            Some(Members::Fields(fields)) => {
                for (name, field) in fields {
                    self.add(format!("{path}/{}", name.replace('~', "~0").replace('/', "~1")), field.get());
                }
                "{}"
            }
            None => json,
        };
        self.0.insert(path, json.into());
    }

    /// SQLite checks its own structure, but not what a row holds or whether one has gone.
    pub fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        for text in self.0.iter().flat_map(|(path, json)| [path, json]) {
            checksum.update(text.as_bytes());
        }
        checksum.finalize()
    }

    pub fn join(&self) -> Result<String> {
        let mut members = HashMap::<&str, Vec<(&str, &str)>>::new();
        for (path, (holder, name)) in self.0.keys().filter_map(|path| Some((path, path.rsplit_once('/')?))) {
            members.entry(holder).or_default().push((name, path));
        }
        let mut whole = String::new();
        self.write("", &mut members, &mut whole)?;
        ensure!(members.is_empty(), "some of its parts are out of place");
        Ok(whole)
    }

    /// `members` are the names and paths that are still to be written, by what holds them.
    fn write(
        &self,
        path: &str,
        members: &mut HashMap<&str, Vec<(&str, &str)>>,
        whole: &mut String,
    ) -> Result<()> {
        let json = self.0.get(path).with_context(|| format!("{path} is missing"))?;
        let Some(mut own) = members.remove(path) else {
            *whole += json;
            return Ok(());
        };
        ensure!(["[]", "{}"].contains(&json.as_str()) && path.len() < DEEPEST, "{path} cannot have parts");
        // Then item 9 comes before item 10.
        own.sort_by_key(|(name, _)| name.len());
        *whole += &json[..1];
        for (index, (name, path)) in own.into_iter().enumerate() {
            *whole += if index > 0 { "," } else { "" };
            if json == "[]" {
                ensure!(name.parse() == Ok(index), "{path} is out of place");
            } else {
                *whole += &(serde_json::to_string(&name.replace("~1", "/").replace("~0", "~"))? + ":");
            }
            self.write(path, members, whole)?;
        }
        *whole += &json[1..];
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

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
            let parts = Parts::of(&value.to_string());
            cut_up += usize::from(parts.0.len() > 1);
            assert_eq!(parts.join().unwrap().parse::<Value>().unwrap(), value, "seed {seed}");
        }
        assert!(cut_up > 100);
    }

    #[test]
    fn a_change_to_one_of_a_thousand_games_is_a_change_to_one_part() {
        let mut event = json!({ "rounds": [{ "games": vec![json!({ "white": 1, "result": null }); 1000] }] });
        let before = Parts::of(&event.to_string());
        event["rounds"][0]["games"][700]["result"] = "1-0".into();
        let after = Parts::of(&event.to_string());
        let changed: Vec<_> = after.0.iter().filter(|&(path, json)| before.0[path] != *json).collect();
        assert_eq!(changed, [(&"/rounds/0/games/700".into(), &r#"{"result":"1-0","white":1}"#.into())]);
        assert_ne!(before.checksum(), after.checksum());
    }
}
