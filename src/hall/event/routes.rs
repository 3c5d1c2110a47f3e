//! The event's pages, and its API for arbiters and projectors.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{ConnectInfo, FromRequestParts, Path, Query, Request};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::clocks::{Outcome, Task};
use crate::daemon::wall_ms;
use crate::hall::Hall;
use crate::hall::routes::Arbiter;
use crate::tournament::{self, Change, Event, LIMIT_KIB, Player, Settings, System, trf};
use crate::web::{Failure, PRIVATE_PAGE, embed, file_routes, has_token, read_file, read_json};

const FILES: &[(&str, &str)] = embed![
    "event/index.html",
    "event/event.css",
    "event/main.js",
    "event/model.js",
    "event/round.js",
    "event/players.js",
    "event/settings.js",
    "event/tables.js",
    "event/tables.css",
    "projector/index.html",
    "projector/projector.js",
    "cards/index.html",
    "cards/cards.js",
    "play/index.html",
    "play/play.js",
];

type Reply = Result<Json<Value>, Failure>;

pub fn routes() -> Router<Arc<Hall>> {
    file_routes(FILES, "", PRIVATE_PAGE)
        .route("/api/v1/events", get(list).post(create))
        .route("/api/v1/events/{id}/open", post(reopen))
        .route("/api/v1/event", get(view))
        .route("/api/v1/event/version", get(version))
        .route("/api/v1/event/changes", get(log).post(change))
        .route("/api/v1/event/players/{number}", get(person))
        .route("/api/v1/event/pairings", post(pair))
        .route("/api/v1/event/clocks", post(tell_clocks))
        .route("/api/v1/event/trf", get(report))
        .route("/api/v1/event/swiss-manager", get(swiss_manager))
}

/// An arbiter's request, and how the log names it.
struct Signed(Arc<Hall>, String);

impl FromRequestParts<Arc<Hall>> for Signed {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, hall: &Arc<Hall>) -> Result<Self, Failure> {
        let Arbiter(hall) = Arbiter::from_request_parts(request, hall).await?;
        let peer = request.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip().to_string());
        Ok(Self(hall, format!("arbiter {}", peer.unwrap_or_default())))
    }
}

/// Anybody, unless there is a broadcast delay, ahead of which results must not get out.
struct Audience(Arc<Hall>);

impl FromRequestParts<Arc<Hall>> for Audience {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, hall: &Arc<Hall>) -> Result<Self, Failure> {
        (hall.air.delay().is_zero() || has_token(&request.headers, &hall.token))
            .then(|| Self(hall.clone()))
            .ok_or(Failure::NoToken)
    }
}

fn logged(what: &str) -> Json<Value> {
    Json(json!({ "logged": what }))
}

