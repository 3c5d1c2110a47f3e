//! The Arena's pages, and its API for arbiters and projectors.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::news::tally;
use crate::daemon::wall_ms;
use crate::engine::Command;
use crate::hall::Hall;
use crate::hall::desk::{self, Arbiter, Reply, Signed, logged};
use crate::tournament::LIMIT_KIB;
use crate::tournament::arena::{Arena, Change, Settings, standings_csv};
use crate::web::{Failure, PRIVATE_PAGE, embed, file_routes, read_file, read_json};

const FILES: &[(&str, &str)] = embed![
    "arena/index.html",
    "arena/arena.css",
    "arena/main.js",
    "arena/model.js",
    "arena/games.js",
    "arena/players.js",
    "arena/settings.js",
    "arena/sheets.js",
    "scoreboard/index.html",
    "scoreboard/scoreboard.css",
    "scoreboard/scoreboard.js",
    "join/index.html",
    "join/join.js",
];

pub fn routes() -> Router<Arc<Hall>> {
    file_routes(FILES, "", PRIVATE_PAGE)
        .route("/api/v1/arenas", get(desk::list::<Arena>).post(create))
        .route("/api/v1/arenas/{id}/open", post(reopen))
        .route("/api/v1/arena", get(desk::view::<Arena>))
        .route("/api/v1/arena/version", get(desk::version::<Arena>))
        .route("/api/v1/arena/changes", get(desk::log::<Arena>).post(change))
        .route("/api/v1/arena/players", post(add_players))
        .route("/api/v1/arena/troubles", get(troubles))
        .route("/api/v1/arena/games", get(games))
        .route("/api/v1/arena/standings", get(standings))
}

impl Hall {
    fn check_no_arena_is_on(&self) -> Result<(), Failure> {
        if self.has_arena_on() {
            Err(Failure::Refused("an Arena is on: end it first".into()))
        } else {
            Ok(())
        }
    }
}

async fn create(Signed(hall, who): Signed, request: Request) -> Reply {
    let settings = read_json::<Settings>(request).await?.checked().map_err(Failure::bad_request)?;
    hall.check_no_arena_is_on()?;
    Ok(logged(
        &hall
            .arena
            .create(who, Arena { settings, ..Arena::default() }, "The Arena is created".into())
            .await?,
    ))
}

async fn reopen(Signed(hall, who): Signed, id: Result<Path<u32>, PathRejection>) -> Reply {
    hall.check_no_arena_is_on()?;
    Ok(logged(&hall.arena.reopen(who, id?.0).await?))
}

async fn change(Signed(hall, who): Signed, request: Request) -> Reply {
    let mut change: Change = read_json(request).await?;
    let for_clock = match change {
        Change::Result { game, result, .. } => Some((game, Command::Result(Some(result.0)))),
        Change::Reopen { game } => Some((game, Command::Result(None))),
        Change::Cancel { game } => Some((game, Command::Pause)),
        _ => None,
    };
    let mut on_clock = None;
    let apply = |arena: &mut Arena| {
        if let Some(&(number, _)) = for_clock.as_ref() {
            let game = arena.game(number)?;
            on_clock = Some((game.board, game.on_clock.clone()));
            let live = hall.room.lock().state_of(game.board, game.on_clock.as_ref());
            let last_seen =
                || hall.arena_findings.lock().tallies.get(&(hall.arena.current().ok()?.id, number)).copied();
            let counted =
                live.map(|live| tally(game, &live)).or_else(last_seen).filter(|_| game.result.is_none());
            // What the arbiter leaves out, the clock supplies.
            if let (Change::Result { plies, white_berserk, black_berserk, .. }, Some(counted)) =
                (&mut change, counted)
            {
                plies.get_or_insert(counted.plies);
                white_berserk.get_or_insert(counted.berserk[0]);
                black_berserk.get_or_insert(counted.berserk[1]);
            }
        }
        arena.apply(change, wall_ms())
    };
    let what = hall.arena.change(who, apply).await?;
    if let Some(((board, game), (_, command))) = on_clock.zip(for_clock) {
        hall.tell_if_on(board, game.as_ref(), &command);
    }
    Ok(logged(&what))
}

async fn add_players(Signed(hall, who): Signed, request: Request) -> Reply {
    let list = read_file(request, LIMIT_KIB).await?;
    let add = |arena: &mut Arena| tokio::task::block_in_place(|| arena.add_all(&list, wall_ms()));
    Ok(logged(&hall.arena.change(who, add).await?))
}

async fn troubles(Arbiter(hall): Arbiter) -> Json<Value> {
    let findings = hall.arena_findings.lock();
    let problems =
        findings.troubles.iter().map(|(board, problem)| json!({ "board": board, "problem": problem }));
    Json(json!({ "problems": problems.collect::<Value>() }))
}

async fn games(Arbiter(hall): Arbiter) -> Result<String, Failure> {
    Ok(hall.arena.current()?.event.counted().csv())
}

async fn standings(Arbiter(hall): Arbiter) -> Result<String, Failure> {
    Ok(standings_csv(&hall.arena.current()?.event.standings()))
}
