//! The hall's page and its API. Every change needs the hall's token.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::ws::{Message, WebSocketUpgrade};
use axum::extract::{Path, Request, State};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Hall;
use super::desk::Arbiter;
use super::errands::takes_commands;
use super::room::{Road, Sighting};
use super::roster::BOARDS;
use crate::broadcast::{self, Players};
use crate::client::Target;
use crate::daemon::now;
use crate::panel::Action;
use crate::receiver::MOST_CLOCKS;
use crate::web::server::PATIENCE;
use crate::web::{
    Failure, PRIVATE_PAGE, READABLE_ANYWHERE, embed, file_routes, has_token, read_json, read_text, socket,
};
use crate::wire::Errand;

const FILES: &[(&str, &str)] = embed![
    "hall/index.html",
    "hall/hall.css",
    "hall/main.js",
    "hall/api.js",
    "hall/tiles.js",
    "hall/clocks.js",
    "hall/board.js"
];

type Done = Result<Json<Value>, Failure>;

pub fn routes() -> Router<Arc<Hall>> {
    file_routes(FILES, "hall/index.html", PRIVATE_PAGE)
        .route("/games.pgn", get(pgn))
        .route("/api/v1/hall", get(overview))
        .route("/api/v1/hall/ws", get(live_feed))
        .route("/api/v1/hall/addresses", post(add_address).delete(remove_address))
        .route("/api/v1/boards/{board}", delete(remove))
        .route("/api/v1/boards/{board}/clock", put(enrol))
        .route("/api/v1/boards/{board}/players", put(name_players))
        .route("/api/v1/boards/{board}/token", put(give_token))
        .route("/api/v1/boards/{board}/pairing", post(pair))
        .route("/api/v1/boards/{board}/command", post(command))
}

fn done() -> Json<Value> {
    Json(json!({}))
}

impl Hall {
    fn existing(&self, board: Result<Path<u32>, PathRejection>) -> Result<u32, Failure> {
        let Path(board) = board?;
        self.room.lock().roster().boards.contains_key(&board).then_some(board).ok_or_else(|| missing(board))
    }
}

fn missing(board: u32) -> Failure {
    Failure::Missing(format!("board {board}"))
}

fn describe(Sighting { road, report, .. }: &Sighting) -> Value {
    let kind = match report.id.split(':').next() {
        Some("ble") => "bluetooth",
        Some("demo") => "simulated",
        _ => "network",
    };
    let relay = if let Road::Relay(name) = road { Some(&**name) } else { None };
    json!({ "id": report.id, "name": report.name, "by": kind, "relay": relay, "signal": report.signal })
}

async fn overview(State(hall): State<Arc<Hall>>, headers: HeaderMap) -> Json<Value> {
    let unlocked = has_token(&headers, &hall.token);
    let mut reply =
        json!({ "unlocked": unlocked, "delay_ms": hall.air.delay().as_millis(), "pgn": hall.pgn.is_some() });
    if !unlocked {
        return Json(reply);
    }
    reply["troubles"] = json!(*hall.troubles.0.lock());
    let room = hall.room.lock();
    let roster = room.roster();
    let board = |(&number, players): (&u32, &Players)| {
        let ways = room.ways_to(number, now());
        let commands = ways.iter().any(|way| {
            takes_commands(way, roster.clocks.get(&way.report.id).and_then(|clock| clock.token.as_ref()))
        });
        let ways: Vec<_> = ways.iter().map(describe).collect();
        json!({ "board": number, "white": players.white, "black": players.black, "takes_commands": commands, "ways": ways })
    };
    let is_spare = |way: &&Sighting| {
        !way.report.also.iter().chain([&way.report.id]).any(|id| roster.clocks.contains_key(id))
    };
    reply["boards"] = roster.boards.iter().map(board).collect();
    reply["spares"] = room.heard(now()).into_iter().filter(is_spare).map(describe).collect();
    reply["addresses"] = json!(roster.addresses);
    Json(reply)
}

/// The boards with no delay. A browser cannot give a WebSocket a header, so the token is the first message.
async fn live_feed(State(hall): State<Arc<Hall>>, upgrade: WebSocketUpgrade) -> Response {
    socket::limited(upgrade).on_upgrade(async move |mut socket| {
        if let Ok(Some(Ok(Message::Text(offered)))) = tokio::time::timeout(PATIENCE, socket.recv()).await
            && hall.token.matches(&offered)
        {
            broadcast::stream_boards(socket, &hall.live, None).await;
        }
    })
}

async fn pgn(State(hall): State<Arc<Hall>>) -> Result<impl IntoResponse, Failure> {
    let why = if hall.pgn.is_some() { "PGN on air yet" } else { "PGN: start the hall with --pgn" };
    let games = hall.air.pgn().borrow().clone().ok_or_else(|| Failure::Missing(why.into()))?;
    let is_utf8 = games.iter().all(|game| std::str::from_utf8(game).is_ok());
    let kind = if is_utf8 {
        "application/x-chess-pgn; charset=utf-8"
    } else {
        "application/x-chess-pgn; charset=iso-8859-1"
    };
    // Game by game, so that a slow client holds no copy.
    let parts = (0..games.len()).map(move |index| {
        Ok::<_, std::convert::Infallible>(axum::body::Bytes::from_owner(games[index].clone()))
    });
    Ok((
        READABLE_ANYWHERE,
        [(CONTENT_TYPE, kind)],
        axum::body::Body::from_stream(futures_util::stream::iter(parts)),
    ))
}

