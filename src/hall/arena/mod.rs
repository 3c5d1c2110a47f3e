//! The Arena that the hall is running. `docs/arena.md` is its manual.

mod clocks;
mod following;
mod news;
mod phones;
mod routes;
mod series;
mod watcher;

use std::sync::Arc;

use axum::Router;
use serde_json::{Value, json};
pub use watcher::{Findings, watch};

use super::Hall;
use super::ledger::{Kept, Ledger};
use crate::daemon::wall_ms;
use crate::tournament::arena::{Arena, Game, Player};

pub fn routes() -> Router<Arc<Hall>> {
    routes::routes().merge(phones::routes()).merge(series::routes())
}

impl Hall {
    /// The clocks are then the Arena's to set.
    pub(super) fn has_arena_on(&self) -> bool {
        self.arena.current().is_ok_and(|current| current.event.is_on(wall_ms()))
    }
}

impl Kept for Arena {
    const KIND: &str = "arena";

    fn ledger(hall: &Hall) -> &Ledger<Self> {
        &hall.arena
    }

    fn name(&self) -> &str {
        &self.settings.name
    }

    fn view(&self) -> Value {
        let player = |(number, Player { name, rating, status, since_ms, pausing, phone }): (u32, &Player)| {
            json!({
                "number": number,
                "name": name,
                "rating": rating,
                "status": status,
                "since_ms": since_ms,
                "pausing": pausing,
                "has_phone": phone.is_some(),
            })
        };
        let players = (1..).zip(&self.players).filter(|(_, player)| !player.name.is_empty());
        json!({
            "settings": self.settings,
            "times": times(self),
            "closed_boards": self.closed_boards,
            "players": players.map(player).collect::<Value>(),
            "games": (1..).zip(&self.games).map(game).collect::<Value>(),
            "standings": self.standings(),
        })
    }
}

fn times(arena: &Arena) -> Value {
    json!({ "starts_ms": arena.starts_ms, "closes_ms": arena.closes_ms(), "ends_ms": arena.ends_ms() })
}

fn game((number, game): (u32, &Game)) -> Value {
    json!({
        "number": number,
        "board": game.board,
        "white": game.white,
        "black": game.black,
        "paired_ms": game.paired_ms,
        "on_clock": game.on_clock.is_some(),
        "move_by_ms": game.move_by_ms,
        "ended_ms": game.ended_ms,
        "result": game.result,
        "plies": game.plies,
        "white_berserk": game.white_berserk,
        "black_berserk": game.black_berserk,
        "late": game.late,
    })
}
