//! What the computer around the panel tells it.

use std::net::SocketAddrV4;

use super::Panel;
use super::menu::Menu;
use super::record::Kind;

/// These have no spelling, so no command can forge one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HardwareReport {
    Passkey(u32),
    Paired,
    PairedOverNetwork,
    /// Too many wrong passkeys have been tried.
    PairingFailed,
    /// The battery's charge in per cent.
    Charge(u8),
    /// The address under which the clock is on the air.
    Address([u8; 6]),
    /// Where others can reach its page, if anywhere.
    NetworkAddress(Option<SocketAddrV4>),
    /// Somebody wants to see which clock this is.
    Identify,
    CannotSwitchOff,
    /// Something for the record.
    Note(&'static str),
}

impl Panel {
    pub(super) fn take_report(&mut self, report: HardwareReport) {
        match (report, &mut self.menu) {
            (HardwareReport::Charge(percent), _) => self.charge = Some(percent),
            (HardwareReport::Address(address), _) => self.bluetooth_address = Some(address),
            (HardwareReport::NetworkAddress(address), _) => self.network_address = address,
            (HardwareReport::Identify, _) => self.flash(),
            (HardwareReport::Note(text), _) => self.note(Kind::Note, text),
            (HardwareReport::CannotSwitchOff, Some(Menu::SwitchingOff)) => {
                self.note(Kind::Note, "the computer refused to switch off");
                self.close_saying("oFF", "Err");
            }
            (HardwareReport::Passkey(key), Some(Menu::Pairing { passkey, .. })) => *passkey = Some(key),
            (HardwareReport::Paired, Some(Menu::Pairing { .. })) => {
                self.end_pairing("a Bluetooth client has paired", "donE");
            }
            (HardwareReport::PairedOverNetwork, Some(Menu::Pairing { .. })) => {
                self.end_pairing("a client on the network has paired", "donE");
            }
            (HardwareReport::PairingFailed, Some(Menu::Pairing { .. })) => {
                self.end_pairing("pairing was closed after too many wrong passkeys", "Err");
            }
            _ => {}
        }
    }
}
