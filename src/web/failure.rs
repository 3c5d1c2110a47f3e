//! Why a request failed, and the status that says so.

use axum::Json;
use axum::body::to_bytes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::daemon::Rejection;
use crate::engine::CommandError;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("that needs the token, which is in the file `token` in the state directory")]
    NoToken,
    #[error("{1}")]
    Unreadable(StatusCode, String),
    #[error(transparent)]
    Malformed(#[from] CommandError),
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error("there is no {0}")]
    Missing(String),
    #[error("{0}")]
    Refused(String),
    #[error("the clock is busy with other such requests: try again")]
    Busy,
    #[error("{0:#}")]
    Internal(#[from] anyhow::Error),
}

impl Failure {
    pub fn bad_request(why: impl std::fmt::Display) -> Self {
        Self::Unreadable(StatusCode::BAD_REQUEST, why.to_string())
    }
}

impl From<PathRejection> for Failure {
    fn from(rejection: PathRejection) -> Self {
        Self::Unreadable(rejection.status(), rejection.body_text())
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self::Unreadable(rejection.status(), rejection.body_text())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let body = Json(json!({ "error": self.to_string() }));
        let status = match self {
            Self::NoToken => {
                return (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], body).into_response();
            }
            Self::Rejected(Rejection::TooFast) => {
                return (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, "1")], body).into_response();
            }
            Self::Unreadable(status, _) => status,
            Self::Malformed(CommandError::TooLong) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Malformed(_) => StatusCode::BAD_REQUEST,
            Self::Rejected(Rejection::Stopped) | Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Rejected(_) | Self::Refused(_) => StatusCode::CONFLICT,
            Self::Missing(_) => StatusCode::NOT_FOUND,
            Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, body).into_response()
    }
}

/// Gives axum's own refusals, which are empty or plain text, the body that ours have.
pub async fn with_reason(response: Response) -> Response {
    let status = response.status();
    let is_bare = |kind: &HeaderValue| kind.as_bytes().starts_with(b"text/plain");
    if !status.is_client_error() || !response.headers().get(CONTENT_TYPE).is_none_or(is_bare) {
        return response;
    }
    let text = to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    let why = match status {
        StatusCode::NOT_FOUND if text.is_empty() => "there is no such route".into(),
        StatusCode::METHOD_NOT_ALLOWED => "this route takes another method: see the header Allow".into(),
        _ => String::from_utf8_lossy(&text),
    };
    Failure::Unreadable(status, why.into_owned()).into_response()
}
