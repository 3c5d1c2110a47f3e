//! The game's presses, a page at a time.

use super::{saturated, state};
use crate::engine::span::units_down;
use crate::engine::{Color, Press};
use crate::panel::Panel;
use crate::wire::{MILLISECOND, Move};

/// With its header, a page then fits one read at the common MTU of 247.
const PRESSES_PER_PAGE: usize = 28;
const BLACK: u32 = 1 << 31;

/// The page before `previous`, or the newest if there is none. Returns its number and its bytes.
pub fn page_before(panel: &Panel, previous: Option<usize>) -> (usize, Vec<u8>) {
    let presses = panel.game().presses();
    let newest = presses.len().saturating_sub(1) / PRESSES_PER_PAGE;
    let number =
        previous.and_then(|number| number.checked_sub(1)).map_or(newest, |number| number.min(newest));
    let first = number * PRESSES_PER_PAGE;
    let header = [
        panel.game_id().to_le_bytes(),
        panel.rewrites().to_le_bytes(),
        saturated(presses.len()),
        saturated(first),
    ];
    let records = presses[first..].iter().take(PRESSES_PER_PAGE).flat_map(record);
    (number, header.into_iter().flatten().chain(records).collect())
}

fn record(press: &Press) -> impl Iterator<Item = u8> {
    let used = u32::try_from(units_down(press.used, MILLISECOND)).unwrap_or(u32::MAX).min(BLACK - 1);
    let color = if press.color == Color::Black { BLACK } else { 0 };
    (used | color).to_le_bytes().into_iter().chain(state::time(&press.after).to_le_bytes())
}

#[derive(Debug, PartialEq, Eq)]
pub struct Page {
    /// The game's id and its rewrites. While they stay the same, so does every press already made.
    pub edition: (u16, u16),
    pub total: usize,
    /// The number of the first of `moves`.
    pub first: usize,
    pub moves: Vec<Move>,
}

pub fn decode(bytes: &[u8]) -> Option<Page> {
    let (header, records) = bytes.split_first_chunk::<8>()?;
    let [game, rewrites, total, first] =
        [0, 2, 4, 6].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
    let moves = records.as_chunks().0.iter().map(|&[a, b, c, d, e, f, g, h]| {
        let used = u32::from_le_bytes([a, b, c, d]);
        let remaining_ms = i32::from_le_bytes([e, f, g, h]).max(0).unsigned_abs().into();
        Move { by_black: used & BLACK != 0, used_ms: (used & !BLACK).into(), remaining_ms }
    });
    Some(Page { edition: (game, rewrites), total: total.into(), first: first.into(), moves: moves.collect() })
}
