//! The Arena's API, for arbiters and projectors.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_engine::Command;
use flagfall_serve::http::{ApiError, read_file, read_json};
use flagfall_serve::time::wall_ms;
use flagfall_tournament::LIMIT_KIB;
use flagfall_tournament::arena::{Arena, ArenaChange, ArenaSettings, standings_csv};
use serde::Serialize;
use utoipa::{OpenApi, ToSchema};

use super::updates::tally;
use super::view::ArenaView;
use crate::Hall;
use crate::auth::{Arbiter, Audience, NamedArbiter};
use crate::replies::{BoardProblem, EventList, Log, Logged, Reply, Version, logged};

#[derive(OpenApi)]
#[openapi(paths(list, create, reopen, view, version, log, change, add_players, troubles, games, standings))]
pub struct Api;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/arenas", get(list).post(create))
        .route("/api/v1/arenas/{id}/open", post(reopen))
        .route("/api/v1/arena", get(view))
        .route("/api/v1/arena/version", get(version))
        .route("/api/v1/arena/changes", get(log).post(change))
        .route("/api/v1/arena/players", post(add_players))
        .route("/api/v1/arena/troubles", get(troubles))
        .route("/api/v1/arena/games", get(games))
        .route("/api/v1/arena/standings", get(standings))
}

/// Every Arena that the hall has had
#[utoipa::path(
    get, path = "/api/v1/arenas", security(("token" = [])),
    responses((status = OK, description = "Newest first", body = EventList)),
)]
async fn list(Arbiter(hall): Arbiter) -> Reply<EventList> {
    hall.arena.list().await
}

/// The present Arena
///
/// It needs the token if there is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/arena", security((), ("token" = [])),
    responses((status = OK, description = "With its standings", body = ArenaView)),
)]
async fn view(Audience(hall): Audience) -> Result<Response, ApiError> {
    hall.arena.view()
}

/// Whether the Arena has changed
///
/// It needs the token if there is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/arena/version", security((), ("token" = [])),
    responses((status = OK, description = "Its version", body = Version)),
)]
async fn version(Audience(hall): Audience) -> Json<Version> {
    hall.arena.version()
}

/// The Arena's log
#[utoipa::path(
    get, path = "/api/v1/arena/changes", security(("token" = [])),
    responses((status = OK, description = "Oldest first", body = Log)),
)]
async fn log(Arbiter(hall): Arbiter) -> Reply<Log> {
    hall.arena.log().await
}

impl Hall {
    fn check_no_arena_is_on(&self) -> Result<(), ApiError> {
        if self.has_arena_on() { Err(ApiError::refused("an Arena is on: end it first")) } else { Ok(()) }
    }
}

/// Create an Arena
#[utoipa::path(
    post, path = "/api/v1/arenas", security(("token" = [])),
    request_body = ArenaSettings,
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn create(NamedArbiter(hall, who): NamedArbiter, request: Request) -> Reply<Logged> {
    let settings = read_json::<ArenaSettings>(request).await?.checked().map_err(ApiError::bad_request)?;
    hall.check_no_arena_is_on()?;
    Ok(logged(
        hall.arena.create(who, Arena { settings, ..Arena::default() }, "The Arena is created".into()).await?,
    ))
}

/// Make an earlier Arena the present one
#[utoipa::path(
    post, path = "/api/v1/arenas/{id}/open", security(("token" = [])),
    params(("id" = u32, Path)),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn reopen(
    NamedArbiter(hall, who): NamedArbiter,
    id: Result<Path<u32>, PathRejection>,
) -> Reply<Logged> {
    hall.check_no_arena_is_on()?;
    Ok(logged(hall.arena.reopen(who, id?.0).await?))
}

/// Change the Arena
#[utoipa::path(
    post, path = "/api/v1/arena/changes", security(("token" = [])),
    request_body = ArenaChange,
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn change(NamedArbiter(hall, who): NamedArbiter, request: Request) -> Reply<Logged> {
    let mut change: ArenaChange = read_json(request).await?;
    let for_clock = match change {
        ArenaChange::Result { game, result, .. } => Some((game, Command::Result(Some(result.0)))),
        ArenaChange::Reopen { game } => Some((game, Command::Result(None))),
        ArenaChange::Cancel { game } => Some((game, Command::Pause)),
        _ => None,
    };
    let mut on_clock = None;
    let apply = |arena: &mut Arena| {
        if let Some(&(number, _)) = for_clock.as_ref() {
            let game = arena.game(number)?;
            on_clock = Some((game.board, game.on_clock.clone()));
            let state = hall.room.lock().state_of(game.board, game.on_clock.as_ref());
            let last_seen =
                || hall.arena_findings.lock().tallies.get(&(hall.arena.current().ok()?.id, number)).copied();
            let counted =
                state.map(|state| tally(game, &state)).or_else(last_seen).filter(|_| game.result.is_none());
            // What the arbiter leaves out, the clock supplies.
            if let (ArenaChange::Result { plies, white_berserk, black_berserk, .. }, Some(counted)) =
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
    Ok(logged(what))
}

/// Add a list of players
#[utoipa::path(
    post, path = "/api/v1/arena/players", security(("token" = [])),
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn add_players(NamedArbiter(hall, who): NamedArbiter, request: Request) -> Reply<Logged> {
    let list = read_file(request, LIMIT_KIB).await?;
    let add = |arena: &mut Arena| tokio::task::block_in_place(|| arena.add_all(&list, wall_ms()));
    Ok(logged(hall.arena.change(who, add).await?))
}

#[derive(Serialize, ToSchema)]
struct BoardProblems {
    problems: Vec<BoardProblem>,
}

/// The boards whose clocks cannot be used or set
#[utoipa::path(
    get, path = "/api/v1/arena/troubles", security(("token" = [])),
    responses((status = OK, description = "By board", body = BoardProblems)),
)]
async fn troubles(Arbiter(hall): Arbiter) -> Json<BoardProblems> {
    let findings = hall.arena_findings.lock();
    let problems =
        findings.troubles.iter().map(|(&board, problem)| BoardProblem { board, problem: problem.clone() });
    Json(BoardProblems { problems: problems.collect() })
}

/// The games that count
#[utoipa::path(
    get, path = "/api/v1/arena/games", security(("token" = [])),
    responses((status = OK, description = "CSV for `flagfall arena standings`", content((String = "text/plain")))),
)]
async fn games(Arbiter(hall): Arbiter) -> Result<String, ApiError> {
    Ok(hall.arena.current()?.event.counted().csv())
}

/// The standings as a file
#[utoipa::path(
    get, path = "/api/v1/arena/standings", security(("token" = [])),
    responses((status = OK, description = "CSV for `flagfall series`", content((String = "text/plain")))),
)]
async fn standings(Arbiter(hall): Arbiter) -> Result<String, ApiError> {
    Ok(standings_csv(&hall.arena.current()?.event.standings()))
}
