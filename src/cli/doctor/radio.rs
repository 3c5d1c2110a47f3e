//! Checks Bluetooth, from the kernel up.

use std::time::Duration;

use bluer::{ErrorKind, InternalErrorKind, Session};
use flagfall_panel::Name;
use flagfall_protocol::{Fault, StateExtras};

use super::Findings;
use crate::bluetooth::{self, BluetoothSettings};
use crate::config::Config;
use crate::hardware::{Block, bluetooth_block, may_switch_radios};
use crate::program::block_on;

const PATIENCE: Duration = Duration::from_secs(10);
const START_BLUETOOTHD: &str = "sudo apt install bluez && sudo systemctl enable --now bluetooth";
const UNBLOCK: &str = "sudo rfkill unblock bluetooth";

type Trouble = (String, &'static str);

/// `running` is the state of the clock, if it is running.
pub fn check(findings: &mut Findings, config: &Config, running: Option<&StateExtras>) {
    if running.is_some_and(|clock| clock.faults.contains(&Fault::Radios)) {
        let remedy = "`journalctl -u flagfall` tells why: either /dev/rfkill is not allowed, or a program keeps unblocking them";
        findings.fail("radios", "they are set to off, but are not blocked", remedy);
    }
    let Some(settings) = &config.bluetooth else {
        return findings.ok("bluetooth", "switched off in the config");
    };
    if running.map_or(config.panel.radios_off, |clock| !clock.radios) {
        return findings.ok("bluetooth", "not tried, as the radios are set to off");
    }

    let is_advertising = running.is_some_and(|clock| !clock.faults.contains(&Fault::Bluetooth));
    let finding = match bluetooth_block() {
        Some(Block::Hard) => Err((
            "it is blocked by a switch".into(),
            "turn the radio's switch on, or look in the firmware's settings",
        )),
        Some(Block::Soft) if running.is_none() && config.hardware.is_some() && may_switch_radios() => {
            let finding =
                "it is blocked by rfkill; the clock lifts that on starting, unless its radios are off";
            return findings.warn("bluetooth", finding, UNBLOCK);
        }
        Some(Block::Soft) => Err(("it is blocked by rfkill".into(), UNBLOCK)),
        None => block_on(async {
            Ok(tokio::time::timeout(PATIENCE, adapter(settings, config.panel.name.as_ref(), is_advertising))
                .await?)
        })
        .unwrap_or_else(|_| Err(("bluetoothd does not answer".into(), "sudo systemctl restart bluetooth"))),
    };
    match finding {
        Ok(finding) => findings.ok("bluetooth", finding),
        // A simulated clock does without.
        Err((finding, remedy)) if config.hardware.is_none() => findings.warn("bluetooth", finding, remedy),
        Err((finding, remedy)) => findings.fail("bluetooth", finding, remedy),
    }
}

async fn adapter(
    settings: &BluetoothSettings,
    clock: Option<&Name>,
    is_advertising: bool,
) -> Result<String, Trouble> {
    let session =
        Session::new().await.map_err(|_| ("the system D-Bus is not running".to_owned(), START_BLUETOOTHD))?;
    match session.adapter_names().await {
        Err(bluer::Error { kind: ErrorKind::Internal(InternalErrorKind::DBus(name)), .. })
            if name == "org.freedesktop.DBus.Error.AccessDenied" =>
        {
            return Err(("D-Bus denies access to bluetoothd".into(), "add the user to the group bluetooth"));
        }
        Err(_) => return Err(("bluetoothd is not running".into(), START_BLUETOOTHD)),
        Ok(_) => {}
    }
    let plug_in = "plug one in, remove disable-bt from config.txt, or set bluetooth.enabled = false";
    let adapter = bluetooth::find_adapter(&session, settings.adapter.as_deref())
        .await
        .map_err(|error| (error.to_string(), plug_in))?;
    let name = adapter.name();
    if !adapter.is_powered().await.unwrap_or(false) {
        return Ok(format!("{name} is switched off; a wired clock switches it on"));
    }
    // A second advertisement would take turns with that of a game in play.
    if is_advertising && adapter.active_advertising_instances().await.is_ok_and(|count| count > 0) {
        return Ok(format!("the clock is advertising on {name}"));
    }
    if adapter.supported_advertising_instances().await.is_err() {
        return Err((format!("{name} cannot advertise"), "use an adapter with Bluetooth 4.0 or later"));
    }
    let upgrade = "some versions of BlueZ and the kernel fail together: `sudo apt full-upgrade`, and reboot";
    match bluetooth::try_advertising(&adapter, clock).await {
        Ok(()) => Ok(format!("{name} is on, and has accepted an advertisement")),
        Err(error) => Err((format!("{name} {error:#}"), upgrade)),
    }
}
