//! Limits how fast each sender may do something.

use std::collections::BTreeMap;
use std::time::Duration;

use flagfall_engine::Moment;

#[derive(Debug)]
pub struct Throttle<Sender> {
    burst: u32,
    every: Duration,
    /// For each sender, when it will have its whole burst back.
    paid: BTreeMap<Sender, Moment>,
}

impl<Sender: Ord + Clone> Throttle<Sender> {
    /// Admits a `burst` at once, and then one `every` so often.
    pub fn new(burst: u32, every: Duration) -> Self {
        Self { burst, every, paid: BTreeMap::new() }
    }

    pub fn admits(&mut self, sender: &Sender, now: Moment) -> bool {
        self.paid.retain(|_, &mut paid| paid > now);
        let paid = self.paid.entry(sender.clone()).or_insert(now);
        let admitted = paid.since(now) + self.every <= self.every * self.burst;
        if admitted {
            *paid = *paid + self.every;
        }
        admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_a_burst_and_then_the_steady_rate_to_each_sender() {
        let mut throttle = Throttle::new(300, Duration::from_millis(10));
        let mut admitted = |sender: &'static str, millis| {
            (0..1000).filter(|_| throttle.admits(&sender, Moment::from_millis(millis))).count()
        };
        assert_eq!(
            [admitted("a", 0), admitted("b", 0), admitted("a", 1), admitted("a", 1000), admitted("a", 9000)],
            [300, 300, 0, 100, 300]
        );
    }
}
