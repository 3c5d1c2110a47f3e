//! What the panel tells clients, in the protocol's types.

use std::time::Duration;

use flagfall_engine::span::{MILLISECOND, units_down, units_up};
use flagfall_engine::{Color, Ending};
use flagfall_protocol::bluetooth::{Advertisement, GameInfo, HistoryPage};
use flagfall_protocol::{BySide, ClockPhase, Counting, History, PlayerExtras, State, StateExtras};

use crate::{Panel, Style};

impl Panel {
    /// Everything, for HTTP and the command line.
    pub fn state(&self) -> State {
        let (game, screen) = (&self.game, self.screen(Style::default()));
        let [up, down] = [units_up, units_down].map(|round| move |time: Duration| round(time, MILLISECOND));
        let player = |color| {
            let (reading, conduct) = (game.reading(color), game.conduct(color));
            let mut extras = PlayerExtras::default();
            extras.overtime = reading.overtime;
            extras.present = conduct.present;
            extras.illegal_moves = conduct.illegal_moves;
            extras.flag_at_ms = reading.flag.map(down);
            Some(extras)
        };
        let mut state = self.state_without_extras();
        [state.white.extras, state.black.extras] = Color::ALL.map(player);
        let mut extras = StateExtras::default();
        extras.pace = game.control().pace();
        extras.option = self.option_number();
        extras.played_ms = down(game.played());
        extras.proposed_for = game.proposal().map(|(_, grounds)| grounds);
        extras.starts_in_ms = self.starts_in().map(up);
        extras.away_ms = self.away.map(|away| down(away.time));
        extras.away_cause = self.away.map(|away| away.cause);
        extras.default_time_ms = game.rules().default_time.map(up);
        extras.first_move_ms = game.rules().first_move.map(up);
        extras.sound = self.sound_is_on();
        extras.radios = self.radios_are_on();
        extras.battery_percent = self.charge;
        extras.display = BySide::from_fn(|side| screen[side].text.trim().to_owned());
        extras.name = self.name().map(ToString::to_string);
        extras.faults = self.faults.list();
        state.extras = Some(extras);
        state
    }

    /// Quicker to make, and all that Bluetooth and the broadcast need.
    pub fn state_without_extras(&self) -> State {
        let game = &self.game;
        let mut state = State::default();
        state.seq = self.revision;
        state.game = Some(self.game_id);
        state.phase = if self.is_in_setup() { ClockPhase::Setup } else { game.phase().into() };
        state.turn = game.turn();
        state.white_side = self.seating.white;
        state.control = game.control().to_string();
        state.counting = self.counting();
        state.first_flag = game.first_flag();
        state.result = game.result();
        state.proposed_result = game.proposed_result();
        state.white = game.reading(Color::White).into();
        state.black = game.reading(Color::Black).into();
        state
    }

    fn counting(&self) -> Counting {
        let (game, turn) = (&self.game, self.game.turn());
        let schedule = game.control().side(turn);
        match schedule.ending {
            Ending::Hourglass => Counting::Hourglass,
            Ending::Upcount if game.reading(turn).period >= schedule.periods.len() => Counting::Upcount,
            _ => Counting::Down,
        }
    }

    pub fn history(&self) -> History {
        let mut history = History::default();
        history.game = self.game_id;
        history.presses = self.game.presses().iter().map(Into::into).collect();
        history
    }

    pub fn advertisement(&self) -> Advertisement {
        Advertisement::from_state(&self.state_without_extras(), &self.faults.list())
    }

    pub fn game_info(&self) -> GameInfo {
        let seq = self.revision.to_le_bytes()[0];
        GameInfo { seq, game: self.game_id, rewrites: self.rewrites, ..GameInfo::of(&self.game) }
    }

    /// The page before the one that began at press `previous`, or the newest if there is none.
    pub fn history_page_before(&self, previous: Option<usize>) -> HistoryPage {
        let (presses, size) = (self.game.presses(), HistoryPage::PRESSES);
        let newest = presses.len().saturating_sub(1) / size * size;
        let first =
            previous.and_then(|first| first.checked_sub(size)).map_or(newest, |first| first.min(newest));
        HistoryPage {
            game: self.game_id,
            rewrites: self.rewrites,
            total: presses.len(),
            first,
            presses: presses[first..].iter().take(size).map(Into::into).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use flagfall_engine::Moment;

    use super::*;
    use crate::PanelSettings;

    #[test]
    fn a_client_counts_as_the_clock_does() {
        let received =
            |panel: &Panel| -> State { serde_json::from_value(serde_json::json!(panel.state())).unwrap() };
        for control in ["1m", "1m delay 5s", "1m delay 15s", "1m bronstein 5s", "hourglass 1m", "3s upcount"]
        {
            let mut panel =
                Panel::simulated(PanelSettings { control: control.parse().ok(), ..PanelSettings::default() });
            panel.act(Moment::ZERO, "start".parse().unwrap()).unwrap();
            let counted = received(&panel).without_extras().after(Duration::from_secs(8));
            panel.advance(Moment::from_millis(8000));
            assert_eq!(received(&panel), panel.state());
            let state = panel.state_without_extras();
            assert_eq!(received(&panel).without_extras(), state);
            assert_eq!((counted.white, counted.black), (state.white, state.black), "{control}");
        }
    }
}
