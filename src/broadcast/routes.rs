//! The overlay, its builder, and the boards as rows and as a feed.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::QueryRejection;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep_until};

use super::air::Update;
use super::board::Row;
use super::{Air, livechess};
use crate::daemon;
use crate::web::{Failure, READABLE_ANYWHERE, embed, file_routes, socket};

/// With what every other page shares.
const FILES: &[(&str, &str)] = embed![
    "style.css",
    "icon.svg",
    "dom.js",
    "feed.js",
    "overlay/index.html",
    "overlay/overlay.css",
    "overlay/overlay.js",
    "builder/index.html",
    "builder/builder.css",
    "builder/builder.js",
];
/// These pages change nothing, so any site may frame them; and a designer's styles may bring fonts and pictures.
const POLICY: &str =
    "default-src 'self'; style-src * 'unsafe-inline'; font-src * data:; img-src * data:; base-uri 'none'";
/// A page takes a longer silence to mean that its times are stale.
const HEARTBEAT: Duration = Duration::from_secs(2);
const ROWS_IN_A_MESSAGE: usize = 10;

pub fn routes(air: Arc<Air>) -> Router {
    file_routes(FILES, "", POLICY)
        .route("/api/v1/boards", get(rows))
        .route("/api/v1/boards/ws", get(feed))
        .merge(livechess::routes())
        .with_state(air)
}

/// Other parameters are let through: pollers add them to defeat caches.
#[derive(Deserialize)]
struct Only {
    board: Option<u32>,
}

async fn rows(
    State(air): State<Arc<Air>>,
    only: Result<Query<Only>, QueryRejection>,
) -> Result<impl IntoResponse, Failure> {
    let boards = only?.board.map_or_else(|| air.boards(), |number| air.board(number).into_iter().collect());
    let now = daemon::now();
    Ok((READABLE_ANYWHERE, Json(boards.iter().map(|board| board.row(now)).collect::<Vec<_>>())))
}

async fn feed(
    State(air): State<Arc<Air>>,
    only: Result<Query<Only>, QueryRejection>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Failure> {
    let only = only?.board;
    Ok(socket::limited(upgrade).on_upgrade(async move |socket| {
        stream_boards(socket, &air, only).await;
    }))
}

#[derive(Serialize)]
struct Message<'a> {
    /// When given, these are all the boards that there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    numbers: Option<Vec<u32>>,
    boards: &'a [Row],
}

pub async fn stream_boards(mut socket: WebSocket, air: &Arc<Air>, only: Option<u32>) -> Option<()> {
    let (mut viewer, mut heartbeat) = (air.viewer(), Instant::now() + HEARTBEAT);
    let wanted = |number| only.is_none_or(|only| only == number);
    loop {
        let (mut numbers, boards) = tokio::select! {
            update = viewer.next() => match update {
                Update::One(board) if wanted(board.number) => (None, vec![board]),
                Update::One(_) => continue,
                Update::All(mut boards) => {
                    boards.retain(|board| wanted(board.number));
                    (Some(boards.iter().map(|board| board.number).collect()), boards)
                }
            },
            () = sleep_until(heartbeat) => (None, Vec::new()),
            // Reading answers pings and notices a close.
            received = socket.recv() => {
                received?.ok()?;
                continue;
            }
        };
        for boards in boards.chunks(ROWS_IN_A_MESSAGE).chain(boards.is_empty().then_some(&[][..])) {
            let rows: Vec<_> = boards.iter().map(|board| board.row(daemon::now())).collect();
            socket::send(&mut socket, &Message { numbers: numbers.take(), boards: &rows }).await?;
        }
        heartbeat = Instant::now() + HEARTBEAT;
    }
}
