//! HTTP: the API of `docs/http.md`, and the page.

mod access;
mod announce;
mod api;
mod body;
mod failure;
mod files;
mod games;
mod identity;
mod page;
pub mod server;
pub mod socket;
mod token;
mod viewers;
mod workshop;

use std::sync::Arc;

pub use access::{bearer, has_token, is_loopback_host};
pub use announce::announce;
pub use api::READABLE_ANYWHERE;
use axum::Router;
pub use body::{read_file, read_json, read_text};
pub use failure::Failure;
pub(crate) use files::embed;
pub use files::{PRIVATE_PAGE, file_routes};
pub use games::{Archive, MOST_LISTED};
pub use identity::Names;
pub use token::Token;

use self::workshop::Workshop;
use crate::daemon::Handle;

#[derive(Clone)]
struct App {
    clock: Handle,
    token: Token,
    names: Arc<Names>,
    archive: Arc<dyn Archive>,
    latest_text: Arc<viewers::LatestText>,
    /// Apart, so that the game on the clock can be fetched however the disk has stalled.
    from_memory: Workshop,
    from_disk: Workshop,
    loading: Workshop,
}

pub fn routes(clock: Handle, token: Token, names: Names, archive: impl Archive) -> Router {
    let app = App {
        clock,
        token,
        names: Arc::new(names),
        archive: Arc::new(archive),
        latest_text: Arc::default(),
        from_memory: Workshop::new(2),
        from_disk: Workshop::new(2),
        loading: Workshop::new(1),
    };
    Router::new().merge(api::routes()).merge(games::routes()).merge(page::routes()).with_state(app)
}
