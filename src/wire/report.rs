//! What a receiver learns of a clock, and what it can be asked to do. These cross MQTT as JSON.

use serde::{Deserialize, Serialize};

use super::{Live, MILLISECOND, millis_left};
use crate::engine::span::units_down;
use crate::engine::{Color, Press};
use crate::panel::Panel;

/// How a clock introduces itself over HTTP.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub id: String,
    /// Drawn at each start. It tells one clock at two addresses from two clocks with one id.
    #[serde(default)]
    pub instance: u32,
    pub name: String,
    /// Its adapter's address, once it has been on the air.
    pub bluetooth: Option<String>,
    /// Whether the request carried its token.
    pub authorized: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// `ble:`, `net:` or `demo:`, and what tells the clock from others on that road.
    pub id: String,
    pub name: String,
    /// The same clock's id on Bluetooth.
    pub also: Option<String>,
    pub live: Live,
    /// False for an advertisement: its times may be a second old, and it has no control and no exact counts.
    pub exact: bool,
    pub health: Health,
    /// Bluetooth's signal strength, in dBm.
    pub signal: Option<i16>,
    /// Whether this receiver may give it commands with no token.
    pub paired: bool,
}

impl Report {
    /// An id is used in MQTT topics and the hall's store, and anybody in range can send one.
    pub fn is_sound(&self) -> bool {
        let sound = |id: &String| {
            id.len() <= 100 && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":.-_".contains(&byte))
        };
        let Live { control, turn, result, proposed_result, .. } = &self.live;
        let mut words = [turn].into_iter().chain(result).chain(proposed_result).chain(&self.health.faults);
        !self.id.is_empty()
            && sound(&self.id)
            && self.also.iter().all(sound)
            && self.name.len() <= 100
            && control.len() <= 1024
            && self.health.faults.len() <= 32
            && words.all(|word| word.len() <= 32)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    pub battery_percent: Option<u8>,
    /// As in the state. An advertisement tells only `low-battery` and `other`.
    pub faults: Vec<String>,
}

impl Health {
    pub const LOW_BATTERY: &str = "low-battery";

    pub fn of(panel: &Panel) -> Self {
        Self {
            battery_percent: panel.charge(),
            faults: panel.faults().words().into_iter().map(Into::into).collect(),
        }
    }
}

/// One press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub by_black: bool,
    pub used_ms: u64,
    pub remaining_ms: u64,
}

impl Move {
    pub fn of(press: &Press) -> Self {
        Self {
            by_black: press.color == Color::Black,
            used_ms: units_down(press.used, MILLISECOND),
            remaining_ms: millis_left(press.after.remaining),
        }
    }
}

/// What only a connection tells, all from one instant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    pub live: Live,
    pub game: u16,
    /// `None` unless asked for.
    pub moves: Option<Vec<Move>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Errand {
    Read {
        history: bool,
    },
    /// Several in one visit. It stops at the first that is refused.
    Commands {
        texts: Vec<String>,
        token: Option<String>,
    },
    /// Counted from when the receiver gets the errand, however long the clock then takes to reach.
    StartIn {
        millis: u64,
        token: Option<String>,
    },
    CheckToken {
        token: String,
    },
    /// Is done when the clock shows its passkey, or with its details if it is paired already.
    Pair,
    Passkey {
        digits: u32,
    },
}

/// The clock's details, if the errand read them, or why it failed.
pub type Answer = Result<Option<Details>, String>;

/// A failure to read that calls only for another try.
pub const MOVED_ON: &str = "the game went on while its history was being read";
