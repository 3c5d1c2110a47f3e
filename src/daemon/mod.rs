//! The one owner of the clock's state, and the handle through which everything else reaches it.
//!
//! The owner has a thread to itself and reads the inputs there, so it knows which edges it has seen
//! before it commits a flag. It never logs, writes or waits for anyone: outputs take snapshots.

mod bell;
mod handle;
mod owner;
mod sequencer;
mod snapshot;
mod supervisor;
mod throttle;

use std::time::Duration;

pub use bell::{Bell, wait_readable};
pub use handle::{Change, Handle, Rejection};
use nix::time::{ClockId, clock_gettime};
pub use owner::{Inputs, NoInputs, Owner};
pub use snapshot::{Checkpoint, Snapshot};
pub use supervisor::Supervisor;

use crate::engine::Moment;

/// The clock's time base. Unlike `CLOCK_MONOTONIC`, NTP cannot speed it up or slow it down.
pub fn now() -> Moment {
    Moment::ZERO + read_clock(ClockId::CLOCK_MONOTONIC_RAW)
}

pub fn read_clock(clock: ClockId) -> Duration {
    clock_gettime(clock).expect("every Linux since 2.6.28 has the monotonic clocks").into()
}

/// Unix time in milliseconds. It only labels the record.
pub fn wall_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
