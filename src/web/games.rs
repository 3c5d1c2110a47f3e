//! The routes for the record: listing games, exporting one, and loading one.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{ConnectInfo, Path, Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::json;

use super::api::sender;
use super::body::read_file;
use super::failure::Failure;
use super::{App, access};
use crate::panel::Action;
use crate::panel::record::Record;
use crate::wire::{self, Export, Format, Listed};
use crate::{daemon, script};

pub const MOST_LISTED: u32 = 1000;

/// The stored games. Its calls may block for as long as the disk does.
pub trait Archive: Send + Sync + 'static {
    /// The newest `count` games with numbers below `before`, newest first.
    fn games(&self, before: Option<u32>, count: u32) -> anyhow::Result<Vec<Listed>>;
    fn game(&self, number: u32) -> anyhow::Result<Option<Record>>;
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/v1/games", get(list))
        .route("/api/v1/games/{game}", get(export))
        .route("/api/v1/load", post(load))
}

/// Unlike the state, these name the addresses of the arbiters' devices, so other sites may not read them.
fn headers(kind: &'static str) -> impl axum::response::IntoResponseParts {
    [(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-store"), (X_CONTENT_TYPE_OPTIONS, "nosniff")]
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Page {
    before: Option<u32>,
    limit: Option<u32>,
}

async fn list(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    page: Result<Query<Page>, QueryRejection>,
) -> Result<impl IntoResponse, Failure> {
    let Query(Page { before, limit }) = page?;
    let limit = limit.unwrap_or(100);
    if limit > MOST_LISTED {
        return Err(Failure::Unreadable(
            StatusCode::BAD_REQUEST,
            format!("limit may be {MOST_LISTED} at most"),
        ));
    }
    let work = move || Ok(json!({ "games": app.archive.games(before, limit)? }).to_string());
    Ok((headers("application/json"), app.from_disk.make(peer, work).await?))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    #[serde(default)]
    format: Format,
}

async fn export(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Path(game): Path<String>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<impl IntoResponse, Failure> {
    let format = wanted?.format;
    let missing = Failure::Missing(format!("game {game:.40}"));
    let number = match game.parse() {
        Ok(number) => Some(number),
        Err(_) if game == "current" => None,
        Err(_) => return Err(missing),
    };
    let workshop = if number.is_some() { app.from_disk } else { app.from_memory };
    let work = move || {
        let record =
            number.map_or_else(|| Ok(app.clock.current().record()), |number| app.archive.game(number))?;
        Ok(Export { number, record: record.ok_or(missing)?, zone: TimeZone::system() }.render(format)?)
    };
    let kind = match format {
        Format::Json => "application/json",
        Format::Csv => "text/csv; charset=utf-8",
        Format::Table | Format::Script => "text/plain; charset=utf-8",
    };
    Ok((headers(kind), workshop.make(peer, work).await?))
}

async fn load(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Result<Json<wire::State>, Failure> {
    if !access::has_token(request.headers(), &app.token) && !app.trusts_page(request.headers(), peer) {
        return Err(Failure::NoToken);
    }
    let bench = app.loading.bench(peer).await?;
    let text = read_file(request, script::LIMIT_KIB).await?;
    let played = tokio::task::spawn_blocking(move || {
        let _bench = bench;
        script::play(&text, daemon::wall_ms())
            .map_err(|error| Failure::Unreadable(StatusCode::BAD_REQUEST, error.to_string()))
    });
    let played = Arc::new(played.await.map_err(anyhow::Error::from)??);
    Ok(Json(wire::State::of(&app.clock.act(sender("http", peer), None, Action::Load(played)).await?.panel)))
}
