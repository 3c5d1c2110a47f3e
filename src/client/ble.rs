//! Clocks over Bluetooth LE, as a central.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bluer::agent::{Agent, ReqError};
use bluer::gatt::WriteOp;
use bluer::gatt::remote::{Characteristic, CharacteristicWriteRequest};
use bluer::{Adapter, AdapterEvent, Address, Device, DiscoveryFilter, DiscoveryTransport, Session, Uuid};
use futures_util::{FutureExt, Stream, StreamExt, TryFutureExt};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::Message;
use crate::wire::Live;
use crate::wire::bluetooth::advertisement::{self, Heard};
use crate::wire::bluetooth::command::{Request, read_reply};
use crate::wire::bluetooth::{self as wire, NAME_PREFIX, history, state};

const FIND_WITHIN: Duration = Duration::from_secs(20);
const CONNECT_WITHIN: Duration = Duration::from_secs(30);
const CONNECTION_TRIES: u32 = 5;
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// A clock that restarts leaves the link up and its subscribers with nothing, so silence is checked.
const CHECK_AFTER: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, serde::Serialize)]
pub struct Sighting {
    pub name: String,
    pub address: String,
    #[serde(flatten)]
    pub heard: Heard,
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// In dBm.
    #[serde(skip)]
    pub signal: i16,
}

#[derive(Clone)]
pub struct Radio {
    session: Session,
    adapter: Adapter,
}

impl Radio {
    pub async fn open(adapter: Option<&str>) -> Result<Self> {
        Self::open_in(Session::new().await.context("Bluetooth needs the system D-Bus")?, adapter).await
    }

    pub async fn open_in(session: Session, adapter: Option<&str>) -> Result<Self> {
        let adapter = match adapter {
            Some(name) => session.adapter(name)?,
            None => {
                session.default_adapter().await.context("there is no Bluetooth adapter, or no bluetoothd")?
            }
        };
        if !adapter
            .is_powered()
            .await
            .with_context(|| format!("there is no Bluetooth adapter {}", adapter.name()))?
        {
            bail!("{} is switched off: try `bluetoothctl power on`", adapter.name());
        }
        let filter = DiscoveryFilter {
            transport: DiscoveryTransport::Le,
            duplicate_data: true,
            ..DiscoveryFilter::default()
        };
        adapter.set_discovery_filter(filter).await?;
        Ok(Self { session, adapter })
    }

    /// The clocks heard within `time`, each as it was last heard.
    pub async fn scan(&self, time: Duration) -> Result<Vec<Sighting>> {
        let mut seen = BTreeMap::new();
        let sightings = self.sightings().await?.take_until(tokio::time::sleep(time));
        seen.extend(sightings.collect::<Vec<_>>().await);
        let mut clocks: Vec<_> = seen.into_values().collect();
        clocks.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(clocks)
    }

    /// False too once bluetoothd has died, which it does without a word.
    pub async fn is_scanning(&self) -> bool {
        self.adapter.is_discovering().await.unwrap_or(false)
    }

    pub async fn is_paired(&self, address: Address) -> bool {
        async { self.adapter.device(address)?.is_paired().await }.await.unwrap_or(false)
    }

    pub async fn disconnect(&self, address: Address) {
        async { self.adapter.device(address)?.disconnect().await }.await.ok();
    }

    pub async fn forget(&self, address: Address) -> Result<()> {
        Ok(self.adapter.remove_device(address).await?)
    }

    pub async fn sightings(&self) -> Result<impl Stream<Item = (Address, Sighting)>> {
        let events = self.adapter.discover_devices_with_changes().await.context("cannot scan")?;
        Ok(events.filter_map(async |event| {
            let AdapterEvent::DeviceAdded(address) = event else { return None };
            let device = self.adapter.device(address).ok()?;
            // Without a signal strength it is only in BlueZ's memory.
            let signal = device.rssi().await.ok()??;
            let data = device.service_data().await.ok()??.remove(&Uuid::from_u128(wire::SERVICE))?;
            let name = device.name().await.ok()?.unwrap_or_default();
            Some((
                address,
                Sighting {
                    name,
                    address: address.to_string(),
                    heard: advertisement::decode(&data)?,
                    bytes: data,
                    signal,
                },
            ))
        }))
    }

    pub async fn find(&self, wanted: &str) -> Result<Address> {
        let matches = |clock: &Sighting| {
            let short = clock.name.strip_prefix(NAME_PREFIX).unwrap_or_default();
            [&clock.name, short, &clock.address]
                .iter()
                .any(|name| name.to_lowercase() == wanted.to_lowercase())
        };
        let mut sightings =
            pin!(self.sightings().await?.filter(|(_, clock)| std::future::ready(matches(clock))));
        let found = timeout(FIND_WITHIN, sightings.next()).await.ok().flatten();
        let (address, _) =
            found.with_context(|| format!("no clock named {wanted:?} is in range; try `flagfall scan`"))?;
        Ok(address)
    }

    pub async fn connect(&self, name: &str) -> Result<Clock> {
        self.connect_to(self.find(name).await?, CONNECT_WITHIN).await
    }

