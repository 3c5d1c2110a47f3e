//! Who may ask for what, and the routes that events and Arenas have alike.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Json;
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::Hall;
use super::ledger::Kept;
use super::store::Store;
use crate::daemon::wall_ms;
use crate::web::{Failure, has_token};

pub type Reply = Result<Json<Value>, Failure>;

/// A request that carries the hall's token.
pub struct Arbiter(pub Arc<Hall>);

impl FromRequestParts<Arc<Hall>> for Arbiter {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, hall: &Arc<Hall>) -> Result<Self, Failure> {
        has_token(&request.headers, &hall.token).then(|| Self(hall.clone())).ok_or(Failure::NoToken)
    }
}

/// An arbiter's request, and how the log names it.
pub struct Signed(pub Arc<Hall>, pub String);

impl FromRequestParts<Arc<Hall>> for Signed {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, hall: &Arc<Hall>) -> Result<Self, Failure> {
        let Arbiter(hall) = Arbiter::from_request_parts(request, hall).await?;
        let peer = request.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip().to_string());
        Ok(Self(hall, format!("arbiter {}", peer.unwrap_or_default())))
    }
}

/// Anybody, unless there is a broadcast delay, ahead of which results must not get out.
pub struct Audience(pub Arc<Hall>);

impl FromRequestParts<Arc<Hall>> for Audience {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, hall: &Arc<Hall>) -> Result<Self, Failure> {
        (hall.air.delay().is_zero() || has_token(&request.headers, &hall.token))
            .then(|| Self(hall.clone()))
            .ok_or(Failure::NoToken)
    }
}

pub fn logged(what: &str) -> Json<Value> {
    Json(json!({ "logged": what }))
}

pub async fn view<T: Kept>(Audience(hall): Audience) -> Result<impl IntoResponse, Failure> {
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
    Ok((headers, T::ledger(&hall).current()?.view.clone()))
}

pub async fn version<T: Kept>(Audience(hall): Audience) -> Json<Value> {
    let version = T::ledger(&hall).current().ok().map(|current| current.version);
    Json(json!({ "version": version, "now_ms": wall_ms() }))
}

pub async fn list<T: Kept>(Arbiter(hall): Arbiter) -> Reply {
    let events = T::ledger(&hall).read(Store::events::<T>).await?.into_iter();
    Ok(Json(
        json!({ "events": events.map(|(id, name)| json!({ "id": id, "name": name })).collect::<Value>() }),
    ))
}

pub async fn log<T: Kept>(Arbiter(hall): Arbiter) -> Reply {
    let id = T::ledger(&hall).current()?.id;
    Ok(Json(json!({ "changes": T::ledger(&hall).read(|store| store.event_log(id)).await? })))
}
