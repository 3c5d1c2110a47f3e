//! The one place where the time is read.

use std::time::Duration;

use flagfall_engine::Moment;
use nix::time::{ClockId, clock_gettime};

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
