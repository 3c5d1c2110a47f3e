//! The room as the rules see it.

use flagfall_engine::Moment;
use flagfall_engine::span::{MILLISECOND, units_down};
use flagfall_tournament::{BoardClock, ClockGame, Now, RoomSnapshot, Shows};

use super::{Room, Sighting};
use crate::tracker::Tracker;

const SHORTEST_SLEEP_MS: i64 = 2000;

impl Room {
    /// The steady time stops while the computer sleeps, so what was heard before would still seem fresh.
    pub fn snapshot(&mut self, Now { wall_ms, booted_ms, steady: now }: Now) -> RoomSnapshot {
        let awake_ms = units_down(now.since(Moment::ZERO), MILLISECOND);
        let slept_ms = (wall_ms - booted_ms).saturating_sub_unsigned(awake_ms);
        if self.slept_ms.replace(slept_ms).is_some_and(|before| slept_ms - before > SHORTEST_SLEEP_MS) {
            self.lose(|_, _| true, now);
            self.show_silences(now);
        }
        self.boards.keys().filter_map(|&board| Some((board, self.clock_at(board, now)?))).collect()
    }

    pub fn clock_at(&self, board: u32, now: Moment) -> Option<BoardClock> {
        let board_state = self.boards.get(&board).filter(|board_state| !board_state.ids.is_empty())?;
        let sightings = || self.fresh_sightings(board, now);
        let tracker =
            board_state.tracker.as_ref().filter(|_| !board_state.stale && sightings().next().is_some());
        Some(BoardClock {
            ids: board_state.ids.clone(),
            shows: tracker.map_or(Shows::Nothing, shown_by),
            latest_read: board_state.latest_read.clone(),
            takes_commands: sightings().any(|sighting| sighting.takes_commands(&self.roster)),
            is_by_radio: sightings().all(|sighting| sighting.report.is_advertisement()),
            is_simulated: sightings().any(Sighting::is_simulated),
        })
    }
}

fn shown_by(tracker: &Tracker) -> Shows {
    match tracker.confirmed().and_then(|state| state.game) {
        Some(game) => {
            Shows::Confirmed(ClockGame { clock: tracker.clock().to_owned(), game }, tracker.estimate.clone())
        }
        None => Shows::Advertised(tracker.estimate.clone()),
    }
}
