//! What a client knows of a clock, by either road: the part of the state object that Bluetooth carries too.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Counting;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Live {
    pub seq: u64,
    pub phase: String,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub remaining_ms: u64,
    pub delay_ms: u64,
    pub over_ms: u64,
    pub moves: u32,
    pub period: u64,
    pub flag: bool,
}

impl Player {
    /// Negative when counting up.
    pub fn signed_ms(&self) -> i64 {
        0_i64.saturating_add_unsigned(self.remaining_ms).saturating_sub_unsigned(self.over_ms)
    }
}

impl Live {
    /// The times `passed` after this message, if no other comes.
    pub fn after(&self, passed: Duration) -> Self {
        let mut later = self.clone();
        if self.phase == "running" {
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
            assert_eq!((counted.white, counted.black), (live(&panel).white, live(&panel).black), "{control}");
        }
    }
}
