//! Limits how fast each sender may give commands.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use flagfall_engine::Moment;

pub const COMMANDS_PER_SECOND: u32 = 100;
const BURST: u32 = 300;
const COST: Duration = Duration::from_millis(1000 / COMMANDS_PER_SECOND as u64);

/// For each sender, when it will have paid for all its commands. Only those with authority get this far.
#[derive(Debug, Default)]
pub struct Throttle(BTreeMap<Arc<str>, Moment>);

impl Throttle {
    pub fn admits(&mut self, sender: &Arc<str>, now: Moment) -> bool {
        self.0.retain(|_, &mut paid| paid > now);
        let paid = self.0.entry(sender.clone()).or_insert(now);
        let admitted = paid.since(now) < COST * BURST;
        if admitted {
            *paid = *paid + COST;
        }
        admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_a_burst_and_then_the_steady_rate_to_each_sender() {
        let mut throttle = Throttle::default();
        let mut admitted = |sender: &str, millis| {
            (0..1000).filter(|_| throttle.admits(&sender.into(), Moment::from_millis(millis))).count()
        };
        assert_eq!(
            [admitted("a", 0), admitted("b", 0), admitted("a", 1000), admitted("a", 9000)],
            [300, 300, 100, 300]
        );
    }
}
