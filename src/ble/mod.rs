//! Publishes the clock over Bluetooth LE, through BlueZ, whenever there is an adapter to do it with.

mod gatt;

use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use bluer::adv::Advertisement;
use bluer::{Adapter, Address, Session, SessionEvent};
use futures_util::StreamExt;

use crate::daemon::Handle;
use crate::panel::Fault;

/// Every clock's name starts with this, which is how clients find them.
const NAME_PREFIX: &str = "Flagfall ";
/// What a scan response leaves for the rest of the name, in bytes.
pub const LONGEST_NAME: usize = 29 - NAME_PREFIX.len();
const RETRY_AFTER: Duration = Duration::from_secs(2);
/// Slow enough for a hundred clocks to share a room.
const ADVERTISING_INTERVAL: Duration = Duration::from_millis(320);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Follows the prefix. By default, the end of the adapter's address.
    pub name: Option<String>,
    /// Such as `hci0`. By default, the first.
    pub adapter: Option<String>,
}

/// Runs until dropped. A failure is logged once and shown as a fault; the clock goes on.
pub async fn serve(clock: Handle, settings: Settings) {
    loop {
        // A failed registration leaves objects published. They go with their session.
        if let Err(error) = run_session(&clock, &settings).await {
            unavailable(&clock, &error);
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }
}

fn unavailable(clock: &Handle, why: &anyhow::Error) {
    if clock.report(Fault::Bluetooth, true) {
        tracing::warn!("running without Bluetooth until it appears: {why:#}");
    }
}

/// Returns when it is time to register everything again.
async fn run_session(clock: &Handle, settings: &Settings) -> Result<()> {
    let session = Session::new().await.context("no system D-Bus")?;
    let mut events = pin!(session.events().await?);
    let adapter = loop {
        match find_adapter(&session, settings).await {
            Ok(adapter) => break adapter,
            Err(why) => unavailable(clock, &why),
        }
        events.next().await.context("the system D-Bus has gone")?;
    };
    if !adapter.is_powered().await? {
        // A simulated clock is a guest on somebody's computer.
        if clock.is_simulated() {
            bail!("{} is switched off", adapter.name());
        }
        adapter.set_powered(true).await.context("cannot switch the adapter on (is it blocked by rfkill?)")?;
    }
    let address = adapter.address().await?;
    let name = full_name(settings, address);
    let _application = adapter.serve_gatt_application(gatt::application(clock, address)).await?;
    let _advertisement = adapter.advertise(advertisement(&name)).await.context("cannot advertise")?;
    clock.report(Fault::Bluetooth, false);
    tracing::info!("on Bluetooth as {name:?} ({}, {address})", adapter.name());

    loop {
        match events.next().await.context("the system D-Bus has gone")? {
            // bluetoothd signals nothing when it dies, and only this when it is back.
            SessionEvent::AdapterAdded(added) if added == adapter.name() => return Ok(()),
            SessionEvent::AdapterRemoved(removed) if removed == adapter.name() => {
                unavailable(clock, &anyhow!("{removed} has gone"));
                return Ok(());
            }
            _ => {}
        }
    }
}

async fn find_adapter(session: &Session, settings: &Settings) -> Result<Adapter> {
    let names = session.adapter_names().await.context("bluetoothd is not running")?;
    let wanted = settings.adapter.as_ref();
    let name = names.iter().filter(|&name| wanted.is_none_or(|wanted| wanted == name)).min();
    let name = name.with_context(|| format!("there is no {}", wanted.map_or("adapter", String::as_str)))?;
    Ok(session.adapter(name)?)
}

fn full_name(settings: &Settings, Address([.., high, low]): Address) -> String {
    format!("{NAME_PREFIX}{}", settings.name.clone().unwrap_or_else(|| format!("{high:02X}{low:02X}")))
}

fn advertisement(name: &str) -> Advertisement {
    Advertisement {
        discoverable: Some(true),
        local_name: Some(name.to_owned()),
        min_interval: Some(ADVERTISING_INTERVAL),
        max_interval: Some(ADVERTISING_INTERVAL),
        ..Advertisement::default()
    }
}