    pub async fn connect_to(&self, address: Address, within: Duration) -> Result<Clock> {
        let device = self.adapter.device(address)?;
        let was_connected = device.is_connected().await?;
        let discover = async {
            // While BlueZ is closing the connection before, it turns one down, or grants it and then drops it.
            let mut tries = 1;
            let services = loop {
                match device.connect().and_then(|()| device.services()).await {
                    Ok(services) => break services,
                    Err(error) => ensure!(tries < CONNECTION_TRIES, error),
                }
                tries += 1;
                tokio::time::sleep(RETRY_AFTER).await;
            };
            let mut characteristics = BTreeMap::new();
            for service in services {
                for characteristic in service.characteristics().await? {
                    characteristics.insert(characteristic.uuid().await?.as_u128(), characteristic);
                }
            }
            anyhow::Ok(characteristics)
        };
        let failed = || format!("cannot connect to the clock at {address}");
        let found =
            timeout(within, discover).await.with_context(failed).and_then(|found| found.with_context(failed));
        let mut clock = Clock { device, characteristics: BTreeMap::new(), was_connected };
        match found {
            Ok(characteristics) => clock.characteristics = characteristics,
            Err(error) => {
                clock.close().await;
                return Err(error);
            }
        }
        Ok(clock)
    }

    /// Pairs unless already paired. `passkey` asks the user for the digits on the clock.
    pub async fn pair<Digits: Future<Output = Option<u32>> + Send + 'static>(
        &self,
        address: Address,
        passkey: impl Fn() -> Digits + Send + Sync + 'static,
    ) -> Result<()> {
        let device = self.adapter.device(address)?;
        if device.is_paired().await? {
            return Ok(());
        }
        let ask = move |_| passkey().map(|key| key.ok_or(ReqError::Canceled)).boxed();
        let agent = Agent { request_passkey: Some(Box::new(ask)), ..Agent::default() };
        let _agent = self.session.register_agent(agent).await?;
        device.pair().await.context(
            "cannot pair. Between games, hold ok and tap power on the clock, then tap ok, and try again within a minute",
        )
    }
}

pub struct Clock {
    device: Device,
    characteristics: BTreeMap<u128, Characteristic>,
    /// By another program, whose link must be left alone.
    was_connected: bool,
}

impl Clock {
    fn characteristic(&self, uuid: u128) -> Result<&Characteristic> {
        self.characteristics.get(&uuid).context("the device does not offer a clock's service")
    }

    async fn read(&self, uuid: u128) -> Result<Vec<u8>> {
        self.characteristic(uuid)?.read().await.context("the clock has stopped answering")
    }

    async fn control(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read(wire::CONTROL).await?).into_owned())
    }

    pub async fn state(&self) -> Result<Live> {
        let control = self.control().await?;
        decoded(&self.read(wire::STATE).await?, control)
    }

    pub fn address(&self) -> Address {
        self.device.address()
    }

    /// An empty command changes nothing, but only a paired client gets as far as being told so.
    pub async fn takes_commands(&self) -> bool {
        self.exchange(&Request { id: fastrand::u32(..), game: 0, text: String::new() }).await.is_ok()
    }

    pub async fn game(&self) -> Result<u16> {
        state::game_id(&self.read(wire::GAME).await?).context("the clock names no game")
    }

    /// The newest page, and then each time the one before.
    pub async fn history_page(&self) -> Result<history::Page> {
        history::decode(&self.read(wire::HISTORY).await?).context("the clock's history is cut short")
    }

    /// Sends a command for the game that is on the clock now.
    pub async fn command(&self, text: &str) -> Result<()> {
        self.command_in(self.game().await?, text).await
    }

    pub async fn command_in(&self, game: u16, text: &str) -> Result<()> {
        let request = Request { id: getrandom::u32()?, game, text: text.to_owned() };
        // The clock applies a request once however often it comes, so a doubtful one is simply sent again.
        let reply = match self.exchange(&request).await {
            Ok(reply) => reply,
            Err(_) => self.exchange(&request).await?,
        };
        reply.map_err(|reason| anyhow!("refused: {reason}"))
    }

    async fn exchange(&self, request: &Request) -> Result<Result<(), String>> {
        let with_response = CharacteristicWriteRequest { op_type: WriteOp::Request, ..Default::default() };
        for write in request.writes() {
            self.characteristic(wire::COMMAND)?.write_ext(&write, &with_response).await.with_context(|| {
                let address = self.device.address();
                format!("cannot write to the clock. If it has forgotten this computer: bluetoothctl remove {address}")
            })?;
        }
        let reply = self.read(wire::COMMAND).await.ok().and_then(|reply| read_reply(request.id, &reply));
        reply.context("the clock did not reply, so check whether the command took effect")
    }

    /// Passes on each state until the connection is lost.
    pub async fn follow(&self, messages: &mpsc::Sender<Message>) -> Result<Infallible> {
        let mut notifications = pin!(self.characteristic(wire::STATE)?.notify().await?);
        let mut controls = pin!(self.characteristic(wire::CONTROL)?.notify().await?);
        let mut live = self.state().await?;
        loop {
            messages.send(live.clone().try_into()?).await.ok().context("nobody is watching")?;
            let sent = live.clone();
            while (live.seq, &live.control) == (sent.seq, &sent.control) {
                tokio::select! {
                    bytes = notifications.next() => {
                        let next = decoded(&bytes.context("the clock has disconnected")?, live.control.clone())?;
                        // A read may have overtaken it.
                        if next.seq.wrapping_sub(live.seq) % 256 < 128 {
                            live = next;
                        }
                    }
                    // BlueZ reports our own reads here too, and a notification may be cut short.
                    Some(start) = controls.next() => if start != live.control.as_bytes() {
                        live = self.state().await?;
                    },
                    () = tokio::time::sleep(CHECK_AFTER) => live = self.state().await?,
                }
            }
        }
    }

    /// An adapter holds only a few links, so none is left open.
    pub async fn close(self) {
        if !self.was_connected {
            self.device.disconnect().await.ok();
        }
    }
}

fn decoded(bytes: &[u8], control: String) -> Result<Live> {
    state::decode(bytes, control).context("the clock's state is of a version that this program does not know")
}
