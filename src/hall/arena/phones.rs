//! Players' phones. The Arena's code lets a phone join as one player, and its key then speaks for that player alone.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use crate::daemon::wall_ms;
use crate::engine::Color;
use crate::hall::Hall;
use crate::hall::desk::{Arbiter, Reply};
use crate::hall::phones::{Base, holder};
use crate::tournament::arena::{Arena, Change};
use crate::web::{Failure, Token, read_json};

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/arena/card", get(card))
        .route("/api/v1/arena/join", post(join))
        .route("/api/v1/arena/me", get(own_place).post(act))
}

fn subject(hall: &Hall) -> Result<String, Failure> {
    Ok(format!("a{}", hall.arena.current()?.id))
}

fn player_of(arena: &Arena, headers: &HeaderMap) -> Result<u32, Failure> {
    holder(headers, (1..).zip(arena.players.iter().map(|player| player.phone.as_ref())))
}

async fn card(Arbiter(hall): Arbiter, base: Result<Query<Base>, QueryRejection>) -> Reply {
    base?.card(&format!("join#{}", hall.code_for(&subject(&hall)?))).map(Json)
}

async fn join(State(hall): State<Arc<Hall>>, request: Request) -> Reply {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Body {
        code: String,
        name: String,
        #[serde(default)]
        rating: u32,
    }
    let (Body { code, name, rating }, key) =
        (read_json(request).await?, Token::generate()?.as_str().to_owned());
    hall.check_code(&subject(&hall)?, &code)?;
    hall.arena.change("a phone", |arena| arena.join(&name, rating, key.clone(), wall_ms())).await?;
    Ok(Json(json!({ "key": key })))
}

async fn own_place(State(hall): State<Arc<Hall>>, headers: HeaderMap) -> Reply {
    let current = hall.arena.current()?;
    let (arena, number) = (&current.event, player_of(&current.event, &headers)?);
    let (player, standings) = (&arena.players[number as usize - 1], arena.standings());
    let game = arena.games.iter().rev().find_map(|game| Some((game, game.color_of(number)?))).map(
        |(game, color)| {
            json!({
                "board": game.board,
                "color": color.word(),
                "opponent": arena.name_of(if color == Color::White { game.black } else { game.white }),
                "move_by_ms": game.move_by_ms,
                "result": game.result,
                "late": game.late,
            })
        },
    );
    Ok(Json(json!({
        "arena": arena.settings.name,
        "now_ms": wall_ms(),
        "times": super::times(arena),
        "players": standings.len(),
        "standing": standings.iter().find(|row| row.player + 1 == number as usize),
        "status": player.status,
        "pausing": player.pausing,
        "game": game,
    })))
}

async fn act(State(hall): State<Arc<Hall>>, request: Request) -> Reply {
    #[derive(Deserialize)]
    #[serde(tag = "do", rename_all = "lowercase")]
    enum Act {
        Pause,
        Back,
    }
    let (current, headers) = (hall.arena.current()?, request.headers().clone());
    let who = format!("player {}", current.event.name_of(player_of(&current.event, &headers)?));
    let act = read_json(request).await?;
    let change = |arena: &mut Arena| {
        // The body may have been slow in coming, so the key is checked again.
        let player = player_of(arena, &headers).map_err(|why| why.to_string())?;
        let change = match act {
            Act::Pause => Change::Pause { player },
            Act::Back => Change::Back { player },
        };
        arena.apply(change, wall_ms())
    };
    hall.arena.change(who, change).await?;
    Ok(Json(json!({})))
}
