//! The ten bytes of service data that fit into an advertisement beside a 128-bit UUID.

use std::time::Duration;

use super::state::{self, COLORS};
use crate::engine::span::{units_down, units_up};
use crate::engine::{Color, Reading};
use crate::panel::{Fault, Panel, Side};
use crate::wire::{Counting, Health, Live, Player, Stage};

const TENTH: Duration = Duration::from_millis(100);
/// An advertisement says only that a delay is running, and is renewed every second.
const ASSUMED_DELAY_MS: u64 = 1500;
const LARGEST_TIME: u64 = (1 << 23) - 1;

pub fn encode(panel: &Panel) -> [u8; 10] {
    let game = panel.game();
    let [white, black] = Color::ALL.map(|color| game.reading(color));
    let faults = panel.faults();
    let mut bytes = [0; 10];
    bytes[0] = panel.revision().to_le_bytes()[0];
    bytes[1] = state::status(panel);
    bytes[2] = state::outcome(game.result())
        | u8::from(game.proposed_result().is_some()) << 3
        | u8::from(!game.reading(game.turn()).delay.is_zero()) << 4
        | u8::from(faults.has(Fault::LowBattery)) << 5
        | u8::from(faults.with(Fault::LowBattery, false).0 != 0) << 6;
    bytes[3..6].copy_from_slice(&tenths(&white).to_le_bytes()[..3]);
    bytes[6..9].copy_from_slice(&tenths(&black).to_le_bytes()[..3]);
    bytes[9] = white.moves.wrapping_add(black.moves).to_le_bytes()[0];
    bytes
}

fn tenths(reading: &Reading) -> i64 {
    let clamped = |tenths: u64| tenths.min(LARGEST_TIME).cast_signed();
    clamped(units_up(reading.remaining, TENTH)) - clamped(units_down(reading.over, TENTH))
}

/// What a listener learns.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Heard {
    pub seq: u8,
    pub phase: Stage,
    pub turn: &'static str,
    /// Negative when counting up.
    pub white_ms: i32,
    pub black_ms: i32,
    pub first_flag: Option<&'static str>,
    pub result: Option<&'static str>,
    pub result_waiting: bool,
    pub low_battery: bool,
    pub fault: bool,
}

/// `None` for bytes of any other layout.
pub fn decode(bytes: &[u8]) -> Option<Heard> {
    let &[seq, status, news @ ..0x80, w0, w1, w2, b0, b1, b2, _] = bytes else { return None };
    let millis = |low, middle, high| (i32::from_le_bytes([0, low, middle, high]) >> 8) * 100;
    Some(Heard {
        seq,
        phase: Stage::numbered(status & 7)?,
        turn: COLORS[usize::from(status >> 3 & 1)],
        white_ms: millis(w0, w1, w2),
        black_ms: millis(b0, b1, b2),
        first_flag: state::first_flag(status),
        result: state::outcome_word(news),
        result_waiting: news & 0x08 != 0,
        low_battery: news & 0x20 != 0,
        fault: news & 0x40 != 0,
    })
}

/// The same bytes as a state. It has no control, and its counts are right only modulo 128.
pub fn decode_live(bytes: &[u8]) -> Option<(Live, Health)> {
    let (heard, &[_, status, news, .., plies]) = (decode(bytes)?, bytes) else { return None };
    let player = |color: &str, millis: i32, moves: u8, flag: u8| Player {
        remaining_ms: millis.max(0).unsigned_abs().into(),
        delay_ms: if news & 0x10 != 0 && heard.turn == color { ASSUMED_DELAY_MS } else { 0 },
        over_ms: millis.min(0).unsigned_abs().into(),
        moves: moves.into(),
        period: 1,
        berserk: false,
        flag: status & flag != 0,
    };
    let live = Live {
        seq: heard.seq.into(),
        game: None,
        phase: heard.phase,
        turn: heard.turn.into(),
        white_side: Side::ALL[usize::from(status >> 4 & 1)].word().into(),
        control: String::new(),
        counting: Counting::Down,
        first_flag: heard.first_flag.map(Into::into),
        result: heard.result.map(Into::into),
        proposed_result: heard.result_waiting.then(|| Live::SOME_PROPOSAL.into()),
        white: player("white", heard.white_ms, plies.div_ceil(2), 0x20),
        black: player("black", heard.black_ms, plies / 2, 0x40),
    };
    let faults = [(heard.low_battery, Health::LOW_BATTERY), (heard.fault, "other")];
    let faults = faults.into_iter().filter(|&(present, _)| present).map(|(_, word)| word.into()).collect();
    Some((live, Health { battery_percent: None, faults }))
}
