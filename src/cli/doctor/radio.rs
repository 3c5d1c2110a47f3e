//! Checks Bluetooth, from the kernel up.

use std::time::Duration;

use bluer::{ErrorKind, InternalErrorKind, Session};

use super::Findings;
use crate::bluetooth;
use crate::config::Config;
use crate::hardware::{Block, bluetooth_block};
use crate::program::block_on;

/// Raspberry Pi kernels on which every advertisement is reported to be refused: raspberrypi/linux#7473.
const BAD_KERNELS: [&str; 2] = ["6.12.93", "6.18.34"];
const PATIENCE: Duration = Duration::from_secs(10);
const START_BLUETOOTHD: &str = "sudo apt install bluez && sudo systemctl enable --now bluetooth";

type Trouble = (String, &'static str);

pub fn check(findings: &mut Findings, config: &Config) {
    let Some(settings) = &config.bluetooth else {
        return findings.ok("bluetooth", "switched off in the config");
    };
    let release = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    if breaks_advertising(&release) {
        let finding =
            format_args!("on a Raspberry Pi, Linux {} is known to break advertising", release.trim());
        findings.fail("kernel", finding, "install another kernel (`sudo apt full-upgrade`), and reboot");
    }
    let adapter = || {
        let asked = block_on(async {
            Ok(tokio::time::timeout(PATIENCE, adapter(settings.adapter.as_deref())).await?)
        });
        asked.unwrap_or_else(|_| {
            Err(("bluetoothd does not answer".into(), "sudo systemctl restart bluetooth"))
        })
    };
    let finding = match bluetooth_block() {
        Some(Block::Hard) => Err((
            "it is blocked by a switch".into(),
            "turn the radio's switch on, or look in the firmware's settings",
        )),
        Some(Block::Soft) => Err((
            "it is blocked by rfkill".into(),
            "sudo rfkill unblock bluetooth, or `flagfall ctl radios on` if they were switched off there",
        )),
        None => adapter(),
    };
    match finding {
        Ok(finding) => findings.ok("bluetooth", finding),
        // A simulated clock does without.
        Err((finding, remedy)) if config.hardware.is_none() || config.panel.radios_off => {
            findings.warn("bluetooth", finding, remedy);
        }
        Err((finding, remedy)) => findings.fail("bluetooth", finding, remedy),
    }
}

fn breaks_advertising(release: &str) -> bool {
    release
        .split(|letter: char| letter != '.' && !letter.is_ascii_digit())
        .next()
        .is_some_and(|version| BAD_KERNELS.contains(&version))
}

async fn adapter(wanted: Option<&str>) -> Result<String, Trouble> {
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
    let adapter =
        bluetooth::find_adapter(&session, wanted).await.map_err(|error| (error.to_string(), plug_in))?;
    let name = adapter.name();
    if !adapter.is_powered().await.unwrap_or(false) {
        return Ok(format!("{name} is switched off; a wired clock switches it on"));
    }
    match adapter.supported_advertising_instances().await {
        Ok(_) => Ok(format!("{name} is on, and can advertise")),
        Err(_) => Err((format!("{name} cannot advertise"), "use an adapter with Bluetooth 4.0 or later")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn knows_the_bad_kernels_by_their_whole_version() {
        let releases =
            ["6.12.93+rpt-rpi-v8\n", "6.18.34-v8+", "6.12.9+rpt-rpi-v8", "6.18.340", "6.1.0-40-amd64"];
        assert_eq!(releases.map(super::breaks_advertising), [true, true, false, false, false]);
    }
}
