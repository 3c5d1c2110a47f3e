//! The series of the hall's own Arenas.

use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use flagfall_engine::span::{MILLISECOND, units_up};
use flagfall_serve::http::ApiError;
use flagfall_serve::time::wall_ms;
use flagfall_tournament::arena::Arena;
use flagfall_tournament::series::{Series, SeriesRow};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, OpenApi, ToSchema};

use crate::Hall;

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

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Format {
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

fn html(page: impl IntoResponse) -> Response {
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
    let name = name.map_or_else(
        || hall.running.get::<Arena>(None).map(|(_, arena)| arena.settings.series.clone()),
        Ok,
    )?;
    // Anybody may ask, so an Arena counts only once the broadcast has shown its end.
    let ended_by = wall_ms().saturating_sub_unsigned(units_up(hall.feed.delay(), MILLISECOND));
    let body = hall.series.written(&hall, &name, ended_by, format).await?;
    let body = body.ok_or_else(|| ApiError::Missing(format!("series named {name:?}")))?;
    Ok(match format {
        Format::Json => ([(CONTENT_TYPE, "application/json")], body).into_response(),
        Format::Csv => ([(CONTENT_TYPE, "text/plain; charset=utf-8")], body).into_response(),
        Format::Html => html(body),
    })
}

impl Format {
    pub(super) fn write(self, series: Series) -> anyhow::Result<String> {
        Ok(match self {
            Self::Json => serde_json::to_string(&SeriesTable { name: series.title, standings: series.rows })?,
            Self::Csv => series.csv(),
            Self::Html => series.html()?,
        })
    }
}
