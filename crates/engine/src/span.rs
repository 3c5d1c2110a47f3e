//! Lengths of time as they are typed and printed: `1h30m`, `4m30s`, `0.5s`.

use alloc::format;
use core::fmt;
use core::time::Duration;

use winnow::ascii::{digit1, space0};
use winnow::combinator::{opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::take_while;

pub const MILLISECOND: Duration = Duration::from_millis(1);
pub const SECOND: Duration = Duration::from_secs(1);
pub const MINUTE: Duration = Duration::from_mins(1);
pub const HOUR: Duration = Duration::from_hours(1);

/// The most time that a control or a correction may give one player.
pub const LONGEST: Duration = Duration::from_hours(99);

pub type Parsed<T> = Result<T, EmptyError>;

/// A decimal number, held in thousandths so that no float ever touches a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(u64);

impl Number {
    pub const fn whole(value: u64) -> Self {
        Self(value * 1000)
    }

    pub fn as_count(self) -> Option<u32> {
        (self.0 / 1000).try_into().ok().filter(|_| self.0.is_multiple_of(1000))
    }

    /// This many of `unit`. Absurd amounts saturate, for the caller's limit to refuse.
    pub fn of(self, unit: Duration) -> Duration {
        Duration::from_millis(self.0.saturating_mul(unit.as_secs()))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 1000, self.0 % 1000) {
            (whole, 0) => write!(f, "{whole}"),
            (whole, fraction) => write!(f, "{whole}.{}", format!("{fraction:03}").trim_end_matches('0')),
        }
    }
}

/// Digits with up to three decimals.
pub fn number(input: &mut &str) -> Parsed<Number> {
    let whole: u64 = digit1.parse_next(input)?.parse().unwrap_or(u64::MAX);
    let decimals = opt(preceded('.', digit1)).parse_next(input)?.unwrap_or("");
    if decimals.len() > 3 {
        return Err(EmptyError);
    }
    let thousandths = format!("{decimals:0<3}").parse().map_err(|_| EmptyError)?;
    Ok(Number(whole.saturating_mul(1000).saturating_add(thousandths)))
}

/// Matches `expected` as a whole word in any letter case, after any spaces.
pub fn word(expected: &'static str) -> impl FnMut(&mut &str) -> Parsed<()> {
    move |input| {
        preceded(space0, take_while(1.., char::is_alphabetic))
            .verify(|found: &str| found.eq_ignore_ascii_case(expected))
            .void()
            .parse_next(input)
    }
}

/// `1:30:00`. With one colon it could be hours or minutes, so both are needed.
pub fn clock_time(input: &mut &str) -> Parsed<Duration> {
    let sixtieths = || {
        preceded(':', number.with_taken())
            .verify(|&(n, text): &(_, &str)| n < Number::whole(60) && text.len() > 1)
    };
    let (hours, (minutes, _), (seconds, _)) = (number, sixtieths(), sixtieths()).parse_next(input)?;
    Ok(hours.of(HOUR) + minutes.of(MINUTE) + seconds.of(SECOND))
}

/// Hours, minutes and seconds in that order, at least one of them, each with its unit; or `1:30:00`.
pub fn span(input: &mut &str) -> Parsed<Duration> {
    if let Some(time) = opt(clock_time).parse_next(input)? {
        return Ok(time);
    }
    let mut total = None;
    for (letter, unit) in [("h", HOUR), ("m", MINUTE), ("s", SECOND)] {
        if let Some(amount) = opt(preceded(space0, terminated(number, word(letter)))).parse_next(input)? {
            total = Some(amount.of(unit) + total.unwrap_or_default());
        }
    }
    total.ok_or(EmptyError)
}

/// Plain seconds, with at most ten digits and nine decimals: enough for Unix times, and far from overflowing.
pub fn seconds(text: &str) -> Option<Duration> {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, "0"));
    if decimals.len() > 9 || !whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let whole = whole.parse().ok().filter(|&whole| whole <= 9_999_999_999)?;
    Some(Duration::new(whole, format!("{decimals:0<9}").parse().ok()?))
}

/// Prints a time in the canonical notation, to the millisecond.
pub struct Span(pub Duration);

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (hours, minutes, seconds) = parts(self.0);
        if hours > 0 {
            write!(f, "{hours}h")?;
        }
        if minutes > 0 {
            write!(f, "{minutes}m")?;
        }
        if seconds > Number(0) || hours + minutes == 0 {
            write!(f, "{seconds}s")?;
        }
        Ok(())
    }
}

/// Hours, minutes and seconds as players say them: 90 minutes, but 1 hour and 1 hour 55 minutes.
pub fn parts(time: Duration) -> (u64, u64, Number) {
    let minutes = time.as_secs() / 60;
    let seconds = Number(time.as_secs() % 60 * 1000 + u64::from(time.subsec_millis()));
    if minutes >= 100 || minutes == 60 {
        (minutes / 60, minutes % 60, seconds)
    } else {
        (0, minutes, seconds)
    }
}

/// How many `unit`s it takes to cover `time`. Rounding up means that only a true zero reads as zero.
pub fn units_up(time: Duration, unit: Duration) -> u64 {
    u64::try_from(time.as_nanos().div_ceil(unit.as_nanos())).unwrap_or(u64::MAX)
}

/// How many whole `unit`s fit into `time`.
pub fn units_down(time: Duration, unit: Duration) -> u64 {
    u64::try_from(time.as_nanos() / unit.as_nanos()).unwrap_or(u64::MAX)
}

/// `unit`, `count` times over.
pub fn times(unit: Duration, count: u64) -> Duration {
    let nanos = unit.as_nanos().saturating_mul(count.into());
    Duration::from_nanos_u128(nanos.min(Duration::MAX.as_nanos()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_prints() {
        for (typed, millis, printed) in [
            ("0s", 0, "0s"),
            ("0.5s", 500, "0.5s"),
            ("90s", 90_000, "1m30s"),
            ("1.5M", 90_000, "1m30s"),
            ("60m", 3_600_000, "1h"),
            ("1h 30m", 5_400_000, "90m"),
            ("0:04:30.5", 270_500, "4m30.5s"),
            ("115m", 6_900_000, "1h55m"),
            ("2h0.001s", 7_200_001, "2h0.001s"),
        ] {
            let time = span.parse(typed).unwrap();
            assert_eq!((time.as_millis(), Span(time).to_string().as_str()), (millis, printed), "{typed}");
        }
    }

    #[test]
    fn refuses_what_it_would_have_to_guess_or_round() {
        for typed in ["", "5", "30s1m", "1m1m", "0.0001s", "5ms", "4:30", "1:60:00", "-1s"] {
            assert!(span.parse(typed).is_err(), "{typed}");
        }
    }
}
