//! HTTP: the API of `docs/http.md`, and the page.

mod access;
mod announce;
mod api;
mod failure;
mod games;
mod page;
mod server;
mod socket;
mod token;
mod workshop;

use std::sync::Arc;

pub use access::is_loopback_host;
pub use announce::announce;
use axum::Router;
pub use games::{Archive, MOST_LISTED};
pub use token::Token;
use tokio::net::TcpListener;

use self::workshop::Workshop;
use crate::daemon::Handle;

#[derive(Clone)]
struct App {
    clock: Handle,
    token: Token,
    archive: Arc<dyn Archive>,
    /// Apart, so that the game on the clock can be fetched however the disk has stalled.
    from_memory: Workshop,
    from_disk: Workshop,
    loading: Workshop,
}

/// Serves until dropped.
pub async fn serve(listener: TcpListener, clock: Handle, token: Token, archive: impl Archive) {
    let app = App {
        clock,
        token,
        archive: Arc::new(archive),
        from_memory: Workshop::new(2),
        from_disk: Workshop::new(2),
        loading: Workshop::new(1),
    };
    let routes = Router::new().merge(api::routes()).merge(games::routes()).merge(page::routes());
    server::serve(listener, routes.with_state(app)).await;
}
