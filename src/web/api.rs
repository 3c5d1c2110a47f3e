//! The routes under `/api/v1`.

use axum::extract::rejection::{QueryRejection, StringRejection};
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;

use super::{App, access, socket};
use crate::daemon::{Handle, Rejection};
use crate::engine::words::LONGEST_COMMAND;
use crate::engine::{CommandError, Control};
use crate::wire;

const READABLE_ANYWHERE: [(HeaderName, &str); 2] =
    [(ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (CACHE_CONTROL, "no-store")];

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/v1/state", get(state))
        .route("/api/v1/history", get(history))
        .route("/api/v1/ws", get(subscribe))
        .route("/api/v1/control", get(explain))
        .route("/api/v1/command", post(command).layer(DefaultBodyLimit::max(LONGEST_COMMAND)))
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("a command needs the clock's token, which is in the file `token` in its state directory")]
    NoToken,
    #[error("{1}")]
    Unreadable(StatusCode, String),
    #[error(transparent)]
    Malformed(#[from] CommandError),
    #[error(transparent)]
    Rejected(#[from] Rejection),
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self::Unreadable(rejection.status(), rejection.body_text())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let body = Json(json!({ "error": self.to_string() }));
        match self {
            Self::NoToken => (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], body).into_response(),
            Self::Unreadable(status, _) => (status, body).into_response(),
            Self::Malformed(CommandError::TooLong) => (StatusCode::PAYLOAD_TOO_LARGE, body).into_response(),
            Self::Malformed(_) => (StatusCode::BAD_REQUEST, body).into_response(),
            Self::Rejected(Rejection::Stopped) => (StatusCode::SERVICE_UNAVAILABLE, body).into_response(),
            Self::Rejected(_) => (StatusCode::CONFLICT, body).into_response(),
        }
    }
}

async fn state(State(app): State<App>) -> impl IntoResponse {
    (READABLE_ANYWHERE, Json(wire::State::of(&app.clock.current())))
}

async fn history(State(app): State<App>) -> impl IntoResponse {
    (READABLE_ANYWHERE, Json(wire::History::of(&app.clock.current())))
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct MeantFor {
    game: Option<u16>,
}

async fn command(
    State(app): State<App>,
    headers: HeaderMap,
    query: Result<Query<MeantFor>, QueryRejection>,
    body: Result<String, StringRejection>,
) -> Result<Json<wire::State>, Failure> {
    if !access::has_token(&headers, &app.token) {
        return Err(Failure::NoToken);
    }
    let text = body.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => CommandError::TooLong.into(),
        status => Failure::Unreadable(status, rejection.body_text()),
    })?;
    Ok(Json(wire::State::of(&app.clock.act_in(query?.game, text.parse()?).await?.panel)))
}

#[derive(serde::Deserialize)]
struct Typed {
    spec: String,
}

async fn explain(query: Result<Query<Typed>, QueryRejection>) -> Result<impl IntoResponse, Failure> {
    let typed = query?;
    let control: Control = typed.spec.parse().map_err(CommandError::Control)?;
    Ok(Json(
        json!({ "control": control.to_string(), "pace": control.pace().word(), "explanation": control.explanation() }),
    ))
}

async fn subscribe(State(app): State<App>, upgrade: WebSocketUpgrade) -> Response {
    socket::limited(upgrade).on_upgrade(async move |socket| {
        stream_states(socket, app.clock).await;
    })
}

async fn stream_states(mut socket: WebSocket, clock: Handle) -> Option<()> {
    let mut changes = clock.changes();
    loop {
        tokio::select! {
            panel = changes.next() => socket::send(&mut socket, &wire::State::of(&panel?)).await?,
            // Reading answers pings and notices a close. This socket takes no commands.
            received = socket.recv() => drop(received?.ok()?),
        }
    }
}
