//! A line of a TRF other than a player's.

use std::collections::BTreeMap;

use crate::event::Tenths;
use crate::{EventPlayer, MOST_ROUNDS, quoted};

/// Far above any scoring, and small enough that no sum overflows.
const MOST_TENTHS: Tenths = 999;

pub struct Record<'a> {
    /// From 1.
    pub line: usize,
    /// In upper case.
    pub code: String,
    /// The whole line.
    pub text: &'a str,
}

impl<'a> Record<'a> {
    /// `None` for a ruler, a comment or a blank line.
    pub fn of(line: usize, text: &'a str) -> Option<Self> {
        let (code, rest) = text.split_at_checked(3)?;
        let is_record = code.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && rest.chars().next().is_none_or(char::is_whitespace)
            && code != "DDD";
        is_record.then(|| Self { line, code: code.to_uppercase(), text: text.trim_end() })
    }

    pub fn name(&self) -> String {
        format!("record {}", self.code)
    }

    /// All that follows the code.
    pub fn value(&self) -> &'a str {
        self.text[3..].trim()
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        words(self.value())
    }

    /// Counted from 1, as the format does.
    pub fn columns(&self, first: usize, last: usize) -> &'a str {
        let offset = |column: usize| {
            self.text.char_indices().nth(column).map_or(self.text.len(), |(offset, _)| offset)
        };
        self.text[offset(first - 1)..offset(last)].trim()
    }

    pub fn fault(&self, problem: &str) -> String {
        format!("line {}: in record {}, {problem}", self.line, self.code)
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty())
}

/// A blank is 0.
pub fn tenths(text: &str) -> Result<Tenths, String> {
    let (whole, decimals) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let decimal = Some(decimals.trim_end_matches('0')).filter(|decimal| decimal.len() <= 1);
    let tenths = decimal.and_then(|decimal| format!("{whole}{decimal:0<1}").parse().ok());
    tenths
        .filter(|tenths: &Tenths| tenths.abs() <= 10 * MOST_TENTHS)
        .ok_or_else(|| format!("{} is not a number of points with one decimal", quoted(text)))
}

/// The same for what one round can be worth.
pub fn worth(text: &str) -> Result<Tenths, String> {
    let tenths = tenths(text)?;
    (tenths.abs() <= MOST_TENTHS)
        .then_some(tenths)
        .ok_or_else(|| format!("{text} is more than a round can be worth"))
}

pub fn round(text: &str) -> Result<u32, String> {
    let round = text.parse().ok().filter(|round| (1..=MOST_ROUNDS).contains(round));
    round.ok_or_else(|| format!("{} is not a round from 1 to {MOST_ROUNDS}", quoted(text)))
}

/// Without the zeros that pad some lists.
pub fn players<'a>(
    words: impl Iterator<Item = &'a str>,
    known: &BTreeMap<u32, EventPlayer>,
) -> Result<Vec<u32>, String> {
    let player = |word: &str| {
        let number = word.parse().ok().filter(|number| known.contains_key(number));
        number.ok_or_else(|| format!("{} is not a player's number", quoted(word)))
    };
    words.filter(|word| word.parse() != Ok(0)).map(player).collect()
}
