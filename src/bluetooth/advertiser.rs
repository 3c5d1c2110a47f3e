//! The advertisement, as a D-Bus object of our own.
//!
//! bluer's cannot change its data, so each second would mean a gap and a new registration, and one that
//! fails stays published for ever. This one is published once and changed in place.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use bluer::Uuid;
use dbus::Path;
use dbus::arg::{PropMap, Variant};
use dbus::channel::{MatchingReceiver, Sender};
use dbus::message::{MatchRule, SignalArgs};
use dbus::nonblock::stdintf::org_freedesktop_dbus::PropertiesPropertiesChanged;
use dbus::nonblock::{Proxy, SyncConnection};
use dbus_crossroads::Crossroads;
use flagfall_protocol::bluetooth::SERVICE;

const PATH: &str = "/org/flagfall/advertisement";
const INTERFACE: &str = "org.bluez.LEAdvertisement1";
const MANAGER: &str = "org.bluez.LEAdvertisingManager1";
const TIMEOUT: Duration = Duration::from_secs(5);
/// Slow enough for a hundred clocks to share a room. BlueZ makes it 318.75 ms, one of the intervals that Apple's
/// devices are tuned to find.
const INTERVAL_MS: u32 = 319;

#[derive(Default)]
struct Content {
    name: String,
    data: Vec<u8>,
    /// The adapter that has it.
    registered_with: Option<String>,
}

#[derive(Clone, Default)]
struct SharedContent(Arc<Mutex<Content>>);

impl SharedContent {
    fn lock(&self) -> MutexGuard<'_, Content> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn service_data(&self) -> HashMap<String, Variant<Vec<u8>>> {
        HashMap::from([(Uuid::from_u128(SERVICE).to_string(), Variant(self.lock().data.clone()))])
    }
}

pub struct Advertiser {
    connection: Arc<SyncConnection>,
    content: SharedContent,
}

impl Advertiser {
    pub fn new(connection: Arc<SyncConnection>) -> Self {
        let content = SharedContent::default();
        let mut objects = Crossroads::new();
        let interface = objects.register(INTERFACE, |interface| {
            interface.property("Type").get(|_, _| Ok("peripheral".to_owned()));
            interface.property("Discoverable").get(|_, _| Ok(true));
            interface.property("MinInterval").get(|_, _| Ok(INTERVAL_MS));
            interface.property("MaxInterval").get(|_, _| Ok(INTERVAL_MS));
            interface
                .property("LocalName")
                .get(|_, content: &mut SharedContent| Ok(content.lock().name.clone()));
            interface
                .property("ServiceData")
                .get(|_, content: &mut SharedContent| Ok(content.service_data()));
            interface.method("Release", (), (), |_, content: &mut SharedContent, ()| {
                content.lock().registered_with = None;
                Ok(())
            });
        });
        objects.insert(PATH, &[interface], content.clone());
        let objects = Mutex::new(objects);
        connection.start_receive(
            MatchRule::new_method_call(),
            Box::new(move |call, connection| {
                objects.lock().unwrap_or_else(PoisonError::into_inner).handle_message(call, connection).ok();
                true
            }),
        );
        Self { connection, content }
    }

    /// Puts `data` on the air, registering first if need be.
    pub async fn show(&self, adapter: &str, name: &str, data: [u8; 10]) -> Result<()> {
        // BlueZ reads the name only as it registers.
        if self.content.lock().name != name {
            self.withdraw().await;
        }
        let registered = {
            let mut content = self.content.lock();
            (content.name, content.data) = (name.to_owned(), data.into());
            content.registered_with.is_some()
        };
        if registered {
            let changed = PropertiesPropertiesChanged {
                interface_name: INTERFACE.to_owned(),
                changed_properties: PropMap::from([(
                    "ServiceData".into(),
                    Variant(Box::new(self.content.service_data()) as _),
                )]),
                invalidated_properties: Vec::new(),
            };
            return self
                .connection
                .send(changed.to_emit_message(&PATH.into()))
                .ok()
                .map(drop)
                .context("cannot advertise");
        }
        // Noted first, so that it is withdrawn even if this call is cancelled halfway.
        self.content.lock().registered_with = Some(adapter.to_owned());
        let outcome = self
            .manager(adapter)
            .method_call(MANAGER, "RegisterAdvertisement", (Path::from(PATH), PropMap::new()))
            .await;
        if outcome.is_err() {
            self.withdraw().await;
        }
        outcome.context("cannot advertise")
    }

    pub async fn withdraw(&self) {
        let adapter = self.content.lock().registered_with.take();
        if let Some(adapter) = adapter {
            // It fails when the adapter or bluetoothd has gone, and the advertisement with it.
            self.manager(&adapter)
                .method_call::<(), _, _, _>(MANAGER, "UnregisterAdvertisement", (Path::from(PATH),))
                .await
                .ok();
        }
    }

    fn manager(&self, adapter: &str) -> Proxy<'static, Arc<SyncConnection>> {
        Proxy::new("org.bluez", format!("/org/bluez/{adapter}"), TIMEOUT, self.connection.clone())
    }
}
