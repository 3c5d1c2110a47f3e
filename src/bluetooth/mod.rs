//! Publishes the clock over Bluetooth LE, through BlueZ, whenever there is an adapter to do it with.

mod adapter;
mod advertiser;
mod commands;
mod gatt;
mod network;
mod pairing;
mod per_client;

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bluer::{Adapter, Address, Session, SessionEvent};
use flagfall_panel::{Name, Panel};
use flagfall_protocol::Fault;
use flagfall_protocol::bluetooth::NAME_PREFIX;
use futures_util::{Stream, StreamExt};

use self::advertiser::Advertiser;
use self::commands::CommandHandler;
pub use self::network::NetworkAccess;
use crate::computer::with_system_bus;
use crate::owner::Handle;

const RETRY_AFTER: Duration = Duration::from_secs(2);
const LONGEST_PATIENCE: Duration = Duration::from_mins(5);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BluetoothSettings {
    /// Such as `hci0`. By default, the first.
    pub adapter: Option<String>,
}

fn full_name(name: Option<&Name>, address: Address) -> String {
    format!("{NAME_PREFIX}{}", Panel::name_on_bluetooth(name, address.0))
}

/// What outlives any one adapter, bluetoothd or bus.
struct Service {
    clock: Handle,
    settings: BluetoothSettings,
    commands: Arc<CommandHandler>,
    /// The panel's count of requests to clear the bonds, when they were last cleared.
    forgotten: u32,
}

/// Runs until dropped. A failure is logged once and shown as a fault; the clock goes on.
pub async fn serve(clock: Handle, settings: BluetoothSettings, network: NetworkAccess) {
    let mut service = Service {
        commands: Arc::new(CommandHandler::new(clock.clone(), network)),
        clock,
        settings,
        forgotten: 0,
    };
    loop {
        let Err(error) = service.use_bus().await;
        service.unavailable(&error);
        tokio::time::sleep(RETRY_AFTER).await;
    }
}

impl Service {
    fn unavailable(&self, why: &anyhow::Error) {
        // With the radios off, it is meant to be.
        if self.clock.report(Fault::Bluetooth, self.clock.current().radios_are_on())
            && self.clock.current().radios_are_on()
        {
            tracing::warn!("running without Bluetooth until it appears: {why:#}");
        }
    }

    /// Keeps one session for as long as the bus lives, because bluer never closes a session's connection.
    async fn use_bus(&mut self) -> Result<Infallible> {
        // Nor does it tell when the bus has gone, so the advertiser's connection keeps watch.
        let (lost, connection) = dbus_tokio::connection::new_system_sync().context("no system D-Bus")?;
        let advertiser = Advertiser::new(connection);
        let session = Session::new().await.context("no system D-Bus")?;
        tokio::select! {
            error = lost => Err(anyhow!("the system D-Bus has gone: {error}")),
            failure = self.follow_adapters(&session, &advertiser) => failure,
        }
    }

    async fn follow_adapters(&mut self, session: &Session, advertiser: &Advertiser) -> Result<Infallible> {
        let mut events = pin!(session.events().await?);
        let mut patience = RETRY_AFTER;
        loop {
            let adapter = match find_adapter(session, self.settings.adapter.as_deref()).await {
                Ok(adapter) => adapter,
                Err(why) => {
                    self.unavailable(&why);
                    events.next().await.context("bluer has stopped")?;
                    continue;
                }
            };
            let failure = tokio::select! {
                () = comes_or_goes(&mut events, adapter.name()) => None,
                outcome = self.run_adapter(session, &adapter, advertiser) => outcome.err(),
            };
            advertiser.withdraw().await;
            if let Some(why) = failure {
                self.unavailable(&why);
                // bluer keeps a little from each application that BlueZ turns down, so the tries grow rarer.
                tokio::time::timeout(patience, events.next()).await.ok();
                patience = (patience * 2).min(LONGEST_PATIENCE);
            } else {
                patience = RETRY_AFTER;
            }
        }
    }
}

/// bluetoothd signals nothing when it dies, and only that the adapter is added when it is back.
async fn comes_or_goes(events: &mut (impl Stream<Item = SessionEvent> + Unpin), adapter: &str) {
    while let Some(SessionEvent::AdapterAdded(name) | SessionEvent::AdapterRemoved(name)) =
        events.next().await
    {
        if name == adapter {
            return;
        }
    }
}

pub async fn find_adapter(session: &Session, wanted: Option<&str>) -> Result<Adapter> {
    let names = session.adapter_names().await.context("bluetoothd is not running")?;
    let name = names.iter().filter(|&name| wanted.is_none_or(|wanted| wanted == name)).min();
    Ok(session.adapter(name.with_context(|| format!("there is no {}", wanted.unwrap_or("adapter")))?)?)
}

/// Registers an advertisement as the clock does, and withdraws it.
pub async fn try_advertising(adapter: &Adapter, name: Option<&Name>) -> Result<()> {
    /// The top bit of the third byte tells every client to ignore it.
    const NO_GAME: [u8; 10] = [0, 0, 0x80, 0, 0, 0, 0, 0, 0, 0];
    let name = full_name(name, adapter.address().await?);
    with_system_bus(|bus| async {
        let advertiser = Advertiser::new(bus);
        advertiser.show(adapter.name(), &name, NO_GAME).await?;
        advertiser.withdraw().await;
        Ok(())
    })
    .await
}
