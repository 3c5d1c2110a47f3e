//! The smaller replies of a clock's HTTP API.

use alloc::string::String;
use alloc::vec::Vec;

use flagfall_engine::span::{MILLISECOND, units_down, units_up};
use flagfall_engine::{Color, Press};
use serde::{Deserialize, Serialize};

use crate::{Code, PlayerState};

/// How a clock introduces itself: the reply to `GET /api/v1/clock`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Identity {
    /// Stays the same from one start to the next.
    pub id: String,
    /// Drawn at each start. It tells one clock at two addresses from two clocks with one id.
    #[serde(default)]
    pub instance: u32,
    /// What people call it.
    pub name: String,
    /// Its program's version. The first release, 0.1.0, sends none.
    pub version: Option<String>,
    /// Its adapter's address, once it has been on Bluetooth.
    pub bluetooth: Option<String>,
    /// Whether the request carried its token.
    pub authorized: bool,
}

/// The presses of the game on the clock: the reply to `GET /api/v1/history`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct History {
    /// The game's id, as in the state.
    pub game: u16,
    /// Oldest first.
    pub presses: Vec<PressTime>,
}

/// One press, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PressTime {
    /// Who made it.
    pub color: Color,
    /// How long that player's clock ran for it.
    pub used_ms: u64,
    /// That player's time left just after it, rounded up.
    pub remaining_ms: u64,
    /// That player's time counted up past zero.
    pub over_ms: u64,
}

impl PressTime {
    /// A press that left the player's clock showing `signed_ms`, which is negative when counting up.
    pub fn new(color: Color, used_ms: u64, signed_ms: i32) -> Self {
        let PlayerState { remaining_ms, over_ms, .. } = PlayerState::showing(signed_ms);
        Self { color, used_ms, remaining_ms, over_ms }
    }
}

impl From<&Press> for PressTime {
    fn from(press: &Press) -> Self {
        Self {
            color: press.color,
            used_ms: units_down(press.used, MILLISECOND),
            remaining_ms: units_up(press.after.remaining, MILLISECOND),
            over_ms: units_down(press.after.over, MILLISECOND),
        }
    }
}

/// The reply to `GET /api/v1/time`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ClockTime {
    /// From about when its computer booted. Setting the time of day does not change it.
    pub time_ms: u64,
}

impl ClockTime {
    /// A reply with that time.
    pub fn new(time_ms: u64) -> Self {
        Self { time_ms }
    }
}

/// The reply to `POST /api/v1/pairing`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PairingReply {
    /// The clock's token, once the right passkey has been given.
    pub token: Option<String>,
}

/// The body of every HTTP reply that is not a success.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ErrorReply {
    /// The reason, for people.
    pub error: String,
    /// The reason, for programs. The first release sends none.
    pub code: Option<Code>,
}

impl ErrorReply {
    /// A reply with both reasons.
    pub fn new(code: Code, error: String) -> Self {
        Self { error, code: Some(code) }
    }

    /// The answer to a request that was withdrawn in time.
    pub fn withdrawn() -> Self {
        Self::new(Code::Withdrawn, "that did not get through in time, and has not been done".into())
    }
}
