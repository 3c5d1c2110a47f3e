//! The routes under `/api/v1`.

use std::net::SocketAddr;

use axum::extract::rejection::QueryRejection;
use axum::extract::{ConnectInfo, Query, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_engine::{CommandError, Control};
use flagfall_panel::Sender;
use flagfall_protocol::{History, Pace};
use flagfall_serve::http::{ApiError, READABLE_ANYWHERE, read_text};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{App, identity, pairing, viewers};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/v1/clock", get(identity::introduce))
        .route("/api/v1/identify", post(identity::identify))
        .route("/api/v1/state", get(state))
        .route("/api/v1/history", get(history))
        .route("/api/v1/ws", get(viewers::subscribe))
        .route("/api/v1/control", get(explain))
        .route("/api/v1/command", post(command))
        .route("/api/v1/pairing", post(pairing::pair))
}

/// How the record names a client.
pub fn sender(channel: &str, peer: SocketAddr) -> Sender {
    Sender::named(format!("{channel} {}", peer.ip()))
}

/// The state
#[utoipa::path(
    get, path = "/api/v1/state",
    responses((status = OK, description = "At this instant", body = flagfall_protocol::State)),
)]
async fn state(State(app): State<App>) -> impl IntoResponse {
    (READABLE_ANYWHERE, Json(app.clock.current().state()))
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
struct MeantFor {
    /// Refuse the command unless this game is on the clock.
    game: Option<u16>,
}

/// Give a command
#[utoipa::path(
    post, path = "/api/v1/command", security(("token" = [])),
    params(MeantFor),
    request_body(content = String, content_type = "text/plain", example = "add white 2m"),
    responses((status = OK, description = "The state after it", body = flagfall_protocol::State)),
)]
async fn command(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    query: Result<Query<MeantFor>, QueryRejection>,
    request: Request,
) -> Result<Json<flagfall_protocol::State>, ApiError> {
    if !app.tokens.authorize(request.headers()) {
        return Err(ApiError::NoToken);
    }
    let text = read_text(request).await?;
    let after = app.clock.act(sender("http", peer), query?.game, text.parse()?).await?;
    Ok(Json(after.panel.state()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Typed {
    /// The control.
    spec: String,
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
