//! The config as it is written. Unknown keys are refused, so that a misspelt one is not just ignored.

use std::net::SocketAddr;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::pins::{Active, Pin};
use crate::engine::{Control, ControlError};
use crate::hardware::{Backend, Pull};
use crate::panel::Key;

pub type OptionalPin = Option<Spanned<Pin>>;

#[derive(Deserialize)]
pub struct Versioned {
    pub version: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "version")]
    _version: Option<IgnoredAny>,
    pub control: Option<Spelled>,
    pub state_dir: Option<PathBuf>,
    #[serde(default)]
    pub http: Http,
    #[serde(default)]
    pub bluetooth: Bluetooth,
    pub gpio: Option<Spanned<Gpio>>,
    pub lever: Option<Spanned<Lever>>,
    pub keys: Option<Spanned<Keys>>,
    pub display: Option<Spanned<Display>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Http {
    pub listen: Option<SocketAddr>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bluetooth {
    pub enabled: Option<bool>,
    pub name: Option<Spanned<String>>,
    pub adapter: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gpio {
    #[serde(default)]
    pub backend: Backend,
    pub chip: Option<String>,
    pub active: Option<Active>,
    pub pull: Option<Pull>,
    pub settle_ms: Option<Within<1, 50>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lever {
    pub kind: Spanned<LeverKind>,
    pub left: OptionalPin,
    pub right: OptionalPin,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeverKind {
    OneSensor,
    TwoSensors,
    Buttons,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    plus: OptionalPin,
    minus: OptionalPin,
    ok: OptionalPin,
    start: OptionalPin,
    power: OptionalPin,
}

impl Keys {
    pub fn pins(&self) -> [(Key, &OptionalPin); 5] {
        [
            (Key::Plus, &self.plus),
            (Key::Minus, &self.minus),
            (Key::Ok, &self.ok),
            (Key::Start, &self.start),
            (Key::Power, &self.power),
        ]
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Display {
    pub kind: DisplayKind,
    pub bus: Option<PathBuf>,
    pub left: Option<Spanned<u16>>,
    pub right: Option<Spanned<u16>>,
    pub brightness: Option<Within<1, 16>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DisplayKind {
    Ht16k33,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Spelled(pub Control);

impl TryFrom<String> for Spelled {
    type Error = ControlError;

    fn try_from(text: String) -> Result<Self, ControlError> {
        text.parse().map(Self)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct Within<const LEAST: u8, const MOST: u8>(pub u8);

impl<const LEAST: u8, const MOST: u8> TryFrom<i64> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let fitting = u8::try_from(number).ok().filter(|number| (LEAST..=MOST).contains(number));
        fitting.map(Self).ok_or_else(|| format!("expected a number from {LEAST} to {MOST}"))
    }
}
