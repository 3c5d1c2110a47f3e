//! HTTP: the API of `docs/http.md`, and the page.

mod access;
mod api;
mod page;
mod socket;
mod token;

use std::net::SocketAddr;

pub use access::is_loopback_host;
use axum::Router;
use axum::serve::ListenerExt;
pub use token::Token;
use tokio::net::TcpListener;

use crate::daemon::Handle;

#[derive(Clone)]
struct App {
    clock: Handle,
    token: Token,
}

/// Serves until dropped.
pub async fn serve(listener: TcpListener, clock: Handle, token: Token) {
    let routes = Router::new().merge(api::routes()).merge(page::routes()).with_state(App { clock, token });
    // Without this, a state sent just after another would wait for the first to be acknowledged.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    // It retries every error of `accept`, and so never returns.
    axum::serve(listener, routes.into_make_service_with_connect_info::<SocketAddr>()).await.ok();
}
