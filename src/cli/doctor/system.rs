//! Checks other packages' settings. They are not Flagfall's to change, so it only says what to put where.

use std::path::Path;
use std::process::Command;

use configparser::ini::Ini;

use super::Findings;
use crate::config::Config;

const BLUEZ_CONFIG: &str = "/etc/bluetooth/main.conf";
/// Each with its best value, and what happens without it.
const BLUEZ_SETTINGS: [(&str, &str, &str); 2] = [
    ("ControllerMode", "le", "a paired client may try Classic Bluetooth, and fail to connect"),
    ("ReverseServiceDiscovery", "false", "an iPhone or iPad that only watches is asked to pair"),
];

pub fn check(findings: &Findings, config: &Config) {
    // A simulated clock runs on a computer that has other uses.
    if config.hardware.is_none() {
        return;
    }
    if config.bluetooth.is_some() {
        check_bluez(findings);
    }
    if !config.listen.ip().is_loopback() {
        check_power_saving(findings);
    }
    // journald empties this once it has moved to the disk.
    if std::fs::read_dir("/run/log/journal").is_ok_and(|mut journals| journals.next().is_some()) {
        let remedy =
            "to keep it, put `Storage=persistent` under [Journal] in /etc/systemd/journald.conf.d/keep.conf";
        findings.warn("journal", "the log is kept in memory, so a power cut loses it", remedy);
    }
}

fn check_bluez(findings: &Findings) {
    let missing = missing_bluez_settings(std::fs::read_to_string(BLUEZ_CONFIG).unwrap_or_default());
    for (key, value, otherwise) in &missing {
        let remedy =
            format_args!("set `{key} = {value}` under [General] in {BLUEZ_CONFIG}, and restart bluetooth");
        findings.warn("bluez", otherwise, remedy);
    }
    if missing.is_empty() {
        findings.ok("bluez", format_args!("{BLUEZ_CONFIG} suits a clock"));
    }
}

/// BlueZ, too, takes its defaults if it cannot read the file.
fn missing_bluez_settings(text: String) -> Vec<(&'static str, &'static str, &'static str)> {
    let mut file = Ini::new_cs();
    file.read(text).ok();
    BLUEZ_SETTINGS
        .into_iter()
        .filter(|(key, value, _)| file.get("General", key).as_deref() != Some(value))
        .collect()
}

fn check_power_saving(findings: &Findings) {
    let interfaces = std::fs::read_dir("/sys/class/net").into_iter().flatten().flatten();
    for interface in interfaces.filter(|interface| interface.path().join("phy80211").exists()) {
        let name = interface.file_name().to_string_lossy().into_owned();
        match saves_power(&name) {
            Some(false) => findings.ok("wi-fi", format_args!("{name} does not save power")),
            Some(true) => findings.warn(
                "wi-fi",
                format_args!("{name} saves power, so the clock answers late and may not be found"),
                "put `wifi.powersave=2` under [connection] in /etc/NetworkManager/conf.d/powersave.conf, and reboot",
            ),
            None => findings.warn("wi-fi", format_args!("cannot tell if {name} saves power"), "sudo apt install iw"),
        }
    }
}

fn saves_power(interface: &str) -> Option<bool> {
    // It is not on an ordinary user's path.
    let iw = ["/usr/sbin/iw", "/sbin/iw"].into_iter().find(|path| Path::new(path).exists()).unwrap_or("iw");
    let answer = Command::new(iw).args(["dev", interface, "get", "power_save"]).output().ok()?;
    answer.status.success().then(|| answer.stdout.trim_ascii_end().ends_with(b" on"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_setting_counts_only_in_its_section_and_not_in_a_comment() {
        let missing = |text: &str| -> Vec<_> {
            super::missing_bluez_settings(text.into()).into_iter().map(|(key, ..)| key).collect()
        };
        assert_eq!(missing(""), ["ControllerMode", "ReverseServiceDiscovery"]);
        assert_eq!(
            missing("[General]\n#ControllerMode = le\nReverseServiceDiscovery=false\n"),
            ["ControllerMode"]
        );
        assert_eq!(
            missing("[General]\nControllerMode = le\n[LE]\nReverseServiceDiscovery = false\n"),
            ["ReverseServiceDiscovery"]
        );
    }
}
