//! The event, or the Arena, that the hall has open. A change and its line of the log are stored as one, and only
//! then take effect.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::body::Bytes;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Hall;
use super::store::Store;
use crate::daemon::wall_ms;
use crate::shared::Shared;
use crate::web::Failure;

pub trait Kept: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// In the store and in messages.
    const KIND: &str;

    fn ledger(hall: &Hall) -> &Ledger<Self>;
    fn name(&self) -> &str;
    /// An object for the pages, with no secret in it.
    fn view(&self) -> Value;
}

pub struct Ledger<T> {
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

impl<T: Kept> Current<T> {
    fn new(id: u32, event: T) -> Arc<Self> {
        let (version, mut view) = (fastrand::u32(1..), event.view());
        (view["id"], view["version"]) = (id.into(), version.into());
        Arc::new(Self { id, version, view: view.to_string().into(), event })
    }
}

impl<T: Kept> Ledger<T> {
    /// With the one that was open last. Nothing else may be using the store yet.
    pub fn open(store: Arc<tokio::sync::Mutex<Store>>) -> Result<Self> {
        let current = {
            let store = store.try_lock()?;
            let latest = "SELECT id FROM events WHERE kind = ? ORDER BY opened DESC LIMIT 1";
            let id = store.db.query_row(latest, [T::KIND], |row| row.get(0)).optional()?;
            id.zip(id.map(|id| store.event(id)).transpose()?.flatten())
        };
        Ok(Self { current: Arc::new(Shared::new(current.map(|(id, event)| Current::new(id, event)))), store })
    }

    pub fn current(&self) -> Result<Arc<Current<T>>, Failure> {
        self.current.lock().clone().ok_or_else(|| Failure::Missing(format!("{} yet", T::KIND)))
    }

    /// Works on a copy. Returns the line of the log.
    pub async fn change(
        &self,
        who: impl Into<String>,
        change: impl FnOnce(&mut T) -> Result<String, String>,
    ) -> Result<String, Failure> {
        self.replace(who.into(), |_| {
            let current = self.current()?;
            let mut event = current.event.clone();
            let what = change(&mut event).map_err(Failure::Refused)?;
            Ok((Some(current.id), event, what))
        })
        .await
    }

    /// The same, unless there has been any change since `seen`.
    pub async fn change_from(
        &self,
        seen: &Current<T>,
        who: impl Into<String>,
        change: impl FnOnce(&mut T) -> Result<String, String>,
    ) -> Result<String, Failure> {
        self.change(who, |event| match self.current() {
            Ok(current) if current.version == seen.version => change(event),
            _ => Err(format!("the {} has changed meanwhile: try again", T::KIND)),
        })
        .await
    }

    pub async fn create(&self, who: String, event: T, what: String) -> Result<String, Failure> {
        self.replace(who, |_| Ok((None, event, what))).await
    }

    pub async fn reopen(&self, who: String, id: u32) -> Result<String, Failure> {
        self.replace(who, |store| {
            let event = store.event(id)?.ok_or_else(|| Failure::Missing(format!("{} {id}", T::KIND)))?;
            Ok((Some(id), event, format!("The {} is opened again", T::KIND)))
        })
        .await
    }

    async fn replace(
        &self,
        who: String,
        make: impl FnOnce(&Store) -> Result<(Option<u32>, T, String), Failure>,
    ) -> Result<String, Failure> {
        let mut store = self.store.clone().lock_owned().await;
        let ((id, event, what), current) = (make(&store)?, self.current.clone());
        // On its own thread to the end, so that a request that is dropped cannot leave the two apart.
        let saving = tokio::task::spawn_blocking(move || {
            let saved = Current::new(store.save_event(id, &event, &who, &what)?, event);
            *current.lock() = Some(saved);
            anyhow::Ok(what)
        });
        Ok(saving.await.map_err(anyhow::Error::from)??)
    }

    pub async fn read<Found>(&self, read: impl FnOnce(&Store) -> Result<Found>) -> Result<Found, Failure> {
        let store = self.store.lock().await;
        Ok(tokio::task::block_in_place(|| read(&store))?)
    }
}

impl Store {
    pub fn event<T: Kept>(&self, id: u32) -> Result<Option<T>> {
        let query = "SELECT event FROM events WHERE id = ? AND kind = ?";
        let json: Option<String> = self.db.query_row(query, (id, T::KIND), |row| row.get(0)).optional()?;
        let parsed = json.map(|json| serde_json::from_str(&json)).transpose();
        parsed.with_context(|| format!("{} {id} in the store is damaged", T::KIND))
    }

    /// Makes it the current one. With no id it is a new one. Returns its id.
    fn save_event<T: Kept>(&mut self, id: Option<u32>, event: &T, who: &str, what: &str) -> Result<u32> {
        let transaction = self.db.transaction()?;
        let save = "REPLACE INTO events VALUES (?, ?, (SELECT coalesce(max(opened), 0) + 1 FROM events), ?, ?) RETURNING id";
        let row = (id, T::KIND, event.name(), serde_json::to_string(event)?);
        let id = transaction.query_row(save, row, |row| row.get(0))?;
        transaction.execute("INSERT INTO event_log VALUES (?, ?, ?, ?)", (id, wall_ms(), who, what))?;
        transaction.commit()?;
        Ok(id)
    }

    /// Their ids and names, newest first.
    pub fn events<T: Kept>(&self) -> Result<Vec<(u32, String)>> {
        let mut query = self.db.prepare("SELECT id, name FROM events WHERE kind = ? ORDER BY id DESC")?;
        Ok(query.query_map([T::KIND], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    /// Oldest first.
    pub fn event_log(&self, id: u32) -> Result<Vec<Value>> {
        let mut query =
            self.db.prepare("SELECT wall_ms, who, what FROM event_log WHERE event = ? ORDER BY rowid")?;
        let line = |(wall_ms, who, what): (i64, String, String)| json!({ "wall_ms": wall_ms, "who": who, "what": what });
        Ok(query.query_map([id], |row| row.try_into().map(line))?.collect::<Result<_, _>>()?)
    }
}
