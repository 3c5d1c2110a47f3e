//! The routes under `/api/v1`.

use std::net::SocketAddr;

use axum::extract::rejection::QueryRejection;
use axum::extract::{ConnectInfo, Query, Request, State};
use axum::http::HeaderName;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;

use super::failure::Failure;
use super::{App, access, identity, read_text, viewers};
use crate::engine::{CommandError, Control};
use crate::panel::Sender;
use crate::wire;

pub const READABLE_ANYWHERE: [(HeaderName, &str); 2] =
    [(ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (CACHE_CONTROL, "no-store")];

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/v1/clock", get(identity::introduce))
        .route("/api/v1/state", get(state))
        .route("/api/v1/history", get(history))
        .route("/api/v1/ws", get(viewers::subscribe))
        .route("/api/v1/control", get(explain))
        .route("/api/v1/command", post(command))
}

/// How the record names a client.
pub fn sender(channel: &str, peer: SocketAddr) -> Sender {
    Sender::named(format!("{channel} {}", peer.ip()))
}

async fn state(State(app): State<App>) -> impl IntoResponse {
    (READABLE_ANYWHERE, Json(wire::State::of(&app.clock.current())))
}

async fn history(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
) -> Result<impl IntoResponse, Failure> {
    let work = move || {
        Ok(serde_json::to_string(&wire::History::of(&app.clock.current())).map_err(anyhow::Error::from)?)
    };
    Ok((READABLE_ANYWHERE, [(CONTENT_TYPE, "application/json")], app.from_memory.make(peer, work).await?))
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct MeantFor {
    game: Option<u16>,
}

async fn command(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    query: Result<Query<MeantFor>, QueryRejection>,
    request: Request,
) -> Result<Json<wire::State>, Failure> {
    if !access::has_token(request.headers(), &app.token) {
        return Err(Failure::NoToken);
    }
    let text = read_text(request).await?;
    let after = app.clock.act(sender("http", peer), query?.game, text.parse()?).await?;
    Ok(Json(wire::State::of(&after.panel)))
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
