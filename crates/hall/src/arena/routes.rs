//! The Arena's API, for arbiters and projectors.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_serve::http::{ApiError, read_json};
use flagfall_serve::time::wall_ms;
use flagfall_tournament::arena::{Arena, ArenaChange, ArenaSettings, standings_csv};
use flagfall_tournament::{Asked, Import, Wanted, read_players};
use tokio::task::block_in_place;
use utoipa::OpenApi;

use super::view::ArenaView;
use crate::Hall;
use crate::auth::{Arbiter, Audience, NamedArbiter};
use crate::importing::Imported;
use crate::replies::Reply;
use crate::running::refused;
use crate::running::routes::{
    Asking, BoardProblems, EventList, Log, Logged, Meant, Patch, Since, Version, Which,
};

#[derive(OpenApi)]
#[openapi(paths(
    list,
    create,
    reopen,
    close,
    view,
    patch,
    version,
    log,
    change,
    add_players,
    preview_players,
    troubles,
    games,
    standings
))]
pub struct Api;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/arenas", get(list).post(create))
        .route("/api/v1/arenas/{id}/open", post(reopen))
        .route("/api/v1/arenas/{id}/close", post(close))
        .route("/api/v1/arena", get(view))
        .route("/api/v1/arena/patch", get(patch))
        .route("/api/v1/arena/version", get(version))
        .route("/api/v1/arena/changes", get(log).post(change))
        .route("/api/v1/arena/players", post(add_players))
        .route("/api/v1/arena/players/preview", post(preview_players))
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
    hall.list::<Arena>().await
}

/// An Arena
///
/// It needs the token if there is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/arena", security((), ("token" = [])),
    params(Which),
    responses((status = OK, description = "With its standings", body = ArenaView)),
)]
async fn view(Audience(hall): Audience, Asking(which): Asking<Which>) -> Result<Response, ApiError> {
    hall.view::<Arena>(which)
}

/// Whether the Arena has changed
///
/// It needs the token if there is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/arena/version", security((), ("token" = [])),
    params(Which),
    responses((status = OK, description = "Its version", body = Version)),
)]
async fn version(Audience(hall): Audience, Asking(which): Asking<Which>) -> Json<Version> {
    hall.version::<Arena>(which)
}

/// What has changed in the Arena
///
/// What it patches is the Arena with its standings in the order of the players' numbers. It needs the token if there
/// is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/arena/patch", security((), ("token" = [])),
    params(Since),
    responses((status = OK, description = "Up to its present version", body = Patch)),
)]
async fn patch(Audience(hall): Audience, Asking(since): Asking<Since>) -> Result<Response, ApiError> {
    hall.patch::<Arena>(since)
}

/// The Arena's log
#[utoipa::path(
    get, path = "/api/v1/arena/changes", security(("token" = [])),
    params(Which),
    responses((status = OK, description = "Oldest first", body = Log)),
)]
async fn log(Arbiter(hall): Arbiter, Asking(which): Asking<Which>) -> Reply<Log> {
    hall.log::<Arena>(which).await
}

/// The Arena's boards that need an arbiter
#[utoipa::path(
    get, path = "/api/v1/arena/troubles", security(("token" = [])),
    params(Which),
    responses((status = OK, description = "By board", body = BoardProblems)),
)]
async fn troubles(Arbiter(hall): Arbiter, Asking(which): Asking<Which>) -> Json<BoardProblems> {
    hall.problems::<Arena>(which)
}

/// Make an Arena the open one, even if it was closed
#[utoipa::path(
    post, path = "/api/v1/arenas/{id}/open", security(("token" = [])),
    params(("id" = u32, Path)),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn reopen(
    NamedArbiter(hall, who): NamedArbiter,
    id: Result<Path<u32>, PathRejection>,
) -> Reply<Logged> {
    hall.reopen::<Arena>(who, id?.0).await
}

/// Close an Arena, which frees its boards
#[utoipa::path(
    post, path = "/api/v1/arenas/{id}/close", security(("token" = [])),
    params(("id" = u32, Path)),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn close(NamedArbiter(hall, who): NamedArbiter, id: Result<Path<u32>, PathRejection>) -> Reply<Logged> {
    hall.close::<Arena>(who, id?.0).await
}

/// Create an Arena
///
/// It becomes the open one. It is refused while another is on that has any of its boards.
#[utoipa::path(
    post, path = "/api/v1/arenas", security(("token" = [])),
    request_body = ArenaSettings,
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn create(NamedArbiter(hall, who): NamedArbiter, request: Request) -> Reply<Logged> {
    let settings = read_json::<ArenaSettings>(request).await?.checked().map_err(ApiError::bad_request)?;
    hall.change_logged::<Arena>(None, move |draft| draft.create_arena(&who, settings)).await
}

/// Change the Arena
#[utoipa::path(
    post, path = "/api/v1/arena/changes", security(("token" = [])),
    params(Meant),
    request_body = ArenaChange,
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn change(
    NamedArbiter(hall, who): NamedArbiter,
    Asking(meant): Asking<Meant>,
    request: Request,
) -> Reply<Logged> {
    let change: ArenaChange = read_json(request).await?;
    hall.change_logged::<Arena>(meant.id, move |draft| draft.change_arena(&meant.by(who), change)).await
}

/// Add a list of players
#[utoipa::path(
    post, path = "/api/v1/arena/players", security(("token" = [])),
    params(Which),
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, description = "Done", body = Imported)),
)]
async fn add_players(
    NamedArbiter(hall, who): NamedArbiter,
    Asking(Which { id }): Asking<Which>,
    request: Request,
) -> Reply<Imported> {
    let (people, import) =
        hall.read_upload(request, |text| read_players(text, Wanted::NameAndRating)).await?;
    let (asked, told) = (Asked { id, who, ..Asked::default() }, import.clone());
    let add = move |arena: &mut Arena| arena.add_all(&people, &told, wall_ms());
    let logged = hall.change_logged::<Arena>(id, move |draft| draft.change(&asked, add)).await?;
    Ok(Imported::of(logged, Some(import)))
}

/// What adding that list of players would make of it
#[utoipa::path(
    post, path = "/api/v1/arena/players/preview", security(("token" = [])),
    params(Which),
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, description = "Nothing is saved", body = Import)),
)]
async fn preview_players(
    Arbiter(hall): Arbiter,
    Asking(Which { id }): Asking<Which>,
    request: Request,
) -> Reply<Import> {
    let (people, import) =
        hall.read_upload(request, |text| read_players(text, Wanted::NameAndRating)).await?;
    let (_, arena) = hall.running.get::<Arena>(id)?;
    block_in_place(|| Arena::clone(&arena).add_all(&people, &import, wall_ms())).map_err(refused)?;
    Ok(Json(import))
}

/// The games that count
#[utoipa::path(
    get, path = "/api/v1/arena/games", security(("token" = [])),
    params(Which),
    responses((status = OK, description = "CSV for `flagfall arena standings`", content((String = "text/plain")))),
)]
async fn games(Arbiter(hall): Arbiter, Asking(which): Asking<Which>) -> Result<String, ApiError> {
    Ok(hall.running.get::<Arena>(which.id)?.1.counted().csv())
}

/// The standings as a file
#[utoipa::path(
    get, path = "/api/v1/arena/standings", security(("token" = [])),
    params(Which),
    responses((status = OK, description = "CSV for `flagfall series`", content((String = "text/plain")))),
)]
async fn standings(Arbiter(hall): Arbiter, Asking(which): Asking<Which>) -> Result<String, ApiError> {
    Ok(standings_csv(&hall.running.get::<Arena>(which.id)?.1.standings()))
}
