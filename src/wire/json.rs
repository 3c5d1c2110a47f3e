//! The state object of `show`, `ctl` and HTTP. `docs/http.md` describes each field.

use serde::Serialize;

use super::{Counting, MILLISECOND, millis_left};
use crate::engine::span::units_down;
use crate::engine::{Color, Outcome, Phase, Reading};
use crate::panel::{BySide, Fault, Panel, Style};

#[derive(Debug, Serialize)]
pub struct State {
    seq: u64,
    phase: &'static str,
    turn: &'static str,
    white_side: &'static str,
    control: String,
    counting: Counting,
    played_ms: u64,
    first_flag: Option<&'static str>,
    result: Option<&'static str>,
    proposed_result: Option<&'static str>,
    white: Player,
    black: Player,
    display: BySide<String>,
    faults: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
struct Player {
    remaining_ms: u64,
    delay_ms: u64,
    over_ms: u64,
    moves: u32,
    period: usize,
    overtime: bool,
    flag: bool,
    flag_at_ms: Option<u64>,
}

impl State {
    pub fn of(panel: &Panel) -> Self {
        let game = panel.game();
        Self {
            seq: panel.revision(),
            phase: match game.phase() {
                Phase::Ready => "ready",
                Phase::Running => "running",
                Phase::Paused => "paused",
                Phase::Frozen => "frozen",
                Phase::Over => "over",
            },
            turn: game.turn().word(),
            white_side: panel.white_side().word(),
            control: game.control().to_string(),
            counting: Counting::of(game),
            played_ms: units_down(game.played(), MILLISECOND),
            first_flag: game.first_flag().map(Color::word),
            result: game.result().map(Outcome::word),
            proposed_result: game.proposed_result().map(Outcome::word),
            white: game.reading(Color::White).into(),
            black: game.reading(Color::Black).into(),
            display: BySide::from_fn(|side| panel.text(side, Style::default()).trim().to_owned()),
            faults: panel.faults().iter().map(Fault::word).collect(),
        }
    }
}

impl From<Reading> for Player {
    fn from(reading: Reading) -> Self {
        Self {
            remaining_ms: millis_left(reading.remaining),
            delay_ms: millis_left(reading.delay),
            over_ms: units_down(reading.over, MILLISECOND),
            moves: reading.moves,
            period: reading.period,
            overtime: reading.overtime,
            flag: reading.flag.is_some(),
            flag_at_ms: reading.flag.map(|played| units_down(played, MILLISECOND)),
        }
    }
}
