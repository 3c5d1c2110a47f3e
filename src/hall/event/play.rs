//! Players' phones. A board's card lets a phone sign in as one of the two who sit there now, once. From then on
//! its key speaks for that player alone, at whatever board.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use crate::daemon::{now, wall_ms};
use crate::engine::Color;
use crate::engine::span::{MILLISECOND, units_up};
use crate::hall::Hall;
use crate::hall::desk::{Arbiter, Reply};
use crate::hall::phones::{Base, holder};
use crate::tournament::{Event, Game};
use crate::web::{Failure, Token, read_json};

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/event/cards", get(cards))
        .route("/api/v1/play/board", get(at_board))
        .route("/api/v1/play/sign-in", post(sign_in))
        .route("/api/v1/play", get(own_game).post(act))
}

impl Hall {
    fn board_of(&self, code: &str) -> Result<u32, Failure> {
        let board = code.split('-').next().and_then(|board| board.parse().ok()).unwrap_or(0);
        self.check_code(&board.to_string(), code).map(|()| board)
    }
}

fn player_of(event: &Event, headers: &HeaderMap) -> Result<u32, Failure> {
    holder(headers, event.players.iter().map(|(&number, player)| (number, player.phone.as_ref())))
}

async fn cards(Arbiter(hall): Arbiter, base: Result<Query<Base>, QueryRejection>) -> Reply {
    let (base, players) = (base?, hall.event.current()?.event.players.len());
    let card = |board: u32| {
        let mut card = base.card(&format!("play#{}", hall.code_for(&board.to_string())))?;
        card["board"] = board.into();
        Ok(card)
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
    let (board, current) = (hall.board_of(&card?.code)?, hall.event.current()?);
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
    hall.event.change(format!("card at board {board}"), change).await?;
    Ok(Json(json!({ "key": key })))
}

async fn own_game(State(hall): State<Arc<Hall>>, headers: HeaderMap) -> Reply {
    let current = hall.event.current()?;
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
            "may_check_in": event.settings.check_in && game.on_clock.is_some(),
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
    let (current, headers) = (hall.event.current()?, request.headers().clone());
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
            if hall.shows_opponent(event, board, game, color) {
                return Err(refused("the clock does not show your opponent as absent; speak to the arbiter"));
            }
            hall.event.change(who, |event| event.claim(still(event)?, wall_ms())).await?;
        }
        Act::Object => drop(hall.event.change(who, |event| event.object(still(event)?)).await?),
        Act::CheckIn if event.settings.check_in && game.on_clock.is_some() && game.result.is_none() => {
            hall.command(board, format!("arrive {}", color.word())).await?;
        }
        Act::CheckIn => return Err(refused("there is no checking in now")),
    }
    Ok(Json(json!({})))
}
