//! Makes a control of an announcement's clauses, such as "90 min/40 moves + 30 min + 30 sec/move" or
//! "40/90, SD/30, d5".

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::time::Duration;

use super::clause::{Clause, Link, clauses, unclear};
use super::tokens::{Method, Token, tokens};
use crate::ByColor;
use crate::control::notation::Amount;
use crate::control::schedule::INCREMENT_LIMIT;
use crate::control::{Bonus, Control, ControlError, Ending, Period, Schedule};
use crate::span::{HOUR, MINUTE, Number, SECOND, Span};

/// Some texts fit the project's notation by accident: `1,5h` is not two periods, nor `15/10` a move count.
pub fn only_looks_like_notation(text: &str) -> Result<bool, ControlError> {
    use Token as T;
    match tokens(text).as_deref() {
        Err(doubt @ ControlError::Unclear(_)) => Err(doubt.clone()),
        Ok([T::Number(a), T::Per, T::Number(b)] | [T::Game, T::Per, T::Number(a), T::Per, T::Number(b)])
            if *b <= Number::whole(30) && (*a < Number::whole(20) || *b > Number::whole(2)) =>
        {
            unclear(format!(
                "{a}/{b} could be a time and an increment, or moves in a time: write {a}+{b} or {a}/{b}m"
            ))
        }
        _ => Ok(matches!(text.as_bytes(), [b'0'..=b'9', b',', b'0'..=b'9', ..])),
    }
}

pub fn read(text: &str) -> Result<Control, ControlError> {
    // "White 5 min, Black 4 min", and "2x90 min" for each of the two players.
    let text =
        text.strip_prefix("white").map_or_else(|| text.to_owned(), |odds| odds.replacen("black", "vs", 1));
    let tokens = tokens(text.strip_prefix("2x").or(text.strip_prefix("2 x")).unwrap_or(&text))?;
    let sides = tokens.split(|&token| token == Token::Versus).map(schedule).collect::<Result<Vec<_>, _>>()?;
    let has_bonus = |side: &Schedule| side.last().bonus != Bonus::None;
    let (white, black) = match &sides[..] {
        [both] => (both, both),
        [white, black] if has_bonus(black) && !has_bonus(white) => {
            return unclear(
                "the increment could be Black's or both players': give it for each, with 0 sec for none",
            );
        }
        [white, black] => (white, black),
        _ => return unclear("a control has two sides at most"),
    };
    Control::new(ByColor { white: white.clone(), black: black.clone() }, None)
}

/// Without any "no delay" or "no increment".
fn without_denials(tokens: &[Token]) -> Result<(Vec<Token>, Vec<Method>), ControlError> {
    let (mut rest, mut kept, mut denied) = (tokens, Vec::new(), Vec::new());
    loop {
        rest = match *rest {
            [Token::Then | Token::Plus, Token::No, ..] => &rest[1..],
            [Token::No, Token::Method(method), ref after @ ..] => {
                denied.push(method);
                after
            }
            [Token::No, ..] => return unclear("only an increment or a delay can be said to be absent"),
            [token, ref after @ ..] => {
                kept.push(token);
                after
            }
            [] => return Ok((kept, denied)),
        };
    }
}

