//! Players' phones. A board's card lets a phone sign in as one of the two who sit there now, once. From then on
//! its key speaks for that player alone, at whatever board.

use std::fmt::Write;
use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use qrcode::QrCode;
use ring::hmac;
use serde::Deserialize;
use serde_json::{Value, json};
use subtle::ConstantTimeEq;

use crate::daemon::{now, wall_ms};
use crate::engine::Color;
use crate::engine::span::{MILLISECOND, units_up};
use crate::hall::Hall;
use crate::hall::routes::Arbiter;
use crate::tournament::{Event, Game};
use crate::web::{Failure, Token, read_json};

type Reply = Result<Json<Value>, Failure>;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/event/cards", get(cards))
        .route("/api/v1/play/board", get(at_board))
        .route("/api/v1/play/sign-in", post(sign_in))
        .route("/api/v1/play", get(own_game).post(act))
}

impl Hall {
    /// It follows from the hall's token, so cards last from one event to the next.
    fn card_code(&self, board: u32) -> String {
        let tag = hmac::sign(
            &hmac::Key::new(hmac::HMAC_SHA256, self.token.as_str().as_bytes()),
            &board.to_le_bytes(),
        );
        tag.as_ref().iter().take(8).fold(format!("{board}-"), |mut code, byte| {
            write!(code, "{byte:02x}").ok();
            code
        })
    }

    fn board_of(&self, code: &str) -> Result<u32, Failure> {
        let board = code.split('-').next().and_then(|board| board.parse().ok());
        board
            .filter(|&board| self.card_code(board).as_bytes().ct_eq(code.as_bytes()).into())
            .ok_or_else(|| not_allowed("that is not one of this hall's cards"))
    }
}

fn not_allowed(why: &str) -> Failure {
    Failure::Unreadable(StatusCode::UNAUTHORIZED, why.to_owned())
}

