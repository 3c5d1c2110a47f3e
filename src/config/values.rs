//! The kinds of value that a key may have.

use std::fmt::Display;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::Duration;

use flagfall_engine::CommandError;
use flagfall_engine::words::Words;
use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};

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

/// One of an enum's words, in any letter case.
#[derive(Clone, Copy, Default)]
pub struct Word<T>(pub T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_text(deserializer, |text| {
            T::deserialize(text.trim().to_lowercase().into_deserializer()).map(Self)
        })
    }
}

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
        flagfall_serve::http::server::address(text).map(Self)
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