fn schedule(tokens: &[Token]) -> Result<Schedule, ControlError> {
    let (tokens, denied) = without_denials(tokens)?;
    let clauses = clauses(&tokens)?;
    let us_form = tokens.contains(&Token::SuddenDeath) || clauses.iter().any(|clause| clause.whole_game);
    let mut periods: Vec<Period> = Vec::new();
    // Each with the number of periods before it.
    let mut bonuses: Vec<(usize, &Clause)> = Vec::new();
    let mut ended = false;
    let mut top_ups = 0;
    for (index, clause) in clauses.iter().enumerate() {
        if let Some((moves, last)) = moves_before_top_up(clause, &periods).zip(periods.last_mut()) {
            last.moves = Some(moves);
            periods.push(Period { moves: None, time: clause.amount.or_seconds(), bonus: Bonus::None });
            top_ups += 1;
        } else if is_bonus(clause, periods.last(), clauses.get(index + 1), us_form)? {
            let Some(period) = periods.last_mut() else { return unclear("the main time must come first") };
            if clause.moves.is_some() && core::mem::replace(&mut period.moves, clause.moves).is_some() {
                return unclear("a period has two move counts");
            }
            bonuses.push((periods.len(), clause));
        } else if core::mem::replace(&mut ended, clause.is_last && clause.moves.is_none()) {
            return unclear("no period can follow the one for the rest of the game");
        } else {
            let bonus = clauses.get(index + 1).filter(|_| clauses.len() == 2).map_or(Bonus::None, bonus);
            periods.push(Period {
                moves: clause.moves,
                time: main_time(clause, bonus, us_form, periods.is_empty())?,
                bonus: Bonus::None,
            });
        }
    }
    match clauses[..] {
        [] => return unclear("a time is missing: write one such as 5m, 3+2 or 90 min + 30 sec"),
        [Clause { run_together: true, amount, .. }] => {
            let time = Span(amount.or_seconds()).to_string();
            return unclear(format!(
                "the seconds could be an increment: write {time} or {}",
                time.replace('m', "m+")
            ));
        }
        _ => {}
    }
    check_move_counts(&periods)?;
    let is_doubtful = |clause: &Clause| {
        denied.contains(&clause.method.unwrap_or(Method::Fischer))
            || clause.for_rest && clause.from_move.is_none() && periods.len() > bonuses.len()
    };
    if bonuses.iter().any(|(_, clause)| is_doubtful(clause)) {
        return unclear("say which periods have the increment or delay, as in \"40/90m, 30m+30s\"");
    }
    // Time that is added after a move does not end an increment that was named before it.
    if let [(after, _)] = &mut bonuses[..]
        && *after + top_ups == periods.len()
    {
        *after = periods.len();
    }
    spread(&bonuses, &mut periods)?;
    Ok(Schedule { periods, ending: Ending::Flag })
}

