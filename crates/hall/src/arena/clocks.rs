//! Finds each game a clock: by setting its board's, or by recognising one that the players have set.

use std::sync::Arc;
use std::time::Duration;

use flagfall_engine::Command;
use flagfall_protocol::{ClockPhase, State};
use flagfall_serve::http::ApiError;
use flagfall_tournament::ClockGame;
use flagfall_tournament::arena::{Arena, ArenaGame, ArenaSettings, Tally};
use tokio::task::JoinHandle;

use crate::Hall;
use crate::commands::{commands_to_clear, game_meant};
use crate::report::Transport;
use crate::request::{ClockRequest, Envelope};

const SET_AGAIN_AFTER_MS: i64 = 3000;
/// After this the players will have helped themselves, and setting the clock could wipe their game.
const SET_WITHIN_MS: i64 = 120_000;
/// A game that was last seen longer ago than this may have been played out since.
const JUST_NOW_MS: i64 = 5000;

/// What the arbiter should know of a game's clock.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    #[error("{0}")]
    NotSet(String),
    #[error("a result was entered before any move, and is ignored. If it was the last game's, correct that")]
    StrayResult,
    #[error("another game is on its clock, so the result may have to be entered by hand")]
    OtherGame,
    #[error("its clock is silent, so the result may have to be entered by hand")]
    Silent,
}

/// What the hall knows of a board's latest game, besides what it stores.
#[derive(Default)]
pub struct GameFollower {
    /// The Arena's id, and the game's number.
    pub game: (u32, usize),
    /// When its clock last showed it, and how far it had got.
    pub seen: Option<(i64, Tally)>,
    pub trouble: Option<Trouble>,
    /// When its clock was last told something.
    pub told_ms: i64,
    setting: Option<JoinHandle<Result<ClockGame, ApiError>>>,
}

impl GameFollower {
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
            return finished
                .await
                .ok()?
                .map_err(|why| self.trouble = Some(Trouble::NotSet(why.to_string())))
                .ok();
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
            self.setting = Some(
                hall.tasks
                    .clone()
                    .spawn_to_end(async move { hall.set_up(board, &settings, last.as_ref()).await }),
            );
        }
        None
    }

    /// Another game on the board's clock, if that can only be this one.
    pub fn recognise(&self, hall: &Hall, arena: &Arena, now: i64) -> Option<(ClockGame, State)> {
        let (room, game) = (hall.room.lock(), &arena.games[self.game.1 - 1]);
        let (shown, state) = room.game_at(game.board)?;
        let (seen_ms, plies) = self.seen.map_or((0, game.plies), |(at, tally)| (at, tally.plies));
        let is_this = match &game.on_clock {
            // Set by its players.
            None => state.is_running() && Transport::of(&shown.clock) != Transport::Simulated,
            // Reset after a false start.
            Some(own) if room.is_clock_at(game.board, &own.clock) => plies < 2 && now - seen_ms < JUST_NOW_MS,
            // A spare, with the game loaded or with its times set by hand.
            Some(_) => {
                state.phase != ClockPhase::Paused
                    || state.plies() == 0
                    || state.plies().abs_diff(plies as usize) <= 2
            }
        };
        let is_last = before(arena, self.game.1)
            .is_some_and(|last| room.state_of(game.board, last.on_clock.as_ref()).is_some());
        let is_open = matches!(state.phase, ClockPhase::Ready | ClockPhase::Running | ClockPhase::Paused)
            && state.first_flag.is_none();
        (is_this && !is_last && is_open && state.control == arena.settings.control).then_some((shown, state))
    }
}

/// The game that was on the same board before.
fn before(arena: &Arena, number: usize) -> Option<&ArenaGame> {
    arena.games[..number - 1].iter().rfind(|game| game.board == arena.games[number - 1].board)
}

impl Hall {
    /// Why no game can be put on a board whose `last` one has ended. A board with no clock in the hall is always fit.
    pub(super) fn why_unusable(&self, board: u32, last: Option<&ArenaGame>) -> Option<&'static str> {
        let room = self.room.lock();
        let sightings = room.sightings_of(board, flagfall_serve::time::now());
        let Some(sighting) = sightings.first() else {
            return room.has_clock_at(board).then_some("its clock is silent");
        };
        let state = room.confirmed(board).cloned().unwrap_or_else(|| sighting.report.heard.estimate());
        let has_game =
            state.result.is_none() && state.first_flag.is_none() && (state.is_running() || state.plies() > 0);
        let is_done_with = |game: &ArenaGame| {
            let has_not_heard = !game.clock_ended && state.plies() <= game.plies as usize;
            room.state_of(board, game.on_clock.as_ref()).is_some() && (game.by_arbiter || has_not_heard)
        };
        (has_game && !sighting.is_simulated() && !last.is_some_and(is_done_with))
            .then_some("an unfinished game is on its clock")
    }

    async fn set_up(
        &self,
        board: u32,
        settings: &ArenaSettings,
        last: Option<&ArenaGame>,
    ) -> Result<ClockGame, ApiError> {
        self.why_unusable(board, last).map_or(Ok(()), |why| Err(ApiError::refused(why)))?;
        let (sighting, token) = self.sighting_for_commands(board)?;
        let first_move =
            Some(Duration::from_secs(settings.first_move_seconds.into())).filter(|time| !time.is_zero());
        let control = settings.control.parse().map_err(anyhow::Error::from)?;
        let setting = [Command::Control(control), Command::DefaultTime(None), Command::FirstMove(first_move)];
        let texts = commands_to_clear(sighting.report.heard.phase())
            .iter()
            .chain(&setting)
            .map(ToString::to_string)
            .collect();
        let game = self.room.lock().confirmed(board).and_then(|state| game_meant(&sighting, state));
        let envelope = Envelope::new(token, game);
        let reading = self.ask_and_track(&sighting, ClockRequest::Commands { texts, envelope }).await?;
        let game = reading.ok_or_else(|| ApiError::refused("its clock could not be read back"))?.game;
        Ok(ClockGame { clock: sighting.report.id, game })
    }
}
