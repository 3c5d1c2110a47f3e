//! What a clock is called, and what tells it from every other.

use std::fs;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;

use super::{App, has_token};
use crate::wire::Identity;

pub struct Names {
    pub id: String,
    pub name: String,
    instance: u32,
}

impl Names {
    /// The id comes from the board and not from its card, because a club copies one card for all its clocks.
    pub fn new(name: Option<String>, port: u16) -> Self {
        let host = nix::unistd::gethostname().unwrap_or_default();
        let host = host.to_string_lossy().split('.').next().unwrap_or_default().to_owned();
        let board = hardware_address().unwrap_or_else(|| host.clone());
        let board: String = board.chars().filter(char::is_ascii_alphanumeric).collect();
        Self { id: format!("{board}-{port}"), name: name.unwrap_or(host), instance: fastrand::u32(..) }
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

pub(super) async fn introduce(State(app): State<App>, headers: HeaderMap) -> Json<Identity> {
    Json(Identity {
        id: app.names.id.clone(),
        instance: app.names.instance,
        name: app.names.name.clone(),
        bluetooth: app
            .clock
            .current()
            .bluetooth_address()
            .map(|address| address.map(|byte| format!("{byte:02X}")).join(":")),
        authorized: has_token(&headers, &app.token),
    })
}
