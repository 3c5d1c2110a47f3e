//! A clause is one time and all that an announcement says about it.

use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use super::tokens::{Method, Token};
use crate::control::ControlError;
use crate::control::notation::Amount;
use crate::span::{HOUR, MINUTE, Number, SECOND};

/// What joins a clause to the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Nothing,
    Then,
    Plus,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clause {
    pub link: Link,
    pub amount: Amount,
    /// The largest unit written.
    pub unit: Option<Duration>,
    /// Written as minutes and seconds with nothing between them.
    pub run_together: bool,
    pub moves: Option<u32>,
    /// Said to be for the rest of the game, or for all of it.
    pub is_last: bool,
    /// Said to be for the rest, in words that follow it.
    pub for_rest: bool,
    /// Written after `G/`.
    pub whole_game: bool,
    pub method: Option<Method>,
    pub per_move: bool,
    pub from_move: Option<u32>,
}

pub fn unclear<T>(reason: impl Into<String>) -> Result<T, ControlError> {
    Err(ControlError::Unclear(reason.into()))
}

pub fn clauses(mut rest: &[Token]) -> Result<Vec<Clause>, ControlError> {
    let mut clauses = Vec::new();
    while !matches!(rest, [] | [Token::Then]) {
        let mut clause = Clause::default();
        rest = clause.read_before(rest)?;
        rest = clause.read_amount(rest)?;
        rest = clause.read_after(rest)?;
        clauses.push(clause);
    }
    Ok(clauses)
}

fn count(number: Number) -> Result<u32, ControlError> {
    number.as_count().ok_or(ControlError::MoveCount)
}

fn set_once<T: PartialEq + Copy>(slot: &mut Option<T>, value: T) -> Result<(), ControlError> {
    if slot.replace(value).is_some_and(|old| old != value) {
        unclear("one time is described in two ways")
    } else {
        Ok(())
    }
}

#[expect(clippy::match_same_arms, reason = "the patterns overlap, so their order is the grammar")]
impl Clause {
    fn set_method(&mut self, method: Method) -> Result<(), ControlError> {
        // "Bronstein delay" is Bronstein's, and "added" goes with any method.
        match (self.method, method) {
            (Some(Method::Bronstein), _) => {}
            (None, _) | (_, Method::Bronstein) => self.method = Some(method),
            _ => set_once(&mut self.method, method)?,
        }
        Ok(())
    }

