//! Reads the project's own notation.
//!
//! ```text
//! control  = schedule ["vs" schedule] ["freeze" | "nofreeze"]
//! schedule = ("hourglass" | "gong") time | period {"," period} [ending]
//! period   = [count "/"] time [("+" | "bronstein" | "delay") time]
//! ending   = "repeat" | "upcount" | "byoyomi" count "x" time | "canadian" [count "/"] time
//! ```

use alloc::borrow::ToOwned;
use alloc::string::ToString;
use alloc::{format, vec};
use core::fmt;
use core::time::Duration;

use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, eof, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;

use super::{Bonus, Control, ControlError, Ending, Period, Schedule};
use crate::ByColor;
use crate::span::{MINUTE, Number, Parsed, SECOND, Span, number, span, word};

pub fn read(text: &str) -> Result<Control, ControlError> {
    Reader { text, rest: text }.control()
}

/// A time as it was written.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    WithUnits(Duration),
    Bare(Number),
}

impl Default for Amount {
    fn default() -> Self {
        Self::WithUnits(Duration::ZERO)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WithUnits(time) => Span(time).fmt(f),
            Self::Bare(number) => number.fmt(f),
        }
    }
}

impl Amount {
    pub fn or_seconds(self) -> Duration {
        match self {
            Self::WithUnits(time) => time,
            Self::Bare(number) => number.of(SECOND),
        }
    }

    /// Players write main time in minutes and PGN in seconds, and some numbers are plausible as either.
    pub fn main_time(self, moves: Option<u32>, bonus: Bonus) -> Result<Duration, ControlError> {
        let Self::Bare(number) = self else { return Ok(self.or_seconds()) };
        match (moves, number.as_count()) {
            (Some(moves @ 10..), _) if number < Number::whole(3) => Err(ControlError::Unclear(format!(
                "{moves}/{number} could be hours or minutes: write {moves}/{number}h or {moves}/{number}m"
            ))),
            (Some(moves @ 60..), Some(20..60)) => Err(ControlError::Unclear(format!(
                "{moves}/{number} could be either way round: write {number}/{moves}m or {moves}/{number}m"
            ))),
            _ if number <= Number::whole(150) => Ok(number.of(MINUTE)),
            _ if number <= Number::whole(600) => Err(ControlError::AmbiguousUnit {
                number: number.to_string(),
                as_seconds: format!("{}{bonus}", Span(number.of(SECOND))),
                as_minutes: format!("{number}m{bonus}"),
            }),
            _ => Ok(number.of(SECOND)),
        }
    }
}

fn amount(input: &mut &str) -> Parsed<Amount> {
    alt((span.map(Amount::WithUnits), number.map(Amount::Bare))).parse_next(input)
}

fn count(input: &mut &str) -> Parsed<u32> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u32::MAX)).parse_next(input)
}

pub fn move_count(input: &mut &str) -> Parsed<u32> {
    terminated(count, (space0, '/')).parse_next(input)
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn accept<T>(&mut self, parser: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        opt(preceded(space0, parser)).parse_next(&mut self.rest).ok().flatten()
    }

    fn has(&mut self, keyword: &'static str) -> bool {
        self.accept(word(keyword)).is_some()
    }

    fn expect<T>(
        &mut self,
        what: &'static str,
        parser: impl Parser<&'a str, T, EmptyError>,
    ) -> Result<T, ControlError> {
        self.accept(parser).ok_or_else(|| {
            let found = self.rest.trim_start();
            let column = self.text.chars().count() - found.chars().count() + 1;
            ControlError::Expected { what, column, found: found.to_owned() }
        })
    }

    fn control(&mut self) -> Result<Control, ControlError> {
        let white = self.schedule()?;
        let black = if self.has("vs") { self.schedule()? } else { white.clone() };
        let freeze = self.accept(alt((word("freeze").value(true), word("nofreeze").value(false))));
        self.expect("a comma, a method or the end", eof)?;
        Control::new(ByColor { white, black }, freeze)
    }

    fn schedule(&mut self) -> Result<Schedule, ControlError> {
        let single = alt((word("hourglass").value(Ending::Hourglass), word("gong").value(Ending::Gong)));
        if let Some(ending) = self.accept(single) {
            let period = Period { moves: None, time: self.time_with_units()?, bonus: Bonus::None };
            return Ok(Schedule { periods: vec![period], ending });
        }
        let mut periods = vec![self.period()?];
        while self.accept(',').is_some() {
            periods.push(self.period()?);
        }
        Ok(Schedule { periods, ending: self.ending()? })
    }

    fn period(&mut self) -> Result<Period, ControlError> {
        let moves = self.accept(move_count);
        let time = self.expect("a time such as 5m or 1h30m", amount)?;
        let bonus = self.bonus()?;
        Ok(Period { moves, time: time.main_time(moves, bonus)?, bonus })
    }

    fn bonus(&mut self) -> Result<Bonus, ControlError> {
        let kind = if self.accept('+').is_some() {
            Bonus::Fischer
        } else if self.has("bronstein") {
            Bonus::Bronstein
        } else if self.has("delay") {
            Bonus::Delay
        } else {
            return Ok(Bonus::None);
        };
        Ok(kind(self.expect("a time per move such as 30s", amount)?.or_seconds()))
    }

    fn ending(&mut self) -> Result<Ending, ControlError> {
        Ok(if self.has("repeat") {
            Ending::Repeat
        } else if self.has("upcount") {
            Ending::Upcount
        } else if self.has("byoyomi") {
            let count = self.expect("periods such as 3x30s", terminated(count, word("x")))?;
            Ending::Byoyomi { count, time: self.expect("a time such as 30s", amount)?.or_seconds() }
        } else if self.has("canadian") {
            Ending::Canadian { moves: self.accept(move_count), time: self.time_with_units()? }
        } else {
            Ending::Flag
        })
    }

    fn time_with_units(&mut self) -> Result<Duration, ControlError> {
        self.expect("a time with units, such as 5m or 10s", span)
    }
}
