//! The replies that several routes have in common, above all those that events and Arenas have alike.

use axum::Json;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use flagfall_serve::http::ApiError;
use flagfall_serve::time::wall_ms;
use serde::Serialize;
use utoipa::ToSchema;

use crate::competition::{Competition, OpenCompetition};
use crate::store::{LogLine, Store};

pub type Reply<T> = Result<Json<T>, ApiError>;

/// It has been done.
#[derive(Serialize, ToSchema)]
pub struct Done {}

#[derive(Serialize, ToSchema)]
pub struct Logged {
    /// What the log says of the change.
    logged: String,
}

pub fn logged(logged: String) -> Json<Logged> {
    Json(Logged { logged })
}

#[derive(Serialize, ToSchema)]
pub struct BoardProblem {
    pub board: u32,
    pub problem: String,
}

#[derive(Serialize, ToSchema)]
pub struct Version {
    /// Differs after every change. Null if none is open.
    version: Option<u32>,
    /// The hall's Unix time.
    now_ms: i64,
}

#[derive(Serialize, ToSchema)]
pub struct EventList {
    /// Newest first.
    events: Vec<ListedEvent>,
}

#[derive(Serialize, ToSchema)]
struct ListedEvent {
    id: u32,
    name: String,
}

#[derive(Serialize, ToSchema)]
pub struct Log {
    /// Oldest first.
    changes: Vec<LogLine>,
}

impl<T: Competition> OpenCompetition<T> {
    pub fn view(&self) -> Result<Response, ApiError> {
        let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
        Ok((headers, self.current()?.view.clone()).into_response())
    }

    pub fn version(&self) -> Json<Version> {
        Json(Version { version: self.current().ok().map(|current| current.version), now_ms: wall_ms() })
    }

    pub async fn list(&self) -> Reply<EventList> {
        let events = self.read(Store::events::<T>).await?.into_iter();
        Ok(Json(EventList {
            events: events.map(|listed| ListedEvent { id: listed.id, name: listed.name }).collect(),
        }))
    }

    pub async fn log(&self) -> Reply<Log> {
        let id = self.current()?.id;
        Ok(Json(Log { changes: self.read(|store| store.event_log(id)).await? }))
    }
}
