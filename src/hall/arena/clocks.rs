//! Finds each game a clock: by setting its board's, or by recognising one that the players have set.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinHandle;

use crate::engine::Command;
use crate::hall::Hall;
use crate::hall::errands::clearing;
use crate::tournament::ClockGame;
use crate::tournament::arena::{Arena, Game, Settings, Tally};
use crate::web::Failure;
use crate::wire::{Errand, Live, Stage};

const SET_AGAIN_AFTER_MS: i64 = 3000;
/// After this the players will have helped themselves, and setting the clock could wipe their game.
const SET_WITHIN_MS: i64 = 120_000;
/// A game that was last seen longer ago than this may have been played out since.
const JUST_NOW_MS: i64 = 5000;

/// What the hall knows of a board's latest game, besides what it stores.
#[derive(Default)]
pub struct Following {
    /// The Arena's id, and the game's number.
    pub game: (u32, usize),
    /// When its clock last showed it, and how far it had got.
    pub seen: Option<(i64, Tally)>,
    pub trouble: Option<String>,
    /// When its clock was last told something.
    pub told_ms: i64,
    setting: Option<JoinHandle<Result<ClockGame, Failure>>>,
}

impl Following {
    pub fn of(game: (u32, usize)) -> Self {
        Self { game, ..Self::default() }
    }

    pub fn may_tell_again(&mut self, now: i64) -> bool {
        let may = !(0..SET_AGAIN_AFTER_MS).contains(&(now - self.told_ms));
        if may {
            self.told_ms = now;
        }
        may
    }

    /// Begins to set the game's clock, or gives what has come of that.
    pub async fn set_clock(&mut self, hall: &Arc<Hall>, arena: &Arena, now: i64) -> Option<ClockGame> {
        if let Some(finished) = self.setting.take_if(|setting| setting.is_finished()) {
            return finished.await.ok()?.map_err(|why| self.trouble = Some(why.to_string())).ok();
        }
        let game = &arena.games[self.game.1 - 1];
        let is_wanted = game.on_clock.is_none() && now - game.paired_ms < SET_WITHIN_MS && arena.is_on(now);
        if is_wanted
            && self.setting.is_none()
            && hall.room.lock().has_clock_at(game.board)
            && self.may_tell_again(now)
        {
            let (hall, board, settings) = (hall.clone(), game.board, arena.settings.clone());
            let last = before(arena, self.game.1).cloned();
            self.setting =
                Some(tokio::spawn(async move { hall.set_up(board, &settings, last.as_ref()).await }));
        }
        None
    }

    /// Another game on the board's clock, if that can only be this one.
    pub fn recognise(&self, hall: &Hall, arena: &Arena, now: i64) -> Option<(ClockGame, Live)> {
        let (room, game) = (hall.room.lock(), &arena.games[self.game.1 - 1]);
        let (shown, live) = room.game_at(game.board)?;
        let (seen_ms, plies) = self.seen.map_or((0, game.plies), |(at, tally)| (at, tally.plies));
        let is_this = match &game.on_clock {
            // Set by its players.
            None => live.is_running() && !shown.clock.starts_with("demo:"),
            // Reset after a false start.
            Some(own) if room.is_clock_at(game.board, &own.clock) => plies < 2 && now - seen_ms < JUST_NOW_MS,
            // A spare, with the game loaded or with its times set by hand.
            Some(_) => {
                live.phase != Stage::Paused || live.plies() == 0 || live.plies().abs_diff(plies as usize) <= 2
            }
        };
        let is_last = before(arena, self.game.1)
            .is_some_and(|last| room.state_of(game.board, last.on_clock.as_ref()).is_some());
        let is_open =
            matches!(live.phase, Stage::Ready | Stage::Running | Stage::Paused) && live.first_flag.is_none();
        (is_this && !is_last && is_open && live.control == arena.settings.control).then_some((shown, live))
    }
}

/// The game that was on the same board before.
fn before(arena: &Arena, number: usize) -> Option<&Game> {
    arena.games[..number - 1].iter().rfind(|game| game.board == arena.games[number - 1].board)
}

impl Hall {
    /// Why no game can be put on a board whose `last` one has ended. A board with no clock in the hall is always fit.
    pub(super) fn unfitness(&self, board: u32, last: Option<&Game>) -> Option<&'static str> {
        let room = self.room.lock();
        let ways = room.ways_to(board, crate::daemon::now());
        let Some(way) = ways.first() else {
            return room.has_clock_at(board).then_some("its clock is silent");
        };
        let live = room.confirmed(board).unwrap_or(&way.report.live);
        let has_game =
            live.result.is_none() && live.first_flag.is_none() && (live.is_running() || live.plies() > 0);
        let is_done_with = |game: &Game| {
            let has_not_heard = !game.clock_ended && live.plies() <= game.plies as usize;
            room.state_of(board, game.on_clock.as_ref()).is_some() && (game.by_arbiter || has_not_heard)
        };
        (has_game && !way.is_simulated() && !last.is_some_and(is_done_with))
            .then_some("an unfinished game is on its clock")
    }

    async fn set_up(
        &self,
        board: u32,
        settings: &Settings,
        last: Option<&Game>,
    ) -> Result<ClockGame, Failure> {
        let refused = |why: &str| Failure::Refused(why.to_owned());
        self.unfitness(board, last).map_or(Ok(()), |why| Err(refused(why)))?;
        let (way, token) = self.way_to_command(board)?;
        let first_move =
            Some(Duration::from_secs(settings.first_move_seconds.into())).filter(|time| !time.is_zero());
        let control = settings.control.parse().map_err(anyhow::Error::from)?;
        let setting = [Command::Control(control), Command::DefaultTime(None), Command::FirstMove(first_move)];
        let texts = clearing(way.report.live.phase).iter().chain(&setting).map(ToString::to_string).collect();
        let details = self.order(&way, Errand::Commands { texts, token }).await?;
        let game = details.ok_or_else(|| refused("its clock could not be read back"))?.game;
        Ok(ClockGame { clock: way.report.id, game })
    }
}
