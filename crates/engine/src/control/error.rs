use alloc::string::String;

use super::LONGEST_SPELLING;
use super::schedule::{MOST_BYOYOMI_PERIODS, MOST_MOVES, MOST_PERIODS};
use crate::command::quoted_or_nothing;

/// Why a text is not a time control.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ControlError {
    #[error("expected {what} at character {column} of the control, found {}", quoted_or_nothing(found))]
    #[non_exhaustive]
    Expected { what: &'static str, column: usize, found: String },
    #[error("{number} could be minutes or seconds: write {as_seconds} or {as_minutes}")]
    #[non_exhaustive]
    AmbiguousUnit { number: String, as_seconds: String, as_minutes: String },
    #[error("{0:?} is not a word or sign that is known in a control")]
    UnknownWord(String),
    #[error("{0}")]
    Unclear(String),
    #[error("the control gives a player no time to start with")]
    NoTime,
    #[error("a period that repeats cannot be of zero length")]
    EmptyRepeat,
    #[error(
        "the two sides do not fit together. A period with no move count ends for both players at once, so up to such a period the move counts must be the same. An hourglass or a gong must be for both sides"
    )]
    SidesDiffer,
    #[error("byo-yomi, Canadian and upcount must follow a period with no move count, increment or delay")]
    OvertimeAfterBonus,
    #[error("a move count must be from 1 to {MOST_MOVES}")]
    MoveCount,
    #[error("byo-yomi must have from 1 to {MOST_BYOYOMI_PERIODS} periods")]
    ByoyomiCount,
    #[error("a control may have {MOST_PERIODS} periods at most")]
    TooManyPeriods,
    #[error("a control may give a player 99 hours at most")]
    TooMuchTime,
    #[error("a control may be {LONGEST_SPELLING} bytes long at most")]
    TooLong,
}
