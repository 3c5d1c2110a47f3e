//! A lever with a sensor under each end.
//!
//! It has moved only when the far sensor is closed and the near one open, so neither sensor's bounce
//! can make a press by itself.

use std::time::Duration;

use flagfall_engine::Moment;

use super::REST;
use super::filter::CHATTER_LIMIT;
use crate::{BySide, Side};

/// Longer than even a slow hand takes to rock the lever.
const STUCK_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub struct Seesaw {
    down: Side,
    closed: BySide<bool>,
    last_change: Moment,
    /// When the far sensor closed, until that has become a press.
    arrived: Option<Moment>,
    /// Just after a press both sensors may be bouncing at once, which would look like a reply.
    rested: Moment,
}

impl Seesaw {
    pub fn new(closed: BySide<bool>) -> Self {
        let down = if closed.left && !closed.right { Side::Left } else { Side::Right };
        Self { down, closed, last_change: Moment::ZERO, arrived: None, rested: Moment::ZERO }
    }

    pub fn down(&self) -> Side {
        self.down
    }

    pub fn is_stuck(&self, now: Moment) -> bool {
        self.stuck_at().is_some_and(|stuck| stuck <= now)
    }

    fn stuck_at(&self) -> Option<Moment> {
        (self.closed.left == self.closed.right).then(|| self.last_change + STUCK_AFTER)
    }

    /// The time that a press will bear, if it is completed soon.
    pub fn undecided(&self) -> Option<Moment> {
        self.arrived
    }

    /// The next instant after `now` at which something may be decided.
    pub fn due(&self, now: Moment) -> Option<Moment> {
        let decisions = self.arrived.into_iter().flat_map(|arrived| [self.rested, arrived + CHATTER_LIMIT]);
        decisions.chain(self.stuck_at()).filter(|&due| due > now).min()
    }

    /// Takes a sensor's debounced change.
    pub fn change(&mut self, side: Side, closed: bool, at: Moment) {
        self.closed[side] = closed;
        self.last_change = at;
        self.arrived = self.closed[!self.down].then(|| self.arrived.unwrap_or(at));
    }

    /// Returns the press that is complete by `now`.
    pub fn advance(&mut self, now: Moment) -> Option<(Moment, Side)> {
        let arrived = self.arrived?;
        if self.closed[self.down] || now < self.rested {
            self.arrived = self.arrived.filter(|_| now < arrived + CHATTER_LIMIT);
            return None;
        }
        self.rested = self.rested.max(self.last_change) + REST;
        (self.down, self.arrived) = (!self.down, None);
        Some((arrived, self.down))
    }
}
