//! Who may ask for what.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use flagfall_serve::http::{ApiError, has_token};

use crate::Hall;

/// A request that carries the hall's token.
pub struct Arbiter(pub Arc<Hall>);

impl FromRequestParts<Arc<Hall>> for Arbiter {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, hall: &Arc<Hall>) -> Result<Self, ApiError> {
        has_token(&request.headers, &hall.token).then(|| Self(hall.clone())).ok_or(ApiError::NoToken)
    }
}

/// An arbiter's request, and how the log names it.
pub struct NamedArbiter(pub Arc<Hall>, pub String);

impl FromRequestParts<Arc<Hall>> for NamedArbiter {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, hall: &Arc<Hall>) -> Result<Self, ApiError> {
        let Arbiter(hall) = Arbiter::from_request_parts(request, hall).await?;
        let peer = request.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip().to_string());
        Ok(Self(hall, format!("arbiter {}", peer.unwrap_or_default())))
    }
}

/// Anybody, unless there is a broadcast delay, ahead of which results must not get out.
pub struct Audience(pub Arc<Hall>);

impl FromRequestParts<Arc<Hall>> for Audience {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, hall: &Arc<Hall>) -> Result<Self, ApiError> {
        (hall.feed.delay().is_zero() || has_token(&request.headers, &hall.token))
            .then(|| Self(hall.clone()))
            .ok_or(ApiError::NoToken)
    }
}
