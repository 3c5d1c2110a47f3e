//! The Arena that the hall is running. `docs/arena.md` is its manual.

mod clocks;
mod following;
mod phones;
mod routes;
mod series;
mod series_cache;
mod updates;
mod view;
mod watcher;

use std::sync::Arc;

use axum::Router;
use flagfall_serve::time::wall_ms;
use flagfall_tournament::arena::Arena;
pub use series_cache::SeriesCache;
use utoipa::OpenApi;
pub use watcher::{ArenaFindings, watch};

use super::Hall;
use super::competition::Competition;

pub fn routes() -> Router<Arc<Hall>> {
    routes::routes().merge(phones::routes()).merge(series::routes())
}

pub fn api() -> [utoipa::openapi::OpenApi; 3] {
    [routes::Api::openapi(), phones::Api::openapi(), series::Api::openapi()]
}

impl Hall {
    /// The clocks are then the Arena's to set.
    pub(super) fn has_arena_on(&self) -> bool {
        self.arena.current().is_ok_and(|current| current.event.is_on(wall_ms()))
    }
}

impl Competition for Arena {
    const KIND: &str = "arena";

    fn name(&self) -> &str {
        &self.settings.name
    }

    fn view(&self, id: u32, version: u32) -> impl serde::Serialize {
        view::of(self, id, version)
    }
}
