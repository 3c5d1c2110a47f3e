//! What a client knows of a clock, by either road: the part of the state object that Bluetooth carries too.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Counting, MILLISECOND, Stage, millis_left};
use crate::engine::span::units_down;
use crate::engine::{Color, Outcome};
use crate::panel::Panel;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Live {
    pub seq: u64,
    /// Its id. Bluetooth tells that only apart from the state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<u16>,
    pub phase: Stage,
    pub turn: String,
    pub white_side: String,
    pub control: String,
    pub counting: Counting,
    pub first_flag: Option<String>,
    pub result: Option<String>,
    pub proposed_result: Option<String>,
    pub white: Player,
    pub black: Player,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub remaining_ms: u64,
    pub delay_ms: u64,
    pub over_ms: u64,
    pub moves: u32,
    pub period: u64,
    pub flag: bool,
    pub berserk: bool,
}

impl Player {
    /// Negative when counting up.
    pub fn signed_ms(&self) -> i64 {
        0_i64.saturating_add_unsigned(self.remaining_ms).saturating_sub_unsigned(self.over_ms)
    }
}

impl Live {
    /// Stands for a proposed result where it is known only that there is one.
    pub const SOME_PROPOSAL: &str = "?";

    pub fn of(panel: &Panel) -> Self {
        let game = panel.game();
        let [white, black] = Color::ALL.map(|color| game.reading(color)).map(|reading| Player {
            remaining_ms: millis_left(reading.remaining),
            delay_ms: millis_left(reading.delay),
            over_ms: units_down(reading.over, MILLISECOND),
            moves: reading.moves,
            period: reading.period as u64,
            flag: reading.flag.is_some(),
            berserk: reading.berserk,
        });
        Self {
            seq: panel.revision(),
            game: Some(panel.game_id()),
            phase: Stage::of(panel),
            turn: game.turn().word().into(),
            white_side: panel.white_side().word().into(),
            control: game.control().to_string(),
            counting: Counting::of(game),
            first_flag: game.first_flag().map(Color::word).map(Into::into),
            result: game.result().map(Outcome::word).map(Into::into),
            proposed_result: game.proposed_result().map(Outcome::word).map(Into::into),
            white,
            black,
        }
    }

    pub fn is_running(&self) -> bool {
        self.phase == Stage::Running
    }

    pub fn mover(&self) -> &Player {
        if self.turn == "white" { &self.white } else { &self.black }
    }

    /// Both players' moves together.
    pub fn plies(&self) -> usize {
        self.white.moves.saturating_add(self.black.moves) as usize
    }

    /// The times `passed` after this message, if no other comes.
    pub fn after(&self, passed: Duration) -> Self {
        let mut later = self.clone();
        if self.is_running() {
            let Self { white, black, .. } = &mut later;
            let (mover, opponent) = if self.turn == "white" { (white, black) } else { (black, white) };
            let passed = u64::try_from(passed.as_millis()).unwrap_or(u64::MAX);
            let past_delay = passed.saturating_sub(mover.delay_ms);
            let taken = past_delay.min(mover.remaining_ms);
            mover.delay_ms = mover.delay_ms.saturating_sub(passed);
            mover.remaining_ms -= taken;
            match self.counting {
                Counting::Hourglass if !opponent.flag => {
                    opponent.remaining_ms = opponent.remaining_ms.saturating_add(taken);
                }
                Counting::Upcount => mover.over_ms = mover.over_ms.saturating_add(past_delay - taken),
                _ => {}
            }
        }
        later
    }
}

/// `1:45:30` or `17:22`, rounded as the clock rounds. Negative when counting up.
pub fn written(millis: i64) -> String {
    let (sign, size) = (if millis < 0 { "-" } else { "" }, millis.unsigned_abs());
    let seconds = if millis < 0 { size / 1000 } else { size.div_ceil(1000) };
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{sign}{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{sign}{hours}:{minutes:02}:{seconds:02}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Moment;
    use crate::panel::{Panel, Settings};
    use crate::wire::State;

    #[test]
    fn a_client_counts_as_the_clock_does() {
        let live = |panel: &Panel| -> Live {
            serde_json::from_value(serde_json::to_value(State::of(panel)).unwrap()).unwrap()
        };
        for control in ["1m", "1m delay 5s", "1m delay 15s", "1m bronstein 5s", "hourglass 1m", "3s upcount"]
        {
            let mut panel =
                Panel::simulated(Settings { control: control.parse().ok(), ..Settings::default() });
            panel.act(Moment::ZERO, "start".parse().unwrap()).unwrap();
            let counted = live(&panel).after(Duration::from_secs(8));
            panel.advance(Moment::from_millis(8000));
            assert_eq!(Live::of(&panel), live(&panel));
            assert_eq!((counted.white, counted.black), (live(&panel).white, live(&panel).black), "{control}");
        }
    }
}
