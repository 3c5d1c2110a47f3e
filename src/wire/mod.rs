//! The state as other programs receive it. Everything here is a promise: add, but never change or remove.

pub mod bluetooth;
pub mod export;
mod json;
mod live;
mod report;
mod stage;

pub use export::{Export, Format, Listed};
pub use json::{History, State};
pub use live::{Live, Player, written};
pub use report::{Answer, Details, Errand, Health, Identity, MOVED_ON, Move, Report};
pub use stage::Stage;

use std::time::Duration;

use crate::engine::span::{MILLISECOND, units_up};
use crate::engine::{Ending, Game};

/// What a clock on the network announces itself as.
pub const MDNS_SERVICE: &str = "_flagfall._tcp.local.";

/// Rounded up, so that a client sees zero only when the time is really gone.
fn millis_left(time: Duration) -> u64 {
    units_up(time, MILLISECOND)
}

/// What a client must do with the times between two messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counting {
    Down = 0,
    Hourglass = 1,
    Upcount = 2,
}

impl Counting {
    fn of(game: &Game) -> Self {
        let schedule = game.control().side(game.turn());
        match schedule.ending {
            Ending::Hourglass => Self::Hourglass,
            Ending::Upcount if game.reading(game.turn()).period >= schedule.periods.len() => Self::Upcount,
            _ => Self::Down,
        }
    }
}
