//! The event, or the Arena, that the hall has open. A change and its line of the log are stored as one, and only
//! then take effect.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::body::Bytes;
use flagfall_serve::http::ApiError;
use flagfall_serve::time::wall_ms;
use flagfall_serve::{Shared, Tasks};
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedMutexGuard;
use utoipa::ToSchema;

use super::store::Store;

/// An event or an Arena.
pub trait Competition: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// In the store and in messages.
    const KIND: &str;

    fn name(&self) -> &str;
    /// For the pages, with no secret in it.
    fn view(&self, id: u32, version: u32) -> impl Serialize;
}

/// The one that is open.
pub struct OpenCompetition<T> {
    tasks: Tasks,
    current: Arc<Shared<Option<Arc<Current<T>>>>>,
    store: Arc<tokio::sync::Mutex<Store>>,
}

pub struct Current<T> {
    pub id: u32,
    pub event: T,
    /// Random, so that a page can tell any two versions apart, even over a restart.
    pub version: u32,
    /// Made once, however many phones ask.
    pub view: Bytes,
}

impl<T: Competition> Current<T> {
    fn new(id: u32, event: T) -> Arc<Self> {
        let version = fastrand::u32(1..);
        let view = serde_json::to_vec(&event.view(id, version)).unwrap_or_default();
        Arc::new(Self { id, version, view: view.into(), event })
    }
}

impl<T: Competition> OpenCompetition<T> {
    /// With the one that was open last. Nothing else may be using the store yet.
    pub fn open(store: Arc<tokio::sync::Mutex<Store>>, tasks: Tasks) -> Result<Self> {
        let current = {
            let store = store.try_lock()?;
            let latest = "SELECT id FROM events WHERE kind = ? ORDER BY opened DESC LIMIT 1";
            let id = store.db.query_row(latest, [T::KIND], |row| row.get(0)).optional()?;
            id.zip(id.map(|id| store.event(id)).transpose()?.flatten())
        };
        Ok(Self {
            tasks,
            current: Arc::new(Shared::new(current.map(|(id, event)| Current::new(id, event)))),
            store,
        })
    }

    pub fn current(&self) -> Result<Arc<Current<T>>, ApiError> {
        self.current.lock().clone().ok_or_else(|| ApiError::Missing(format!("{} yet", T::KIND)))
    }

    /// Works on a copy. Returns the line of the log.
    pub async fn change(
        &self,
        who: impl Into<String>,
        change: impl FnOnce(&mut T) -> Result<String, String>,
    ) -> Result<String, ApiError> {
        let store = self.lock().await;
        let (id, mut event) = self.copy()?;
        let what = change(&mut event).map_err(ApiError::refused)?;
        self.save(store, Some(id), event, who.into(), what).await
    }

    /// The same, unless there has been any change since `seen`.
    pub async fn change_from(
        &self,
        seen: &Current<T>,
        who: impl Into<String>,
        change: impl FnOnce(&mut T) -> Result<String, String>,
    ) -> Result<String, ApiError> {
        self.change(who, |event| {
            if self.is_at(seen) {
                change(event)
            } else {
                Err(format!("the {} has changed meanwhile: try again", T::KIND))
            }
        })
        .await
    }

    /// For the hall's own upkeep. `update` gives the line of the log, or `None` if there is nothing to do.
    pub async fn update(&self, update: impl FnOnce(&mut T) -> Option<String>) -> Result<(), ApiError> {
        let store = self.lock().await;
        let (id, mut event) = self.copy()?;
        if let Some(what) = update(&mut event) {
            self.save(store, Some(id), event, "hall".into(), what).await?;
        }
        Ok(())
    }

    /// Whether there has been no change since `seen`.
    pub fn is_at(&self, seen: &Current<T>) -> bool {
        self.current().is_ok_and(|current| current.version == seen.version)
    }

    pub async fn create(&self, who: String, event: T, what: String) -> Result<String, ApiError> {
        self.save(self.lock().await, None, event, who, what).await
    }

    pub async fn reopen(&self, who: String, id: u32) -> Result<String, ApiError> {
        let store = self.lock().await;
        let event = store.event(id)?.ok_or_else(|| ApiError::Missing(format!("{} {id}", T::KIND)))?;
        self.save(store, Some(id), event, who, format!("The {} is opened again", T::KIND)).await
    }

    /// It is held from the copy to the save, so that two changes cannot lose one another.
    async fn lock(&self) -> OwnedMutexGuard<Store> {
        self.store.clone().lock_owned().await
    }

    fn copy(&self) -> Result<(u32, T), ApiError> {
        self.current().map(|current| (current.id, current.event.clone()))
    }

    async fn save(
        &self,
        mut store: OwnedMutexGuard<Store>,
        id: Option<u32>,
        event: T,
        who: String,
        what: String,
    ) -> Result<String, ApiError> {
        let current = self.current.clone();
        // On its own thread to the end, so that a request that is dropped cannot leave the two apart.
        let saving = self.tasks.spawn_blocking(move || {
            let saved = Current::new(store.save_event(id, &event, &who, &what)?, event);
            *current.lock() = Some(saved);
            anyhow::Ok(what)
        });
        Ok(saving.await.map_err(anyhow::Error::from)??)
    }

    pub async fn read<Found>(&self, read: impl FnOnce(&Store) -> Result<Found>) -> Result<Found, ApiError> {
        let store = self.store.lock().await;
        Ok(tokio::task::block_in_place(|| read(&store))?)
    }
}

#[derive(Serialize, ToSchema)]
pub struct LogLine {
    pub wall_ms: i64,
    pub who: String,
    pub what: String,
}

impl Store {
    pub fn event<T: Competition>(&self, id: u32) -> Result<Option<T>> {
        let query = "SELECT event FROM events WHERE id = ? AND kind = ?";
        let json: Option<String> = self.db.query_row(query, (id, T::KIND), |row| row.get(0)).optional()?;
        let parsed = json.map(|json| serde_json::from_str(&json)).transpose();
        parsed.with_context(|| format!("{} {id} in the store is damaged", T::KIND))
    }

    /// Makes it the current one. With no id it is a new one. Returns its id.
    fn save_event<T: Competition>(
        &mut self,
        id: Option<u32>,
        event: &T,
        who: &str,
        what: &str,
    ) -> Result<u32> {
        let transaction = self.db.transaction()?;
        let save = "REPLACE INTO events VALUES (?, ?, (SELECT coalesce(max(opened), 0) + 1 FROM events), ?, ?) RETURNING id";
        let row = (id, T::KIND, event.name(), serde_json::to_string(event)?);
        let id = transaction.query_row(save, row, |row| row.get(0))?;
        transaction.execute("INSERT INTO event_log VALUES (?, ?, ?, ?)", (id, wall_ms(), who, what))?;
        transaction.commit()?;
        Ok(id)
    }

    /// Their ids and names, newest first.
    pub fn events<T: Competition>(&self) -> Result<Vec<(u32, String)>> {
        let mut query = self.db.prepare("SELECT id, name FROM events WHERE kind = ? ORDER BY id DESC")?;
        Ok(query.query_map([T::KIND], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    /// Oldest first.
    pub fn event_log(&self, id: u32) -> Result<Vec<LogLine>> {
        let mut query =
            self.db.prepare("SELECT wall_ms, who, what FROM event_log WHERE event = ? ORDER BY rowid")?;
        let line = |(wall_ms, who, what)| LogLine { wall_ms, who, what };
        Ok(query.query_map([id], |row| row.try_into().map(line))?.collect::<Result<_, _>>()?)
    }
}
