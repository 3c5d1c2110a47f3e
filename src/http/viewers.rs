//! The state's WebSocket. Each change is put into words once, however many watch.

use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use flagfall_engine::Moment;
use flagfall_serve::Shared;
use flagfall_serve::http::socket;
use flagfall_serve::time::now;

use super::App;
use crate::owner::StateChange;

/// Its times are as of its making, so a viewer who comes to it later than this needs another.
const FRESH_FOR: Duration = Duration::from_millis(10);

/// With its revision, and when it was made.
#[derive(Default)]
pub struct LatestText(Shared<Option<(u64, Moment, Utf8Bytes)>>);

impl LatestText {
    fn of(&self, change: &StateChange) -> Option<Utf8Bytes> {
        let (mut latest, now) = (self.0.lock(), now());
        if latest
            .as_ref()
            .is_none_or(|&(revision, made, _)| revision != change.revision() || now.since(made) > FRESH_FOR)
        {
            let text = serde_json::to_string(&change.panel().state()).ok()?;
            *latest = Some((change.revision(), now, text.into()));
        }
        latest.as_ref().map(|(.., text)| text.clone())
    }
}

/// The state, on every change
///
/// A WebSocket.
#[utoipa::path(
    get, path = "/api/v1/ws",
    responses((status = 101, description = "Each message", body = flagfall_protocol::State)),
)]
pub(super) async fn subscribe(State(app): State<App>, upgrade: WebSocketUpgrade) -> Response {
    socket::limited(upgrade).on_upgrade(async move |socket| {
        stream_states(socket, &app).await;
    })
}

async fn stream_states(mut socket: WebSocket, app: &App) -> Option<()> {
    let mut changes = app.clock.changes();
    loop {
        tokio::select! {
            biased;
            change = changes.next_change() => socket::send_text(&mut socket, app.latest_text.of(&change?)?).await?,
            // Reading answers pings and notices a close. This socket takes no commands.
            received = socket.recv() => drop(received?.ok()?),
        }
    }
}
