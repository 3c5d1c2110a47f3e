//! Which clocks to connect to and read, and when.

use std::sync::Arc;
use std::time::Duration;

use super::{Road, Room, Sighting, Table};
use crate::engine::Moment;
use crate::wire::{Details, Live, Report};

const BETWEEN_VISITS: Duration = Duration::from_secs(1);
const MOST_VISITS: usize = 64;

/// A reading of what advertisements and states leave out.
pub struct Visit {
    pub board: u32,
    pub road: Road,
    pub id: String,
    by_radio: bool,
}

impl Room {
    pub(super) fn begin_visits(&mut self, now: Moment) -> Vec<Visit> {
        let mut due: Vec<_> = self
            .tables
            .iter()
            .filter(|(_, table)| self.needs_visit(table, now))
            .map(|(&number, table)| (table.visited, number))
            .collect();
        due.sort_unstable();
        let free = MOST_VISITS.saturating_sub(self.tables.values().filter(|table| table.visiting).count());
        due.into_iter().filter_map(|(_, number)| self.begin_visit(number, now)).take(free).collect()
    }

    fn needs_visit(&self, table: &Table, now: Moment) -> bool {
        let Some(track) = table.track.as_ref().filter(|_| !table.stale && !table.visiting) else {
            return false;
        };
        let outdated = table.details.as_ref().is_none_or(|details| {
            details.live.seq % 256 != track.live.seq % 256 || details.live.plies() != track.live.plies()
        });
        !self.visits_are_held
            && now.since(table.visited) >= BETWEEN_VISITS
            && (track.needs_reading() || self.wants_histories && outdated)
    }

    /// A radio makes one visit at a time, so that a command never waits behind more than one.
    fn begin_visit(&mut self, board: u32, now: Moment) -> Option<Visit> {
        let Sighting { road, report, .. } = self.ways_to(board, now).into_iter().next()?;
        if !report.exact && !self.busy_radios.insert(road.clone()) {
            return None;
        }
        self.tables.get_mut(&board)?.visiting = true;
        Some(Visit { board, road, id: report.id, by_radio: !report.exact })
    }

    pub fn end_visit(&mut self, visit: &Visit, details: Option<Details>, now: Moment) {
        if visit.by_radio {
            self.busy_radios.remove(&visit.road);
        }
        if let Some(table) = self.tables.get_mut(&visit.board) {
            (table.visiting, table.visited) = (false, now);
        }
        if let Some(details) = details {
            self.take_details(&visit.road, &visit.id, details, now);
        }
    }

    pub fn take_details(&mut self, road: &Road, id: &str, details: Details, now: Moment) -> Option<()> {
        let number = self.roster.clocks.get(id)?.board;
        let sighting = self.sightings.get(id)?.iter().find(|sighting| sighting.road == *road)?;
        let live = Live { game: Some(details.game), ..details.live.clone() };
        let report = Report { live, exact: true, ..sighting.report.clone() };
        let table = self.tables.get_mut(&number).filter(|_| report.is_sound())?;
        if details.moves.is_some() {
            table.details = Some(Arc::new(details));
        }
        // A connection that stays open has told it already, and in order.
        let changed =
            !sighting.report.exact && !table.stale && table.track.as_mut()?.hear(road, &report, now);
        changed.then(|| self.show(number, now))
    }
}
