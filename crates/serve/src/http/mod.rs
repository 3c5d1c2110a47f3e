//! HTTP, as both servers speak it: connections and their limits, bodies, errors, tokens and pages.

mod access;
mod body;
mod connections;
mod error;
mod idempotency;
mod pages;
mod passkey;
pub mod server;
pub mod socket;
mod token;

use std::time::Duration;

pub use access::{bearer, has_token, is_loopback_host};
use axum::http::HeaderName;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL};
pub use body::{LONGEST_JSON, read_body, read_file, read_json, read_text};
pub use error::{ApiError, with_reason};
pub use idempotency::IdempotencyKey;
pub use pages::{PRIVATE_PAGE, page_routes};
pub use passkey::read_passkey;
pub use token::Token;

/// For a request to arrive, and for anything sent to be taken.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// Headers that let any site's scripts read a reply.
pub const READABLE_ANYWHERE: [(HeaderName, &str); 2] =
    [(ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (CACHE_CONTROL, "no-store")];
