//! The Game characteristic.

use flagfall_engine::span::{MILLISECOND, units_down};
use flagfall_engine::{Game, Moment};

use super::{VERSION, saturated, time_of};
use crate::PlayerState;

/// Which game this is, how long its history is, and the mover's time at a known instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameInfo {
    /// As in the state.
    pub seq: u8,
    /// The game's id. It is never 0.
    pub game: u16,
    /// How often presses already made have been changed. When this changes, read the history again.
    pub rewrites: u16,
    /// How many presses the history has.
    pub presses: u16,
    /// The clock's own time at this reading. It wraps round.
    pub now_ms: u32,
    /// The mover's time then. Negative when counting up.
    pub mover_ms: i32,
    /// What was then left of the mover's simple delay.
    pub delay_ms: u32,
}

impl GameInfo {
    /// What `game` itself tells. The clock adds `seq`, the id and `rewrites`, which are 0 here.
    pub fn of(game: &Game) -> Self {
        let mover = PlayerState::from(game.reading(game.turn()));
        let [a, b, c, d, ..] = units_down(game.now().since(Moment::ZERO), MILLISECOND).to_le_bytes();
        Self {
            presses: u16::from_le_bytes(saturated(game.press_count())),
            now_ms: u32::from_le_bytes([a, b, c, d]),
            mover_ms: time_of(&mover),
            delay_ms: u32::try_from(mover.delay_ms).unwrap_or(u32::MAX),
            ..Self::default()
        }
    }

    /// The characteristic's value.
    pub fn encode(&self) -> [u8; 20] {
        let mut bytes = [0; 20];
        bytes[0] = VERSION;
        bytes[1] = self.seq;
        bytes[2..4].copy_from_slice(&self.game.to_le_bytes());
        bytes[4..6].copy_from_slice(&self.rewrites.to_le_bytes());
        bytes[6..8].copy_from_slice(&self.presses.to_le_bytes());
        bytes[8..12].copy_from_slice(&self.now_ms.to_le_bytes());
        bytes[12..16].copy_from_slice(&self.mover_ms.to_le_bytes());
        bytes[16..].copy_from_slice(&self.delay_ms.to_le_bytes());
        bytes
    }

    /// `None` for bytes of any other layout.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let bytes @ &[VERSION, seq, ..] = bytes.first_chunk::<20>()? else { return None };
        let short = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let long = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte]));
        Some(Self {
            seq,
            game: short(2),
            rewrites: short(4),
            presses: short(6),
            now_ms: long(8),
            mover_ms: long(12).cast_signed(),
            delay_ms: long(16),
        })
    }
}
