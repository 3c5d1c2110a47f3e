use std::time::Duration;

use flagfall_engine::Moment;
use flagfall_panel::{Face, Panel};

/// The clock at one instant.
#[derive(Debug)]
pub struct Snapshot {
    pub panel: Panel,
    /// It may show a passkey, so it is only for the displays and for those with authority.
    pub face: Face,
}

impl Snapshot {
    pub(super) fn of(panel: &Panel) -> Self {
        Self { panel: panel.clone().without_passkey(), face: panel.face() }
    }

    /// The same state with its times counted on to `now`. It stops short of the next deadline: only
    /// the owner knows whether a press came first.
    pub(super) fn counted_to(&self, now: Moment) -> Panel {
        let mut panel = self.panel.clone();
        panel.advance(panel.deadline().map_or(now, |due| now.min(due.earlier_by(Duration::from_nanos(1)))));
        panel
    }
}

/// A state that the owner vouches for: every input up to its moment is in it.
#[derive(Debug)]
pub struct Checkpoint {
    pub panel: Panel,
    /// Whether the clock was then stopped in good order.
    pub last: bool,
    /// Rises with each one, from 1.
    pub number: u64,
}
