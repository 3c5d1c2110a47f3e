//! The routes under `/api/v1`.

use std::net::SocketAddr;

use axum::extract::rejection::QueryRejection;
use axum::extract::{ConnectInfo, Query, Request, State};
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_TYPE, ORIGIN};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_engine::{CommandError, Control};
use flagfall_panel::{Intent, MeantFor, RequestId, Sender};
use flagfall_protocol::{ClockTime, History, Pace};
use flagfall_serve::http::{ApiError, IdempotencyKey, READABLE_ANYWHERE, read_text};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{App, amendment, identity, pairing, viewers};
use crate::owner::{self, request_id};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/v1/clock", get(identity::introduce))
        .route("/api/v1/identify", post(identity::identify))
        .route("/api/v1/state", get(state))
        .route("/api/v1/time", get(time))
        .route("/api/v1/history", get(history))
        .route("/api/v1/ws", get(viewers::subscribe))
        .route("/api/v1/control", get(explain))
        .route("/api/v1/amendment", get(amendment::preview))
        .route("/api/v1/command", post(command))
        .route("/api/v1/pairing", post(pairing::pair))
}

/// How the record names a client.
pub fn sender(channel: &str, peer: SocketAddr) -> Sender {
    Sender::named(format!("{channel} {}", peer.ip()))
}

/// A browser sends an origin, and other clients do not.
pub fn sender_of(headers: &HeaderMap, peer: SocketAddr) -> Sender {
    sender(if headers.contains_key(ORIGIN) { "page" } else { "http" }, peer)
}

pub fn once(
    key: Option<IdempotencyKey>,
    MeantFor { game, seq }: MeantFor,
    body: &str,
) -> Option<(RequestId, Intent)> {
    let IdempotencyKey { key, is_withdrawn } = key?;
    let seq = seq.map(u64::to_le_bytes);
    let id = request_id(
        key,
        &[&game.unwrap_or(0).to_le_bytes(), seq.as_ref().map_or(&[], |bytes| bytes), body.as_bytes()],
    );
    Some((id, if is_withdrawn { Intent::Withdraw } else { Intent::CarryOut }))
}

/// The state
#[utoipa::path(
    get, path = "/api/v1/state",
    responses((status = OK, description = "At this instant", body = flagfall_protocol::State)),
)]
async fn state(State(app): State<App>) -> impl IntoResponse {
    (READABLE_ANYWHERE, Json(app.clock.current().state()))
}

/// The clock's own time, for `start-at`
#[utoipa::path(
    get, path = "/api/v1/time",
    responses((status = OK, description = "At this instant", body = ClockTime)),
)]
async fn time() -> impl IntoResponse {
    (READABLE_ANYWHERE, Json(ClockTime::new(flagfall_serve::time::now_ms())))
}

/// The game's presses
#[utoipa::path(
    get, path = "/api/v1/history",
    responses((status = OK, description = "Oldest first", body = History)),
)]
async fn history(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
) -> Result<impl IntoResponse, ApiError> {
    let work =
        move || Ok(serde_json::to_string(&app.clock.current().history()).map_err(anyhow::Error::from)?);
    Ok((READABLE_ANYWHERE, [(CONTENT_TYPE, "application/json")], app.from_memory.make(peer, work).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Conditions {
    /// Refuse the command unless this game is on the clock.
    game: Option<u16>,
    /// Refuse the command unless the state's `seq` is still this.
    seq: Option<u64>,
}

/// Give a command
#[utoipa::path(
    post, path = "/api/v1/command", security(("token" = [])),
    params(Conditions),
    request_body(content = String, content_type = "text/plain", example = "add white 2m"),
    responses((status = OK, description = "The state after it", body = flagfall_protocol::State)),
)]
async fn command(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    query: Result<Query<Conditions>, QueryRejection>,
    request: Request,
) -> Result<Json<flagfall_protocol::State>, ApiError> {
    app.require_authority(request.headers(), peer)?;
    let (key, sender) = (IdempotencyKey::of(request.headers())?, sender_of(request.headers(), peer));
    let (text, Query(Conditions { game, seq })) = (read_text(request).await?, query?);
    let meant_for = MeantFor { game, seq };
    let once = once(key, meant_for, &text);
    Ok(Json(
        app.clock.act_and_store(owner::Request { sender, action: text.parse()?, meant_for, once }).await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Typed {
    /// The control.
    pub spec: String,
}

#[derive(Serialize, ToSchema)]
struct Explanation {
    /// Its canonical spelling.
    control: String,
    pace: Pace,
    /// A sentence each.
    #[expect(clippy::struct_field_names, reason = "it is the name in JSON")]
    explanation: Vec<String>,
}

/// Explain a time control
#[utoipa::path(
    get, path = "/api/v1/control",
    params(Typed),
    responses((status = OK, description = "How it was read", body = Explanation)),
)]
async fn explain(query: Result<Query<Typed>, QueryRejection>) -> Result<impl IntoResponse, ApiError> {
    let typed = query?;
    let control: Control = typed.spec.parse().map_err(CommandError::Control)?;
    Ok(Json(Explanation {
        control: control.to_string(),
        pace: control.pace(),
        explanation: control.explanation(),
    }))
}
