//! The headers with which a client makes a request safe to repeat.

use axum::http::{HeaderMap, HeaderValue};
use flagfall_protocol::http::{IDEMPOTENCY_KEY, IDEMPOTENCY_WITHDRAW};

use super::ApiError;

const LONGEST_KEY: usize = 128;

pub struct IdempotencyKey {
    pub key: String,
    /// Whether the client no longer wants it done, if it has not been.
    pub is_withdrawn: bool,
}

impl IdempotencyKey {
    pub fn of(headers: &HeaderMap) -> Result<Option<Self>, ApiError> {
        let is_withdrawn = match headers.get(IDEMPOTENCY_WITHDRAW).map(HeaderValue::as_bytes) {
            None => false,
            Some(b"true") if headers.contains_key(IDEMPOTENCY_KEY) => true,
            Some(_) => {
                return Err(ApiError::bad_request(
                    "Idempotency-Withdraw must be `true`, beside an Idempotency-Key",
                ));
            }
        };
        let Some(key) = headers.get(IDEMPOTENCY_KEY) else { return Ok(None) };
        // The standard's draft puts a key in quotes, and most clients do not.
        let key = key.to_str().unwrap_or_default().trim_matches('"');
        if !(1..=LONGEST_KEY).contains(&key.len()) || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ApiError::bad_request(format!(
                "an Idempotency-Key is 1 to {LONGEST_KEY} ASCII characters with no spaces"
            )));
        }
        Ok(Some(Self { key: key.to_owned(), is_withdrawn }))
    }
}
