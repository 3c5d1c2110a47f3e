//! How far a clock's time is ahead of the hall's, so that a delay on the way cannot move a common start.

use std::time::Duration;

use flagfall_serve::Shared;
use flagfall_serve::time::now_ms;
use futures_util::future::join_all;
use tokio::time::{Instant, timeout};

use crate::Hall;
use crate::report::Route;
use crate::room::Sighting;

/// Asked side by side, as one stalled connection says little of another.
const CONNECTIONS: usize = 4;
/// On each. The first is slowed by setting the connection up.
const QUESTIONS: std::ops::RangeInclusive<usize> = 2..=12;
const CLOSE_ENOUGH_MS: i64 = 6;
const ASK_FOR: Duration = Duration::from_secs(2);
const GIVE_UP_AFTER: Duration = Duration::from_secs(8);

/// The least and the most that it can be, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offset {
    least: i64,
    most: i64,
}

impl Offset {
    /// The clock `told` its time somewhere between the question and the answer.
    fn of(asked: u64, told: u64, answered: u64) -> Option<Self> {
        Some(Self { least: told.checked_signed_diff(answered)?, most: told.checked_signed_diff(asked)? })
    }

    /// The quickest question and the quickest answer need not belong together.
    fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    fn width_ms(self) -> i64 {
        self.most.saturating_sub(self.least)
    }

    /// At its quickest.
    pub fn round_trip(self) -> Duration {
        Duration::from_millis(self.width_ms().try_into().unwrap_or(0))
    }

    /// It is exact if the way there takes as long as the way back.
    pub fn on_clock(self, hall_ms: u64) -> u64 {
        hall_ms.saturating_add_signed(self.least.midpoint(self.most))
    }
}

impl Hall {
    /// `None` if it cannot be measured. A start then counts from its arrival.
    pub(crate) async fn measure_offset(&self, Sighting { route, report, .. }: &Sighting) -> Option<Offset> {
        let ask = async || match (route, &self.relays) {
            // A relay of the first release tells no clock's version.
            (Route::Relay(name), Some(relays)) => {
                report.version.as_ref().and(Some(relays))?.time_ms(name, &report.id).await
            }
            _ => self.receiver.time_ms(&report.id).await.ok(),
        };
        let (known, began) = (Shared::new(None::<Offset>), Instant::now());
        let ask_in_turn = async || {
            for count in 1..=*QUESTIONS.end() {
                let (asked, told) = (now_ms(), ask().await?);
                let (found, mut known) = (Offset::of(asked, told, now_ms())?, known.lock());
                let offset = known.map_or(found, |known| known.and(found));
                *known = Some(offset);
                if offset.width_ms() <= CLOSE_ENOUGH_MS
                    || QUESTIONS.contains(&count) && began.elapsed() > ASK_FOR
                {
                    break;
                }
            }
            Some(())
        };
        timeout(GIVE_UP_AFTER, join_all((0..CONNECTIONS).map(|_| ask_in_turn()))).await.ok();
        *known.lock()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_question_and_a_slow_answer_together_give_the_true_offset() {
        // The clock is 5,000 ms ahead, and a message takes 10 ms unless it is held up.
        let slow_there = Offset::of(100, 6010, 1020).unwrap();
        let slow_back = Offset::of(2000, 7010, 2700).unwrap();
        assert_eq!([slow_there, slow_back].map(|offset| offset.on_clock(0)), [5450, 4660]);
        let both = slow_there.and(slow_back);
        assert_eq!((both.on_clock(9000), both.round_trip()), (14_000, Duration::from_millis(20)));
    }
}
