//! Names in Arenas and series, where a name is all that tells who a player is.

use unicode_normalization::UnicodeNormalization;

const LONGEST: usize = 100;

pub fn tidied(name: &str) -> Result<String, String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.is_empty() {
        Err("a player needs a name".into())
    } else if name.chars().count() > LONGEST || name.contains(char::is_control) {
        Err(format!("a name must be one line of {LONGEST} characters at most"))
    } else {
        Ok(name)
    }
}

/// The same in any letter case. By way of capitals, so that it holds for ß and the Greek final sigma.
pub fn key(name: &str) -> String {
    name.to_uppercase().to_lowercase().nfc().collect()
}
