//! What happened in each game, and who did it.
//!
//! The record is also how a game survives: its commands, played again, give the same game to the
//! nanosecond. So a key or the lever is recorded as the commands that it came to.

mod memory;
mod played;
mod recorder;
mod restore;

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use rpds::VectorSync;

pub use self::memory::Memory;
pub use self::played::{Played, Player};
pub(super) use self::recorder::Recorder;
pub use self::restore::{Away, Cause, Gap, Saved};
use crate::engine::span::{MILLISECOND, units_down, units_up};
use crate::engine::{ByColor, Color, Game, Outcome};

/// Five times the presses of the longest possible game.
pub const MOST_ENTRIES: usize = 100_000;

/// Who or what brought something about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sender {
    pub name: Arc<str>,
    /// Lets a channel know a request again after a restart, so that its repeat is not carried out.
    pub receipt: Option<Arc<str>>,
}

impl Sender {
    pub fn named(name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), receipt: None }
    }

    /// The clock itself.
    pub fn clock() -> Self {
        Self::named("clock")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Press,
    Command,
    Refused,
    Flag,
    Fault,
    Note,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Press, Self::Command, Self::Refused, Self::Flag, Self::Fault, Self::Note];

    /// The word used in the store and in exports.
    pub fn word(self) -> &'static str {
        match self {
            Self::Press => "press",
            Self::Command => "command",
            Self::Refused => "refused",
            Self::Flag => "flag",
            Self::Fault => "fault",
            Self::Note => "note",
        }
    }

    /// Whether the entry's text is a command that was carried out.
    pub fn is_replayed(self) -> bool {
        matches!(self, Self::Press | Self::Command)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Since the record began, on the clock's own time base.
    pub at: Duration,
    /// Unix time. It is only a label, and may jump.
    pub wall_ms: i64,
    pub sender: Sender,
    pub kind: Kind,
    pub text: String,
    /// The move being played, as on a scoresheet.
    pub move_number: u32,
    /// Each player's time just after; negative when counting up.
    pub left_ms: ByColor<i64>,
}

/// One game's entries, and where it stood at the end of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Random, so that it needs no store to be unique.
    pub uid: i64,
    /// Shared between clones, because the panel is cloned for every reader.
    pub entries: VectorSync<Entry>,
    /// How far the game had got, on the entries' time line.
    pub until: Duration,
    pub summary: Summary,
}

impl Record {
    /// When play began or, if it has not, when the game was set up.
    pub fn started_ms(&self) -> i64 {
        let start = self.entries.iter().find(|entry| entry.kind == Kind::Command && entry.text == "start");
        start.or(self.entries.first()).map_or(0, |entry| entry.wall_ms)
    }
}

/// What a list of games says of one.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    pub control: String,
    /// As in the state, or `abandoned` for a game that was replaced with no result.
    pub phase: String,
    pub result: Option<String>,
    /// White's count.
    pub moves: u32,
    pub white_ms: i64,
    pub black_ms: i64,
}

impl Summary {
    pub const ABANDONED: &str = "abandoned";

    fn of(game: &Game) -> Self {
        let left = left_ms(game);
        Self {
            control: game.control().to_string(),
            phase: game.phase().word().into(),
            result: game.result().map(Outcome::word).map(Into::into),
            moves: game.reading(Color::White).moves,
            white_ms: left.white,
            black_ms: left.black,
        }
    }
}

fn left_ms(game: &Game) -> ByColor<i64> {
    ByColor::from_fn(|color| {
        let reading = game.reading(color);
        units_up(reading.remaining, MILLISECOND)
            .cast_signed()
            .saturating_sub_unsigned(units_down(reading.over, MILLISECOND))
    })
}
