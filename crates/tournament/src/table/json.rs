//! A table as JSON: an array of objects, or an object on each line.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::layout::Line;

/// In bytes. A row may list a thousand games.
const LONGEST_ROW: usize = 1 << 20;
const MOST_KEYS: usize = 100;

type Object<'a> = BTreeMap<String, &'a RawValue>;

pub fn is_json(text: &str) -> bool {
    let mut signs = text.chars().filter(|sign| !sign.is_whitespace());
    matches!((signs.next(), signs.next()), (Some('['), Some('{' | ']' | '[')) | (Some('{'), Some('"' | '}')))
}

pub fn is_array(text: &str) -> bool {
    is_json(text) && text.trim_start().starts_with('[')
}

/// Those of any row.
pub fn keys(text: &str) -> Result<Vec<String>, String> {
    if is_array(text) {
        serde_json::from_str::<IgnoredAny>(text).map_err(|error| format!("it is not JSON: {error}"))?;
    }
    let mut keys = Vec::new();
    for object in objects(text) {
        for key in object?.1.into_keys() {
            if keys.len() < MOST_KEYS && !keys.contains(&key) {
                keys.push(key);
            }
        }
    }
    Ok(keys)
}

pub fn lines<'a>(text: &'a str, keys: &'a [String]) -> impl Iterator<Item = Result<Line, String>> + 'a {
    objects(text).map(|object| {
        let (number, object) = object?;
        let cells = keys.iter().map(|key| object.get(key).map(|value| cell(value.get())).unwrap_or_default());
        Ok(Line { number, cells: cells.collect() })
    })
}

/// A list stands for its length.
fn cell(json: &str) -> String {
    let text =
        serde_json::from_str::<Option<String>>(json).map(|text| text.unwrap_or_default().trim().to_owned());
    let length = |_| serde_json::from_str::<Vec<IgnoredAny>>(json).map(|items| items.len().to_string());
    text.or_else(length).unwrap_or_else(|_| json.to_owned())
}

/// Each with its row in an array, or else its line.
fn objects(text: &str) -> impl Iterator<Item = Result<(usize, Object<'_>), String>> {
    let is_array = is_array(text);
    let unit = if is_array { "row" } else { "line" };
    let mut rest = if is_array { &text.trim()[1..] } else { text };
    let mut number = usize::from(!is_array);
    std::iter::from_fn(move || {
        let row = rest.trim_start_matches(|sign: char| sign.is_whitespace() || is_array && sign == ',');
        if row.is_empty() || is_array && row == "]" {
            return None;
        }
        number += if is_array { 1 } else { rest[..rest.len() - row.len()].matches('\n').count() };
        let mut stream = serde_json::Deserializer::from_str(row).into_iter::<&RawValue>();
        let (own, raw) = (number, stream.next()?);
        rest = if raw.is_ok() { &row[stream.byte_offset()..] } else { "" };
        let object = match raw.map(RawValue::get) {
            Ok(json) if json.len() > LONGEST_ROW => Err("a row may be 1 MiB long at most"),
            Ok(json) => {
                number += if is_array { 0 } else { json.matches('\n').count() };
                serde_json::from_str(json).or(Err("it is not an object"))
            }
            Err(_) => Err("it is not NDJSON"),
        };
        Some(object.map(|object| (own, object)).map_err(|problem| format!("{unit} {own}: {problem}")))
    })
}
