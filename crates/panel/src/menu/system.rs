//! The menu between games: pairing, the radios, the clock's address, and switching off.

use flagfall_engine::Moment;

use super::Menu;
use crate::record::Kind;
use crate::text::Notice;
use crate::{BySide, Panel};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemItem {
    Pair,
    Radios,
    Forget,
    Address,
    SwitchOff,
}

impl SystemItem {
    /// A simulated clock is a guest on somebody's computer, and has its address in the browser.
    pub(super) fn all(is_simulated: bool) -> &'static [Self] {
        let all = &[Self::Pair, Self::Radios, Self::Forget, Self::Address, Self::SwitchOff];
        if is_simulated { &all[..Self::Address as usize] } else { all }
    }
}

impl Panel {
    /// While it is, the computer should be shutting down.
    pub fn is_switching_off(&self) -> bool {
        self.menu == Some(Menu::SwitchingOff)
    }

    pub(super) fn choose_system_item(&mut self, at: Moment, item: SystemItem) {
        match item {
            SystemItem::Pair if self.radios_are_on() => self.open_pairing(at),
            SystemItem::Pair => {
                let [left, right, _] = self.system_words(SystemItem::Radios);
                self.notify(Notice(BySide { left: Some(left), right: Some(right) }));
            }
            SystemItem::Radios => self.switch_radios(!self.radios_are_on()),
            SystemItem::Forget => {
                // Even without Bluetooth, as a card has no other way to do it.
                self.withdraw_token();
                let outcome = if self.forget_bonds().is_ok() { "donE" } else { "Err" };
                self.close_saying("CLr", outcome);
            }
            SystemItem::Address => self.open(Menu::Address { since: at }),
            SystemItem::SwitchOff => {
                self.note(Kind::Note, "switching off");
                self.open(Menu::SwitchingOff);
            }
        }
    }

    pub(crate) fn close_saying(&mut self, left: &'static str, right: &'static str) {
        self.close();
        self.notify(Notice(BySide { left: Some(left), right: Some(right) }));
    }

    /// What the two displays and the page call an item.
    pub(crate) fn system_words(&self, item: SystemItem) -> [&'static str; 3] {
        match item {
            SystemItem::Pair => ["PAIr", "", "Radio: pair a tablet or a hall"],
            SystemItem::Radios if self.radios_are_on() => ["rAd", "on", "Radio: radios are on"],
            SystemItem::Radios if self.radios_are_silent() => ["rAd", "oFF", "Radio: radios are off"],
            SystemItem::Radios => ["rAd", "Err", "Radio: radios are set to off, but could not be blocked"],
            SystemItem::Forget => ["CLr", "ALL", "Radio: forget all paired tablets and halls"],
            SystemItem::Address => ["Addr", "", "Show the clock’s name and address"],
            SystemItem::SwitchOff => ["turn", "oFF", "Switch the clock off"],
        }
    }
}