fn check_move_counts(periods: &[Period]) -> Result<(), ControlError> {
    for (before, after) in periods.iter().zip(periods.iter().skip(1)) {
        let (first, second) = (Span(before.time), Span(after.time));
        match (before.moves, after.moves) {
            (None, Some(moves)) => {
                return unclear(format!(
                    "the {moves} moves could belong to either period: write \"{moves}/{first}, {second}\" or \"{first}, {moves}/{second}\""
                ));
            }
            (Some(earlier), Some(moves)) if moves > earlier && after.time > before.time => {
                let (more, longer) = (moves - earlier, Span(after.time.saturating_sub(before.time)));
                return unclear(format!(
                    "{moves} moves in {second} could be counted from the start: write \"{earlier}/{first}, {more}/{longer}\" or \"{earlier}/{first}, {moves}/{second}\""
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// For "30 minutes after move 40", the moves of the period before it.
fn moves_before_top_up(clause: &Clause, periods: &[Period]) -> Option<u32> {
    let is_period = clause.unit.is_some_and(|unit| unit > SECOND)
        && !clause.per_move
        && clause.moves.is_none()
        && matches!(clause.method, None | Some(Method::Fischer));
    // "From move 40" is loose talk for "after" it as often as not.
    let after = clause.from_move.filter(|from| is_period && from % 10 != 0)?.checked_sub(1)?;
    let (last, earlier) = periods.split_last()?;
    let moves = earlier.iter().try_fold(after, |left, period| left.checked_sub(period.moves?))?;
    Some(moves).filter(|&moves| moves > 0 && last.moves.is_none_or(|own| own == moves))
}

fn says_per_move(clause: &Clause) -> bool {
    clause.method.is_some() || clause.per_move || clause.from_move.is_some()
}

/// Whether a clause is a time per move rather than a period.
fn is_bonus(
    clause: &Clause,
    before: Option<&Period>,
    next: Option<&Clause>,
    us_form: bool,
) -> Result<bool, ControlError> {
    let in_minutes = clause.unit.is_some_and(|unit| unit > SECOND);
    // "30 minutes added" is a period, and not one that can be read with certainty.
    if in_minutes && clause.method != Some(Method::Delay) && !clause.per_move && says_per_move(clause) {
        return unclear(format!(
            "say whether {} is per move or for the rest",
            Span(clause.amount.or_seconds())
        ));
    }
    let Some(before) = before.filter(|_| !says_per_move(clause)) else { return Ok(says_per_move(clause)) };
    let a_bonus_follows = next.is_some_and(|next| {
        says_per_move(next)
            || next.link == Link::Plus && next.unit.is_none_or(|unit| unit == SECOND) && !next.is_last
    });
    let counted = before.moves.is_some();
    match (clause.link, clause.unit) {
        (Link::Plus, Some(SECOND)) => Ok(true),
        _ if clause.is_last || clause.moves.is_some() => Ok(false),
        (Link::Plus, None) if !a_bonus_follows && (!counted || us_form || next.is_some()) => Ok(true),
        (Link::Then, _) if in_minutes => Ok(false),
        (_, Some(MINUTE | HOUR)) if counted || a_bonus_follows => Ok(false),
        (Link::Plus, None) if counted && a_bonus_follows => Ok(false),
        (Link::Then, None) if counted => Ok(false),
        _ => unclear(increment_or_period(clause.amount)),
    }
}

fn increment_or_period(amount: Amount) -> String {
    let period = match amount {
        Amount::Bare(number) => Span(number.of(MINUTE)),
        Amount::WithUnits(time) => Span(time),
    };
    match amount.or_seconds() {
        Duration::ZERO => "0 is not another period: for no increment, write \"+ 0s\"".into(),
        increment if increment < INCREMENT_LIMIT => format!(
            "{amount} could be an increment or another period: write \"+ {} per move\" or \"then {period}\"",
            Span(increment)
        ),
        _ => format!("{amount} is too long for an increment: for another period, write \"then {period}\""),
    }
}

fn main_time(clause: &Clause, bonus: Bonus, us_form: bool, is_first: bool) -> Result<Duration, ControlError> {
    match clause.amount {
        _ if clause.moves == Some(1) && clause.unit == Some(HOUR) => {
            unclear("write a fraction of an hour in minutes")
        }
        // G/1 is bullet, unless it follows another period.
        Amount::Bare(number) if us_form && number < Number::whole(3) && !(clause.whole_game && is_first) => {
            Ok(number.of(HOUR))
        }
        Amount::Bare(number) if us_form && (clause.moves.is_none() || number > Number::whole(60)) => {
            Ok(number.of(MINUTE))
        }
        amount => amount.main_time(clause.moves, bonus),
    }
}

fn bonus(clause: &Clause) -> Bonus {
    let amount = clause.amount.or_seconds();
    match clause.method {
        None | Some(Method::Fischer) => Bonus::Fischer(amount),
        Some(Method::Bronstein) => Bonus::Bronstein(amount),
        Some(Method::Delay) => Bonus::Delay(amount),
    }
}

/// Gives each period its time per move.
fn spread(bonuses: &[(usize, &Clause)], periods: &mut Vec<Period>) -> Result<(), ControlError> {
    match *bonuses {
        [] => {}
        [(after, clause)] if after == periods.len() || clause.from_move.is_some() => {
            let first = period_starting_at(clause.from_move.unwrap_or(1), periods)?;
            for period in &mut periods[first..] {
                period.bonus = bonus(clause);
            }
        }
        _ if bonuses.iter().map(|&(after, _)| after).eq(1..=periods.len())
            && bonuses
                .iter()
                .all(|(after, clause)| clause.from_move.is_none_or(|from| (from, *after) == (1, 1))) =>
        {
            for (period, (_, clause)) in periods.iter_mut().zip(bonuses) {
                period.bonus = bonus(clause);
            }
        }
        _ => return unclear("give the increment or delay once at the end, or once after each period"),
    }
    Ok(())
}

/// The index of the period whose first move is `number`. Within the last period, a new one is begun.
fn period_starting_at(number: u32, periods: &mut Vec<Period>) -> Result<usize, ControlError> {
    let mut first_move = 1;
    for index in 0..periods.len() {
        if first_move == number {
            return Ok(index);
        }
        match periods[index].moves {
            Some(moves) => first_move = first_move.saturating_add(moves),
            None if index + 1 == periods.len() && number > first_move => {
                periods[index].moves = Some(number - first_move);
                periods.push(Period { moves: None, time: Duration::ZERO, bonus: Bonus::None });
                return Ok(index + 1);
            }
            None => break,
        }
    }
    unclear(format!("move {number} is not the first of a period, so an increment cannot start there"))
}
