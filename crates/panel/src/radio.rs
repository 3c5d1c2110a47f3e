//! The radios' switch and the pairing window. The radio itself follows what is set here.

use std::time::Duration;

use flagfall_engine::{Moment, Refusal};

use super::menu::Menu;
use super::record::Kind;

use super::{Action, Fault, Panel, Side};

const PAIRING_FOR: Duration = Duration::from_mins(1);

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

    /// How often the token that pairing gives has been asked to be replaced.
    pub fn token_withdrawals(&self) -> u32 {
        self.token_withdrawals
    }

    pub(super) fn withdraw_token(&mut self) {
        self.token_withdrawals = self.token_withdrawals.wrapping_add(1);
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

    pub(super) fn open_pairing(&mut self, at: Moment) {
        self.open(Menu::Pairing { until: at + PAIRING_FOR, passkey: None });
    }

    pub(super) fn end_pairing(&mut self, note: &str, word: &'static str) {
        self.note(Kind::Note, note);
        self.close_saying("PAIr", word);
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
