//! The event that the hall is running. `docs/event.md` is its manual.

mod clocks;
mod play;
mod routes;
mod swiss_engine;
mod view;
mod watcher;

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use flagfall_engine::Moment;
use flagfall_serve::Shared;
use flagfall_serve::http::ApiError;
use flagfall_tournament::Event;
pub use swiss_engine::SwissEngine;
use utoipa::OpenApi;
pub use watcher::watch;

use super::Hall;
use super::competition::Competition;

pub fn routes() -> Router<Arc<Hall>> {
    routes::routes().merge(play::routes())
}

pub fn api() -> [utoipa::openapi::OpenApi; 2] {
    [routes::Api::openapi(), play::Api::openapi()]
}

/// What the hall needs to run an event, besides the event.
pub struct EventRunner {
    engine: SwissEngine,
    /// By board, when its claim will stand. After a restart the opponent gets the whole time again, as they
    /// could not object meanwhile.
    claims: Shared<HashMap<u32, Moment>>,
    /// Held while a round is being paired, or its clocks told something.
    busy: tokio::sync::Mutex<()>,
}

impl EventRunner {
    pub fn new(engine: SwissEngine) -> Self {
        Self { engine, claims: Shared::default(), busy: tokio::sync::Mutex::default() }
    }

    fn try_lock(&self) -> Result<tokio::sync::MutexGuard<'_, ()>, ApiError> {
        let busy = "the hall is still pairing, or telling the clocks something";
        self.busy.try_lock().map_err(|_| ApiError::refused(busy))
    }
}

impl Competition for Event {
    const KIND: &str = "event";

    fn name(&self) -> &str {
        &self.settings.name
    }

    fn view(&self, id: u32, version: u32) -> impl serde::Serialize {
        view::of(self, id, version)
    }
}
