//! Players' phones. A board's card lets a phone sign in as one of the two who sit there now, once. From then on
//! its key speaks for that player alone, at whatever board.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_engine::span::{MILLISECOND, units_up};
use flagfall_engine::{Color, Command};
use flagfall_serve::http::{ApiError, Token, read_json};
use flagfall_serve::time::{now, wall_ms};
use flagfall_tournament::{Event, EventGame, Score};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, OpenApi, ToSchema};

use crate::Hall;
use crate::auth::Arbiter;
use crate::phones::{Base, Card, PhoneKey, holder};
use crate::replies::{Done, Reply};

#[derive(OpenApi)]
#[openapi(paths(cards, at_board, sign_in, own_game, act))]
pub struct Api;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/event/cards", get(cards))
        .route("/api/v1/play/board", get(at_board))
        .route("/api/v1/play/sign-in", post(sign_in))
        .route("/api/v1/play", get(own_game).post(act))
}

impl Hall {
    fn board_of(&self, code: &str) -> Result<u32, ApiError> {
        let board = code.split('-').next().and_then(|board| board.parse().ok()).unwrap_or(0);
        self.check_code(&board.to_string(), code).map(|()| board)
    }
}

fn player_of(event: &Event, headers: &HeaderMap) -> Result<u32, ApiError> {
    holder(headers, event.players.iter().map(|(&number, player)| (number, player.phone.as_ref())))
}

#[derive(Serialize, ToSchema)]
struct Cards {
    cards: Vec<Card>,
}

