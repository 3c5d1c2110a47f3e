//! What happened in each game, and who did it.
//!
//! The record is also how a game survives: its commands, played again, give the same game to the
//! nanosecond. So a key or the lever is recorded as the commands that it came to.

mod memory;
mod recorder;
mod replayed;
mod restore;

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use flagfall_engine::span::{MILLISECOND, units_down, units_up};
use flagfall_engine::{ByColor, Color, Game};
use flagfall_protocol::GameSummary;
use rpds::VectorSync;

pub use self::memory::Memory;
pub(super) use self::recorder::Recorder;
pub use self::replayed::ReplayedGame;
pub(crate) use self::replayed::ScriptRunner;
pub use self::restore::{Away, Gap, Saved};

/// Five times the presses of the longest possible game.
pub const MOST_ENTRIES: usize = 100_000;

/// Who or what brought something about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sender {
    pub name: Arc<str>,
}

impl Sender {
    pub fn named(name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into() }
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
    pub summary: GameSummary,
}

impl Record {
    /// When play began or, if it has not, when the game was set up.
    pub fn started_ms(&self) -> i64 {
        let start = self.entries.iter().find(|entry| entry.kind == Kind::Command && entry.text == "start");
        start.or(self.entries.first()).map_or(0, |entry| entry.wall_ms)
    }
}

fn summary(game: &Game) -> GameSummary {
    let left = left_ms(game);
    let mut summary = GameSummary::default();
    summary.control = game.control().to_string();
    summary.phase = game.phase().into();
    summary.result = game.result();
    summary.moves = game.reading(Color::White).moves;
    summary.white_ms = left.white;
    summary.black_ms = left.black;
    summary
}

fn left_ms(game: &Game) -> ByColor<i64> {
    ByColor::from_fn(|color| {
        let reading = game.reading(color);
        units_up(reading.remaining, MILLISECOND)
            .cast_signed()
            .saturating_sub_unsigned(units_down(reading.over, MILLISECOND))
    })
}
