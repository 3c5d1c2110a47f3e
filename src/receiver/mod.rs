//! Hears clocks on every road, and runs errands to them. A hall has one, and so has each relay.

mod bluetooth;
mod demo;
mod network;
mod orders;
mod twins;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use ureq::http::Uri;

use self::bluetooth::Bluetooth;
use self::demo::Demo;
use self::network::Network;
use crate::wire::{Answer, Errand, Report};

/// More than any hall has. Whatever is heard beyond these is ignored.
pub const MOST_CLOCKS: usize = 2000;
/// A clock with nothing new is reported again this often, to show that it is still there.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub enum Event {
    Heard(Box<Report>),
    /// The connection to the clock with this id has ended.
    Lost(String),
    /// Why a road or an address cannot be used, or `None` when it can again.
    Trouble(String, Option<String>),
}

/// Must not block.
type Listener = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Debug, Default)]
pub struct Settings {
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
    /// Its tasks run for as long as the runtime does.
    pub fn start(settings: Settings, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        let listener: Listener = Arc::new(move |event| match event {
            Event::Heard(report) if !report.is_sound() => {}
            event => listener(event),
        });
        let receiver = Self {
            bluetooth: Arc::default(),
            network: Arc::new(Network::new(listener.clone())),
            demo: Arc::new(Demo::new(settings.demo)),
        };
        if settings.bluetooth {
            tokio::spawn(receiver.bluetooth.clone().listen(settings.adapter, listener.clone()));
        }
        if settings.mdns {
            tokio::spawn(receiver.network.clone().browse());
        }
        if settings.demo > 0 {
            tokio::spawn(receiver.demo.clone().play(listener));
        }
        for address in settings.addresses {
            receiver.follow(address);
        }
        receiver
    }

    pub fn follow(&self, address: Uri) {
        self.network.follow(address.to_string(), vec![address]);
    }

    pub fn stop_following(&self, address: &Uri) {
        self.network.forget(&address.to_string());
    }

    pub async fn run(&self, id: &str, errand: Errand) -> Answer {
        let outcome: Result<_> = async {
            match id.split_once(':').context("that is not a clock's id")? {
                ("ble", address) => self.bluetooth.run(address.parse()?, errand).await,
                ("demo", number) => self.demo.run(number.parse()?, errand),
                _ => self.network.run(id, errand).await,
            }
        }
        .await;
        outcome.map_err(|error| format!("{error:#}"))
    }
}
