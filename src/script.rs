//! Scripts: a `SECONDS COMMAND` on each line.

use std::time::Duration;

use crate::engine::{CommandError, Moment};
use crate::panel::Action;

/// Enough for Unix times, and far from overflowing anything.
const MOST_SECONDS: u64 = 9_999_999_999;

#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub at: Moment,
    /// `None` is `show`.
    pub action: Option<Action>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {number}: {problem}")]
pub struct Malformed {
    number: usize,
    problem: Problem,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum Problem {
    #[error("a line starts with seconds, such as 12.5 (at most ten digits and nine decimals), not {0:?}")]
    Seconds(String),
    #[error("the time is earlier than that of the line before")]
    Backwards,
    #[error(transparent)]
    Command(#[from] CommandError),
}

/// The lines that are not blank or comments.
pub fn lines(script: &str) -> impl Iterator<Item = Result<Line, Malformed>> {
    let mut latest = Moment::ZERO;
    script.lines().zip(1..).filter_map(move |(line, number)| {
        let line = line.split('#').next().unwrap_or(line).trim();
        if line.is_empty() {
            return None;
        }
        let step = read(line, latest).inspect(|&(at, _)| latest = at);
        Some(
            step.map(|(at, action)| Line { number, at, action })
                .map_err(|problem| Malformed { number, problem }),
        )
    })
}

fn read(line: &str, latest: Moment) -> Result<(Moment, Option<Action>), Problem> {
    let (seconds, command) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let at = moment(seconds).ok_or_else(|| Problem::Seconds(seconds.chars().take(40).collect()))?;
    if at < latest {
        return Err(Problem::Backwards);
    }
    let shows = command.trim().eq_ignore_ascii_case("show");
    Ok((at, if shows { None } else { Some(command.parse()?) }))
}

fn moment(seconds: &str) -> Option<Moment> {
    let (whole, decimals) = seconds.split_once('.').unwrap_or((seconds, "0"));
    if decimals.len() > 9 || !whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let whole = whole.parse().ok().filter(|&whole| whole <= MOST_SECONDS)?;
    Some(Moment::ZERO + Duration::new(whole, format!("{decimals:0<9}").parse().ok()?))
}
