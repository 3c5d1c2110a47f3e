//! Whether a request carries authority.

use std::net::IpAddr;

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;

use super::Token;

/// A browser adds no such header by itself, so another site cannot borrow the user's authority.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, offered) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(offered.trim())
}

pub fn has_token(headers: &HeaderMap, token: &Token) -> bool {
    bearer(headers).is_some_and(|offered| token.matches(offered))
}

pub fn is_loopback_host(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
