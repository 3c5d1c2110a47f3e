//! A JSON value as facts: each field's path, with its type or its exact value.

use serde_json::Value;

/// Fields whose names are in `exact` give their values. The items of a list share one path, and they and the
/// values of a map by number go by the name of what holds them.
pub fn fields(value: &Value, exact: &[&str]) -> Vec<String> {
    let mut facts = Vec::new();
    describe(value, "", "", exact, &mut facts);
    facts
}

fn describe(value: &Value, path: &str, name: &str, exact: &[&str], facts: &mut Vec<String>) {
    let kind = match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                let name = if key.parse::<u32>().is_ok() { name } else { key };
                describe(value, &format!("{path}.{key}"), name, exact, facts);
            }
            "object".into()
        }
        Value::Array(items) => {
            for item in items {
                describe(item, &format!("{path}[]"), name, exact, facts);
            }
            "list".into()
        }
        _ if exact.contains(&name) => value.to_string(),
        Value::Null => "null".into(),
        Value::Bool(_) => "boolean".into(),
        Value::Number(number) if number.is_f64() => "number".into(),
        Value::Number(_) => "integer".into(),
        Value::String(_) => "text".into(),
    };
    // Even for what has content, so that filling an empty object or list is an addition.
    facts.push(format!("{}: {kind}", if path.is_empty() { "." } else { path }));
}

#[test]
fn a_field_gives_its_type_or_its_word() {
    let value = serde_json::json!({ "byes": { "3": "half" }, "games": [{ "board": 1, "points": 1.0 }] });
    assert_eq!(
        fields(&value, &["byes"]).join(", "),
        ".byes.3: \"half\", .byes: object, .games[].board: integer, .games[].points: number, \
         .games[]: object, .games: list, .: object"
    );
}
