//! Checks the pins, the displays and the battery's gauge, without disturbing a running clock.

use std::path::Path;

use nix::errno::Errno;
use nix::unistd::{AccessFlags, access};

use super::{Report, SERVICE_USER};
use crate::config::Hardware;
use crate::hardware::{Battery, BatteryWiring, DisplayChips, find_backpacks, holder};
use crate::panel::{BySide, Side};

/// What the kernel calls a clock that holds a line, through each GPIO library.
const OWN_NAMES: [&str; 2] = ["flagfall", "RPPAL"];

pub fn check(report: &mut Report, hardware: &Hardware, running: bool) {
    check_pins(report, hardware, running);
    if let Some(display) = &hardware.display {
        check_display(report, &display.chips);
    }
    if let Some(supply @ BatteryWiring::Supply { .. }) = &hardware.battery {
        match Battery::open(supply) {
            Ok(_) => report.ok("battery", "its gauge can be read"),
            Err(error) => report.fail(
                "battery",
                format_args!("{error:#}"),
                "set battery.supply to a name in /sys/class/power_supply",
            ),
        }
    }
}

fn is_forbidden(device: &Path) -> bool {
    access(device, AccessFlags::R_OK | AccessFlags::W_OK) == Err(Errno::EACCES)
}

fn report_forbidden(report: &mut Report, topic: &str, device: &Path) {
    let remedy = if report.user == SERVICE_USER {
        "the package's udev rules grant this: run `sudo udevadm trigger`".to_owned()
    } else {
        format!(
            "join the group that `ls -l {}` shows, or install the package and run this with sudo",
            device.display()
        )
    };
    report.fail(
        topic,
        format_args!("{} has no permission for {}", report.user.clone(), device.display()),
        remedy,
    );
}

fn can_open(report: &mut Report, topic: &str, device: &Path, if_missing: &str) -> bool {
    if is_forbidden(device) {
        report_forbidden(report, topic, device);
    } else if !device.exists() {
        report.fail(topic, format_args!("there is no {}", device.display()), if_missing);
    } else {
        return true;
    }
    false
}

fn check_pins(report: &mut Report, hardware: &Hardware, running: bool) {
    let (pins, failures) = (hardware.pins(), report.failures);
    for pin in &pins {
        let busy = |name| format!("pin {} for {} is busy: {name:?} holds it", pin.line, pin.key);
        match holder(pin) {
            Ok(None) => {}
            Ok(Some(name)) if OWN_NAMES.contains(&name.as_str()) && running => {}
            Ok(Some(name)) if OWN_NAMES.contains(&name.as_str()) => {
                report.fail("gpio", busy(name), "another clock is running: `sudo systemctl stop flagfall`");
            }
            Ok(Some(name)) => {
                report.fail(
                    "gpio",
                    busy(name),
                    "stop that program, or remove its overlay from config.txt, or wire another pin",
                );
            }
            // The other pins would only say the same.
            Err(error) => {
                return match gpiocdev::chip::chips()
                    .unwrap_or_default()
                    .into_iter()
                    .find(|chip| is_forbidden(chip))
                {
                    Some(chip) => report_forbidden(report, "gpio", &chip),
                    None => report.fail(
                        "gpio",
                        format_args!("{error:#}"),
                        "correct gpio.chip or the pin; `gpioinfo` lists them",
                    ),
                };
            }
        }
    }
    if report.failures == failures {
        let state = if running { "free, or held by the clock" } else { "free" };
        report.ok("gpio", format_args!("all {} pins are {state}", pins.len()));
    }
}

fn check_display(report: &mut Report, chips: &DisplayChips) {
    let enable = |bus, option| {
        format!("enable {bus} (`sudo raspi-config nonint {option} 0` on a Pi), or correct display.bus")
    };
    match chips {
        DisplayChips::Ht16k33 { bus, addresses } => {
            if can_open(report, "display", bus, &enable("I²C", "do_i2c")) {
                check_backpacks(report, bus, *addresses);
            }
        }
        DisplayChips::Max7219 { bus, .. } => {
            if can_open(report, "display", bus, &enable("SPI", "do_spi")) {
                report.ok(
                    "display",
                    format_args!("{} opens; a MAX7219 cannot answer, so use --wiring", bus.display()),
                );
            }
        }
        DisplayChips::Tm1637 { .. } => {
            report.ok("display", "a TM1637 answers only when driven, so use --wiring");
        }
    }
}

fn check_backpacks(report: &mut Report, bus: &Path, addresses: BySide<u16>) {
    let wanted = [addresses.left, addresses.right];
    let found = find_backpacks(bus, &wanted);
    for side in Side::ALL {
        let (name, address) = (side.word(), addresses[side]);
        if found.contains(&address) {
            report.ok("display", format_args!("the {name} one answers at {address:#04x}"));
            continue;
        }
        let remedy = match found.iter().find(|other| !wanted.contains(other)) {
            Some(other) => format!("something answers at {other:#04x}: set display.{name} = {other:#04x}"),
            None if found.is_empty() => {
                "check power, ground, SDA and SCL, and that display.bus is the right bus".to_owned()
            }
            None => "check its wires; if both show the same, bridge the pad A0 on the right one".to_owned(),
        };
        report.fail(
            "display",
            format_args!("the {name} one does not answer at {address:#04x} on {}", bus.display()),
            remedy,
        );
    }
}
