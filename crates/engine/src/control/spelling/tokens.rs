//! An announcement cut into times, numbers and the words that mean something.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::prelude::*;
use winnow::token::{any, one_of, take_while};

use super::vocabulary;
use crate::control::ControlError;
use crate::span::{HOUR, MINUTE, Number, Parsed, Span, clock_time, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Fischer,
    Bronstein,
    Delay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Number(Number),
    /// A time, and the unit that it was written in.
    Time(Duration, Duration),
    Moves,
    Per,
    Plus,
    Then,
    Rest,
    SuddenDeath,
    Game,
    Method(Method),
    /// As in "no delay".
    No,
    From,
    After,
    First,
    Versus,
    Filler,
}

/// Lower case, with one kind of space, prime and dash, and without quote marks around the whole.
pub fn plain(text: &str) -> String {
    let mapped = text
        .to_lowercase()
        .chars()
        .filter(|c| !matches!(c, '\u{feff}' | '\u{200b}'))
        .map(|c| match c {
            '’' | '‘' | '′' | '´' | '`' | '‚' => '\'',
            '”' | '“' | '″' | '„' | '«' | '»' => '"',
            '–' | '—' | '−' | '‑' => '-',
            '×' => 'x',
            '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
            _ if c.is_whitespace() => ' ',
            _ => c,
        })
        .collect::<String>();
    let text = mapped.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    unquoted
        .unwrap_or(text)
        .trim()
        .replace("''", "\"")
        .replace(" ½", "½")
        .replace('½', ".5")
        .replace("/.", "/0.")
        .replace(" .5", " 0.5")
        .replace("byo-yomi", "byoyomi")
        .replace("sudden death", "rest")
        .replace("quick play", "rest")
        .replace("k.o", "ko")
        .replace("p.p.p.p", "pppp")
}

/// One word, or one other character.
fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    alt((take_while(1.., char::is_alphabetic), any.take())).parse_next(input)
}

/// Also as in "a 30-second increment".
fn unit(input: &mut &str) -> Parsed<Duration> {
    preceded((space0, opt('-')), word.verify_map(vocabulary::unit)).parse_next(input)
}

fn ordinal_ending(input: &mut &str) -> Parsed<()> {
    (
        alt(["st", "nd", "rd", "th", "er", "ème", "º", "ª", "°", "-го", "-ия", "η"]),
        not(one_of(char::is_alphabetic)),
    )
        .void()
        .parse_next(input)
}

/// Rewrites `30 seconds` as `30s`, for the project's own notation to read.
pub fn with_short_units(mut rest: &str) -> String {
    let mut short = String::new();
    while let Ok((taken, unit)) =
        alt(((digit1, opt(unit)), word.map(|word| (word, None)))).parse_next(&mut rest)
    {
        short += taken;
        short.extend(
            unit.map(|unit| [(HOUR, 'h'), (MINUTE, 'm')].iter().find(|u| u.0 == unit).map_or('s', |u| u.1)),
        );
    }
    short
}

pub fn tokens(text: &str) -> Result<Vec<Token>, ControlError> {
    let (mut rest, mut tokens) = (text, Vec::new());
    while let Some(first) = rest.chars().next() {
        let token = match (first, tokens.last()) {
            ('0'..='9', _) => quantity(&mut rest)?,
            // As in 90'x40. After a bare number it could count games.
            ('x', Some(Token::Time(..))) => {
                rest = &rest[1..];
                Token::Per
            }
            // As in 1h30/40 - 30'.
            ('-', Some(Token::Number(_))) if matches!(tokens[..], [.., Token::Per, _]) => {
                rest = &rest[1..];
                Token::Then
            }
            _ => meaning(&mut rest)?,
        };
        if token != Token::Filler {
            tokens.push(token);
        }
    }
    Ok(tokens)
}

fn meaning(rest: &mut &str) -> Result<Token, ControlError> {
    // French elides its articles: d'incrément.
    let punctuation =
        ["d'", "l'", " ", ".", ":", "(", ")", "[", "]"].into_iter().find_map(|mark| rest.strip_prefix(mark));
    if let Some(after) = punctuation {
        *rest = after;
        return Ok(Token::Filler);
    }
    let found = word(rest).unwrap_or_default();
    vocabulary::meaning(found).ok_or_else(|| ControlError::UnknownWord(found.to_owned()))
}

fn quantity(rest: &mut &str) -> Result<Token, ControlError> {
    let unclear = |reason: String| Err(ControlError::Unclear(reason));
    if let Ok(Some(time)) = opt(terminated(clock_time, opt(unit))).parse_next(rest) {
        return Ok(Token::Time(time, HOUR));
    }
    let mut two_parts = (digit1, one_of([':', '.', ',']), digit1, opt(unit));
    match two_parts.parse_peek(*rest) {
        Ok((after, (big, ':', small, unit))) => {
            let (Some(unit @ (HOUR | MINUTE)), Ok(big), Ok(small @ ..60)) =
                (unit, number.parse(big), small.parse())
            else {
                return unclear(format!(
                    "{big}:{small} could be hours or minutes: write {big}h{small}m or {big}m{small}s"
                ));
            };
            *rest = after;
            return Ok(Token::Time(big.of(unit) + unit / 60 * small, unit));
        }
        Ok((_, (whole, point, part, unit)))
            if (unit == Some(HOUR) || unit.is_none() && point == '.')
                && part.len() == 2
                && !matches!(part, "25" | "75") =>
        {
            if let Ok(decimal) = number.parse(&format!("{whole}.{part}")) {
                let short = if unit.is_none() { format!(", {whole}m{part}s") } else { String::new() };
                return unclear(format!(
                    "{whole}{point}{part} could be a decimal or not: write {}{short} or {whole}h{part}m",
                    Span(decimal.of(unit.unwrap_or(MINUTE)))
                ));
            }
        }
        // A decimal comma. With more digits around it, it separates two periods.
        Ok((after, (whole, ',', part, Some(unit))))
            if whole.len() == 1 && (part.len() == 1 || unit == HOUR) =>
        {
            if let Ok(amount) = number.parse(&format!("{whole}.{part}")) {
                *rest = after;
                return Ok(Token::Time(amount.of(unit), unit));
            }
        }
        _ => {}
    }
    let Ok(amount) = number(rest) else { return unclear("a time may have three decimals at most".into()) };
    if opt(ordinal_ending).parse_next(rest) == Ok(Some(())) {
        return Ok(Token::Number(amount));
    }
    Ok(opt(unit)
        .parse_next(rest)
        .ok()
        .flatten()
        .map_or(Token::Number(amount), |unit| Token::Time(amount.of(unit), unit)))
}
