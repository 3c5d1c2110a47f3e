use std::time::Duration;

use crate::engine::Moment;
use crate::panel::{Face, Panel};

/// The clock at one instant.
#[derive(Debug)]
pub struct Snapshot {
    pub panel: Panel,
    pub face: Face,
}

impl Snapshot {
    pub(super) fn of(panel: &Panel) -> Self {
        Self { panel: panel.clone(), face: panel.face() }
    }

    /// The same state with its times counted on to `now`. It stops short of the next deadline: only
    /// the owner knows whether a press came first.
    pub(super) fn counted_to(&self, now: Moment) -> Panel {
        let mut panel = self.panel.clone();
        panel.advance(panel.deadline().map_or(now, |due| now.min(due.earlier_by(Duration::from_nanos(1)))));
        panel
    }
}
