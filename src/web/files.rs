//! Serves files that are built into the binary.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::routing::get;

/// No other site may frame such a page, where it could lure a click onto a button.
pub const PRIVATE_PAGE: &str =
    "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

/// Each named file of `src/web/page`, with its content.
macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/page/", $name)))),*]
    };
}
pub(crate) use embed;

/// A page is served at its folder's name: `overlay/index.html` at `/overlay`. The one named `home` is at `/`.
pub fn file_routes<S: Clone + Send + Sync + 'static>(
    files: &'static [(&'static str, &'static str)],
    home: &str,
    policy: &'static str,
) -> Router<S> {
    files.iter().fold(Router::new(), |routes, &(name, content)| {
        let (path, kind) = match name.rsplit_once('.') {
            Some((_, "html")) if name == home => ("", "text/html; charset=utf-8"),
            Some((page, "html")) => (page.trim_end_matches("/index"), "text/html; charset=utf-8"),
            Some((_, "css")) => (name, "text/css"),
            Some((_, "svg")) => (name, "image/svg+xml"),
            _ => (name, "text/javascript"),
        };
        let headers = [
            (CONTENT_TYPE, kind),
            (CONTENT_SECURITY_POLICY, policy),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (CACHE_CONTROL, "no-cache"),
        ];
        routes.route(&format!("/{path}"), get(async move || (headers, content)))
    })
}
