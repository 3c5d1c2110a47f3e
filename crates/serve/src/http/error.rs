//! Why a request failed, and the status and code that say so.

use axum::Json;
use axum::body::to_bytes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use flagfall_engine::CommandError;
use flagfall_protocol::{Code, ErrorReply};

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("that needs the token, which is in the file `token` in the state directory")]
    NoToken,
    /// The request itself is at fault, as the status says.
    #[error("{1}")]
    Invalid(StatusCode, String),
    #[error(transparent)]
    Malformed(#[from] CommandError),
    #[error("there is no {0}")]
    Missing(String),
    /// It does not fit the clock, or the event, as that stands.
    #[error("{1}")]
    Refused(Code, String),
    #[error("{0}")]
    TooFast(String),
    #[error("the clock is shutting down")]
    Stopping,
    #[error("the clock is busy with other such requests: try again")]
    Busy,
    #[error("{0:#}")]
    Internal(#[from] anyhow::Error),
}

impl ApiError {
    pub fn bad_request(why: impl std::fmt::Display) -> Self {
        Self::Invalid(StatusCode::BAD_REQUEST, why.to_string())
    }

    /// For a refusal that has no code of its own.
    pub fn refused(why: impl Into<String>) -> Self {
        Self::Refused(Code::Refused, why.into())
    }

    fn status(&self) -> StatusCode {
        match *self {
            Self::NoToken => StatusCode::UNAUTHORIZED,
            Self::Invalid(status, _) => status,
            Self::Malformed(CommandError::TooLong) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Malformed(_) => StatusCode::BAD_REQUEST,
            Self::Missing(_) => StatusCode::NOT_FOUND,
            Self::Refused(Code::Unsure, _) => StatusCode::GATEWAY_TIMEOUT,
            Self::Refused(..) => StatusCode::CONFLICT,
            Self::TooFast(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::Stopping | Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    fn code(&self) -> Code {
        match (self, self.status()) {
            (&Self::Refused(code, _), _) => code,
            (Self::TooFast(_), _) => Code::TooFast,
            (Self::Stopping, _) => Code::Stopping,
            (Self::Busy, _) => Code::Busy,
            (Self::Internal(_), _) => Code::Internal,
            (_, StatusCode::UNAUTHORIZED) => Code::Unauthorized,
            (_, StatusCode::NOT_FOUND) => Code::NotFound,
            (_, StatusCode::METHOD_NOT_ALLOWED) => Code::WrongMethod,
            (_, StatusCode::REQUEST_TIMEOUT) => Code::TooSlow,
            (_, StatusCode::PAYLOAD_TOO_LARGE) => Code::TooLong,
            _ => Code::Malformed,
        }
    }

    pub fn reply(&self) -> ErrorReply {
        ErrorReply::new(self.code(), self.to_string())
    }
}

impl From<PathRejection> for ApiError {
    fn from(rejection: PathRejection) -> Self {
        Self::Invalid(rejection.status(), rejection.body_text())
    }
}

impl From<QueryRejection> for ApiError {
    fn from(rejection: QueryRejection) -> Self {
        Self::Invalid(rejection.status(), rejection.body_text())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let (status, body) = (self.status(), Json(self.reply()));
        match self {
            Self::NoToken => (status, [(WWW_AUTHENTICATE, "Bearer")], body).into_response(),
            Self::TooFast(_) => (status, [(RETRY_AFTER, "1")], body).into_response(),
            _ => (status, body).into_response(),
        }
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
    ApiError::Invalid(status, why.into_owned()).into_response()
}
