//! Reaches a board's clock by the best route that it is heard on.

use std::sync::Arc;

use flagfall_engine::Command;
use flagfall_protocol::{ClockPhase, State};
use flagfall_serve::http::ApiError;
use flagfall_serve::time::now;
use flagfall_tournament::ClockGame;

use super::Hall;
use super::room::Sighting;
use crate::report::Transport;
use crate::request::{Answer, ClockRequest, Envelope};

pub fn takes_commands(sighting: &Sighting, token: Option<&String>) -> bool {
    sighting.report.paired || token.is_some() && Transport::of(&sighting.report.id) == Transport::Network
}

/// The game that a command is meant for, if it was decided on this state. An advertisement does not tell one game that
/// has not begun from the next, and such a game has nothing to lose.
pub fn game_meant(sighting: &Sighting, state: &State) -> Option<u16> {
    let has_begun = !matches!(state.phase, ClockPhase::Setup | ClockPhase::Ready);
    state.game.filter(|_| has_begun || !sighting.report.is_advertisement())
}

/// What must come before `control` on a clock in that phase.
pub fn commands_to_clear(phase: ClockPhase) -> Vec<Command> {
    match phase {
        ClockPhase::Running => vec![Command::Pause, Command::Reset],
        ClockPhase::Paused | ClockPhase::Frozen => vec![Command::Reset],
        ClockPhase::Setup | ClockPhase::Ready | ClockPhase::Over => Vec::new(),
    }
}

/// Why a board's clock cannot be asked something.
#[derive(Debug, thiserror::Error)]
#[error("board {board}'s clock {why}")]
pub struct Unreachable {
    board: u32,
    /// Such as "is silent".
    pub why: &'static str,
}

impl From<Unreachable> for ApiError {
    fn from(unreachable: Unreachable) -> Self {
        Self::refused(unreachable.to_string())
    }
}

impl Hall {
    /// The best sighting of a board's clock that `suits`, with its token if it has been given one.
    pub(super) fn best_sighting(
        &self,
        board: u32,
        suits: impl Fn(&Sighting, Option<&String>) -> bool,
        otherwise: &'static str,
    ) -> Result<(Sighting, Option<String>), Unreachable> {
        let room = self.room.lock();
        let sightings = room.sightings_of(board, now());
        let why = if sightings.is_empty() { "is silent" } else { otherwise };
        let with_token = |sighting: Sighting| {
            (room.roster().clocks.get(&sighting.report.id).and_then(|clock| clock.token.clone()), sighting)
        };
        let found =
            sightings.into_iter().map(with_token).find(|(token, sighting)| suits(sighting, token.as_ref()));
        found.map(|(token, sighting)| (sighting, token)).ok_or(Unreachable { board, why })
    }

    pub(super) async fn ask(&self, sighting: &Sighting, request: ClockRequest) -> Answer {
        self.send(&sighting.route, &sighting.report.id, request).await
    }

    /// The sighting to send commands by, with the token that they need.
    pub(super) fn sighting_for_commands(
        &self,
        board: u32,
    ) -> Result<(Sighting, Option<String>), Unreachable> {
        self.best_sighting(
            board,
            takes_commands,
            "takes no commands from the hall: pair it, or give its token",
        )
    }

    /// Returns the clock's state after the request, if that could be read.
    pub(super) async fn ask_and_track(&self, sighting: &Sighting, request: ClockRequest) -> Answer {
        let reading = self.ask(sighting, request).await?;
        reading.clone().map(|reading| {
            self.room.lock().take_reading(&sighting.route, &sighting.report.id, reading, now())
        });
        Ok(reading)
    }

    /// For a clock that should follow a decision, which stands whether or not it does.
    pub(super) fn tell_if_on(self: &Arc<Self>, board: u32, game: Option<&ClockGame>, command: &Command) {
        let state = self.room.lock().state_of(board, game);
        if let Some(state) = state {
            let (hall, text) = (self.clone(), command.to_string());
            self.tasks.spawn_to_end(async move { hall.command(board, state.game, text).await.ok() });
        }
    }

    pub(super) async fn command(&self, board: u32, game: Option<u16>, text: String) -> Result<(), ApiError> {
        let (sighting, token) = self.sighting_for_commands(board)?;
        self.ask_and_track(
            &sighting,
            ClockRequest::Commands { texts: vec![text], envelope: Envelope::new(token, game) },
        )
        .await?;
        Ok(())
    }
}
