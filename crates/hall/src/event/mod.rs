//! The routes of events. `docs/event.md` is their manual.

mod clocks;
mod play;
mod routes;
mod swiss_engine;
mod view;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use axum::Router;
use flagfall_serve::Shared;
pub use swiss_engine::SwissEngine;
use tokio::sync::Mutex;
use utoipa::OpenApi;

use super::Hall;

pub fn routes() -> Router<Arc<Hall>> {
    routes::routes().merge(play::routes())
}

pub fn api() -> [utoipa::openapi::OpenApi; 2] {
    [routes::Api::openapi(), play::Api::openapi()]
}

/// What the hall needs to run events, besides the events.
pub struct EventRunner {
    engine: SwissEngine,
    /// By event. Each is held while its round is being paired, or its clocks told something.
    turns: Shared<HashMap<u32, Weak<Mutex<()>>>>,
}

impl EventRunner {
    pub fn new(engine: SwissEngine) -> Self {
        Self { engine, turns: Shared::default() }
    }

    fn turn_of(&self, id: u32) -> Arc<Mutex<()>> {
        let mut turns = self.turns.lock();
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(&id).and_then(Weak::upgrade).unwrap_or_default();
        turns.insert(id, Arc::downgrade(&turn));
        turn
    }
}
