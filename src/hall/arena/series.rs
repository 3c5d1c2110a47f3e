//! The series of the hall's own Arenas.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use crate::daemon::wall_ms;
use crate::engine::span::{MILLISECOND, units_up};
use crate::hall::Hall;
use crate::hall::store::Store;
use crate::tournament::arena::Arena;
use crate::tournament::series::{MOST_EVENTS, Night, Series};
use crate::web::Failure;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new().route("/series", get(page)).route("/api/v1/series", get(table))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    /// Or else the series of the Arena that is open.
    name: Option<String>,
    #[serde(default)]
    format: Format,
}

#[derive(Clone, Copy, Default, Deserialize)]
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
) -> Result<Response, Failure> {
    match table(hall, Ok(Query(Wanted { format: Format::Html, ..wanted?.0 }))).await {
        Err(missing @ Failure::Missing(_)) => {
            Ok((StatusCode::NOT_FOUND, html(Series::html_instead(&missing.to_string()))).into_response())
        }
        outcome => outcome,
    }
}

fn html(page: String) -> Response {
    ([(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'")], Html(page)).into_response()
}

async fn table(
    State(hall): State<Arc<Hall>>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<Response, Failure> {
    let Query(Wanted { name, format }) = wanted?;
    let name =
        name.map_or_else(|| hall.arena.current().map(|current| current.event.settings.series.clone()), Ok)?;
    // Anybody may ask, so an Arena counts only once the broadcast has shown its end.
    let ended_by = wall_ms().saturating_sub_unsigned(units_up(hall.air.delay(), MILLISECOND));
    let series = hall.arena.read(|store| series(store, &name, ended_by)).await?;
    let series = series.ok_or_else(|| Failure::Missing(format!("series named {name:?}")))?;
    Ok(match format {
        Format::Json => Json(json!({ "name": series.title, "standings": series.rows })).into_response(),
        Format::Csv => series.csv().into_response(),
        Format::Html => html(series.html()),
    })
}

/// By the rules of its newest Arena.
fn series(store: &Store, name: &str, ended_by: i64) -> anyhow::Result<Option<Series>> {
    let (mut named, mut nights) = (None, Vec::new());
    for (id, _) in store.events::<Arena>()?.into_iter().take(MOST_EVENTS) {
        let is_of_it =
            |arena: &Arena| !name.is_empty() && arena.settings.series.to_lowercase() == name.to_lowercase();
        let Some(arena) = store.event(id)?.filter(is_of_it) else { continue };
        named.get_or_insert_with(|| (arena.settings.series.clone(), arena.settings.series_rules.clone()));
        nights.extend(
            arena
                .ends_ms()
                .filter(|&ends| ends <= ended_by)
                .and_then(|ends| Some((ends, night(&arena, ends)?))),
        );
    }
    nights.sort_by_key(|&(ends, _)| ends);
    let nights: Vec<_> = nights.into_iter().map(|(_, night)| night).collect();
    Ok(named.map(|(title, rules)| Series::of(&title, rules, &nights)))
}

/// `None` if no game was played.
fn night(arena: &Arena, ends_ms: i64) -> Option<Night> {
    let played = arena.standings().into_iter().filter(|row| !row.games.is_empty());
    let places: Vec<_> = played.filter_map(|row| Some((row.rank.try_into().ok()?, row.name))).collect();
    let day = jiff::Timestamp::from_millisecond(ends_ms)
        .ok()?
        .to_zoned_datetime(jiff::tz::TimeZone::system())
        .date();
    let title = format!("{day} {}", arena.settings.name).trim_end().to_owned();
    (!places.is_empty()).then_some(Night { title, places, ..Night::default() })
}
