//! The whole vocabulary: the engine's commands, and the lever and keys by name.

use std::str::FromStr;

use super::{Model, Report, Side, Sound};
use crate::engine::words::Words;
use crate::engine::{Command, CommandError};

const MOST_TAPS: u8 = 99;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Plus,
    Minus,
    Ok,
    Start,
    Power,
}

impl Key {
    pub const ALL: [Self; 5] = [Self::Plus, Self::Minus, Self::Ok, Self::Start, Self::Power];

    /// The word used in commands and the config.
    pub fn word(self) -> &'static str {
        match self {
            Self::Plus => "plus",
            Self::Minus => "minus",
            Self::Ok => "ok",
            Self::Start => "start",
            Self::Power => "power",
        }
    }
}

/// A movement of the lever or a key, already debounced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// That end was pushed down.
    Lever(Side),
    Down(Key),
    Up(Key),
    /// Whoever held the key has gone. It comes up, but that does nothing.
    Lost(Key),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Command(Command),
    Input(Input),
    /// A key pressed and released, so many times.
    Tap(Key, u8),
    /// Opens the option list, changing to that model's if one is given.
    Options(Option<Model>),
    Sound(Sound),
    Radios(bool),
    /// Clears the Bluetooth bonds.
    Forget,
    Report(Report),
}

impl FromStr for Action {
    type Err = CommandError;

    fn from_str(text: &str) -> Result<Self, CommandError> {
        let mut words = Words::new(text)?;
        let action = match words.word().as_str() {
            "lever" => Self::Input(Input::Lever(words.one_of("left or right", &Side::ALL, Side::word)?)),
            "down" => Self::Input(Input::Down(key(&mut words)?)),
            "up" => Self::Input(Input::Up(key(&mut words)?)),
            "tap" => Self::Tap(key(&mut words)?, taps(&mut words)?),
            "options" if words.is_empty() => Self::Options(None),
            "options" => Self::Options(Some(words.read("dgt2000 or dgt2010", Model::named)?)),
            "sound" => Self::Sound(words.one_of("on, off or auto", &Sound::ALL, Sound::word)?),
            "radios" => {
                Self::Radios(words.one_of("on or off", &[true, false], |on| if on { "on" } else { "off" })?)
            }
            "forget" => Self::Forget,
            _ => return text.parse().map(Self::Command),
        };
        words.finish(action)
    }
}

fn key(words: &mut Words) -> Result<Key, CommandError> {
    words.one_of("plus, minus, ok, start or power", &Key::ALL, Key::word)
}

fn taps(words: &mut Words) -> Result<u8, CommandError> {
    if words.is_empty() {
        return Ok(1);
    }
    words.read("a count from 1 to 99", |count| {
        count.parse().ok().filter(|count| (1..=MOST_TAPS).contains(count))
    })
}
