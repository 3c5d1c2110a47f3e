//! Reaches a board's clock by the best road that it is heard on.

use std::sync::Arc;

use super::Hall;
use super::room::Sighting;
use crate::daemon::now;
use crate::engine::Command;
use crate::tournament::ClockGame;
use crate::web::Failure;
use crate::wire::{Details, Errand, Stage};

pub fn takes_commands(way: &Sighting, token: Option<&String>) -> bool {
    way.report.paired || token.is_some()
}

/// What must come before `control` on a clock in that phase.
pub fn clearing(phase: Stage) -> Vec<Command> {
    match phase {
        Stage::Running => vec![Command::Pause, Command::Reset],
        Stage::Paused | Stage::Frozen => vec![Command::Reset],
        Stage::Setup | Stage::Ready | Stage::Over => Vec::new(),
    }
}

impl Hall {
    /// The best way to a board's clock that `suits`, with its token if it has been given one.
    pub(super) fn way_to(
        &self,
        board: u32,
        suits: impl Fn(&Sighting, Option<&String>) -> bool,
        otherwise: &str,
    ) -> Result<(Sighting, Option<String>), Failure> {
        let room = self.room.lock();
        let ways = room.ways_to(board, now());
        let problem = if ways.is_empty() { "is silent" } else { otherwise };
        let with_token = |way: Sighting| {
            (room.roster().clocks.get(&way.report.id).and_then(|clock| clock.token.clone()), way)
        };
        let found = ways.into_iter().map(with_token).find(|(token, way)| suits(way, token.as_ref()));
        found
            .map(|(token, way)| (way, token))
            .ok_or_else(|| Failure::Refused(format!("board {board}'s clock {problem}")))
    }

    pub(super) async fn ask(&self, way: &Sighting, errand: Errand) -> Result<Option<Details>, Failure> {
        let answer = self.send(&way.road, &way.report.id, errand).await;
        answer.map_err(|why| Failure::Refused(why.trim_start_matches("refused: ").to_owned()))
    }

    /// The way for commands, with the token that they need.
    pub(super) fn way_to_command(&self, board: u32) -> Result<(Sighting, Option<String>), Failure> {
        self.way_to(board, takes_commands, "takes no commands from the hall: pair it, or give its token")
    }

    /// Returns the clock's state after the errand, if that could be read.
    pub(super) async fn order(&self, way: &Sighting, errand: Errand) -> Result<Option<Details>, Failure> {
        let details = self.ask(way, errand).await?;
        details
            .clone()
            .map(|details| self.room.lock().take_details(&way.road, &way.report.id, details, now()));
        Ok(details)
    }

    /// For a clock that should follow a decision, which stands whether or not it does.
    pub(super) fn tell_if_on(self: &Arc<Self>, board: u32, game: Option<&ClockGame>, command: &Command) {
        if self.room.lock().state_of(board, game).is_some() {
            let (hall, text) = (self.clone(), command.to_string());
            tokio::spawn(async move { hall.command(board, text).await.ok() });
        }
    }

    pub(super) async fn command(&self, board: u32, text: String) -> Result<(), Failure> {
        let (way, token) = self.way_to_command(board)?;
        self.order(&way, Errand::Commands { texts: vec![text], token }).await.map(drop)
    }
}
