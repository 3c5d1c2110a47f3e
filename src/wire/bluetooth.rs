//! The UUIDs and bytes of the GATT service. `docs/bluetooth.md` has the tables.

use std::time::Duration;

use super::{Counting, MILLISECOND, millis_left};
use crate::engine::span::{units_down, units_up};
use crate::engine::{Color, Outcome, Phase, Reading};
use crate::panel::{Panel, Side};

pub const SERVICE: u128 = uuid(1);
pub const STATE: u128 = uuid(2);
pub const CONTROL: u128 = uuid(3);

const VERSION: u8 = 1;
const DELAY_UNIT: Duration = Duration::from_millis(10);

const fn uuid(number: u128) -> u128 {
    0xf1a6_0000_7c3b_4d52_9e81_5b0c_2a64_d8e7 | number << 96
}

/// The whole live state. Twenty bytes is all that a notification holds at the smallest MTU.
pub fn state(panel: &Panel) -> [u8; 20] {
    let game = panel.game();
    let [white, black] = Color::ALL.map(|color| game.reading(color));
    let moves = |reading: &Reading| u16::try_from(reading.moves).unwrap_or(u16::MAX).to_le_bytes();
    let period = |reading: &Reading| u8::try_from(reading.period).unwrap_or(u8::MAX);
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
    bytes[18..].copy_from_slice(&u16::try_from(delay).unwrap_or(u16::MAX).to_le_bytes());
    bytes
}

fn status(panel: &Panel) -> u8 {
    let game = panel.game();
    let phase = match game.phase() {
        _ if panel.is_in_setup() => 0,
        Phase::Ready => 1,
        Phase::Running => 2,
        Phase::Paused => 3,
        Phase::Frozen => 4,
        Phase::Over => 5,
    };
    phase
        | u8::from(game.turn() == Color::Black) << 3
        | u8::from(panel.white_side() == Side::Right) << 4
        | u8::from(game.reading(Color::White).flag.is_some()) << 5
        | u8::from(game.reading(Color::Black).flag.is_some()) << 6
        | u8::from(game.first_flag() == Some(Color::Black)) << 7
}

fn outcome(outcome: Option<Outcome>) -> u8 {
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
fn time(reading: &Reading) -> i32 {
    let clamped = |millis: u64| i32::try_from(millis).unwrap_or(i32::MAX);
    clamped(millis_left(reading.remaining)) - clamped(units_down(reading.over, MILLISECOND))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::panel::Settings;
    use crate::script::{self, Line};

    const MANUAL: &str = include_str!("../../docs/bluetooth.md");

    #[test]
    fn the_manual_gives_the_uuids() {
        for uuid in [SERVICE, STATE, CONTROL] {
            assert!(MANUAL.replace('-', "").contains(&format!("`{uuid:032x}`")));
        }
    }

    /// Each example is a script whose `show` line has the bytes as its comment.
    #[test]
    fn the_manuals_examples_are_what_the_clock_sends() {
        let examples: Vec<_> =
            MANUAL.split("```script\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(examples.len() >= 4);
        for example in examples {
            let mut panel = Panel::simulated(Settings::default());
            for Line { at, action, .. } in script::lines(example).map(Result::unwrap) {
                panel.advance(at);
                action.map(|action| panel.act(at, action)).transpose().unwrap();
            }
            let sent = state(&panel).map(|byte| format!("{byte:02x}")).join(" ");
            assert_eq!(example.rsplit_once("# ").unwrap().1.trim(), sent);
        }
    }
}
