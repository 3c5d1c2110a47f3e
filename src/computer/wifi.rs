//! Has NetworkManager join a Wi-Fi network, now and after every boot.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use dbus::Path;
use dbus::arg::{PropMap, RefArg, Variant};
use dbus::nonblock::stdintf::org_freedesktop_dbus::Properties;
use dbus::nonblock::{Proxy, SyncConnection};
use flagfall_protocol::bluetooth::WifiNetwork;

use super::{CALL_WITHIN, with_system_bus};

const SERVICE: &str = "org.freedesktop.NetworkManager";
const MANAGER: &str = "/org/freedesktop/NetworkManager";
/// Always the same, so that each network given replaces the one before.
const PROFILE: &str = "f1a60009-7c3b-4d52-9e81-5b0c2a64d8e7";
const WIFI_DEVICE: u32 = 2;
const NO_POWER_SAVING: u32 = 2;

/// Returns once the network is stored. It need not be in range.
pub async fn join_wifi(network: &WifiNetwork) -> Result<()> {
    with_system_bus(|bus| async move {
        let device = wifi_device(&bus).await?;
        let profile = store(&bus, network).await.context("NetworkManager did not take the network")?;
        let manager = object(&bus, MANAGER);
        // Raspberry Pi OS keeps Wi-Fi off until somebody sets it up.
        manager.set(SERVICE, "WirelessEnabled", true).await.context("cannot switch Wi-Fi on")?;
        // This leaves any other network. If the device is not ready for it, it joins by itself when it is.
        let any_access_point = Path::from("/");
        let joining = manager.method_call::<(Path,), _, _, _>(
            SERVICE,
            "ActivateConnection",
            (profile, device, any_access_point),
        );
        joining.await.ok();
        Ok(())
    })
    .await
}

fn object(bus: &Arc<SyncConnection>, path: impl Into<Path<'static>>) -> Proxy<'static, Arc<SyncConnection>> {
    Proxy::new(SERVICE, path, CALL_WITHIN, bus.clone())
}

async fn wifi_device(bus: &Arc<SyncConnection>) -> Result<Path<'static>> {
    let listing = object(bus, MANAGER).method_call(SERVICE, "GetDevices", ());
    let (devices,): (Vec<Path<'static>>,) =
        listing.await.context("its computer does not run NetworkManager")?;
    for device in devices {
        let kind =
            object(bus, device.clone()).get::<u32>("org.freedesktop.NetworkManager.Device", "DeviceType");
        if kind.await? == WIFI_DEVICE {
            return Ok(device);
        }
    }
    anyhow::bail!("its computer has no Wi-Fi")
}

async fn store(bus: &Arc<SyncConnection>, network: &WifiNetwork) -> Result<Path<'static>, dbus::Error> {
    const SETTINGS: &str = "org.freedesktop.NetworkManager.Settings";
    let settings = object(bus, "/org/freedesktop/NetworkManager/Settings");
    let found =
        settings.method_call::<(Path<'static>,), _, _, _>(SETTINGS, "GetConnectionByUuid", (PROFILE,));
    let Ok((earlier,)) = found.await else {
        let adding = settings.method_call(SETTINGS, "AddConnection", (profile(network),));
        return adding.await.map(|(path,)| path);
    };
    let interface = "org.freedesktop.NetworkManager.Settings.Connection";
    let updating = object(bus, earlier.clone()).method_call(interface, "Update", (profile(network),));
    updating.await.map(|()| earlier)
}

fn profile(network: &WifiNetwork) -> HashMap<&'static str, PropMap> {
    fn key(name: &str, value: impl RefArg + 'static) -> (String, Variant<Box<dyn RefArg>>) {
        (name.to_owned(), Variant(Box::new(value)))
    }
    let text = |name, value: &str| key(name, value.to_owned());
    let mut profile = HashMap::new();
    // With a limit, a few lost handshakes would make it wait for somebody to type the password again.
    let tries_for_ever = ["auth-retries", "autoconnect-retries"].map(|limit| key(limit, 0_i32));
    let connection = [text("id", "flagfall"), text("uuid", PROFILE), text("type", "802-11-wireless")];
    profile.insert("connection", connection.into_iter().chain(tries_for_ever).collect());
    let radio = [key("ssid", network.name().as_bytes().to_vec()), key("powersave", NO_POWER_SAVING)];
    profile.insert("802-11-wireless", radio.into());
    if let Some(password) = network.password() {
        profile
            .insert("802-11-wireless-security", [text("key-mgmt", "wpa-psk"), text("psk", password)].into());
    }
    profile
}
