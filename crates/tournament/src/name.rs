//! Players' names. In Arenas and series, a name is all that tells who a player is.

use unicode_normalization::UnicodeNormalization;

const LONGEST: usize = 100;

pub fn tidied(name: &str) -> Result<String, String> {
    let spaced = name.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let name: String = spaced.take(8 * LONGEST).nfc().collect();
    if name.is_empty() {
        Err("a player needs a name".into())
    } else if name.chars().count() > LONGEST {
        Err(format!("a name has {LONGEST} characters at most"))
    } else if name.contains(char::is_control) {
        Err(format!("the name {} has a control character", crate::quoted(&name)))
    } else {
        Ok(name)
    }
}

/// The same in any letter case: by way of capitals for ß and the final sigma, and without the accent that Greek
/// capitals drop.
pub fn key(name: &str) -> String {
    let mut letters: Vec<_> = name.to_uppercase().to_lowercase().nfkd().collect();
    letters.dedup_by(|mark, letter| *mark == '\u{301}' && ('α'..='ω').contains(letter));
    letters.into_iter().collect()
}

/// Sorts as the name does in a TRF, with Čapek among the Cs.
pub fn alphabetical(name: &str) -> String {
    deunicode::deunicode(name).to_lowercase()
}
