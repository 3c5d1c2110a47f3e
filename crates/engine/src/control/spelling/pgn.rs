//! The forms that only PGN and TRF have. All their numbers are seconds.

use alloc::vec;

use winnow::combinator::{alt, delimited, opt, preceded, separated};
use winnow::prelude::*;

use crate::ByColor;
use crate::control::notation::move_count;
use crate::control::{Bonus, Control, ControlError, Ending, Period, Schedule};
use crate::span::{Parsed, SECOND, number};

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
    sides.parse(field).ok().map(|sides| Control::new(sides, None))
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