/// A QR code for each board
#[utoipa::path(
    get, path = "/api/v1/event/cards", security(("token" = [])),
    params(Base),
    responses((status = OK, description = "From board 1", body = Cards)),
)]
async fn cards(Arbiter(hall): Arbiter, base: Result<Query<Base>, QueryRejection>) -> Reply<Cards> {
    let (base, players) = (base?, hall.event.current()?.event.players.len());
    let card = |board: u32| {
        let mut card = base.card(&format!("play#{}", hall.code_for(&board.to_string())))?;
        card.board = Some(board);
        Ok(card)
    };
    let cards = tokio::task::block_in_place(|| {
        (1..).take(players.div_ceil(2)).map(card).collect::<Result<Vec<_>, ApiError>>()
    })?;
    Ok(Json(Cards { cards }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Scanned {
    /// The end of the card's URL.
    code: String,
}

fn game_at(event: &Event, board: u32) -> Result<&EventGame, String> {
    event.game(event.round(), board).ok_or_else(|| format!("board {board} has no game in this round"))
}

#[derive(Serialize, ToSchema)]
struct Seated {
    board: u32,
    white: String,
    black: String,
}

/// Who sits at a card's board
#[utoipa::path(
    get, path = "/api/v1/play/board",
    params(Scanned),
    responses((status = OK, description = "In the present round", body = Seated)),
)]
async fn at_board(
    State(hall): State<Arc<Hall>>,
    card: Result<Query<Scanned>, QueryRejection>,
) -> Reply<Seated> {
    let (board, current) = (hall.board_of(&card?.code)?, hall.event.current()?);
    let game = game_at(&current.event, board).map_err(ApiError::refused)?;
    let [white, black] = [game.white, game.black].map(|number| current.event.name_of(number).to_owned());
    Ok(Json(Seated { board, white, black }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SignIn {
    code: String,
    color: Color,
}

/// Sign a phone in as one of the two at a board
#[utoipa::path(
    post, path = "/api/v1/play/sign-in",
    request_body = SignIn,
    responses((status = OK, description = "That player's key", body = PhoneKey)),
)]
async fn sign_in(State(hall): State<Arc<Hall>>, request: Request) -> Reply<PhoneKey> {
    let SignIn { code, color } = read_json(request).await?;
    let (board, key) = (hall.board_of(&code)?, Token::generate()?.as_str().to_owned());

    let change = |event: &mut Event| {
        let number = game_at(event, board)?.player(color);
        let name = event.name_of(number).to_owned();
        match event.players.get_mut(&number).filter(|player| player.phone.is_none()) {
            Some(player) => player.phone = Some(key.clone()),
            None => return Err(format!("another phone is signed in as {name}; the arbiter can sign it out")),
        }
        Ok(format!("A phone is signed in as {name}"))
    };
    hall.event.change(format!("card at board {board}"), change).await?;
    Ok(Json(PhoneKey { key }))
}

#[derive(Serialize, ToSchema)]
struct OwnRound {
    event: String,
    name: String,
    round: u32,
    game: Option<OwnGame>,
}

#[derive(Serialize, ToSchema)]
struct OwnGame {
    board: u32,
    color: Color,
    opponent: String,
    result: Option<Score>,
    claim: Option<ClaimStatus>,
    claim_stands_in_ms: Option<u64>,
    may_claim_in_ms: Option<i64>,
    may_check_in: bool,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum ClaimStatus {
    Yours,
    AgainstYou,
    Disputed,
}

/// A player's own game
#[utoipa::path(
    get, path = "/api/v1/play", security(("key" = [])),
    responses((status = OK, description = "In the present round", body = OwnRound)),
)]
async fn own_game(State(hall): State<Arc<Hall>>, headers: HeaderMap) -> Reply<OwnRound> {
    let current = hall.event.current()?;
    let (event, player) = (&current.event, player_of(&current.event, &headers)?);
    let game = event.rounds.last().and_then(|round| round.game_of(player)).map(|(board, game)| {
        let color = game.color_of(player).unwrap_or(Color::White);
        let claim = game.claim.map(|claim| match () {
            () if claim.disputed => ClaimStatus::Disputed,
            () if claim.by == player => ClaimStatus::Yours,
            () => ClaimStatus::AgainstYou,
        });
        let undisputed = game.claim.filter(|claim| !claim.disputed);
        OwnGame {
            board,
            color,
            opponent: event.name_of(game.player(!color)).to_owned(),
            result: game.result,
            claim,
            claim_stands_in_ms: undisputed
                .map(|_| units_up(hall.claim_stands_at(board).since(now()), MILLISECOND)),
            may_claim_in_ms: event.default_time_ends_ms().map(|ends| ends.saturating_sub(wall_ms()).max(0)),
            may_check_in: event.settings.check_in && game.on_clock.is_some(),
        }
    });
    Ok(Json(OwnRound {
        event: event.settings.name.clone(),
        name: event.name_of(player).to_owned(),
        round: event.round(),
        game,
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum PlayerAction {
    Claim,
    Object,
    CheckIn,
}

/// Claim, object or check in
#[utoipa::path(
    post, path = "/api/v1/play", security(("key" = [])),
    request_body = PlayerAction,
    responses((status = OK, description = "Done", body = Done)),
)]
async fn act(State(hall): State<Arc<Hall>>, request: Request) -> Reply<Done> {
    let (current, headers) = (hall.event.current()?, request.headers().clone());
    let (event, player) = (&current.event, player_of(&current.event, &headers)?);
    let act = read_json(request).await?;

    let (board, game) = event
        .rounds
        .last()
        .and_then(|round| round.game_of(player))
        .ok_or_else(|| ApiError::refused("you have no game in this round"))?;
    let (who, color) =
        (format!("player {}", event.name_of(player)), game.color_of(player).unwrap_or(Color::White));
    // The body may have been slow in coming, so the key is checked again on the event that is changed.
    let still = |event: &Event| player_of(event, &headers).map_err(|why| why.to_string());
    match act {
        PlayerAction::Claim => {
            if hall.shows_opponent(event, board, game, color) {
                return Err(ApiError::refused(
                    "the clock does not show your opponent as absent; speak to the arbiter",
                ));
            }
            hall.event.change(who, |event| event.claim(still(event)?, wall_ms())).await?;
        }
        PlayerAction::Object => drop(hall.event.change(who, |event| event.object(still(event)?)).await?),
        PlayerAction::CheckIn
            if event.settings.check_in && game.on_clock.is_some() && game.result.is_none() =>
        {
            let on_clock = game.on_clock.as_ref().map(|on_clock| on_clock.game);
            hall.command(board, on_clock, Command::Arrive(color).to_string()).await?;
        }
        PlayerAction::CheckIn => return Err(ApiError::refused("there is no checking in now")),
    }
    Ok(Json(Done {}))
}
