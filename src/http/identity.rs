//! What a clock is called, and what tells it from every other.

use std::sync::OnceLock;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use flagfall_protocol::{Code, Identity};
use flagfall_serve::http::ApiError;

use super::App;
use crate::computer::{hardware_address, host_name};

pub struct Ids {
    port: u16,
    instance: u32,
    /// Found when it is first asked for, because the clock starts before a Pi's Wi-Fi device exists.
    hardware_address: OnceLock<String>,
}

impl Ids {
    pub fn new(port: u16) -> Self {
        Self { port, instance: fastrand::u32(..), hardware_address: OnceLock::new() }
    }

    /// It comes from the computer and not from its card, because a club copies one card for all its clocks.
    fn id(&self) -> String {
        let found = || hardware_address().map(|address| self.hardware_address.get_or_init(|| address));
        let computer = self.hardware_address.get().or_else(found).cloned().unwrap_or_else(host_name);
        let computer: String = computer.chars().filter(char::is_ascii_alphanumeric).collect();
        format!("{computer}-{}", self.port)
    }
}

fn identity(app: &App, headers: &HeaderMap) -> Identity {
    let (panel, mut identity) = (app.clock.current(), Identity::default());
    (identity.id, identity.instance) = (app.ids.id(), app.ids.instance);
    panel.name_on_network().clone_into(&mut identity.name);
    identity.version = Some(env!("CARGO_PKG_VERSION").into());
    identity.bluetooth =
        panel.bluetooth_address().map(|address| address.map(|byte| format!("{byte:02X}")).join(":"));
    identity.authorized = app.tokens.authorize(headers);
    identity
}

/// Who the clock is
#[utoipa::path(
    get, path = "/api/v1/clock", security((), ("token" = [])),
    responses((status = OK, description = "Its id and name", body = Identity)),
)]
pub(super) async fn introduce(State(app): State<App>, headers: HeaderMap) -> Json<Identity> {
    Json(identity(&app, &headers))
}

/// Flash the display for ten seconds
///
/// It needs no token, as it is for finding a clock before pairing with it. It is refused during a game.
#[utoipa::path(
    post, path = "/api/v1/identify",
    responses((status = OK, description = "Who is flashing", body = Identity)),
)]
pub(super) async fn identify(State(app): State<App>, headers: HeaderMap) -> Result<Json<Identity>, ApiError> {
    let in_game = |_| ApiError::Refused(Code::Unfinished, "a clock does not flash during a game".into());
    app.clock.flash().map_err(in_game)?;
    Ok(Json(identity(&app, &headers)))
}
