//! Reads a request's body, within limits of size and time.

use axum::body::{Bytes, HttpBody};
use axum::extract::Request;
use axum::http::StatusCode;
use flagfall_engine::CommandError;
use flagfall_engine::words::LONGEST_COMMAND;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;

use super::{ApiError, PATIENCE};
use crate::text_file::{self, Text};

pub const LONGEST_JSON: usize = 4096;

/// The whole body, unless it is over `limit` bytes or too slow in coming.
pub async fn read_body(request: Request, limit: usize, too_long: String) -> Result<Bytes, ApiError> {
    let too_long = ApiError::Invalid(StatusCode::PAYLOAD_TOO_LARGE, too_long);
    if request.body().size_hint().lower() > limit as u64 {
        return Err(too_long);
    }
    let (mut parts, mut body) = (request.into_body().into_data_stream(), Vec::new());
    let read = async {
        while let Some(part) = parts.next().await {
            let part = part.map_err(|error| ApiError::Invalid(StatusCode::BAD_REQUEST, error.to_string()))?;
            if body.len() + part.len() > limit {
                return Err(too_long);
            }
            body.extend_from_slice(&part);
        }
        Ok(body.into())
    };
    let late = |_| ApiError::Invalid(StatusCode::REQUEST_TIMEOUT, "the request's body did not arrive".into());
    tokio::time::timeout(PATIENCE, read).await.map_err(late)?
}

/// A command.
pub async fn read_text(request: Request) -> Result<String, ApiError> {
    let body = read_body(request, LONGEST_COMMAND, CommandError::TooLong.to_string()).await?;
    String::from_utf8(body.into()).map_err(|_| ApiError::bad_request("a command must be UTF-8"))
}

pub async fn read_json<T: DeserializeOwned>(request: Request) -> Result<T, ApiError> {
    let body = read_body(request, LONGEST_JSON, format!("the body may be {LONGEST_JSON} bytes long at most"))
        .await?;
    serde_json::from_slice(&body).map_err(ApiError::bad_request)
}

/// A user's file, however their editor saved it.
pub async fn read_file(request: Request, limit_kib: u64) -> Result<Text, ApiError> {
    let limit = usize::try_from(limit_kib * 1024).unwrap_or(usize::MAX);
    let bytes = read_body(request, limit, format!("the file may be {limit_kib} KiB long at most")).await?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(ApiError::bad_request("that is a spreadsheet's own format: save it as CSV"));
    }
    Ok(text_file::decode(&bytes))
}
