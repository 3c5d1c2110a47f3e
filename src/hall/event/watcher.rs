//! What happens to an event by itself: results from the clocks, claims that stand, and names on the boards.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use super::Current;
use crate::broadcast::Players;
use crate::daemon::now;
use crate::engine::Moment;
use crate::hall::{Hall, TICK};
use crate::tournament::{Decider, Event, Score};
use crate::web::Failure;

const TIME_TO_OBJECT: Duration = Duration::from_secs(30);

pub async fn watch(hall: Arc<Hall>) -> Infallible {
    let mut seen = 0;
    loop {
        if let Ok(current) = hall.office.current() {
            if std::mem::replace(&mut seen, current.version) != current.version {
                hall.name_boards(&current.event);
            }
            let outcome = async {
                hall.note_ready_clocks(&current).await?;
                hall.take_results(&current).await?;
                hall.uphold_claims(&current).await
            };
            // A refusal means only that somebody else was quicker.
            let trouble = outcome.await.err().filter(|failure| matches!(failure, Failure::Internal(_)));
            hall.troubles.note("Event", trouble.map(|failure| failure.to_string()));
        }
        tokio::time::sleep(TICK).await;
    }
}

fn games(event: &Event) -> impl Iterator<Item = (u32, &crate::tournament::Game)> {
    (1..).zip(event.rounds.last().into_iter().flat_map(|round| &round.games))
}

/// Whether that board's game is still the one that was looked at.
fn still(event: &Event, seen: &Current, board: u32) -> Result<u32, String> {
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

    async fn note_ready_clocks(&self, current: &Current) -> Result<(), Failure> {
        let is_fresh = |board| {
            self.room
                .lock()
                .confirmed(board)
                .is_some_and(|live| live.plies() == 0 && ["ready", "running"].contains(&live.phase.as_str()))
        };
        let waiting = games(&current.event).filter(|(_, game)| !game.on_clock && game.result.is_none());
        let boards: Vec<_> = waiting.map(|(board, _)| board).filter(|&board| is_fresh(board)).collect();
        if boards.is_empty() {
            return Ok(());
        }
        let change = |event: &mut Event| {
            for &board in &boards {
                event.game_mut(still(event, current, board)?, board)?.on_clock = true;
            }
            Ok(format!(
                "Clocks are ready at boards {}",
                boards.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
            ))
        };
        self.change_event("hall".into(), change).await.map(drop)
    }

    async fn take_results(&self, current: &Current) -> Result<(), Failure> {
        for (board, game) in games(&current.event) {
            let shown = self
                .room
                .lock()
                .confirmed(board)
                .and_then(|live| Some((Score::try_from(live.result.clone()?).ok()?, live.plies())));
            if let Some((result, plies)) =
                shown.filter(|&(result, plies)| Event::takes_from_clock(game, result, plies))
            {
                let change = |event: &mut Event| {
                    event.decide(still(event, current, board)?, board, Some(result), Decider::Clock(plies))
                };
                self.change_event(format!("clock at board {board}"), change).await?;
            }
        }
        Ok(())
    }

    async fn uphold_claims(self: &Arc<Self>, current: &Current) -> Result<(), Failure> {
        let standing: Vec<_> = games(&current.event)
            .filter(|(_, game)| game.claim.is_some_and(|claim| !claim.disputed))
            .map(|(board, _)| board)
            .collect();
        self.office.claims.lock().retain(|board, _| standing.contains(board));
        for board in standing.into_iter().filter(|&board| self.claim_stands_at(board) <= now()) {
            self.change_event("hall".into(), |event| {
                still(event, current, board).and_then(|_| event.uphold_claim(board))
            })
            .await?;
            self.show_result(board);
        }
        Ok(())
    }

    pub(super) fn claim_stands_at(&self, board: u32) -> Moment {
        *self.office.claims.lock().entry(board).or_insert_with(|| now() + TIME_TO_OBJECT)
    }

    /// Stops that board's clock with its game's result, if the clock is on that game. The result stands either way.
    pub(super) fn show_result(self: &Arc<Self>, board: u32) {
        let result = self.office.current().ok().and_then(|current| {
            current.event.game(current.event.round(), board).filter(|game| game.on_clock)?.result
        });
        if let Some(Score(outcome)) = result {
            let hall = self.clone();
            tokio::spawn(async move { hall.command(board, format!("result {outcome}")).await.ok() });
        }
    }
}
