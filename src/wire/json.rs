//! The state object of `show`, `ctl` and HTTP. `docs/http.md` describes each field.

use serde::Serialize;

use super::{Counting, MILLISECOND, Stage, millis_left};
use crate::engine::span::units_down;
use crate::engine::{Color, Game, Outcome};
use crate::panel::record::Cause;
use crate::panel::{BySide, Panel, Style};

#[derive(Debug, Serialize)]
pub struct State {
    seq: u64,
    game: u16,
    phase: Stage,
    turn: &'static str,
    white_side: &'static str,
    control: String,
    pace: &'static str,
    option: Option<usize>,
    counting: Counting,
    played_ms: u64,
    first_flag: Option<&'static str>,
    result: Option<&'static str>,
    proposed_result: Option<&'static str>,
    proposed_for: Option<&'static str>,
    starts_in_ms: Option<u64>,
    away_ms: Option<u64>,
    away_cause: Option<Cause>,
    default_time_ms: Option<u64>,
    first_move_ms: Option<u64>,
    sound: bool,
    radios: bool,
    battery_percent: Option<u8>,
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
    berserk: bool,
    present: bool,
    illegal_moves: u32,
    flag: bool,
    flag_at_ms: Option<u64>,
}

impl State {
    pub fn of(panel: &Panel) -> Self {
        let (game, screen) = (panel.game(), panel.screen(Style::default()));
        Self {
            seq: panel.revision(),
            game: panel.game_id(),
            phase: Stage::of(panel),
            turn: game.turn().word(),
            white_side: panel.white_side().word(),
            control: game.control().to_string(),
            pace: game.control().pace().word(),
            option: panel.option_number(),
            counting: Counting::of(game),
            played_ms: units_down(game.played(), MILLISECOND),
            first_flag: game.first_flag().map(Color::word),
            result: game.result().map(Outcome::word),
            proposed_result: game.proposed_result().map(Outcome::word),
            proposed_for: game.proposal().map(|(_, grounds)| grounds.word()),
            starts_in_ms: panel.starts_in().map(millis_left),
            away_ms: panel.away().map(|away| units_down(away.time, MILLISECOND)),
            away_cause: panel.away().map(|away| away.cause),
            default_time_ms: game.rules().default_time.map(millis_left),
            first_move_ms: game.rules().first_move.map(millis_left),
            radios: panel.radios_are_on(),
            battery_percent: panel.charge(),
            sound: panel.sound_is_on(),
            white: Player::of(game, Color::White),
            black: Player::of(game, Color::Black),
            display: BySide::from_fn(|side| screen[side].text.trim().to_owned()),
            faults: panel.faults().words(),
        }
    }
}

impl Player {
    fn of(game: &Game, color: Color) -> Self {
        let (reading, conduct) = (game.reading(color), game.conduct(color));
        Self {
            remaining_ms: millis_left(reading.remaining),
            delay_ms: millis_left(reading.delay),
            over_ms: units_down(reading.over, MILLISECOND),
            moves: reading.moves,
            period: reading.period,
            overtime: reading.overtime,
            berserk: reading.berserk,
            present: conduct.present,
            illegal_moves: conduct.illegal_moves,
            flag: reading.flag.is_some(),
            flag_at_ms: reading.flag.map(|played| units_down(played, MILLISECOND)),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct History {
    game: u16,
    pub(super) presses: Vec<Press>,
}

#[derive(Debug, Serialize)]
pub(super) struct Press {
    color: &'static str,
    used_ms: u64,
    remaining_ms: u64,
    over_ms: u64,
}

impl History {
    pub fn of(panel: &Panel) -> Self {
        let presses = panel.game().presses().into_iter().map(|press| Press {
            color: press.color.word(),
            used_ms: units_down(press.used, MILLISECOND),
            remaining_ms: millis_left(press.after.remaining),
            over_ms: units_down(press.after.over, MILLISECOND),
        });
        Self { game: panel.game_id(), presses: presses.collect() }
    }
}
