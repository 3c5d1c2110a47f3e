//! Telling one clock from another: its name, the pages that show its address, and flashing its display.

use std::net::SocketAddrV4;
use std::time::Duration;

use flagfall_engine::Refusal;

use super::control_pages::Page;
use super::menu::Menu;
use super::record::Kind;
use super::{Action, BySide, Name, Panel, Style};

/// Long enough to look up from a phone and along a row of boards.
const FLASH_FOR: Duration = Duration::from_secs(10);
const USUAL_PORT: u16 = 8064;

impl Panel {
    /// As a command last gave it, or else the config.
    pub fn name(&self) -> Option<&Name> {
        self.given_name.as_ref().or(self.settings.name.as_ref())
    }

    pub fn name_on_network(&self) -> &str {
        self.name().map_or(&self.settings.host_name, Name::as_str)
    }

    /// What follows the prefix, for a clock whose adapter has that address.
    pub fn name_on_bluetooth(name: Option<&Name>, [.., high, low]: [u8; 6]) -> String {
        name.map_or_else(|| format!("{high:02X}{low:02X}"), Name::to_string)
    }

    pub(super) fn rename(&mut self, name: Name) {
        self.note(Kind::Note, Action::Name(name.clone()));
        self.given_name = Some(name);
    }

    /// Anyone may ask for it, so it must never be seen by players whose time is running or about to.
    pub fn may_flash(&self) -> Result<(), Refusal> {
        if self.game.is_unfinished() || self.start_at.is_some() { Err(Refusal::Unfinished) } else { Ok(()) }
    }

    pub fn is_flashing(&self) -> bool {
        self.flash_until > self.game.now() && self.may_flash().is_ok()
    }

    pub(super) fn flash(&mut self) {
        if self.may_flash().is_ok() {
            self.flash_until = self.game.now() + FLASH_FOR;
        }
    }

    /// While it is, the computer should keep reporting its address.
    pub fn is_showing_address(&self) -> bool {
        matches!(self.menu, Some(Menu::Address { .. }))
    }

    /// The name under which a hall lists the clock, and then its address.
    pub(super) fn address_pages(&self, style: Style) -> Vec<Page> {
        let name = match (self.network_address, self.bluetooth_address) {
            (None, Some(address)) => Self::name_on_bluetooth(self.name(), address),
            _ => self.name_on_network().to_owned(),
        };
        // A point or a colon would take no digit of its own.
        let letters: Vec<_> = name.replace(['.', ':'], "-").chars().collect();
        let padded = |letters: &[char]| format!("{:1$}", String::from_iter(letters), style.digits);
        let mut pages: Vec<_> = letters
            .chunks(2 * style.digits)
            .map(|page| page.split_at(style.digits.min(page.len())))
            .map(|(left, right)| BySide { left: padded(left), right: padded(right) })
            .collect();
        pages.extend(
            address_words(self.network_address).into_iter().map(|(left, right)| BySide { left, right }),
        );
        pages
    }
}

fn address_words(address: Option<SocketAddrV4>) -> Vec<(String, String)> {
    let Some(address) = address else { return vec![("no".into(), "nEt".into())] };
    let [a, b, c, d] = address.ip().octets();
    let port = Some(address.port()).filter(|&port| port != USUAL_PORT).map(|port| match port {
        ..10_000 => ("Port".into(), port.to_string()),
        _ => (format!("P {}", port / 10_000), format!("{:04}", port % 10_000)),
    });
    [(format!("{a}."), format!("{b}.")), (format!("{c}."), d.to_string())].into_iter().chain(port).collect()
}
