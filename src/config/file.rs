//! The config as it is written. Unknown keys are refused, so that a misspelt one is not just ignored.

use std::fmt::Display;
use std::net::SocketAddr;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{Error, IgnoredAny, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::pins::{Active, Pin};
use super::{Name, display};
use crate::broadcast::Delay;
use crate::engine::words::Words;
use crate::engine::{CommandError, Control};
use crate::hardware::{Backend, Pull};
use crate::panel::{Key, Sound};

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
    pub name: Option<Spelled<Name>>,
    pub control: Option<Spelled<Control>>,
    #[serde(default)]
    pub sound: Sound,
    #[serde(default)]
    pub radios_off: bool,
    pub state_dir: Option<Spanned<PathBuf>>,
    pub store_mib: Option<Spanned<i64>>,
    pub options: Option<Spanned<Options>>,
    #[serde(default)]
    pub rules: Rules,
    #[serde(default)]
    pub http: Http,
    #[serde(default)]
    pub bluetooth: Bluetooth,
    #[serde(default)]
    pub broadcast: Broadcast,
    pub gpio: Option<Spanned<Gpio>>,
    pub lever: Option<Spanned<Lever>>,
    pub keys: Option<Spanned<Keys>>,
    pub display: Option<Spanned<display::Section>>,
    pub signals: Option<Spanned<Signals>>,
    pub battery: Option<Spanned<Battery>>,
}

impl File {
    pub fn first_hardware_section(&self) -> Option<Range<usize>> {
        let spans = [
            self.gpio.as_ref().map(Spanned::span),
            self.keys.as_ref().map(Spanned::span),
            self.display.as_ref().map(Spanned::span),
            self.signals.as_ref().map(Spanned::span),
            self.battery.as_ref().map(Spanned::span),
        ];
        spans.into_iter().flatten().min_by_key(|span| span.start)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    pub list: Option<Spanned<String>>,
    #[serde(default)]
    pub own: Vec<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub default_time: Option<Spelled<Time>>,
    pub first_move: Option<Spelled<Time>>,
    pub penalty_standard: Option<Spelled<Time>>,
    pub penalty_rapid: Option<Spelled<Time>>,
    pub penalty_blitz: Option<Spelled<Time>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Http {
    pub listen: Option<Spelled<Address>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bluetooth {
    pub enabled: Option<bool>,
    pub adapter: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Broadcast {
    pub delay: Option<Spelled<Delay>>,
    pub text_dir: Option<PathBuf>,
    pub livechess: Option<Spelled<Address>>,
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
    #[serde(default)]
    pub remote_press: bool,
    pub left: OptionalPin,
    pub right: OptionalPin,
}

#[derive(Deserialize)]
#[serde(remote = "Self", rename_all = "kebab-case")]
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
pub struct Signals {
    pub left_lamp: OptionalPin,
    pub right_lamp: OptionalPin,
    pub buzzer: OptionalPin,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Battery {
    pub supply: Option<PathBuf>,
    pub low_percent: Option<Within<1, 90>>,
    pub pin: OptionalPin,
}

/// Refuses `15` or `true` for what `read` finds wrong with it, if anything, which says more than "not a string".
fn from_text<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    read: impl FnOnce(String) -> Result<T, D::Error>,
) -> Result<T, D::Error> {
    let needs_quotes = || Err(D::Error::custom("expected text in quotes"));
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => read(text),
        toml::Value::Integer(number) => read(number.to_string()).and(needs_quotes()),
        toml::Value::Boolean(truth) => read(truth.to_string()).and(needs_quotes()),
        _ => needs_quotes(),
    }
}

/// Lets each of these enums be written in any letter case. Their `remote = "Self"` leaves the trait to this.
macro_rules! in_any_case {
    ($($word:ty),*) => {$(
        impl<'de> Deserialize<'de> for $word {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                from_text(deserializer, |text| <$word>::deserialize(text.to_lowercase().into_deserializer()))
            }
        }
    )*};
}

in_any_case!(Active, Backend, display::Kind, LeverKind, Pull, Sound);

/// A string that is read as it would be in a command.
#[derive(Clone, Copy)]
pub struct Spelled<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Spelled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_text(deserializer, |text| text.parse().map(Self).map_err(D::Error::custom))
    }
}

pub struct Address(pub SocketAddr);

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        crate::web::server::address(text).map(Self)
    }
}

/// `None` is `off`.
#[derive(Clone, Copy)]
pub struct Time(pub Option<Duration>);

impl FromStr for Time {
    type Err = CommandError;

    fn from_str(text: &str) -> Result<Self, CommandError> {
        Words::new(text)?.time_or_off().map(Self)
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
