//! What one cell holds, however a person or a spreadsheet has written it.

use crate::quoted;

/// A spreadsheet takes a cell that begins with one of these for a formula.
pub(super) const FORMULA: [char; 4] = ['=', '+', '-', '@'];
/// As [`folded`] leaves them.
const NOTHING: &str =
    "unknown unrated unr ur none null na nr nc ne ohne keine sinelo geen brak bez brez br net";

/// Just the letters and digits, in lower-case ASCII.
pub fn folded(text: &str) -> String {
    deunicode::deunicode(text).chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

/// A spreadsheet may group the thousands, or add decimals.
pub fn whole_number(what: &str, cell: &str) -> Result<u32, String> {
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    };
    let groups: Vec<_> = whole.split(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}']).collect();
    let grouped = matches!(groups[..], [_])
        || matches!(groups[..], [thousands, rest] if thousands.len() == 1 && rest.len() == 3);
    let number = groups.concat().parse().ok().filter(|_| grouped);
    number.ok_or_else(|| format!("the {what} is {}, which is not a whole number", quoted(cell)))
}

/// Whether it is empty, or says that there is no value.
pub fn is_nothing(cell: &str) -> bool {
    let plain = folded(cell);
    plain.is_empty() || NOTHING.split(' ').any(|word| word == plain)
}

/// 0 for an unrated player.
pub fn rating(cell: &str) -> Result<u32, String> {
    if is_nothing(cell) {
        return Ok(0);
    }
    let number = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')')).unwrap_or(cell);
    let (digits, mark) = number.split_at(number.bytes().take_while(u8::is_ascii_digit).count());
    whole_number("rating", if digits.len() >= 3 && is_rating_mark(mark) { digits } else { cell })
}

/// What federations put after a rating, to tell its kind or its number of games: `?`, `*`, `F`, `P12`, `/12` or `-40`.
fn is_rating_mark(mark: &str) -> bool {
    let mark = mark.trim_start().trim_start_matches('(').trim_end_matches(')');
    let mut letters = mark.chars();
    let (first, games) = (letters.next(), letters.as_str().trim_start());
    // O, I and l are likelier slips for digits.
    let is_kind = |first: char| first.is_alphabetic() && !"OoIlОо".contains(first);
    first.is_none_or(|first| {
        "?*".contains(first) && games.is_empty()
            || is_kind(first)
            || "/-".contains(first) && !games.is_empty()
    }) && games.len() <= 3
        && games.bytes().all(|byte| byte.is_ascii_digit())
}

/// Keeps a spreadsheet from running a user's text.
pub fn as_text(text: &str) -> String {
    if text.starts_with(FORMULA) { format!("'{text}") } else { text.to_owned() }
}

pub fn write_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    rows.into_iter().try_for_each(|row| writer.write_record(row)).ok();
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
