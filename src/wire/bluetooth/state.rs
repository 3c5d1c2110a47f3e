//! The State and Game characteristics.

use std::time::Duration;

use super::saturated;
use crate::engine::span::{units_down, units_up};
use crate::engine::{Color, Moment, Outcome, Reading};
use crate::panel::{Panel, Side};
use crate::wire::live::{Live, Player};
use crate::wire::{Counting, MILLISECOND, Stage, millis_left};

const VERSION: u8 = 1;
/// In the byte of a player's period.
const BERSERK: u8 = 0x80;
const DELAY_UNIT: Duration = Duration::from_millis(10);
pub(super) const COLORS: [&str; 2] = ["white", "black"];

/// The whole live state. Twenty bytes is all that a notification holds at the smallest MTU.
pub fn encode(panel: &Panel) -> [u8; 20] {
    let game = panel.game();
    let [white, black] = Color::ALL.map(|color| game.reading(color));
    let moves = |reading: &Reading| saturated(reading.moves);
    let period = |reading: &Reading| {
        u8::try_from(reading.period).unwrap_or(u8::MAX).min(!BERSERK)
            | if reading.berserk { BERSERK } else { 0 }
    };
    let delay = units_up(game.reading(game.turn()).delay, DELAY_UNIT);

    let mut bytes = [0; 20];
    bytes[0] = VERSION;
    bytes[1] = panel.revision().to_le_bytes()[0];
    bytes[2] = status(panel);
    bytes[3] =
        outcome(game.result()) | outcome(game.proposed_result()) << 3 | (Counting::of(game) as u8) << 6;
    bytes[4..8].copy_from_slice(&time(&white).to_le_bytes());
    bytes[8..12].copy_from_slice(&time(&black).to_le_bytes());
    bytes[12..14].copy_from_slice(&moves(&white));
    bytes[14..16].copy_from_slice(&moves(&black));
    bytes[16] = period(&white);
    bytes[17] = period(&black);
    bytes[18..].copy_from_slice(&saturated(delay));
    bytes
}

pub(super) fn status(panel: &Panel) -> u8 {
    let game = panel.game();
    Stage::of(panel) as u8
        | u8::from(game.turn() == Color::Black) << 3
        | u8::from(panel.white_side() == Side::Right) << 4
        | u8::from(game.reading(Color::White).flag.is_some()) << 5
        | u8::from(game.reading(Color::Black).flag.is_some()) << 6
        | u8::from(game.first_flag() == Some(Color::Black)) << 7
}

pub(super) fn outcome(outcome: Option<Outcome>) -> u8 {
    match outcome {
        None => 0,
        Some(Outcome::Win(Color::White)) => 1,
        Some(Outcome::Win(Color::Black)) => 2,
        Some(Outcome::Draw) => 3,
        Some(Outcome::WinByForfeit(Color::White)) => 4,
        Some(Outcome::WinByForfeit(Color::Black)) => 5,
        Some(Outcome::DoubleForfeit) => 6,
    }
}

/// Negative once counting up.
pub(super) fn time(reading: &Reading) -> i32 {
    let clamped = |millis: u64| i32::try_from(millis).unwrap_or(i32::MAX);
    clamped(millis_left(reading.remaining)) - clamped(units_down(reading.over, MILLISECOND))
}

/// Which game this is, how long its history is, and the mover's time at a known instant.
pub fn game(panel: &Panel) -> Vec<u8> {
    let game = panel.game();
    let mover = game.reading(game.turn());
    let now = units_down(game.now().since(Moment::ZERO), MILLISECOND).to_le_bytes();
    [
        &[VERSION, panel.revision().to_le_bytes()[0]][..],
        &panel.game_id().to_le_bytes(),
        &panel.rewrites().to_le_bytes(),
        &saturated(game.press_count()),
        &now[..4],
        &time(&mover).to_le_bytes(),
        &u32::try_from(millis_left(mover.delay)).unwrap_or(u32::MAX).to_le_bytes(),
    ]
    .concat()
}

pub fn game_id(bytes: &[u8]) -> Option<u16> {
    let &[VERSION, _, low, high, ..] = bytes else { return None };
    Some(u16::from_le_bytes([low, high]))
}

pub(super) fn first_flag(status: u8) -> Option<&'static str> {
    (status & 0x60 != 0).then_some(COLORS[usize::from(status >> 7)])
}

/// From the three lowest bits.
pub(super) fn outcome_word(bits: u8) -> Option<&'static str> {
    Outcome::ALL.into_iter().find(|&each| outcome(Some(each)) == bits & 7).map(Outcome::word)
}

/// `None` for bytes of any other layout.
pub fn decode(bytes: &[u8], control: String) -> Option<Live> {
    let bytes @ &[VERSION, seq, status, results, ..] = <&[u8; 20]>::try_from(bytes).ok()? else {
        return None;
    };
    let short = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
    let turn = usize::from(status >> 3 & 1);
    let [white, black] = [0, 1].map(|index| {
        let time = i32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[4 + 4 * index + byte]));
        Player {
            remaining_ms: time.max(0).unsigned_abs().into(),
            delay_ms: if index == turn { u64::from(short(18)) * 10 } else { 0 },
            over_ms: time.min(0).unsigned_abs().into(),
            moves: short(12 + 2 * index).into(),
            period: (bytes[16 + index] & !BERSERK).into(),
            berserk: bytes[16 + index] & BERSERK != 0,
            flag: status & 0x20 << index != 0,
        }
    });
    Some(Live {
        seq: seq.into(),
        game: None,
        phase: Stage::numbered(status & 7)?,
        turn: COLORS[turn].to_owned(),
        white_side: Side::ALL[usize::from(status >> 4 & 1)].word().to_owned(),
        control,
        counting: *[Counting::Down, Counting::Hourglass, Counting::Upcount].get(usize::from(results >> 6))?,
        first_flag: first_flag(status).map(str::to_owned),
        result: outcome_word(results).map(str::to_owned),
        proposed_result: outcome_word(results >> 3).map(str::to_owned),
        white,
        black,
    })
}
