//! A lever with a sensor under each end.
//!
//! It has moved only when the far sensor is closed and the near one open, so neither sensor's bounce
//! can make a press by itself.

use super::filter::CHATTER_LIMIT;
use crate::engine::Moment;
use crate::panel::{BySide, Side};

#[derive(Clone, Copy, Debug)]
pub struct Seesaw {
    down: Side,
    closed: BySide<bool>,
    /// When the far sensor closed, while the near one has yet to open.
    arrived: Option<Moment>,
}

impl Seesaw {
    pub fn new(closed: BySide<bool>) -> Self {
        let down = if closed.left && !closed.right { Side::Left } else { Side::Right };
        Self { down, closed, arrived: None }
    }

    pub fn down(&self) -> Side {
        self.down
    }

    /// The time that a press will bear if the near sensor opens soon.
    pub fn undecided(&self) -> Option<Moment> {
        self.arrived
    }

    pub fn due(&self) -> Option<Moment> {
        self.arrived.map(|arrived| arrived + CHATTER_LIMIT)
    }

    pub fn advance(&mut self, now: Moment) {
        self.arrived = self.arrived.filter(|&arrived| now < arrived + CHATTER_LIMIT);
    }

    /// Takes a sensor's debounced change. Returns the press that it completes.
    pub fn change(&mut self, side: Side, closed: bool, at: Moment) -> Option<(Moment, Side)> {
        self.advance(at);
        let arrived = self.arrived.take();
        self.closed[side] = closed;
        let far = !self.down;
        if !self.closed[far] {
            return None;
        }
        if self.closed[self.down] {
            self.arrived = Some(at);
            return None;
        }
        self.down = far;
        Some((arrived.unwrap_or(at), far))
    }
}
