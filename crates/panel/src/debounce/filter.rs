//! Tells one contact's real changes from its bounce and glitches.

use std::time::Duration;

use flagfall_engine::Moment;

/// How long a contact that never comes to rest may keep its first edge. A broken sensor must not be
/// able to hold back a flag.
pub const CHATTER_LIMIT: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// How long a level must hold to be believed.
    pub settle: Duration,
    /// The same for opening, which bounces for longer.
    pub release: Duration,
    /// How long after one change the next must wait.
    pub rest: Duration,
}

#[derive(Clone, Copy, Debug)]
pub struct Filter {
    timing: Timing,
    believed: bool,
    closed: bool,
    last_edge: Moment,
    first_edge: Option<Moment>,
    rested: Moment,
}

impl Filter {
    pub fn new(timing: Timing, closed: bool) -> Self {
        Self {
            timing,
            believed: closed,
            closed,
            last_edge: Moment::ZERO,
            first_edge: None,
            rested: Moment::ZERO,
        }
    }

    pub fn believed(&self) -> bool {
        self.believed
    }

    /// The time that the change now settling will bear, if it proves real.
    pub fn first_edge(&self) -> Option<Moment> {
        self.first_edge
    }

    /// Any edge may be the first of a change, whatever its direction: the kernel reads the level a
    /// little after it takes the timestamp.
    pub fn edge(&mut self, closed: bool, at: Moment) {
        self.closed = closed;
        // A level read from the line can get here before the edge that caused it.
        self.first_edge = Some(self.first_edge.map_or(at.max(self.last_edge), |first| first.min(at)));
        self.last_edge = self.last_edge.max(at);
    }

    /// When the change now settling will be decided, if no other edge comes.
    pub fn due(&self) -> Option<Moment> {
        Some(self.settled().min(self.first_edge? + CHATTER_LIMIT))
    }

    fn settled(&self) -> Moment {
        match (self.closed == self.believed, self.closed) {
            (true, _) => self.last_edge + self.timing.settle,
            (false, true) => self.rested.max(self.last_edge + self.timing.settle),
            (false, false) => self.rested.max(self.last_edge + self.timing.release),
        }
    }

    /// Decides what is due by `now`. Returns a confirmed change's first edge.
    pub fn decide(&mut self, now: Moment) -> Option<Moment> {
        let due = self.due().filter(|&due| due <= now)?;
        let first_edge = self.first_edge.take();
        if self.closed == self.believed {
            return None;
        }
        if due < self.settled() && first_edge != Some(self.last_edge) {
            self.first_edge = Some(self.last_edge);
            return self.decide(now);
        }
        self.believed = self.closed;
        self.rested = due + self.timing.rest;
        first_edge
    }
}
