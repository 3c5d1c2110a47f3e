//! When the clock's own page needs no token.

use std::net::SocketAddr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};
use flagfall_serve::http::{ApiError, is_loopback_host};

use super::App;

fn header<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

impl App {
    pub(super) fn require_authority(&self, headers: &HeaderMap, peer: SocketAddr) -> Result<(), ApiError> {
        (self.tokens.authorize(headers) || self.trusts_page(headers, peer))
            .then_some(())
            .ok_or(ApiError::NoToken)
    }

    /// Trying the simulator takes no set-up. A real game is protected even from its own machine.
    pub(super) fn trusts_page(&self, headers: &HeaderMap, peer: SocketAddr) -> bool {
        self.clock.is_simulated() && is_own_local_page(headers, peer)
    }
}

/// Whether this is the clock's own page, open on the clock's own machine. Another site cannot forge the
/// origin, and one that points its DNS name at this machine still sends that name as the host.
fn is_own_local_page(headers: &HeaderMap, peer: SocketAddr) -> bool {
    let Some(host) = header(headers, &HOST) else { return false };
    peer.ip().to_canonical().is_loopback()
        && host.parse::<Authority>().is_ok_and(|authority| is_loopback_host(authority.host()))
        && header(headers, &ORIGIN).and_then(|origin| origin.strip_prefix("http://")) == Some(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_clocks_own_page_on_its_own_machine_is_trusted() {
        for (peer, host, origin, trusted) in [
            ("127.0.0.1:9", "127.0.0.1:8064", "http://127.0.0.1:8064", true),
            ("[::1]:9", "[::1]:8064", "http://[::1]:8064", true),
            ("127.0.0.1:9", "localhost:8064", "http://localhost:8064", true),
            ("127.0.0.1:9", "localhost:8064", "http://localhost:3000", false),
            ("127.0.0.1:9", "127.0.0.1:8064", "null", false),
            ("127.0.0.1:9", "rebound.example:8064", "http://rebound.example:8064", false),
            ("192.0.2.1:9", "127.0.0.1:8064", "http://127.0.0.1:8064", false),
        ] {
            let headers =
                HeaderMap::from_iter([(HOST, host.parse().unwrap()), (ORIGIN, origin.parse().unwrap())]);
            assert_eq!(is_own_local_page(&headers, peer.parse().unwrap()), trusted, "{peer} {host} {origin}");
        }
    }
}
