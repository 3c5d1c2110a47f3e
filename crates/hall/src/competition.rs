//! The event, or the Arena, that the hall has open. A change and its line of the log are stored as one, and only
//! then take effect.

use std::sync::Arc;

use anyhow::Result;
use axum::body::Bytes;
use flagfall_serve::http::ApiError;
use flagfall_serve::{Shared, Tasks};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedMutexGuard;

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
    pub fn open(store: &Arc<tokio::sync::Mutex<Store>>, tasks: Tasks) -> Result<Self> {
        let open = Self { tasks, current: Arc::default(), store: store.clone() };
        open.reload(&*store.try_lock()?)?;
        Ok(open)
    }

    /// For when the store has been replaced.
    pub fn reload(&self, store: &Store) -> Result<()> {
        *self.current.lock() = store.latest_event()?.map(|(id, event)| Current::new(id, event));
        Ok(())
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
