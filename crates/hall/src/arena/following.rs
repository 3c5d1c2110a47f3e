//! Follows one game on its clock.

use std::sync::Arc;

use flagfall_engine::Command;
use flagfall_protocol::{ClockPhase, State};
use flagfall_serve::http::ApiError;
use flagfall_serve::time::wall_ms;
use flagfall_tournament::arena::{Arena, Tally};

use super::clocks::{GameFollower, Trouble};
use super::updates::{self, GameUpdate, StrayResult};
use super::watcher::countdown_ms;
use crate::Hall;
use crate::competition::Current;

/// Over Bluetooth, a clock is in doubt for a few seconds after each start and pause.
const LOST_AFTER_MS: i64 = 8000;
impl GameFollower {
    pub async fn follow(&mut self, hall: &Arc<Hall>, seen: &Current<Arena>) -> Result<(), ApiError> {
        let (arena, number, now) = (&seen.event, self.game.1, wall_ms());
        let game = &arena.games[number - 1];
        let state = hall.room.lock().state_of(game.board, game.on_clock.as_ref());
        self.trouble.take_if(|trouble| {
            game.ended_ms.is_some() || state.is_some() && *trouble != Trouble::StrayResult
        });
        if let Some(state) = state {
            self.seen = Some((now, updates::tally(game, &state)));
            return self.take_update(hall, seen, &state, now).await;
        } else if game.ended_ms.is_some() {
            return Ok(());
        }
        let mut found = game.clone();
        if let Some(own) = self.set_clock(hall, arena, now).await {
            // A clock that was slow to be set does not cost White the countdown.
            found.move_by_ms =
                countdown_ms(arena).map(|countdown| (game.paired_ms + countdown).max(now + countdown / 2));
            found.on_clock = Some(own);
        } else if let Some((shown, state)) = self.recognise(hall, arena, now) {
            let so_far = self.seen.map_or(game.tally(), |(_, tally)| tally);
            let is_loaded = state.plies() + 2 >= so_far.plies as usize;
            (found.on_clock, found.carried) =
                (Some(shown), if is_loaded { Tally::default() } else { so_far });
        } else {
            let last_known = self.seen.map_or(self.told_ms, |(at, _)| at);
            if game.on_clock.is_some() && now - last_known > LOST_AFTER_MS {
                let is_heard = hall.room.lock().confirmed(game.board).is_some();
                self.trouble = Some(if is_heard { Trouble::OtherGame } else { Trouble::Silent });
            }
            return Ok(());
        }
        let change = |arena: &mut Arena| {
            // Any other game may have changed meanwhile, or the clock would have to be set again.
            *arena.games.get_mut(number - 1).filter(|now| *now == game)? = found;
            Some(format!("Board {}'s clock is on game {number}", game.board))
        };
        hall.arena.update(change).await
    }

    async fn take_update(
        &mut self,
        hall: &Arc<Hall>,
        seen: &Current<Arena>,
        state: &State,
        now: i64,
    ) -> Result<(), ApiError> {
        let (number, game) = (self.game.1, &seen.event.games[self.game.1 - 1]);

        let tell = |outcome| hall.tell_if_on(game.board, game.on_clock.as_ref(), &Command::Result(outcome));
        let update = match updates::from_clock(&seen.event, game, state, now) {
            Ok(Some(update)) => update,
            Err(StrayResult) if self.may_tell_again(now) => {
                self.trouble = Some(Trouble::StrayResult);
                tell(None);
                return Ok(());
            }
            Ok(None) | Err(StrayResult) => return Ok(()),
        };
        let change = |arena: &mut Arena| match update {
            GameUpdate::Entered(ending) | GameUpdate::Called(ending) => {
                arena.games[number - 1].clock_ended = update == GameUpdate::Entered(ending);
                let is_known = game.ending() == Some(ending);
                Ok(if is_known {
                    format!("It shows game {number}'s result")
                } else {
                    arena.decide(number, ending, None, now)
                })
            }
            GameUpdate::InPlay(tally) => {
                let game = &mut arena.games[number - 1];
                game.set_tally(tally);
                game.by_arbiter = false;
                game.move_by_ms.take_if(|_| tally.plies > 0 || state.phase == ClockPhase::Paused);
                Ok(format!("Game {number} is in play"))
            }
            GameUpdate::Reopened => arena.reopen(number, false, now),
        };
        hall.arena.change_from(seen, format!("clock at board {}", game.board), change).await?;
        if let GameUpdate::Called(ending) = update {
            tell(Some(ending.outcome));
        }
        Ok(())
    }
}
