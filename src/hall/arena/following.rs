//! Follows one game on its clock.

use std::sync::Arc;

use super::clocks::Following;
use super::news::{self, News};
use super::watcher::countdown_ms;
use crate::daemon::wall_ms;
use crate::engine::Command;
use crate::hall::Hall;
use crate::hall::ledger::Current;
use crate::tournament::arena::{Arena, Tally};
use crate::web::Failure;
use crate::wire::{Live, Stage};

/// Over Bluetooth, a clock is in doubt for a few seconds after each start and pause.
const LOST_AFTER_MS: i64 = 8000;
const STRAY: &str =
    "a result was entered before any move, and is ignored. If it was the last game's, correct that";

impl Following {
    pub async fn follow(&mut self, hall: &Arc<Hall>, seen: &Current<Arena>) -> Result<(), Failure> {
        let (arena, number, now) = (&seen.event, self.game.1, wall_ms());
        let game = &arena.games[number - 1];
        let live = hall.room.lock().state_of(game.board, game.on_clock.as_ref());
        self.trouble.take_if(|trouble| game.ended_ms.is_some() || live.is_some() && trouble != STRAY);
        if let Some(live) = live {
            self.seen = Some((now, news::tally(game, &live)));
            return self.take_news(hall, seen, &live, now).await;
        } else if game.ended_ms.is_some() {
            return Ok(());
        }
        let mut found = game.clone();
        if let Some(own) = self.set_clock(hall, arena, now).await {
            // A clock that was slow to be set does not cost White the countdown.
            found.move_by_ms =
                countdown_ms(arena).map(|countdown| (game.paired_ms + countdown).max(now + countdown / 2));
            found.on_clock = Some(own);
        } else if let Some((shown, live)) = self.recognise(hall, arena, now) {
            let so_far = self.seen.map_or(game.tally(), |(_, tally)| tally);
            let is_loaded = live.plies() + 2 >= so_far.plies as usize;
            (found.on_clock, found.carried) =
                (Some(shown), if is_loaded { Tally::default() } else { so_far });
        } else {
            let last_known = self.seen.map_or(self.told_ms, |(at, _)| at);
            if game.on_clock.is_some() && now - last_known > LOST_AFTER_MS {
                let why = if hall.room.lock().confirmed(game.board).is_some() {
                    "another game is on its clock"
                } else {
                    "its clock is silent"
                };
                self.trouble = Some(format!("{why}, so the result may have to be entered by hand"));
            }
            return Ok(());
        }
        let change = |arena: &mut Arena| {
            // Any other game may have changed meanwhile, or the clock would have to be set again.
            *arena.games.get_mut(number - 1).filter(|now| *now == game).ok_or_else(String::new)? = found;
            Ok(format!("Board {}'s clock is on game {number}", game.board))
        };
        hall.arena.change("hall", change).await.map(drop)
    }

    async fn take_news(
        &mut self,
        hall: &Arc<Hall>,
        seen: &Current<Arena>,
        live: &Live,
        now: i64,
    ) -> Result<(), Failure> {
        let (number, game) = (self.game.1, &seen.event.games[self.game.1 - 1]);
        let Some(news) = news::of(&seen.event, game, live, now) else { return Ok(()) };
        let tell = |outcome| hall.tell_if_on(game.board, game.on_clock.as_ref(), &Command::Result(outcome));
        let change = |arena: &mut Arena| match news {
            News::Entered(ending) | News::Called(ending) => {
                arena.games[number - 1].clock_ended = news == News::Entered(ending);
                let is_known = game.ending() == Some(ending);
                Ok(if is_known {
                    format!("It shows game {number}'s result")
                } else {
                    arena.decide(number, ending, None, now)
                })
            }
            News::InPlay(tally) => {
                let game = &mut arena.games[number - 1];
                game.set_tally(tally);
                game.by_arbiter = false;
                game.move_by_ms.take_if(|_| tally.plies > 0 || live.phase == Stage::Paused);
                Ok(format!("Game {number} is in play"))
            }
            News::Reopened => arena.reopen(number, false, now),
            News::Stray => Err(String::new()),
        };
        if news == News::Stray && self.may_tell_again(now) {
            self.trouble = Some(STRAY.into());
            tell(None);
        }
        hall.arena.change_from(seen, format!("clock at board {}", game.board), change).await?;
        if let News::Called(ending) = news {
            tell(Some(ending.outcome));
        }
        Ok(())
    }
}
