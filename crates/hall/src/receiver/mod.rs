//! Hears clocks by Bluetooth and on the network, and carries requests to them. A hall has one, and so has each relay.

mod bluetooth;
mod commands;
mod demo;
mod duplicates;
mod http_commands;
mod network;
mod warning;

use std::sync::Arc;
use std::time::Duration;

use flagfall_moves::MoveTime;
use flagfall_protocol::{Color, PressTime};
use flagfall_serve::Tasks;
use http::Uri;

use self::bluetooth::Bluetooth;
use self::demo::Demo;
use self::network::{Found, Network};
use crate::report::{ClockReport, Transport};
use crate::request::{Answer, ClockRequest, RequestError};

/// A clock with nothing new is reported again this often, to show that it is still there.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub enum ReceiverEvent {
    Heard(Box<ClockReport>),
    /// The connection to the clock with this id has ended.
    Lost(String),
    /// Why Bluetooth, mDNS or an address cannot be used, or `None` when it can again.
    Trouble(String, Option<String>),
}

/// Must not block.
type Listener = Arc<dyn Fn(ReceiverEvent) + Send + Sync>;

#[derive(Clone, Debug, Default)]
pub struct ReceiverSettings {
    pub bluetooth: bool,
    pub adapter: Option<String>,
    pub mdns: bool,
    pub addresses: Vec<Uri>,
    /// How many clocks to simulate.
    pub demo: u16,
}

pub struct Receiver {
    bluetooth: Arc<Bluetooth>,
    network: Arc<Network>,
    demo: Arc<Demo>,
}

impl Receiver {
    pub fn start(
        settings: ReceiverSettings,
        tasks: &Tasks,
        listener: impl Fn(ReceiverEvent) + Send + Sync + 'static,
    ) -> Self {
        let listener: Listener = Arc::new(move |event| match event {
            ReceiverEvent::Heard(report) if !report.is_valid() => {}
            event => listener(event),
        });
        let receiver = Self {
            bluetooth: Arc::new(Bluetooth::new(tasks.clone())),
            network: Arc::new(Network::new(listener.clone(), tasks.clone())),
            demo: Arc::new(Demo::new(settings.demo)),
        };
        if settings.bluetooth {
            tasks.spawn(receiver.bluetooth.clone().listen(settings.adapter, listener.clone()));
        }
        if settings.mdns {
            tasks.spawn(receiver.network.clone().browse());
        }
        if settings.demo > 0 {
            tasks.spawn(receiver.demo.clone().play(listener));
        }
        for address in settings.addresses {
            receiver.follow(address);
        }
        receiver
    }

    pub fn follow(&self, address: Uri) {
        self.network.follow(address.to_string(), vec![address], Found::ByAddress);
    }

    pub fn stop_following(&self, address: &Uri) {
        self.network.forget(&address.to_string());
    }

    /// The answer to [`ClockRequest::Time`].
    pub async fn time_ms(&self, id: &str) -> Result<u64, RequestError> {
        match self.network.timed(id) {
            Some(clock) => Ok(clock.time_ms().await?),
            None => Ok(flagfall_serve::time::now_ms()),
        }
    }

    pub async fn run(&self, id: &str, request: ClockRequest) -> Answer {
        let no_id = || RequestError::failed("that is not a clock's id");
        match Transport::split(id) {
            (Transport::Bluetooth, address) => {
                self.bluetooth.run(address.parse().map_err(|_| no_id())?, request).await
            }
            (Transport::Simulated, number) => self.demo.run(number.parse().map_err(|_| no_id())?, request),
            (Transport::Network, id) => self.network.run(id, request).await,
        }
    }
}

fn move_time(&PressTime { color, used_ms, remaining_ms, .. }: &PressTime) -> MoveTime {
    MoveTime { by_black: color == Color::Black, used_ms, remaining_ms }
}
