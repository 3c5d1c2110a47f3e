//! The radio menu and the pairing window. The radio itself follows what is set here.

use std::time::Duration;

use flagfall_engine::{Moment, Refusal};

use super::menu::{Menu, RadioItem};
use super::record::Kind;
use super::text::Notice;
use super::{Action, BySide, Fault, Panel, Side};

const PAIRING_FOR: Duration = Duration::from_mins(1);

/// What the hardware tells the panel. These have no spelling, so no command can forge one.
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
    /// Something for the record.
    Note(&'static str),
}

impl Panel {
    pub fn radios_are_on(&self) -> bool {
        !self.settings.radios_off
    }

    /// Whether they are set to off, and not known to be on in spite of that.
    pub(super) fn radios_are_silent(&self) -> bool {
        !self.radios_are_on() && !self.faults.has(Fault::Radios)
    }

    pub fn is_pairing(&self) -> bool {
        self.pairing_ends().is_some()
    }

    /// How often the bonds have been asked to be cleared.
    pub fn forget_requests(&self) -> u32 {
        self.forget_requests
    }

    pub fn bluetooth_address(&self) -> Option<[u8; 6]> {
        self.bluetooth_address
    }

    pub fn charge(&self) -> Option<u8> {
        self.charge
    }

    /// While pairing is open. It also tells one opening from the next.
    pub fn pairing_ends(&self) -> Option<Moment> {
        if let Some(Menu::Pairing { until, .. }) = self.menu { Some(until) } else { None }
    }

    pub(super) fn switch_radios(&mut self, on: bool) {
        self.settings.radios_off = !on;
        self.record_done(&Action::Radios(on));
        if self.is_pairing() && !on {
            self.close();
        }
    }

    /// Refused unless it can be done at once, so that nobody trusts in bonds being gone that are not.
    pub(super) fn forget_bonds(&mut self) -> Result<(), Refusal> {
        if !self.settings.uses_bluetooth || !self.radios_are_on() || self.faults.has(Fault::Bluetooth) {
            return Err(Refusal::NoBluetooth);
        }
        self.forget_requests = self.forget_requests.wrapping_add(1);
        self.note(Kind::Note, Action::Forget);
        Ok(())
    }

    pub(super) fn take_report(&mut self, report: HardwareReport) {
        match (report, &mut self.menu) {
            (HardwareReport::Charge(percent), _) => self.charge = Some(percent),
            (HardwareReport::Address(address), _) => self.bluetooth_address = Some(address),
            (HardwareReport::Note(text), _) => self.note(Kind::Note, text),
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

    fn end_pairing(&mut self, note: &str, word: &'static str) {
        self.note(Kind::Note, note);
        self.close();
        self.notify(Notice(BySide { left: Some("PAIr"), right: Some(word) }));
    }

    pub(super) fn choose_radio_item(&mut self, at: Moment, item: RadioItem) {
        match item {
            RadioItem::Pair if self.radios_are_on() => {
                self.open(Menu::Pairing { until: at + PAIRING_FOR, passkey: None });
            }
            RadioItem::Pair => {
                let [left, right, _] = self.radio_words(RadioItem::Switch);
                self.notify(Notice(BySide { left: Some(left), right: Some(right) }));
            }
            RadioItem::Switch => self.switch_radios(!self.radios_are_on()),
            RadioItem::Forget => {
                let outcome = if self.forget_bonds().is_ok() { "donE" } else { "Err" };
                self.close();
                self.notify(Notice(BySide { left: Some("CLr"), right: Some(outcome) }));
            }
        }
    }

    /// What the two displays and the page call an item.
    pub(super) fn radio_words(&self, item: RadioItem) -> [&'static str; 3] {
        match item {
            RadioItem::Pair => ["PAIr", "", "pair a tablet or a hall"],
            RadioItem::Switch if self.radios_are_on() => ["rAd", "on", "radios are on"],
            RadioItem::Switch if self.radios_are_silent() => ["rAd", "oFF", "radios are off"],
            RadioItem::Switch => ["rAd", "Err", "radios are set to off, but could not be blocked"],
            RadioItem::Forget => ["CLr", "ALL", "forget all paired tablets"],
        }
    }

    /// That side's half of the passkey. It is for the segments alone: anyone may read the state.
    pub(super) fn passkey_on(&self, side: Side) -> Option<String> {
        let Some(Menu::Pairing { passkey: Some(key), .. }) = self.menu else { return None };
        Some(format!("{:03}", if side == Side::Left { key / 1000 } else { key % 1000 }))
    }

    /// The same clock for those who are not standing at it.
    pub fn without_passkey(mut self) -> Self {
        if let Some(Menu::Pairing { passkey, .. }) = &mut self.menu {
            *passkey = None;
        }
        self
    }
}
