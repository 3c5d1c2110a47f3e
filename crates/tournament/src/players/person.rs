//! A player's particulars.

use std::collections::BTreeSet;

use super::births;
use crate::table::folded;
use crate::{Person, name, quoted};

/// In the order in which they rank players of equal rating.
pub(crate) const TITLES: [&str; 8] = ["GM", "IM", "WGM", "FM", "WIM", "CM", "WFM", "WCM"];
/// What older programs write for the same.
const OLD_TITLES: [&str; 8] = ["G", "M", "WG", "F", "WM", "C", "WF", "WC"];

/// With the surname first or last, and whatever a TRF, which is ASCII and cuts names at 33 letters, has done to one.
pub(crate) fn same_name(one: &str, other: &str) -> bool {
    let words = |name: &str| {
        name.split([' ', ',']).map(folded).filter(|word| !word.is_empty()).collect::<BTreeSet<_>>()
    };
    let (reordered, [one, other]) = (words(one) == words(other), [one, other].map(folded));
    reordered
        || one == other
        || one.len().min(other.len()) >= 24 && (one.starts_with(&other) || other.starts_with(&one))
}

/// Beside a column for one part of the name, the plain one may hold the other part or the whole.
pub(crate) fn whole_name(name: &str, last: &str, first: &str) -> String {
    let spaced = |text: &str| format!(" {} ", text.replace(',', " ").to_lowercase());
    let parts = match (last, first) {
        ("", "") => [name, ""],
        (part, "") | ("", part) if spaced(name).contains(&spaced(part)) => [name, ""],
        (last, "") => [last, name],
        ("", first) => [name, first],
        (last, first) => [last, first],
    };
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

pub(super) fn title(text: &str) -> Result<String, String> {
    let title =
        code(text).ok_or_else(|| format!("a title has three letters at most, unlike {}", quoted(text)))?;
    Ok(OLD_TITLES.iter().position(|&old| old == title).map_or(title, |index| TITLES[index].to_owned()))
}

pub(super) fn federation(text: &str) -> Result<String, String> {
    code(text).ok_or_else(|| format!("a federation is a code such as GER, not {}", quoted(text)))
}

fn code(text: &str) -> Option<String> {
    let fits = |code: &&str| code.len() <= 3 && code.bytes().all(|byte| byte.is_ascii_graphic());
    Some(text.trim()).filter(fits).map(str::to_uppercase)
}

fn sex(text: &str) -> Result<String, String> {
    match text.trim().to_uppercase().as_str() {
        "" | "-" | "X" => Ok(String::new()),
        "M" | "MALE" | "MAN" => Ok("m".into()),
        "W" | "F" | "FEMALE" | "WOMAN" => Ok("w".into()),
        _ => Err(format!("the sex is m, w or f, not {}", quoted(text))),
    }
}

fn fide_id(text: &str) -> Result<String, String> {
    // A spreadsheet may add decimals to any number.
    let digits = text.trim().trim_end_matches(".0").trim_start_matches('0');
    let is_id = digits.len() <= 11 && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_id
        .then(|| digits.to_owned())
        .ok_or_else(|| format!("a FIDE id is up to 11 digits, not {}", quoted(text)))
}

impl Person {
    pub fn checked(self) -> Result<Self, String> {
        if self.rating > 4000 {
            return Err(format!("a rating is 4000 at most, not {}", self.rating));
        }
        Ok(Self {
            name: name::tidied(&self.name)?,
            sex: sex(&self.sex)?,
            title: title(&self.title)?,
            rating: self.rating,
            federation: federation(&self.federation)?,
            fide_id: fide_id(&self.fide_id)?,
            birth: births::read_one(&self.birth)?,
        })
    }

    /// Namesakes are told apart by their ids or ratings.
    pub(super) fn identity(&self) -> String {
        if self.fide_id.is_empty() {
            format!("{} {}", self.name.to_lowercase(), self.rating)
        } else {
            self.fide_id.clone()
        }
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}
