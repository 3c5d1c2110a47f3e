//! The routes of Arenas. `docs/arena.md` is their manual.

mod phones;
mod routes;
mod series;
mod series_cache;
mod view;

use std::sync::Arc;

use axum::Router;
pub use series_cache::SeriesCache;
use utoipa::OpenApi;

use super::Hall;

pub fn routes() -> Router<Arc<Hall>> {
    routes::routes().merge(phones::routes()).merge(series::routes())
}

pub fn api() -> [utoipa::openapi::OpenApi; 3] {
    [routes::Api::openapi(), phones::Api::openapi(), series::Api::openapi()]
}
