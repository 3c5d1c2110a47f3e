//! Lets a web app on another origin use the token. Without it, such an app learns only that it is wrong.

use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_MAX_AGE,
    ACCESS_CONTROL_REQUEST_METHOD,
};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::App;

/// Pairing is not among them, as it takes no token.
const ROUTES: [&str; 6] = ["command", "load", "clock", "games", "control", "amendment"];

const PREFLIGHT: [(HeaderName, &str); 4] = [
    (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type, idempotency-key, idempotency-withdraw"),
    (HeaderName::from_static("access-control-allow-private-network"), "true"),
    // So that a command seldom costs two round trips.
    (ACCESS_CONTROL_MAX_AGE, "7200"),
];

pub async fn allow_with_token(State(app): State<App>, request: Request, next: Next) -> Response {
    let route = request.uri().path().strip_prefix("/api/v1/").and_then(|rest| rest.split('/').next());
    if !route.is_some_and(|route| ROUTES.contains(&route)) {
        return next.run(request).await;
    }
    if request.method() == Method::OPTIONS && request.headers().contains_key(ACCESS_CONTROL_REQUEST_METHOD) {
        return (StatusCode::NO_CONTENT, PREFLIGHT).into_response();
    }
    let has_token = app.tokens.authorize(request.headers());
    let mut response = next.run(request).await;
    if has_token || response.status() == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    response
}