async fn read_address(request: Request) -> Result<ureq::http::Uri, Failure> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Body {
        address: String,
    }
    Target::url(read_json::<Body>(request).await?.address.trim()).map_err(Failure::bad_request)
}

async fn add_address(Arbiter(hall): Arbiter, request: Request) -> Done {
    let url = read_address(request).await?;
    hall.change_roster(|roster, _| {
        roster.addresses.insert(url.to_string());
        (roster.addresses.len() <= MOST_CLOCKS)
            .then_some(())
            .ok_or_else(|| Failure::Refused(format!("a hall follows {MOST_CLOCKS} clocks at most")))
    })
    .await?;
    hall.receiver.follow(url);
    Ok(done())
}

async fn remove_address(Arbiter(hall): Arbiter, request: Request) -> Done {
    let url = read_address(request).await?;
    hall.change_roster(|roster, _| {
        roster
            .addresses
            .remove(&url.to_string())
            .then_some(())
            .ok_or_else(|| Failure::Missing(format!("address {url}")))
    })
    .await?;
    hall.receiver.stop_following(&url);
    Ok(done())
}

async fn enrol(Arbiter(hall): Arbiter, board: Result<Path<u32>, PathRejection>, request: Request) -> Done {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Body {
        id: String,
        #[serde(default)]
        replace: bool,
    }
    let (Path(board), Body { id, replace }) = (board?, read_json(request).await?);
    if !BOARDS.contains(&board) {
        return Err(Failure::bad_request(format!(
            "boards are numbered from {} to {}",
            BOARDS.start(),
            BOARDS.end()
        )));
    }
    hall.change_roster(|roster, room| {
        let heard = room
            .heard(now())
            .into_iter()
            .find(|way| way.report.id == id || way.report.also.as_ref() == Some(&id));
        let clock = &heard.ok_or_else(|| Failure::Missing(format!("clock {id:.100} to be heard")))?.report;
        let is_there = roster.clocks.get(&clock.id).is_some_and(|clock| clock.board == board);
        if let Some(other) =
            roster.clocks.values().find(|other| other.board == board && !replace && !is_there)
        {
            return Err(Failure::Refused(format!("board {board} has the clock {:?}", other.name)));
        }
        roster.enrol(board, &clock.id, &clock.name);
        Ok(())
    })
    .await?;
    Ok(done())
}

async fn remove(Arbiter(hall): Arbiter, board: Result<Path<u32>, PathRejection>) -> Done {
    let board = hall.existing(board)?;
    hall.change_roster(|roster, _| {
        roster.remove(board);
        Ok(())
    })
    .await?;
    Ok(done())
}

async fn name_players(
    Arbiter(hall): Arbiter,
    board: Result<Path<u32>, PathRejection>,
    request: Request,
) -> Result<Json<Players>, Failure> {
    let board = hall.existing(board)?;
    let players = read_json::<Players>(request).await?.checked().map_err(Failure::bad_request)?;
    hall.change_roster(|roster, _| {
        roster.boards.get_mut(&board).map(|named| named.clone_from(&players)).ok_or_else(|| missing(board))
    })
    .await?;
    hall.room.lock().unseat(board, now());
    Ok(Json(players))
}

async fn give_token(
    Arbiter(hall): Arbiter,
    board: Result<Path<u32>, PathRejection>,
    request: Request,
) -> Done {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Body {
        token: String,
    }
    let board = hall.existing(board)?;
    let token = read_json::<Body>(request).await?.token.trim().to_owned();
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Failure::Refused("that is not this clock's token".into()));
    }
    let (way, _) = hall.way_to(
        board,
        |way, _| way.report.id.starts_with("net:"),
        "is not on the network, so pair it instead",
    )?;
    hall.ask(&way, Errand::CheckToken { token: token.clone() }).await?;
    hall.change_roster(|roster, _| {
        roster
            .clocks
            .get_mut(&way.report.id)
            .map(|clock| clock.token = Some(token))
            .ok_or_else(|| missing(board))
    })
    .await?;
    Ok(done())
}

async fn pair(Arbiter(hall): Arbiter, board: Result<Path<u32>, PathRejection>, request: Request) -> Done {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Body {
        passkey: Option<String>,
    }
    let board = hall.existing(board)?;
    let Some(passkey) = read_json::<Body>(request).await?.passkey else {
        let (way, _) =
            hall.way_to(board, |way, _| !way.report.exact, "is not on Bluetooth, so give its token instead")?;
        let paired = hall.ask(&way, Errand::Pair).await?.is_some();
        *hall.pairing.lock() = (!paired).then_some((board, way));
        return Ok(Json(json!({ "paired": paired })));
    };
    let passkey = passkey.replace(' ', "");
    let digits = passkey
        .parse()
        .ok()
        .filter(|_| passkey.len() == 6)
        .ok_or_else(|| Failure::bad_request("a passkey is six digits"))?;
    // It must go to the radio that began, even if another is now stronger.
    let begun = hall.pairing.lock().take_if(|(pairing, _)| *pairing == board);
    let (_, way) = begun.ok_or_else(|| Failure::Refused("pairing has not begun".into()))?;
    hall.ask(&way, Errand::Passkey { digits }).await?;
    Ok(Json(json!({ "paired": true })))
}

async fn command(Arbiter(hall): Arbiter, board: Result<Path<u32>, PathRejection>, request: Request) -> Done {
    let (board, text) = (hall.existing(board)?, read_text(request).await?);
    text.parse::<Action>()?;
    hall.command(board, text).await?;
    Ok(done())
}