    fn read_before<'a>(&mut self, mut tokens: &'a [Token]) -> Result<&'a [Token], ControlError> {
        use Token as T;
        loop {
            tokens = match *tokens {
                // In "90/40 moves" the time comes first.
                [T::Number(_), T::Per, T::Number(_), T::Moves, ..] => return Ok(tokens),
                [T::Number(moves), T::Moves, ref rest @ ..] => {
                    set_once(&mut self.moves, count(moves)?)?;
                    rest
                }
                [T::Rest, T::Moves, ref rest @ ..] => {
                    self.is_last = true;
                    rest
                }
                [T::Number(moves), T::Per, T::Number(_) | T::Time(..), ..] => {
                    set_once(&mut self.moves, count(moves)?)?;
                    &tokens[2..]
                }
                [first, ref rest @ ..] => {
                    match first {
                        T::Plus
                            if self.link == Link::Nothing
                                || matches!(rest, [T::Number(_) | T::Time(..), ..]) =>
                        {
                            self.link = Link::Plus;
                        }
                        T::Then => self.link = Link::Then,
                        T::Game => (self.is_last, self.whole_game) = (true, true),
                        T::SuddenDeath | T::Rest => self.is_last = true,
                        T::Method(method) => self.set_method(method)?,
                        T::Plus | T::Per | T::First => {}
                        _ => return Ok(tokens),
                    }
                    rest
                }
                [] => return Ok(tokens),
            };
        }
    }

    fn read_amount<'a>(&mut self, tokens: &'a [Token]) -> Result<&'a [Token], ControlError> {
        use Token as T;
        let (mut total, mut unit, mut rest) = match *tokens {
            [T::Number(number), ref rest @ ..] => {
                self.amount = Amount::Bare(number);
                return Ok(rest);
            }
            [T::Time(time, unit), ref rest @ ..] => (time, unit, rest),
            _ => return unclear("a time is missing: write one such as 5m, 3+2 or 90 min + 30 sec"),
        };
        self.unit = Some(unit);
        loop {
            let (more, smaller, after) = match *rest {
                // These belong to what follows them: "90 min 30 sec per move", "2h 40 moves".
                [T::Time(_, SECOND), T::Per, T::Moves, ..]
                | [T::Time(_, SECOND), T::Method(_) | T::From, ..]
                | [T::Number(_), T::Moves, ..] => break,
                // Dutch "en" is "and".
                [T::Time(time, smaller), ref after @ ..]
                | [T::Per, T::Time(time, smaller @ MINUTE), ref after @ ..]
                    if smaller < unit && time < unit =>
                {
                    (time, smaller, after)
                }
                [T::Number(minutes), ref after @ ..] if unit == HOUR && minutes < Number::whole(60) => {
                    (minutes.of(MINUTE), MINUTE, after)
                }
                _ => break,
            };
            self.run_together |= smaller == SECOND && self.unit == Some(MINUTE);
            (total, unit, rest) = (total.saturating_add(more), smaller, after);
        }
        self.amount = Amount::WithUnits(total);
        Ok(rest)
    }

    fn read_after<'a>(&mut self, mut tokens: &'a [Token]) -> Result<&'a [Token], ControlError> {
        use Token as T;
        loop {
            tokens = match *tokens {
                [T::Per, T::Per | T::First | T::Rest | T::Game, ..] | [T::From, T::From, ..] => &tokens[1..],
                // "for each player" has left only its "for".
                [T::Per, T::Plus] => &[],
                [T::Per, T::Plus, T::Plus, ..] => &tokens[2..],
                [T::Per] | [T::Per, T::Plus | T::Then, ..] => &tokens[1..],
                // "15 min at move 40" has left only its "move 40", and "at move 41" means the same.
                [T::Moves, T::Number(number), ref rest @ ..]
                    if self.unit.is_some_and(|unit| unit > SECOND) =>
                {
                    let number = count(number)?;
                    set_once(
                        &mut self.from_move,
                        if number % 10 == 1 { number } else { number.saturating_add(1) },
                    )?;
                    rest
                }
                [T::Per, T::Moves, ref rest @ ..] | [T::Moves, ref rest @ ..] => {
                    self.per_move = true;
                    rest
                }
                [T::Number(_), T::Moves, T::Per, T::Time(..), ..] => return Ok(tokens),
                [T::Per | T::First, T::Number(moves), T::Moves, ref rest @ ..]
                | [T::Per | T::First, T::Number(moves), ref rest @ ..]
                | [T::Number(moves), T::Moves, ref rest @ ..] => {
                    set_once(&mut self.moves, count(moves)?)?;
                    rest
                }
                // "G/30" and "rest in 30 min" begin the next clause.
                [T::Game | T::Rest, T::Per, T::Number(_) | T::Time(..), ..] | [T::Game, T::Number(_), ..] => {
                    return Ok(tokens);
                }
                [T::Rest, T::Moves | T::Game | T::Rest, ref rest @ ..]
                | [T::Rest | T::Game, ref rest @ ..] => {
                    (self.is_last, self.for_rest) = (true, tokens[0] == T::Rest);
                    rest
                }
                [T::Method(_), T::Number(_) | T::Time(..), ..]
                | [T::Method(_), T::Per | T::Method(_), T::Number(_) | T::Time(..), ..] => return Ok(tokens),
                [T::Method(method), ref rest @ ..] => {
                    self.set_method(method)?;
                    rest
                }
                [T::Then, T::From, ..] => &tokens[1..],
                [start @ (T::From | T::After), ref rest @ ..] => self.read_start(rest, start == T::After)?,
                _ => return Ok(tokens),
            };
        }
    }

    fn read_start<'a>(&mut self, tokens: &'a [Token], after: bool) -> Result<&'a [Token], ControlError> {
        use Token as T;
        let (number, rest) = match *tokens {
            // "after each move"
            [T::Per, T::Moves, ref rest @ ..] if after => {
                self.per_move = true;
                return Ok(rest);
            }
            // "starting with move 1"
            [T::Plus, ref rest @ ..] => return self.read_start(rest, after),
            [T::Moves, T::First, ref rest @ ..]
            | [T::First, T::Moves, ref rest @ ..]
            | [T::First, ref rest @ ..] => (1, rest),
            [T::Moves, T::Number(number), ref rest @ ..] | [T::Number(number), T::Moves, ref rest @ ..] => {
                (count(number)?, rest)
            }
            _ => return unclear("say which move the increment starts from, as in \"from move 41\""),
        };
        set_once(&mut self.from_move, number.saturating_add(after.into()))?;
        Ok(rest)
    }
}
