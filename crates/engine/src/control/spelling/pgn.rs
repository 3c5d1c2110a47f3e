//! The forms that only PGN and TRF have. All their numbers are seconds.

use alloc::string::ToString;
use alloc::vec;

use winnow::combinator::{alt, delimited, opt, preceded, separated};
use winnow::prelude::*;

use crate::control::notation::move_count;
use crate::control::{Bonus, Control, ControlError, Ending, Period, Schedule};
use crate::span::{MINUTE, Parsed, SECOND, number};
use crate::{ByColor, Color};

/// `None` if the text is not such a form.
pub fn read(text: &str) -> Option<Result<Control, ControlError>> {
    let compact = text.replace(' ', "");
    let tag = compact.strip_prefix("[timecontrol\"").and_then(|rest| rest.strip_suffix("\"]"));
    let field = tag.unwrap_or(&compact);
    if matches!(field, "?" | "-") {
        return Some(Err(ControlError::Unclear(
            "in PGN, ? is an unknown control and - is none at all".into(),
        )));
    }
    let joins_periods = field.contains(':') && !has_clock_time(field);
    if !(tag.is_some() || joins_periods || field.starts_with(['*', 'w'])) {
        return None;
    }
    let sides = sides.parse(field).ok()?;
    Some(if is_implausible(&sides.white) { Err(both_readings(&sides)) } else { Control::new(sides, None) })
}

/// LiveChess writes minutes, as in `10+0`. Nobody plays over the board with so few seconds, or so large an increment.
fn is_implausible(schedule: &Schedule) -> bool {
    let Period { moves, time, bonus } = schedule.periods[0];
    let is_round = time.as_secs() % 30 == 0;
    let is_odd = time < MINUTE || !is_round || moves.is_some() || bonus.credit().saturating_mul(12) >= time;
    schedule.ending == Ending::Flag && !time.is_zero() && time <= MINUTE * 3 && is_odd
}

fn both_readings(sides: &ByColor<Schedule>) -> ControlError {
    let mut in_minutes = sides.clone();
    for color in Color::ALL {
        in_minutes[color].periods.iter_mut().for_each(|period| period.time = period.time.saturating_mul(60));
    }
    match [sides.clone(), in_minutes].map(|sides| Control::new(sides, None)) {
        [Ok(as_seconds), Ok(as_minutes)] => ControlError::AmbiguousUnit {
            number: sides.white.periods[0].time.as_secs().to_string(),
            as_seconds: as_seconds.to_string(),
            as_minutes: as_minutes.to_string(),
        },
        [Err(error), _] | [_, Err(error)] => error,
    }
}

/// Whether a colon stands as it does in `1:30`, rather than as in `5400+30:1800`.
fn has_clock_time(field: &str) -> bool {
    let first = field.split('+').next().unwrap_or(field);
    let mut parts = first
        .rsplit_once('/')
        .filter(|(count, _)| !count.contains(':'))
        .map_or(first, |(_, time)| time)
        .split(':');
    matches!((parts.next(), parts.next()), (Some(big), Some(small)) if big.len() <= 2 && small.len() == 2)
}

fn sides(input: &mut &str) -> Parsed<ByColor<Schedule>> {
    let odds = (delimited('w', schedule, "-b"), schedule).map(|(white, black)| ByColor { white, black });
    alt((odds, schedule.map(|both| ByColor::from_fn(|_| both.clone())))).parse_next(input)
}

fn schedule(input: &mut &str) -> Parsed<Schedule> {
    let sand = preceded('*', number).map(|both_sides| {
        let half = core::time::Duration::from_millis(
            (both_sides.of(SECOND).as_millis() / 2).try_into().unwrap_or(u64::MAX),
        );
        Schedule {
            periods: vec![Period { moves: None, time: half, bonus: Bonus::None }],
            ending: Ending::Hourglass,
        }
    });
    let periods = separated(1.., period, ':').map(|periods| Schedule { periods, ending: Ending::Flag });
    alt((sand, periods)).parse_next(input)
}

fn period(input: &mut &str) -> Parsed<Period> {
    let (moves, time, increment) = (opt(move_count), number, opt(preceded('+', number))).parse_next(input)?;
    let bonus = increment.map_or(Bonus::None, |increment| Bonus::Fischer(increment.of(SECOND)));
    Ok(Period { moves, time: time.of(SECOND), bonus })
}
