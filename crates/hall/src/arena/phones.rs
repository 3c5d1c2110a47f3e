//! Players' phones. The Arena's code lets a phone join as one player, and its key then speaks for that player alone.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_engine::Color;
use flagfall_serve::http::{ApiError, Token, read_json};
use flagfall_serve::time::wall_ms;
use flagfall_tournament::Score;
use flagfall_tournament::arena::{Arena, ArenaChange, ArenaStanding, PlayerStatus};
use serde::{Deserialize, Serialize};
use utoipa::{OpenApi, ToSchema};

use super::view::{ArenaTimes, times};
use crate::Hall;
use crate::auth::Arbiter;
use crate::phones::{Base, Card, PhoneKey, holder};
use crate::replies::{Done, Reply};

#[derive(OpenApi)]
#[openapi(paths(card, join, own_place, act))]
pub struct Api;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/arena/card", get(card))
        .route("/api/v1/arena/join", post(join))
        .route("/api/v1/arena/me", get(own_place).post(act))
}

fn subject(hall: &Hall) -> Result<String, ApiError> {
    Ok(format!("a{}", hall.arena.current()?.id))
}

fn player_of(arena: &Arena, headers: &HeaderMap) -> Result<u32, ApiError> {
    holder(headers, (1..).zip(arena.players.iter().map(|player| player.phone.as_ref())))
}

/// The QR code for joining
#[utoipa::path(
    get, path = "/api/v1/arena/card", security(("token" = [])),
    params(Base),
    responses((status = OK, description = "With no board", body = Card)),
)]
async fn card(Arbiter(hall): Arbiter, base: Result<Query<Base>, QueryRejection>) -> Reply<Card> {
    base?.card(&format!("join#{}", hall.code_for(&subject(&hall)?))).map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Joining {
    code: String,
    name: String,
    #[serde(default)]
    rating: u32,
}

/// Join, or sign in as a listed player who has no phone
#[utoipa::path(
    post, path = "/api/v1/arena/join",
    request_body = Joining,
    responses((status = OK, description = "That player's key", body = PhoneKey)),
)]
async fn join(State(hall): State<Arc<Hall>>, request: Request) -> Reply<PhoneKey> {
    let (Joining { code, name, rating }, key) =
        (read_json(request).await?, Token::generate()?.as_str().to_owned());
    hall.check_code(&subject(&hall)?, &code)?;
    hall.arena.change("a phone", |arena| arena.join(&name, rating, key.clone(), wall_ms())).await?;
    Ok(Json(PhoneKey { key }))
}

#[derive(Serialize, ToSchema)]
struct OwnPlace {
    arena: String,
    now_ms: i64,
    times: ArenaTimes,
    /// How many there are.
    players: usize,
    standing: Option<ArenaStanding>,
    status: PlayerStatus,
    pausing: bool,
    /// The latest.
    game: Option<OwnArenaGame>,
}

#[derive(Serialize, ToSchema)]
struct OwnArenaGame {
    board: u32,
    color: Color,
    opponent: String,
    move_by_ms: Option<i64>,
    result: Option<Score>,
    late: bool,
}

/// A player's own place
#[utoipa::path(
    get, path = "/api/v1/arena/me", security(("key" = [])),
    responses((status = OK, description = "With their latest game", body = OwnPlace)),
)]
async fn own_place(State(hall): State<Arc<Hall>>, headers: HeaderMap) -> Reply<OwnPlace> {
    let current = hall.arena.current()?;
    let (arena, number) = (&current.event, player_of(&current.event, &headers)?);
    let (player, standings) = (&arena.players[number as usize - 1], arena.standings());
    let game = arena.games.iter().rev().find_map(|game| Some((game, game.color_of(number)?))).map(
        |(game, color)| OwnArenaGame {
            board: game.board,
            color,
            opponent: arena.name_of(if color == Color::White { game.black } else { game.white }).to_owned(),
            move_by_ms: game.move_by_ms,
            result: game.result,
            late: game.late,
        },
    );
    Ok(Json(OwnPlace {
        arena: arena.settings.name.clone(),
        now_ms: wall_ms(),
        times: times(arena),
        players: standings.len(),
        standing: standings.into_iter().find(|row| row.player + 1 == number as usize),
        status: player.status,
        pausing: player.pausing,
        game,
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "lowercase")]
enum ArenaAction {
    Pause,
    Back,
}

/// Pause, or be back
#[utoipa::path(
    post, path = "/api/v1/arena/me", security(("key" = [])),
    request_body = ArenaAction,
    responses((status = OK, description = "Done", body = Done)),
)]
async fn act(State(hall): State<Arc<Hall>>, request: Request) -> Reply<Done> {
    let (current, headers) = (hall.arena.current()?, request.headers().clone());
    let who = format!("player {}", current.event.name_of(player_of(&current.event, &headers)?));
    let act = read_json(request).await?;
    let change = |arena: &mut Arena| {
        // The body may have been slow in coming, so the key is checked again.
        let player = player_of(arena, &headers).map_err(|why| why.to_string())?;
        let change = match act {
            ArenaAction::Pause => ArenaChange::Pause { player },
            ArenaAction::Back => ArenaChange::Back { player },
        };
        arena.apply(change, wall_ms())
    };
    hall.arena.change(who, change).await?;
    Ok(Json(Done {}))
}
