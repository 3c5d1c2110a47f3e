//! The History characteristic.

use alloc::vec::Vec;

use flagfall_engine::Color;

use super::{saturated, signed_ms};
use crate::PressTime;

const BLACK: u32 = 1 << 31;

/// Some of the game's presses. While `game` and `rewrites` stay the same, so does every press already made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HistoryPage {
    /// The game's id.
    pub game: u16,
    /// How often presses already made have been changed.
    pub rewrites: u16,
    /// How many presses the game has.
    pub total: usize,
    /// How many of them come before this page.
    pub first: usize,
    /// Oldest first.
    pub presses: Vec<PressTime>,
}

impl HistoryPage {
    /// The most presses on a page. It then fits one read at the common MTU of 247.
    pub const PRESSES: usize = 28;

    /// The characteristic's value.
    pub fn encode(&self) -> Vec<u8> {
        let header = [
            self.game.to_le_bytes(),
            self.rewrites.to_le_bytes(),
            saturated(self.total),
            saturated(self.first),
        ];
        let record = |press: &PressTime| {
            let used = u32::try_from(press.used_ms).unwrap_or(u32::MAX).min(BLACK - 1);
            let color = if press.color == Color::Black { BLACK } else { 0 };
            [(used | color).to_le_bytes(), signed_ms(press.remaining_ms, press.over_ms).to_le_bytes()]
        };
        header.into_iter().flatten().chain(self.presses.iter().flat_map(record).flatten()).collect()
    }

    /// `None` if the header is cut short.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (header, records) = bytes.split_first_chunk::<8>()?;
        let [game, rewrites, total, first] =
            [0, 2, 4, 6].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let presses = records.as_chunks().0.iter().map(|&[a, b, c, d, e, f, g, h]| {
            let used = u32::from_le_bytes([a, b, c, d]);
            let color = if used & BLACK == 0 { Color::White } else { Color::Black };
            PressTime::new(color, (used & !BLACK).into(), i32::from_le_bytes([e, f, g, h]))
        });
        Some(Self { game, rewrites, total: total.into(), first: first.into(), presses: presses.collect() })
    }
}
