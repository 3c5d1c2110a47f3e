//! Players' phones. The Arena's code lets a phone join as one player, and its key then speaks for that player alone.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_engine::Color;
use flagfall_protocol::Side;
use flagfall_serve::http::{ApiError, read_json};
use flagfall_serve::time::{now, wall_ms};
use flagfall_tournament::arena::{Arena, ArenaChange, ArenaStanding, PlayerStatus};
use flagfall_tournament::{Asked, Draft, Score, Trouble};
use serde::{Deserialize, Serialize};
use utoipa::{OpenApi, ToSchema};

use super::view::{ArenaTimes, times};
use crate::Hall;
use crate::auth::Arbiter;
use crate::phones::{Base, Card, PhoneKey, holder};
use crate::replies::{Done, Reply};
use crate::running::routes::{Asking, Which};

#[derive(OpenApi)]
#[openapi(paths(card, join, own_place, act))]
pub struct Api;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/arena/card", get(card))
        .route("/api/v1/arena/join", post(join))
        .route("/api/v1/arena/me", get(own_place).post(act))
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
    let base = base?;
    let (id, _) = hall.running.get::<Arena>(base.id)?;
    base.card(&format!("join#{}", hall.code_for(&format!("a{id}")))).map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Joining {
    code: String,
    name: String,
    /// It replaces a listed player's, unless it is 0.
    #[serde(default)]
    rating: u32,
    /// One that the phone has made, of 32 to 64 random hexadecimal digits. It can then ask again.
    key: Option<String>,
}

/// Join, or sign in as a listed player who has no phone
#[utoipa::path(
    post, path = "/api/v1/arena/join",
    request_body = Joining,
    responses((status = OK, description = "That player's key", body = PhoneKey)),
)]
async fn join(State(hall): State<Arc<Hall>>, request: Request) -> Reply<PhoneKey> {
    let Joining { code, name, rating, key } = read_json(request).await?;
    let (phone, id) = (
        PhoneKey::offered_or_new(key)?,
        code.split('-').next().and_then(|id| id.strip_prefix('a')?.parse().ok()),
    );
    // The code of one that has been closed is out of date.
    let id = hall.running.get::<Arena>(id).or_else(|_| hall.running.get(None))?.0;
    hall.check_code(&format!("a{id}"), &code)?;
    let (asked, key) = (Asked { id: Some(id), who: "a phone".into(), ..Asked::default() }, phone.key.clone());
    hall.change(move |draft| {
        draft.change(&asked, |arena: &mut Arena| arena.join(&name, rating, &key, wall_ms()))
    })
    .await?;
    Ok(Json(phone))
}

#[derive(Serialize, ToSchema)]
struct OwnPlace {
    /// The Arena's.
    id: u32,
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
    /// The player's side of the clock, as seen from its front. Null if the game is not on a clock of the hall's.
    side: Option<Side>,
    /// Whether the hall will not take the result from the clock, so that the players must tell the arbiter.
    needs_arbiter: bool,
}

/// A player's own place
#[utoipa::path(
    get, path = "/api/v1/arena/me", security(("key" = [])),
    params(Which),
    responses((status = OK, description = "With their latest game", body = OwnPlace)),
)]
async fn own_place(
    State(hall): State<Arc<Hall>>,
    Asking(which): Asking<Which>,
    headers: HeaderMap,
) -> Reply<OwnPlace> {
    let (id, arena, number) = hall.signed_in(which.id, |arena| player_of(arena, &headers))?;
    let findings = hall.running.findings();
    let needs_arbiter = |trouble: &Trouble| !matches!(trouble, Trouble::StrayResult | Trouble::NotSet(_));
    let (player, standings) = (&arena.players[number as usize - 1], arena.standings());
    let game = arena.games.iter().rev().find_map(|game| Some((game, game.color_of(number)?))).map(
        |(game, color)| OwnArenaGame {
            board: game.board,
            color,
            opponent: arena.name_of(if color == Color::White { game.black } else { game.white }).to_owned(),
            move_by_ms: game.move_by_ms,
            result: game.result,
            late: game.late,
            side: (game.link.white_side().map(|side| if color == Color::White { side } else { !side }))
                .filter(|_| {
                    !arena.by_hand.contains(&game.board)
                        && hall.room.lock().clock_at(game.board, now()).is_some()
                }),
            needs_arbiter: game.ended_ms.is_none()
                && findings.troubles.get(&(id, game.board)).is_some_and(needs_arbiter),
        },
    );
    Ok(Json(OwnPlace {
        id,
        arena: arena.settings.name.clone(),
        now_ms: wall_ms(),
        times: times(&arena),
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
    params(Which),
    request_body = ArenaAction,
    responses((status = OK, description = "Done", body = Done)),
)]
async fn act(State(hall): State<Arc<Hall>>, Asking(which): Asking<Which>, request: Request) -> Reply<Done> {
    let headers = request.headers().clone();
    let (id, ..) = hall.signed_in(which.id, |arena| player_of(arena, &headers))?;
    let action = read_json(request).await?;
    let act = move |draft: &mut Draft| {
        // The body may have been slow in coming, so the key is checked again.
        let (_, arena) = draft.get::<Arena>(Some(id))?;
        let player = player_of(&arena, &headers).map_err(|why| why.to_string())?;
        let change = match action {
            ArenaAction::Pause => ArenaChange::Pause { player },
            ArenaAction::Back => ArenaChange::Back { player },
        };
        draft.change_arena(
            &Asked { id: Some(id), who: format!("player {}", arena.name_of(player)), ..Asked::default() },
            change,
        )
    };
    hall.change(act).await?;
    Ok(Json(Done {}))
}
