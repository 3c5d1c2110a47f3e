//! Moves the kernel's edge timestamps from `CLOCK_MONOTONIC`, which NTP slews, to the clock's time base.

use std::time::Duration;

use flagfall_engine::Moment;
use flagfall_serve::time;
use nix::time::ClockId;

/// Two readings further apart than this were interrupted.
const SIMULTANEOUS: Duration = Duration::from_micros(100);
const TRIES: usize = 5;
/// Over less than this, the jitter of the readings would outweigh any slew.
const MEASURABLE: Duration = Duration::from_millis(1);

/// Both clocks at one instant.
#[derive(Clone, Copy, Debug)]
struct Pair {
    slewed: Duration,
    raw: Moment,
}

impl Pair {
    fn now() -> Self {
        let read = || {
            let before = time::now();
            let slewed = time::read_clock(ClockId::CLOCK_MONOTONIC);
            let spread = time::now().since(before);
            (spread, Self { slewed, raw: before + spread / 2 })
        };
        let mut best = read();
        for _ in 1..TRIES {
            if best.0 > SIMULTANEOUS {
                best = std::cmp::min_by_key(best, read(), |&(spread, _)| spread);
            }
        }
        best.1
    }
}

pub struct Stamper {
    previous: Pair,
}

impl Stamper {
    pub fn new() -> Self {
        Self { previous: Pair::now() }
    }

    /// The conversion for edges that came since the previous sample.
    pub fn sample(&mut self) -> Conversion {
        let now = Pair::now();
        Conversion::between(std::mem::replace(&mut self.previous, now), now)
    }
}

pub struct Conversion {
    now: Pair,
    /// Raw seconds per slewed second.
    rate: f64,
}

impl Conversion {
    fn between(previous: Pair, now: Pair) -> Self {
        let slewed = now.slewed.saturating_sub(previous.slewed);
        let rate =
            if slewed < MEASURABLE { 1.0 } else { now.raw.since(previous.raw).div_duration_f64(slewed) };
        // The kernel allows a slew of a tenth either way.
        Self { now, rate: rate.clamp(0.85, 1.15) }
    }

    /// An edge is as old on one clock as on the other, once the slew is taken out of its age.
    pub fn convert(&self, stamp: Duration) -> Moment {
        self.now.raw.earlier_by(self.now.slewed.saturating_sub(stamp).mul_f64(self.rate))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_handled_late_under_a_slew_keeps_its_true_time() {
        let pair =
            |slewed, raw| Pair { slewed: Duration::from_millis(slewed), raw: Moment::from_millis(raw) };
        let eight_percent_fast = Conversion::between(pair(50_000, 7_000), pair(51_080, 8_000));
        assert_eq!(eight_percent_fast.convert(Duration::from_millis(50_540)), Moment::from_millis(7_500));
    }
}
