//! The series of the hall's own Arenas.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use flagfall_engine::span::{MILLISECOND, units_up};
use flagfall_serve::http::ApiError;
use flagfall_serve::time::wall_ms;
use flagfall_tournament::arena::Arena;
use flagfall_tournament::series::{FinalTable, MOST_EVENTS, Series, SeriesRow};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, OpenApi, ToSchema};

use crate::Hall;
use crate::store::Store;

#[derive(OpenApi)]
#[openapi(paths(table))]
pub struct Api;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new().route("/series", get(page)).route("/api/v1/series", get(table))
}

#[derive(Serialize, ToSchema)]
struct SeriesTable {
    name: String,
    standings: Vec<SeriesRow>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Wanted {
    /// By default, the series of the Arena that is open.
    name: Option<String>,
    #[serde(default)]
    #[param(inline)]
    format: Format,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Csv,
    Html,
}

async fn page(
    hall: State<Arc<Hall>>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<Response, ApiError> {
    match table(hall, Ok(Query(Wanted { format: Format::Html, ..wanted?.0 }))).await {
        Err(missing @ ApiError::Missing(_)) => {
            let page = Series::html_instead(&missing.to_string()).map_err(anyhow::Error::from)?;
            Ok((StatusCode::NOT_FOUND, html(page)).into_response())
        }
        outcome => outcome,
    }
}

fn html(page: String) -> Response {
    ([(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'")], Html(page)).into_response()
}

/// A series of the hall's Arenas
#[utoipa::path(
    get, path = "/api/v1/series",
    params(Wanted),
    responses((status = OK, description = "Of those that have ended", content((SeriesTable = "application/json"), (String = "text/plain"), (String = "text/html")))),
)]
async fn table(
    State(hall): State<Arc<Hall>>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<Response, ApiError> {
    let Query(Wanted { name, format }) = wanted?;
    let name =
        name.map_or_else(|| hall.arena.current().map(|current| current.event.settings.series.clone()), Ok)?;
    // Anybody may ask, so an Arena counts only once the broadcast has shown its end.
    let ended_by = wall_ms().saturating_sub_unsigned(units_up(hall.feed.delay(), MILLISECOND));
    let series = hall.arena.read(|store| series(store, &name, ended_by)).await?;
    let series = series.ok_or_else(|| ApiError::Missing(format!("series named {name:?}")))?;
    Ok(match format {
        Format::Json => Json(SeriesTable { name: series.title, standings: series.rows }).into_response(),
        Format::Csv => series.csv().into_response(),
        Format::Html => html(series.html().map_err(anyhow::Error::from)?),
    })
}

/// By the rules of its newest Arena.
fn series(store: &Store, name: &str, ended_by: i64) -> anyhow::Result<Option<Series>> {
    let (mut named, mut tables) = (None, Vec::new());
    for (id, _) in store.events::<Arena>()?.into_iter().take(MOST_EVENTS) {
        let is_of_it =
            |arena: &Arena| !name.is_empty() && arena.settings.series.to_lowercase() == name.to_lowercase();
        let Some(arena) = store.event(id)?.filter(is_of_it) else { continue };
        named.get_or_insert_with(|| (arena.settings.series.clone(), arena.settings.series_rules.clone()));
        tables.extend(
            arena
                .ends_ms()
                .filter(|&ends| ends <= ended_by)
                .and_then(|ends| Some((ends, final_table(&arena, ends)?))),
        );
    }
    tables.sort_by_key(|&(ends, _)| ends);
    let tables: Vec<_> = tables.into_iter().map(|(_, final_table)| final_table).collect();
    Ok(named.map(|(title, rules)| Series::of(&title, rules, &tables)))
}

/// `None` if no game was played.
fn final_table(arena: &Arena, ends_ms: i64) -> Option<FinalTable> {
    let played = arena.standings().into_iter().filter(|row| !row.games.is_empty());
    let places: Vec<_> = played.filter_map(|row| Some((row.rank.try_into().ok()?, row.name))).collect();
    let day = jiff::Timestamp::from_millisecond(ends_ms)
        .ok()?
        .to_zoned_datetime(jiff::tz::TimeZone::system())
        .date();
    let title = format!("{day} {}", arena.settings.name).trim_end().to_owned();
    (!places.is_empty()).then_some(FinalTable { title, places, ..FinalTable::default() })
}
