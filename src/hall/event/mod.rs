//! The event that the hall is running. `docs/event.md` is its manual.

mod clocks;
mod engine;
mod play;
mod routes;
mod store;
mod view;
mod watcher;

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
pub use engine::Engine;
pub use watcher::watch;

use super::Hall;
use crate::engine::Moment;
use crate::shared::Shared;
use crate::tournament::Event;
use crate::web::Failure;

pub fn routes() -> Router<Arc<Hall>> {
    routes::routes().merge(play::routes())
}

pub struct Office {
    current: Shared<Option<Arc<Current>>>,
    engine: Engine,
    /// By board, when its claim will stand. After a restart the opponent gets the whole time again, as they
    /// could not object meanwhile.
    claims: Shared<HashMap<u32, Moment>>,
    /// Held while a round is being paired, or its clocks told something.
    busy: Arc<tokio::sync::Mutex<()>>,
}

/// One version of the event.
struct Current {
    id: u32,
    event: Event,
    /// Random, so that a page can tell any two versions apart, even over a restart.
    version: u32,
    /// Made once, however many phones ask.
    view: Bytes,
}

impl Current {
    fn new(id: u32, event: Event) -> Arc<Self> {
        let version = fastrand::u32(1..);
        Arc::new(Self { id, version, view: view::of(id, version, &event).to_string().into(), event })
    }
}

impl Office {
    pub fn new(stored: Option<(u32, Event)>, engine: Engine) -> Self {
        let current = Shared::new(stored.map(|(id, event)| Current::new(id, event)));
        Self { current, engine, claims: Shared::default(), busy: Arc::default() }
    }

    fn current(&self) -> Result<Arc<Current>, Failure> {
        self.current.lock().clone().ok_or_else(|| Failure::Missing("event yet".into()))
    }

    fn occupy(&self) -> Result<tokio::sync::OwnedMutexGuard<()>, Failure> {
        self.busy.clone().try_lock_owned().map_err(|_| {
            Failure::Refused("the hall is still pairing, or telling the clocks something".into())
        })
    }
}

impl Hall {
    /// Changes a copy of the event, which takes its place once it is stored. Returns the line of the log.
    async fn change_event(
        &self,
        who: String,
        change: impl FnOnce(&mut Event) -> Result<String, String>,
    ) -> Result<String, Failure> {
        self.replace_event(who, |office, _| {
            let current = office.current()?;
            let mut event = current.event.clone();
            let what = change(&mut event).map_err(Failure::Refused)?;
            Ok((Some(current.id), event, what))
        })
        .await
    }

    async fn replace_event(
        &self,
        who: String,
        make: impl FnOnce(&Office, &super::Store) -> Result<(Option<u32>, Event, String), Failure>,
    ) -> Result<String, Failure> {
        let mut store = self.store.clone().lock_owned().await;
        let ((id, event, what), office) = (make(&self.office, &store)?, self.office.clone());
        // On its own thread to the end, so that a request that is dropped cannot leave the two apart.
        let saving = tokio::task::spawn_blocking(move || {
            let current = Current::new(store.save_event(id, &event, &who, &what)?, event);
            *office.current.lock() = Some(current);
            anyhow::Ok(what)
        });
        Ok(saving.await.map_err(anyhow::Error::from)??)
    }
}
