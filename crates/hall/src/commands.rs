//! Reaches a board's clock by the best route that it is heard on.

use flagfall_client::Refusal;
use flagfall_engine::Command;
use flagfall_panel::Action;
use flagfall_protocol::Code;
use flagfall_serve::http::ApiError;
use flagfall_serve::time::now;
use flagfall_tournament::{Answer as OrderAnswer, ClockGame, Order};

use super::Hall;
use super::room::Sighting;
use crate::request::{Answer, ClockRequest, Envelope, RequestError};
use crate::roster::Roster;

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
        suits: impl Fn(&Sighting, &Roster) -> bool,
        otherwise: &'static str,
    ) -> Result<(Sighting, Option<String>), Unreachable> {
        let room = self.room.lock();
        let sightings = room.sightings_of(board, now());
        let why = if sightings.is_empty() { "is silent" } else { otherwise };
        let found = sightings.into_iter().find(|sighting| suits(sighting, room.roster()));
        let token = found.as_ref().and_then(|sighting| sighting.token(room.roster()).cloned());
        Ok((found.ok_or(Unreachable { board, why })?, token))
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
            Sighting::takes_commands,
            "takes no commands from the hall: pair it, or give its token",
        )
    }

    /// Returns the clock's state after the request, if that could be read.
    pub(super) async fn ask_and_track(&self, sighting: &Sighting, request: ClockRequest) -> Answer {
        let (asked, reading) = (now(), self.ask(sighting, request).await?);
        reading.clone().map(|reading| {
            self.room.lock().take_reading(&sighting.route, &sighting.report.id, reading, asked, now())
        });
        Ok(reading)
    }

    /// How to reach the clock that an order is for.
    pub(super) fn way_for(&self, order: &Order) -> Result<(Sighting, Envelope), String> {
        let failed = |why| format!("its clock {why}");
        let (sighting, token) = self.sighting_for_commands(order.board).map_err(|clock| failed(clock.why))?;
        let is_same = self.room.lock().is_clock_at(order.board, &order.clock);
        is_same
            .then(|| (sighting, Envelope::new(token, order.game)))
            .ok_or_else(|| failed("has been replaced"))
    }

    pub(super) async fn carry_out(&self, order: &Order) -> OrderAnswer {
        let (sighting, envelope) = match self.way_for(order) {
            Ok(way) => way,
            Err(why) => return OrderAnswer::Failed(why),
        };
        let texts = order.actions.iter().map(ToString::to_string).collect();
        match self.ask_and_track(&sighting, ClockRequest::Commands { texts, envelope }).await {
            Err(error)
                if order.actions == [Action::Command(Command::Pause)]
                    && self.needed_no_pause(&sighting, &error).await =>
            {
                OrderAnswer::NotRunning
            }
            answer => for_rules(&sighting, answer),
        }
    }

    /// Whether a clock refused a pause only because no time is running on it. A clock or a relay of the first
    /// release gives no code, so the clock is asked for its state.
    async fn needed_no_pause(&self, sighting: &Sighting, error: &RequestError) -> bool {
        match error {
            RequestError::Refused(Refusal { code: Some(code), .. }) => {
                matches!(code, Code::NotRunning | Code::Over | Code::InMenu)
            }
            RequestError::Refused(_) | RequestError::Unclassified(_) => {
                let read = self.ask_and_track(sighting, ClockRequest::Read { history: false }).await;
                matches!(read, Ok(Some(read)) if !read.state.is_running())
            }
            RequestError::GameMovedOn | RequestError::Unsure(_) | RequestError::Failed(_) => false,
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

pub fn for_rules(sighting: &Sighting, answer: Answer) -> OrderAnswer {
    let game = |game| ClockGame { clock: sighting.report.id.clone(), game };
    match answer {
        Ok(reading) => OrderAnswer::Done(reading.map(|reading| (game(reading.game), reading.state))),
        Err(RequestError::Refused(refusal)) => OrderAnswer::Failed(refusal.reason),
        Err(RequestError::Unsure(why) | RequestError::Unclassified(why)) => OrderAnswer::Unsure(why),
        Err(other) => OrderAnswer::Failed(other.to_string()),
    }
}
