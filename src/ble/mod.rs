//! Publishes the clock over Bluetooth LE, through BlueZ, whenever there is an adapter to do it with.

mod gatt;

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use bluer::adv::{Advertisement, AdvertisementHandle};
use bluer::gatt::local::ApplicationHandle;
use bluer::{Adapter, Address, Session, SessionEvent};
use futures_util::StreamExt;

use crate::daemon::Handle;
use crate::panel::Fault;

/// Every clock's name starts with this, which is how clients find them.
const NAME_PREFIX: &str = "Flagfall ";
/// What a scan response leaves for the rest of the name, in bytes.
pub const LONGEST_NAME: usize = 29 - NAME_PREFIX.len();
const RETRY_AFTER: Duration = Duration::from_secs(2);
const LONGEST_PATIENCE: Duration = Duration::from_mins(5);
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
        let Err(error) = use_bus(&clock, &settings).await;
        unavailable(&clock, &error);
        tokio::time::sleep(RETRY_AFTER).await;
    }
}

/// Keeps one session for as long as the bus lives, because bluer never closes a session's connection.
async fn use_bus(clock: &Handle, settings: &Settings) -> Result<Infallible> {
    // Nor does it tell when the bus has gone, so a connection of our own keeps watch.
    let (lost, _watcher) = dbus_tokio::connection::new_system_sync().context("no system D-Bus")?;
    let session = Session::new().await.context("no system D-Bus")?;
    tokio::select! {
        error = lost => Err(anyhow!("the system D-Bus has gone: {error}")),
        failure = follow_adapters(clock, settings, &session) => failure,
    }
}

async fn follow_adapters(clock: &Handle, settings: &Settings, session: &Session) -> Result<Infallible> {
    let mut events = pin!(session.events().await?);
    let mut patience = RETRY_AFTER;
    loop {
        let adapter = match find_adapter(session, settings).await {
            Ok(adapter) => adapter,
            Err(why) => {
                unavailable(clock, &why);
                events.next().await.context("bluer has stopped")?;
                continue;
            }
        };
        match publish(clock, settings, &adapter).await {
            Ok(_registered) => {
                patience = RETRY_AFTER;
                clock.report(Fault::Bluetooth, false);
                // bluetoothd signals nothing when it dies, and only that the adapter is added when it is back.
                loop {
                    match events.next().await.context("bluer has stopped")? {
                        SessionEvent::AdapterAdded(name) | SessionEvent::AdapterRemoved(name)
                            if name == adapter.name() =>
                        {
                            break;
                        }
                        _ => {}
                    }
                }
            }
            Err(why) => {
                unavailable(clock, &why);
                tokio::time::timeout(patience, events.next()).await.ok();
                // bluer leaves a little behind with each failed registration, so they grow rarer.
                if adapter.is_powered().await.unwrap_or(false) {
                    patience = (patience * 2).min(LONGEST_PATIENCE);
                }
            }
        }
    }
}

fn unavailable(clock: &Handle, why: &anyhow::Error) {
    if clock.report(Fault::Bluetooth, true) {
        tracing::warn!("running without Bluetooth until it appears: {why:#}");
    }
}

/// The clock stays on the air until the handles are dropped.
async fn publish(
    clock: &Handle,
    settings: &Settings,
    adapter: &Adapter,
) -> Result<(ApplicationHandle, AdvertisementHandle)> {
    if !adapter.is_powered().await? {
        // A simulated clock is a guest on somebody's computer.
        if clock.is_simulated() {
            bail!("{} is switched off", adapter.name());
        }
        adapter.set_powered(true).await.context("cannot switch the adapter on (is it blocked by rfkill?)")?;
    }
    let address = adapter.address().await?;
    let name = full_name(settings, address);
    let application = adapter.serve_gatt_application(gatt::application(clock, address)).await?;
    let advertisement = adapter.advertise(advertisement(&name)).await.context("cannot advertise")?;
    tracing::info!("on Bluetooth as {name:?} ({}, {address})", adapter.name());
    Ok((application, advertisement))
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
