//! What happens to an event by itself: results from the clocks, claims that stand, and names on the boards.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use flagfall_engine::{Color, Command, Moment, Outcome};
use flagfall_protocol::ClockPhase;
use flagfall_serve::broadcast::Players;
use flagfall_serve::http::ApiError;
use flagfall_serve::time::now;
use flagfall_tournament::{ClockGame, Decider, Event, EventGame, Score};

use crate::competition::Current;
use crate::{Hall, TICK};

const TIME_TO_OBJECT: Duration = Duration::from_secs(30);

pub async fn watch(hall: Arc<Hall>) -> Infallible {
    let mut seen = 0;
    loop {
        if let Ok(current) = hall.event.current() {
            if std::mem::replace(&mut seen, current.version) != current.version && !hall.has_arena_on() {
                hall.name_boards(&current.event);
            }
            let outcome = async {
                hall.note_clocks(&current).await?;
                hall.take_results(&current).await?;
                hall.uphold_claims(&current).await
            };
            hall.troubles.note_failure("Event", outcome.await);
        }
        tokio::time::sleep(TICK).await;
    }
}

fn games(event: &Event) -> impl Iterator<Item = (u32, &EventGame)> {
    (1..).zip(event.rounds.last().into_iter().flat_map(|round| &round.games))
}

/// Whether that board's game is still the one that was looked at.
fn still(event: &Event, seen: &Current<Event>, board: u32) -> Result<u32, String> {
    let round = seen.event.round();
    let is_same = event.round() == round && event.game(round, board) == seen.event.game(round, board);
    is_same.then_some(round).ok_or_else(|| "the game has changed".into())
}

impl Hall {
    fn name_boards(&self, event: &Event) {
        let seated = games(event).map(|(board, game)| {
            (board, Players::tidied(event.name_of(game.white), event.name_of(game.black)))
        });
        self.room.lock().seat(seated.collect(), now());
    }

    /// The game on a board's clock, if that has become the event's game.
    fn newly_set_up(&self, event: &Event, board: u32, game: &EventGame) -> Option<ClockGame> {
        let room = self.room.lock();
        let (shown, state) = room.game_at(board)?;
        let control = &event.settings.control;
        let fits = state.result.is_none()
            && state.phase != ClockPhase::Setup
            && (control.is_empty() || state.control == *control);
        let is_new = match &game.on_clock {
            // A spare, perhaps with the game loaded.
            Some(own) if !room.is_clock_at(board, &own.clock) => true,
            Some(own) if own.game == shown.game => false,
            _ => !game.begun && state.plies() == 0,
        };
        (fits && is_new).then_some(shown)
    }

    /// Notes which game on its clock is each board's, and whether that has begun.
    async fn note_clocks(&self, current: &Current<Event>) -> Result<(), ApiError> {
        let noted = |(board, game): (u32, &EventGame)| {
            let state = self.room.lock().state_of(board, game.on_clock.as_ref());
            let noted = EventGame {
                on_clock: self.newly_set_up(&current.event, board, game).or_else(|| game.on_clock.clone()),
                begun: game.begun || state.as_ref().is_some_and(|state| state.plies() > 0),
                // Once the clock has dropped a result that the arbiter took back, it is believed again.
                decided_by: game.decided_by.filter(|_| state.is_none_or(|state| state.result.is_some())),
                ..game.clone()
            };
            (noted != *game).then_some((board, noted))
        };
        let open = games(&current.event).filter(|(_, game)| game.result.is_none());
        let changed: Vec<_> = open.filter_map(noted).collect();
        if changed.is_empty() || self.has_arena_on() {
            return Ok(());
        }
        let change = |event: &mut Event| {
            let mut lines = Vec::new();
            for (board, game) in changed {
                lines.push(format!("board {board} {}", if game.begun { "is in play" } else { "is ready" }));
                *event.game_mut(still(event, current, board)?, board)? = game;
            }
            Ok(format!("By the clocks, {}", lines.join(", ")))
        };
        self.event.change("hall", change).await.map(drop)
    }

    /// A game follows its clock, also in being corrected or reopened there, until somebody else decides it.
    async fn take_results(&self, current: &Current<Event>) -> Result<(), ApiError> {
        for (board, game) in
            games(&current.event).filter(|(_, game)| game.decided_by.is_none_or(|by| by == Decider::Clock))
        {
            let state = self
                .room
                .lock()
                .state_of(board, game.on_clock.as_ref())
                .filter(|state| state.phase != ClockPhase::Ready);
            let shown = state.map(|state| state.result.map(Score));
            if let Some(result) = shown.filter(|&result| result != game.result) {
                let change = |event: &mut Event| {
                    event.decide(still(event, current, board)?, board, result, Decider::Clock)
                };
                self.event.change(format!("clock at board {board}"), change).await?;
            }
        }
        Ok(())
    }

    /// Whether the clock tells that the opponent of `color` has moved, or has checked in.
    pub(super) fn shows_opponent(&self, event: &Event, board: u32, game: &EventGame, color: Color) -> bool {
        self.room.lock().state_of(board, game.on_clock.as_ref()).is_some_and(|state| {
            let proposes = |outcome: Outcome| state.proposed_result == Some(outcome);
            let is_missed = proposes(Outcome::WinByForfeit(color)) || proposes(Outcome::DoubleForfeit);
            state.player(!color).moves > 0 || event.settings.check_in && !is_missed
        })
    }

    async fn uphold_claims(self: &Arc<Self>, current: &Current<Event>) -> Result<(), ApiError> {
        let mut standing = Vec::new();
        for (board, game) in games(&current.event) {
            let Some(color) =
                game.claim.filter(|claim| !claim.disputed).and_then(|claim| game.color_of(claim.by))
            else {
                continue;
            };
            // A player at the board has their phone switched off, and objects by playing.
            if self.shows_opponent(&current.event, board, game, color) {
                let object = |event: &mut Event| {
                    still(event, current, board).and_then(|_| event.object(game.player(!color)))
                };
                self.event.change(format!("clock at board {board}"), object).await?;
            } else {
                standing.push(board);
            }
        }
        self.runner.claims.lock().retain(|board, _| standing.contains(board));
        for board in standing.into_iter().filter(|&board| self.claim_stands_at(board) <= now()) {
            self.event
                .change("hall", |event| still(event, current, board).and_then(|_| event.uphold_claim(board)))
                .await?;
            self.show_result(board);
        }
        Ok(())
    }

    pub(super) fn claim_stands_at(&self, board: u32) -> Moment {
        *self.runner.claims.lock().entry(board).or_insert_with(|| now() + TIME_TO_OBJECT)
    }

    /// Stops that board's clock with its game's result, or reopens the game there.
    pub(super) fn show_result(self: &Arc<Self>, board: u32) {
        let current = self.event.current().ok();
        if let Some(game) =
            current.as_ref().and_then(|current| current.event.game(current.event.round(), board))
        {
            self.tell_if_on(
                board,
                game.on_clock.as_ref(),
                &Command::Result(game.result.map(|score| score.0)),
            );
        }
    }
}
