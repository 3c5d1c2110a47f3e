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
use flagfall_serve::http::{ApiError, read_json};
use flagfall_serve::time::{now, wall_ms};
use flagfall_tournament::{
    BasedOn, Draft, Event, EventGame, EventResult, PlayerAction, Refusal, TIME_TO_OBJECT,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, OpenApi, ToSchema};

use crate::Hall;
use crate::auth::Arbiter;
use crate::phones::{Base, Card, PhoneKey, holder};
use crate::replies::{Done, Reply};
use crate::running::refused;
use crate::running::routes::{Asking, Meant, Which};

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

    /// The event that has that board, or else the open one.
    fn event_at(&self, board: u32) -> Result<(u32, Arc<Event>), ApiError> {
        let owner = self.running.all().owners.get(&board).copied();
        self.running.get(owner).or_else(|_| self.running.get(None))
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
    responses((status = OK, description = "In the order of the boards", body = Cards)),
)]
async fn cards(Arbiter(hall): Arbiter, base: Result<Query<Base>, QueryRejection>) -> Reply<Cards> {
    let base = base?;
    let boards = hall.running.get::<Event>(base.id)?.1.boards();
    let card = |board: u32| {
        let mut card = base.card(&format!("play#{}", hall.code_for(&board.to_string())))?;
        card.board = Some(board);
        Ok(card)
    };
    let cards =
        tokio::task::block_in_place(|| boards.into_iter().map(card).collect::<Result<Vec<_>, ApiError>>())?;
    Ok(Json(Cards { cards }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Scanned {
    /// The end of the card's URL.
    code: String,
}

fn game_at(event: &Event, board: u32) -> Result<&EventGame, Refusal> {
    event.game(event.round(), board).ok_or_else(|| format!("board {board} has no game in this round").into())
}

#[derive(Serialize, ToSchema)]
struct Seated {
    /// The event's, for the sign-in to name.
    id: u32,
    version: u32,
    event: String,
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
    let board = hall.board_of(&card?.code)?;
    let (id, event) = hall.event_at(board)?;
    let game = game_at(&event, board).map_err(refused)?;
    let [white, black] = [game.white, game.black].map(|number| event.name_of(number).to_owned());
    Ok(Json(Seated {
        id,
        version: event.versions.current,
        event: event.settings.name.clone(),
        board,
        white,
        black,
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SignIn {
    code: String,
    color: Color,
    /// One that the phone has made, of 32 to 64 random hexadecimal digits. It can then ask again.
    key: Option<String>,
}

/// Sign a phone in as one of the two at a board
#[utoipa::path(
    post, path = "/api/v1/play/sign-in",
    params(Meant),
    request_body = SignIn,
    responses((status = OK, description = "That player's key", body = PhoneKey)),
)]
async fn sign_in(
    State(hall): State<Arc<Hall>>,
    Asking(meant): Asking<Meant>,
    request: Request,
) -> Reply<PhoneKey> {
    let SignIn { code, color, key } = read_json(request).await?;
    let (board, phone) = (hall.board_of(&code)?, PhoneKey::offered_or_new(key)?);
    // A card is good only for the event that has its board.
    let (id, key) = (hall.event_at(board)?.0, phone.key.clone());
    if meant.id.is_some_and(|meant| meant != id) {
        return Err(refused(Refusal::Changed(format!("board {board} is another event's now: look again"))));
    }
    let asked = Meant { id: Some(id), ..meant }.by(format!("card at board {board}"));
    let sign_in = move |event: &mut Event| {
        event.check_pairings(BasedOn(meant.version))?;
        event.sign_in(game_at(event, board)?.player(color), &key)
    };
    hall.change(move |draft| draft.change(&asked, sign_in)).await?;
    Ok(Json(phone))
}

#[derive(Serialize, ToSchema)]
struct OwnRound {
    /// The event's, for an action to name.
    id: u32,
    version: u32,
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
    result: Option<EventResult>,
    claim: Option<ClaimStatus>,
    claim_stands_in_ms: Option<u64>,
    may_claim_in_ms: Option<i64>,
    may_check_in: bool,
    /// Why no claim can be made or stand now, though the default time has passed.
    claim_obstacle: Option<String>,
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
    params(Which),
    responses((status = OK, description = "In the present round", body = OwnRound)),
)]
async fn own_game(
    State(hall): State<Arc<Hall>>,
    Asking(which): Asking<Which>,
    headers: HeaderMap,
) -> Reply<OwnRound> {
    let (id, event, player) = hall.signed_in(which.id, |event| player_of(event, &headers))?;
    let game = event.rounds.last().and_then(|round| round.game_of(player));
    Ok(Json(OwnRound {
        id,
        version: event.versions.current,
        event: event.settings.name.clone(),
        name: event.name_of(player).to_owned(),
        round: event.round(),
        game: game.map(|game| hall.own_game(id, &event, game, player)),
    }))
}

impl Hall {
    fn own_game(&self, id: u32, event: &Event, game: &EventGame, player: u32) -> OwnGame {
        let (board, color) = (game.board, game.color_of(player).unwrap_or(Color::White));
        let (is_owned, clock) = (self.running.all().owns(id, board), self.room.lock().clock_at(board, now()));
        let claim = game.claim.filter(|claim| !claim.rejected).map(|claim| match () {
            () if claim.disputed => ClaimStatus::Disputed,
            () if claim.by == player => ClaimStatus::Yours,
            () => ClaimStatus::AgainstYou,
        });
        let stands_in =
            self.running.findings().claims.get(&(id, board)).map_or(TIME_TO_OBJECT, |due| due.since(now()));
        let claim_obstacle = match game.claim {
            Some(claim) if claim.rejected => Some("the arbiter has rejected the claim".into()),
            Some(claim) if claim.by != player => None,
            _ => event
                .check_absence(game, color, is_owned, clock.as_ref())
                .err()
                .map(|doubt| doubt.to_string()),
        };
        OwnGame {
            board,
            color,
            opponent: event.name_of(game.player(!color)).to_owned(),
            result: game.result,
            claim,
            claim_stands_in_ms: game
                .claim
                .filter(|claim| claim.is_pending())
                .map(|_| units_up(stands_in, MILLISECOND)),
            may_claim_in_ms: event.default_time_ends_ms().map(|ends| ends.saturating_sub(wall_ms()).max(0)),
            may_check_in: is_owned && checks_in_on(event, game).is_some(),
            claim_obstacle,
        }
    }
}

/// The clock's game on which its players check in, if they do.
fn checks_in_on(event: &Event, game: &EventGame) -> Option<u16> {
    let is_wanted = event.settings.check_in && !event.by_hand.contains(&game.board);
    game.link.on_clock().filter(|_| is_wanted).map(|on_clock| on_clock.game)
}

/// Claim, object or check in
#[utoipa::path(
    post, path = "/api/v1/play", security(("key" = [])),
    params(Meant),
    request_body = PlayerAction,
    responses((status = OK, description = "Done", body = Done)),
)]
async fn act(State(hall): State<Arc<Hall>>, Asking(meant): Asking<Meant>, request: Request) -> Reply<Done> {
    let headers = request.headers().clone();
    let (id, ..) = hall.signed_in(meant.id, |event| player_of(event, &headers))?;
    let action = read_json(request).await?;
    if action == PlayerAction::CheckIn {
        let (_, event, player) = hall.signed_in(Some(id), |event| player_of(event, &headers))?;
        let (game, color) = event.open_game(player, BasedOn(meant.version)).map_err(refused)?;
        let on_clock = checks_in_on(&event, game).filter(|_| hall.running.all().owns(id, game.board));
        let on_clock = on_clock.ok_or_else(|| ApiError::refused("there is no checking in now"))?;
        hall.command(game.board, Some(on_clock), Command::Arrive(color).to_string()).await?;
        return Ok(Json(Done {}));
    }
    let act = move |draft: &mut Draft| {
        // The body may have been slow in coming, so the key is checked again on the event that is changed.
        let (_, event) = draft.get::<Event>(Some(id))?;
        let player = player_of(&event, &headers).map_err(|why| why.to_string())?;
        draft.act_for_player(
            &Meant { id: Some(id), ..meant }.by(format!("player {}", event.name_of(player))),
            player,
            action,
        )
    };
    hall.change(act).await?;
    Ok(Json(Done {}))
}