fn player_of(event: &Event, headers: &HeaderMap) -> Result<u32, Failure> {
    let offered = headers
        .get(AUTHORIZATION)
        .and_then(|value| value.as_bytes().strip_prefix(b"Bearer "))
        .unwrap_or_default();
    let is_theirs = |key: &String| key.as_bytes().ct_eq(offered).into();
    let found = event.players.iter().find(|(_, player)| player.phone.as_ref().is_some_and(is_theirs));
    found
        .map(|(&number, _)| number)
        .ok_or_else(|| not_allowed("this phone is not signed in: scan the card at your board"))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Base {
    /// The hall's address as phones reach it.
    base: String,
}

async fn cards(Arbiter(hall): Arbiter, query: Result<Query<Base>, QueryRejection>) -> Reply {
    let (Query(Base { base }), players) = (query?, hall.office.current()?.event.players.len());
    let card = |board: u32| {
        let url = format!("{}/play#{}", base.trim_end_matches('/'), hall.card_code(board));
        let code = QrCode::new(&url)
            .ok()
            .filter(|_| base.len() <= 200)
            .ok_or_else(|| Failure::bad_request("that address is too long for a card"))?;
        let row =
            |row: &[qrcode::Color]| row.iter().map(|module| module.select('1', '0')).collect::<String>();
        Ok(
            json!({ "board": board, "url": url, "rows": code.to_colors().chunks(code.width()).map(row).collect::<Vec<_>>() }),
        )
    };
    let cards = tokio::task::block_in_place(|| {
        (1..).take(players.div_ceil(2)).map(card).collect::<Result<Vec<_>, Failure>>()
    })?;
    Ok(Json(json!({ "cards": cards })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Card {
    code: String,
}

fn game_at(event: &Event, board: u32) -> Result<&Game, String> {
    event.game(event.round(), board).ok_or_else(|| format!("board {board} has no game in this round"))
}

async fn at_board(State(hall): State<Arc<Hall>>, card: Result<Query<Card>, QueryRejection>) -> Reply {
    let (board, current) = (hall.board_of(&card?.code)?, hall.office.current()?);
    let game = game_at(&current.event, board).map_err(Failure::Refused)?;
    let [white, black] = [game.white, game.black].map(|number| current.event.name_of(number));
    Ok(Json(json!({ "board": board, "white": white, "black": black })))
}

async fn sign_in(State(hall): State<Arc<Hall>>, request: Request) -> Reply {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Body {
        code: String,
        color: String,
    }
    let Body { code, color } = read_json(request).await?;
    let (board, key) = (hall.board_of(&code)?, Token::generate()?.as_str().to_owned());
    let color = Color::ALL
        .into_iter()
        .find(|each| each.word() == color)
        .ok_or_else(|| Failure::bad_request("the color is white or black"))?;
    let change = |event: &mut Event| {
        let number = game_at(event, board)?.player(color);
        let name = event.name_of(number).to_owned();
        match event.players.get_mut(&number).filter(|player| player.phone.is_none()) {
            Some(player) => player.phone = Some(key.clone()),
            None => return Err(format!("another phone is signed in as {name}; the arbiter can sign it out")),
        }
        Ok(format!("A phone is signed in as {name}"))
    };
    hall.change_event(format!("card at board {board}"), change).await?;
    Ok(Json(json!({ "key": key })))
}

async fn own_game(State(hall): State<Arc<Hall>>, headers: HeaderMap) -> Reply {
    let current = hall.office.current()?;
    let (event, player) = (&current.event, player_of(&current.event, &headers)?);
    let game = event.rounds.last().and_then(|round| round.game_of(player)).map(|(board, game)| {
        let color = game.color_of(player).unwrap_or(Color::White);
        let claim = game.claim.map(|claim| match () {
            () if claim.disputed => "disputed",
            () if claim.by == player => "yours",
            () => "against-you",
        });
        let undisputed = game.claim.filter(|claim| !claim.disputed);
        json!({
            "board": board,
            "color": color.word(),
            "opponent": event.name_of(game.player(!color)),
            "result": game.result,
            "claim": claim,
            "claim_stands_in_ms": undisputed.map(|_| units_up(hall.claim_stands_at(board).since(now()), MILLISECOND)),
            "may_claim_in_ms": event.default_time_ends_ms().map(|ends| ends.saturating_sub(wall_ms()).max(0)),
            "may_check_in": event.settings.check_in && game.on_clock,
        })
    });
    Ok(Json(
        json!({ "event": event.settings.name, "name": event.name_of(player), "round": event.round(), "game": game }),
    ))
}

async fn act(State(hall): State<Arc<Hall>>, request: Request) -> Reply {
    #[derive(Deserialize)]
    #[serde(tag = "do", rename_all = "kebab-case")]
    enum Act {
        Claim,
        Object,
        CheckIn,
    }
    let (current, headers) = (hall.office.current()?, request.headers().clone());
    let (event, player) = (&current.event, player_of(&current.event, &headers)?);
    let act = read_json(request).await?;
    let refused = |why: &str| Failure::Refused(why.to_owned());
    let (board, game) = event
        .rounds
        .last()
        .and_then(|round| round.game_of(player))
        .ok_or_else(|| refused("you have no game in this round"))?;
    let (who, color) =
        (format!("player {}", event.name_of(player)), game.color_of(player).unwrap_or(Color::White));
    // The body may have been slow in coming, so the key is checked again on the event that is changed.
    let still = |event: &Event| player_of(event, &headers).map_err(|why| why.to_string());
    match act {
        Act::Claim => {
            let opponent_has_moved = |live: &crate::wire::Live| {
                if color == Color::White { live.black.moves > 0 } else { live.white.moves > 0 }
            };
            if game.on_clock && hall.room.lock().confirmed(board).is_some_and(opponent_has_moved) {
                return Err(refused("the clock shows that your opponent has moved; speak to the arbiter"));
            }
            hall.change_event(who, |event| event.claim(still(event)?, wall_ms())).await?;
        }
        Act::Object => drop(hall.change_event(who, |event| event.object(still(event)?)).await?),
        Act::CheckIn if event.settings.check_in && game.on_clock && game.result.is_none() => {
            hall.command(board, format!("arrive {}", color.word())).await?;
        }
        Act::CheckIn => return Err(refused("there is no checking in now")),
    }
    Ok(Json(json!({})))
}
