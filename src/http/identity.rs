//! What a clock is called, and what tells it from every other.

use std::fs;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use flagfall_protocol::Identity;
use flagfall_serve::http::has_token;

use super::App;

pub struct Names {
    pub id: String,
    pub name: String,
    instance: u32,
}

impl Names {
    /// The id comes from the computer and not from its card, because a club copies one card for all its clocks.
    pub fn new(name: Option<String>, port: u16) -> Self {
        let host = nix::unistd::gethostname().unwrap_or_default();
        let host = host.to_string_lossy().split('.').next().unwrap_or_default().to_owned();
        let computer = hardware_address().unwrap_or_else(|| host.clone());
        let computer: String = computer.chars().filter(char::is_ascii_alphanumeric).collect();
        Self { id: format!("{computer}-{port}"), name: name.unwrap_or(host), instance: fastrand::u32(..) }
    }
}

/// That of the first network device that has one of its own.
fn hardware_address() -> Option<String> {
    let address = |interface: fs::DirEntry| {
        let read = |file| fs::read_to_string(interface.path().join(file)).ok();
        let is_permanent =
            interface.path().join("device").exists() && read("addr_assign_type")?.trim() == "0";
        Some((interface.file_name(), read("address").filter(|_| is_permanent)?))
    };
    fs::read_dir("/sys/class/net").ok()?.flatten().filter_map(address).min().map(|(_, address)| address)
}

/// Who the clock is
#[utoipa::path(
    get, path = "/api/v1/clock", security((), ("token" = [])),
    responses((status = OK, description = "Its id and name", body = Identity)),
)]
pub(super) async fn introduce(State(app): State<App>, headers: HeaderMap) -> Json<Identity> {
    let address = app.clock.current().bluetooth_address();
    let mut identity = Identity::default();
    (identity.id, identity.name) = (app.names.id.clone(), app.names.name.clone());
    identity.instance = app.names.instance;
    identity.bluetooth = address.map(|address| address.map(|byte| format!("{byte:02X}")).join(":"));
    identity.authorized = has_token(&headers, &app.token);
    Json(identity)
}
