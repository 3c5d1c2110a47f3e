//! What `amend` would do, so that an arbiter can see it first.

use std::net::SocketAddr;

use axum::extract::rejection::QueryRejection;
use axum::extract::{ConnectInfo, Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use flagfall_engine::{Color, Command, CommandError};
use flagfall_panel::{Action, Panel};
use flagfall_serve::http::ApiError;
use serde::Serialize;
use utoipa::ToSchema;

use super::App;
use super::api::Typed;
use crate::owner::Rejection;

#[derive(Serialize, ToSchema)]
struct Amendment {
    before: flagfall_protocol::State,
    after: flagfall_protocol::State,
    /// The players whose time has been corrected with `set`. It stands, and only their moves since then change.
    set_by_hand: Vec<Color>,
}

/// What `amend` would do now
#[utoipa::path(
    get, path = "/api/v1/amendment",
    params(Typed),
    responses((status = OK, description = "Nothing has been changed", body = Amendment)),
)]
pub(super) async fn preview(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    query: Result<Query<Typed>, QueryRejection>,
) -> Result<impl IntoResponse, ApiError> {
    let command = Command::Amend(query?.spec.parse().map_err(CommandError::Control)?);
    let work = move || {
        let amendment = try_out(app.clock.current(), command)?;
        Ok(serde_json::to_string(&amendment).map_err(anyhow::Error::from)?)
    };
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
    Ok((headers, app.from_memory.make(peer, work).await?))
}

fn try_out(mut copy: Panel, command: Command) -> Result<Amendment, Rejection> {
    let before = copy.state();
    copy.act(copy.game().now(), Action::Command(command))?;
    let set_by_hand = Color::ALL.into_iter().filter(|&color| copy.game().has_set_time(color)).collect();
    Ok(Amendment { before, after: copy.state(), set_by_hand })
}
