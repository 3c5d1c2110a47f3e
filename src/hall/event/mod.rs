//! The event that the hall is running. `docs/event.md` is its manual.

mod clocks;
mod engine;
mod play;
mod routes;
mod view;
mod watcher;

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
pub use engine::Engine;
pub use watcher::watch;

use super::Hall;
use super::ledger::{Kept, Ledger};
use crate::engine::Moment;
use crate::shared::Shared;
use crate::tournament::Event;
use crate::web::Failure;

pub fn routes() -> Router<Arc<Hall>> {
    routes::routes().merge(play::routes())
}

/// What the hall needs to run an event, besides the event.
pub struct Office {
    engine: Engine,
    /// By board, when its claim will stand. After a restart the opponent gets the whole time again, as they
    /// could not object meanwhile.
    claims: Shared<HashMap<u32, Moment>>,
    /// Held while a round is being paired, or its clocks told something.
    busy: tokio::sync::Mutex<()>,
}

impl Office {
    pub fn new(engine: Engine) -> Self {
        Self { engine, claims: Shared::default(), busy: tokio::sync::Mutex::default() }
    }

    fn occupy(&self) -> Result<tokio::sync::MutexGuard<'_, ()>, Failure> {
        let busy = "the hall is still pairing, or telling the clocks something";
        self.busy.try_lock().map_err(|_| Failure::Refused(busy.into()))
    }
}

impl Kept for Event {
    const KIND: &str = "event";

    fn ledger(hall: &Hall) -> &Ledger<Self> {
        &hall.event
    }

    fn name(&self) -> &str {
        &self.settings.name
    }

    fn view(&self) -> serde_json::Value {
        view::of(self)
    }
}
