//! The computer that a clock runs on: its names and addresses, its Wi-Fi, and its power.

mod names;
mod power;
mod wifi;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use dbus::nonblock::SyncConnection;

pub use self::names::{hardware_address, host_name, report_address};
pub use self::power::switch_off_when_asked;
pub use self::wifi::join_wifi;

/// polkit, which decides whether the clock may, is started by the first such call.
const CALL_WITHIN: Duration = Duration::from_secs(10);

/// Lends `work` a connection of its own to the system's D-Bus.
pub async fn with_system_bus<T, Work: Future<Output = Result<T>>>(
    work: impl FnOnce(Arc<SyncConnection>) -> Work,
) -> Result<T> {
    let (lost, connection) = dbus_tokio::connection::new_system_sync().context("no system D-Bus")?;
    tokio::select! {
        error = lost => Err(anyhow!("the system D-Bus has gone: {error}")),
        outcome = work(connection) => outcome,
    }
}
