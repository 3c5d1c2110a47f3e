//! A clock's own game, on air as board 1.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::routing::put;
use axum::{Json, Router};
use tokio::sync::watch;

use super::{Air, Board, Item, Players};
use crate::daemon::{self, Handle};
use crate::web::{Failure, Token, has_token, read_json};
use crate::wire::{Health, Live};

#[derive(Clone)]
pub struct Single {
    token: Token,
    players: watch::Sender<Players>,
}

impl Single {
    pub fn new(token: Token) -> Self {
        Self { token, players: watch::Sender::default() }
    }

    pub fn routes(&self) -> Router {
        Router::new().route("/api/v1/boards/{board}/players", put(name_players)).with_state(self.clone())
    }

    /// Runs until the clock stops.
    pub async fn follow(&self, clock: &Handle, name: &str, air: &Air) {
        let (mut changes, mut players) = (clock.changes(), self.players.subscribe());
        loop {
            let panel = tokio::select! {
                panel = changes.next() => panel,
                _ = players.changed() => Some(clock.current()),
            };
            let Some(panel) = panel else { return };
            let board = Board {
                number: 1,
                clock: name.to_owned(),
                players: players.borrow().clone(),
                live: Some(Live::of(&panel)),
                as_of: panel.game().now(),
                health: Health::of(&panel),
                ..Board::default()
            };
            air.publish(Item::Board(Arc::new(board)), daemon::now());
        }
    }
}

async fn name_players(
    State(single): State<Single>,
    board: Result<Path<u32>, PathRejection>,
    request: Request,
) -> Result<Json<Players>, Failure> {
    if !has_token(request.headers(), &single.token) {
        return Err(Failure::NoToken);
    }
    let Path(board) = board?;
    if board != 1 {
        return Err(Failure::Missing(format!("board {board}: a single clock is board 1")));
    }
    let players = read_json::<Players>(request).await?.checked().map_err(Failure::bad_request)?;
    single.players.send_replace(players.clone());
    Ok(Json(players))
}