async fn view(Audience(hall): Audience) -> Result<impl IntoResponse, Failure> {
    Ok((
        [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")],
        hall.office.current()?.view.clone(),
    ))
}

async fn version(Audience(hall): Audience) -> Json<Value> {
    Json(json!({ "version": hall.office.current().ok().map(|current| current.version), "now_ms": wall_ms() }))
}

async fn person(Arbiter(hall): Arbiter, number: Result<Path<u32>, PathRejection>) -> Reply {
    let (Path(number), current) = (number?, hall.office.current()?);
    let player =
        current.event.players.get(&number).ok_or_else(|| Failure::Missing(format!("player {number}")))?;
    Ok(Json(json!(player.person)))
}

async fn list(Arbiter(hall): Arbiter) -> Reply {
    let store = hall.store.lock().await;
    Ok(Json(json!({ "events": tokio::task::block_in_place(|| store.events())? })))
}

async fn log(Arbiter(hall): Arbiter) -> Reply {
    let (id, store) = (hall.office.current()?.id, hall.store.lock().await);
    Ok(Json(json!({ "changes": tokio::task::block_in_place(|| store.event_log(id))? })))
}

/// A TRF brings its own settings.
async fn create(
    Signed(hall, who): Signed,
    settings: Result<Query<Settings>, QueryRejection>,
    request: Request,
) -> Reply {
    let (Query(settings), text) = (settings?, read_file(request, LIMIT_KIB).await?);
    let event = tokio::task::block_in_place(|| {
        if trf::is_trf(&text) {
            return trf::read(&text);
        }
        let players =
            tournament::read_players(&text)?.into_iter().map(|person| Player { person, ..Player::default() });
        let start = settings.start.or_else(|| Some(jiff::ZonedDateTime::now().date()));
        Ok(Event {
            settings: Settings { start, ..settings }.checked()?,
            players: (1..).zip(players).collect(),
            ..Event::default()
        })
    });
    let (event, _busy) = (event.map_err(Failure::bad_request)?, hall.office.occupy()?);
    let what = format!(
        "The event is created, with {} players and {} rounds paired",
        event.players.len(),
        event.round()
    );
    Ok(logged(&hall.replace_event(who, |_, _| Ok((None, event, what))).await?))
}

async fn reopen(Signed(hall, who): Signed, id: Result<Path<u32>, PathRejection>) -> Reply {
    let (Path(id), _busy) = (id?, hall.office.occupy()?);
    let find = |_: &_, store: &crate::hall::Store| {
        let mut event = store.event(id)?.ok_or_else(|| Failure::Missing(format!("event {id}")))?;
        // Other games have been on the clocks since.
        event.rounds.iter_mut().flat_map(|round| &mut round.games).for_each(|game| game.on_clock = false);
        Ok((Some(id), event, "The event is opened again".to_owned()))
    };
    Ok(logged(&hall.replace_event(who, find).await?))
}

async fn change(Signed(hall, who): Signed, request: Request) -> Reply {
    let change: Change = read_json(request).await?;
    let decided = if let Change::Result { round, board, .. } = change { Some((round, board)) } else { None };
    let what = hall.change_event(who, |event| event.apply(change)).await?;
    if let Some((_, board)) = decided
        .filter(|&(round, _)| hall.office.current().is_ok_and(|current| current.event.round() == round))
    {
        hall.show_result(board);
    }
    Ok(logged(&what))
}

/// From the TRF in the body or, with none, by the event's system.
async fn pair(Signed(hall, who): Signed, request: Request) -> Reply {
    let text = read_file(request, LIMIT_KIB).await?;
    let (_busy, before) = (hall.office.occupy()?, hall.office.current()?);
    let mut event = before.event.clone();
    let how = if text.is_empty() {
        event.prepare_pairing().map_err(Failure::Refused)?;
        if event.settings.system == System::Swiss {
            let pairings = hall.office.engine.pair(&trf::for_engine(&event)).await;
            pairings
                .map_err(|error| format!("{error:#}"))
                .and_then(|pairings| event.pair_swiss(&pairings))
                .map(|()| "by the Dutch system")
        } else {
            event.pair_round_robin().map(|()| "from the Berger tables")
        }
    } else {
        event.pair_from(&trf::read(&text).map_err(Failure::bad_request)?).map(|()| "from a TRF")
    };
    let what = format!("Round {} is paired {}", event.round(), how.map_err(Failure::Refused)?);
    let change = |now: &mut Event| {
        if *now != before.event {
            return Err("the event changed while it was being paired: pair again".into());
        }
        *now = event;
        Ok(what)
    };
    Ok(logged(&hall.change_event(who, change).await?))
}

async fn tell_clocks(Signed(hall, who): Signed, request: Request) -> Result<Json<Outcome>, Failure> {
    let task: Task = read_json(request).await?;
    // It waits its turn, as a pause may be urgent; and goes on if the phone that asked goes to sleep.
    let telling = tokio::spawn(async move {
        let _busy = hall.office.busy.lock().await;
        hall.tell_clocks(who, task).await
    });
    Ok(Json(telling.await.map_err(anyhow::Error::from)??))
}

async fn report(Arbiter(hall): Arbiter) -> Result<String, Failure> {
    Ok(trf::write(&hall.office.current()?.event))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Only {
    round: Option<u32>,
}

async fn swiss_manager(
    Arbiter(hall): Arbiter,
    only: Result<Query<Only>, QueryRejection>,
) -> Result<String, Failure> {
    Ok(tournament::swiss_manager_results(&hall.office.current()?.event, only?.round))
}
