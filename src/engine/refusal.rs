use std::time::Duration;

use super::Color;
use super::span::Span;

/// Why a command was not carried out. A refused command changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Refusal {
    #[error("a game is unfinished: enter its result, or pause and reset")]
    Unfinished,
    #[error("the clock is running: pause it first")]
    Running,
    #[error("the clock is already running")]
    AlreadyRunning,
    #[error("the clock is not running")]
    NotRunning,
    #[error("a flag has stopped the clock: give that player time, enter the result, or reset")]
    Frozen,
    #[error("the game is over: `result none` reopens it and `reset` sets up the next")]
    Over,
    #[error("no result has been entered")]
    NoResult,
    #[error("it is not {0}'s move")]
    OutOfTurn(Color),
    #[error("presses do nothing with a gong")]
    Gong,
    #[error("{0} has only {left} left", left = Span(*.1))]
    NotEnoughTime(Color, Duration),
    #[error("a player cannot have more than 99 hours")]
    TooMuchTime,
    #[error("{0}'s flag has fallen")]
    Flagged(Color),
    #[error("{0} is not in a Canadian block that is reloaded by hand")]
    NothingToReload(Color),
}
