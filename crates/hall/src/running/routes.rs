//! What the routes of events and Arenas have alike.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequestParts, Query};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use flagfall_serve::http::ApiError;
use flagfall_serve::time::wall_ms;
use flagfall_tournament::{Asked, BasedOn, Competition, Competitions};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use utoipa::{IntoParams, ToSchema};

use super::Viewed;
use crate::Hall;
use crate::replies::Reply;
use crate::store::{LogLine, Store};

/// Other parameters are let through, as they always have been.
#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Which {
    /// By default, the open one: that which was created or opened last.
    pub id: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Meant {
    /// By default, the open one: that which was created or opened last.
    pub id: Option<u32>,
    /// The version that this is based on. If what it touches has changed since, it is refused as `changed`.
    pub version: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Since {
    /// By default, the open one.
    id: Option<u32>,
    /// The version that the asker has. With none, or one that is too old, the patch replaces everything.
    since: Option<u32>,
}

/// A query, whose faults are answered as any other request's are.
pub struct Asking<T>(pub T);

impl<T: serde::de::DeserializeOwned, S: Sync> FromRequestParts<S> for Asking<T> {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, ApiError> {
        Ok(Self(Query::try_from_uri(&request.uri)?.0))
    }
}

impl Meant {
    pub fn by(self, who: impl Into<String>) -> Asked {
        Asked { id: self.id, based_on: BasedOn(self.version), who: who.into() }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Logged {
    /// What the log says of the change.
    #[expect(clippy::struct_field_names, reason = "it is the name in JSON")]
    logged: String,
    /// The event's or Arena's id, and its version after the change. Both are null if it has been closed.
    id: Option<u32>,
    version: Option<u32>,
}

impl Logged {
    pub fn of<T: Competition>(logged: String, running: &Competitions, id: Option<u32>) -> Json<Self> {
        let (id, version) =
            running.get::<T>(id).ok().map(|(id, changed)| (id, changed.versions().current)).unzip();
        Json(Self { logged, id, version })
    }
}

#[derive(Serialize, ToSchema)]
pub struct Version {
    /// Rises with every change. Null if none is open.
    version: Option<u32>,
    /// The hall's Unix time.
    now_ms: i64,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes bytes that are made once for all who ask")]
pub struct Patch {
    /// An object patches the members that it names, of an object or a list. A list holds a new value. Anything else is one.
    patch: serde_json::Value,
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
    /// It must be opened before it can be read or changed.
    closed: bool,
    /// Whether it is not closed, and has something left to play.
    running: bool,
    /// The highest board that it needs, if it is running.
    last_board: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct Log {
    /// Oldest first.
    changes: Vec<LogLine>,
}

#[derive(Serialize, ToSchema)]
pub struct BoardProblems {
    problems: Vec<BoardTrouble>,
}

#[derive(Serialize, ToSchema)]
struct BoardTrouble {
    board: u32,
    problem: String,
    /// The same for programs, such as `silent` or `sides-swapped`. Later versions may add words.
    code: &'static str,
}

fn json(body: Bytes) -> Response {
    ([(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")], body).into_response()
}

impl Hall {
    pub(crate) async fn read<Found>(
        &self,
        read: impl FnOnce(&Store) -> anyhow::Result<Found>,
    ) -> Result<Found, ApiError> {
        let store = self.store.lock().await;
        Ok(block_in_place(|| read(&store))?)
    }

    pub(crate) fn view<T: Viewed>(&self, Which { id }: Which) -> Result<Response, ApiError> {
        let (id, competition) = self.running.get::<T>(id)?;
        Ok(json(block_in_place(|| self.running.views.whole(id, &*competition))?))
    }

    pub(crate) fn patch<T: Viewed>(&self, Since { id, since }: Since) -> Result<Response, ApiError> {
        let (id, competition) = self.running.get::<T>(id)?;
        Ok(json(block_in_place(|| self.running.views.patch(id, &*competition, since))?))
    }

    pub(crate) fn version<T: Competition>(&self, Which { id }: Which) -> Json<Version> {
        let version = self.running.get::<T>(id).ok().map(|(_, competition)| competition.versions().current);
        Json(Version { version, now_ms: wall_ms() })
    }

    pub(crate) async fn list<T: Competition>(&self) -> Reply<EventList> {
        let (stored, all) = (self.read(Store::events::<T>).await?, self.running.all());
        let events = stored.into_iter().map(|listed| {
            let own = T::all(&all).get(&listed.id);
            let running = own.filter(|own| !own.is_finished(wall_ms()));
            let last_board = running.map(|own| own.last_board());
            ListedEvent {
                id: listed.id,
                name: listed.name,
                closed: own.is_none(),
                running: running.is_some(),
                last_board,
            }
        });
        Ok(Json(EventList { events: events.collect() }))
    }

    pub(crate) async fn log<T: Competition>(&self, Which { id }: Which) -> Reply<Log> {
        let (id, _) = self.running.get::<T>(id)?;
        Ok(Json(Log { changes: self.read(|store| store.event_log(id)).await? }))
    }

    pub(crate) fn problems<T: Competition>(&self, Which { id }: Which) -> Json<BoardProblems> {
        let (id, findings) = (self.running.get::<T>(id).map_or(0, |(id, _)| id), self.running.findings());
        let own = findings.troubles.range((id, 0)..=(id, u32::MAX));
        let problems = own.map(|(&(_, board), trouble)| BoardTrouble {
            board,
            problem: trouble.to_string(),
            code: trouble.code(),
        });
        Json(BoardProblems { problems: problems.collect() })
    }

    pub(crate) async fn reopen<T: Competition>(self: &Arc<Self>, who: String, id: u32) -> Reply<Logged> {
        self.with_store(move |hall, store| {
            let stored = store.event::<T>(id)?;
            let logged = hall.draft(store, |draft| draft.open(&who, id, stored))?;
            Ok(Logged::of::<T>(logged, &hall.running.all(), Some(id)))
        })
        .await
    }

    pub(crate) async fn close<T: Competition>(self: &Arc<Self>, who: String, id: u32) -> Reply<Logged> {
        self.change_logged::<T>(Some(id), move |draft| draft.close::<T>(&who, id)).await
    }
}
