//! A change that is being made. It takes effect only once it has been stored.

use std::sync::Arc;

use super::{Competition, Competitions, Watches};
use crate::arena::Arena;
use crate::{BasedOn, Event, Logged, Now, Refusal, RoomSnapshot};

/// After a refusal it may be half made, and is to be dropped.
pub struct Draft<'a> {
    before: &'a Competitions,
    pub(crate) running: Competitions,
    pub(crate) room: &'a RoomSnapshot,
    pub(crate) watches: &'a mut Watches,
    pub now: Now,
    log: Vec<LogEntry>,
    /// No version may be given twice, even after a backup has brought older ones back.
    pub(super) highest_version: u32,
}

/// Who asks for a change, and to what.
#[derive(Clone, Debug, Default)]
pub struct Asked {
    /// With none, the open one is meant.
    pub id: Option<u32>,
    pub based_on: BasedOn,
    /// As the log names them.
    pub who: String,
}

#[derive(Clone, Debug)]
pub struct LogEntry {
    pub id: u32,
    pub who: String,
    pub what: String,
}

/// To be stored as one.
pub struct Commit {
    pub running: Competitions,
    pub log: Vec<LogEntry>,
}

impl<'a> Draft<'a> {
    pub fn new(
        running: &'a Competitions,
        watches: &'a mut Watches,
        room: &'a RoomSnapshot,
        now: Now,
    ) -> Self {
        let highest_version = running.highest_version();
        Self {
            before: running,
            running: running.clone(),
            room,
            watches,
            now,
            log: Vec::new(),
            highest_version,
        }
    }

    pub fn get<T: Competition>(&self, id: Option<u32>) -> Result<(u32, Arc<T>), Refusal> {
        self.running.get::<T>(id).map(|(id, competition)| (id, competition.clone()))
    }

    /// For a change that touches nothing but that competition. One that has nothing to log has changed nothing.
    pub fn change<T: Competition>(&mut self, asked: &Asked, change: impl FnOnce(&mut T) -> Logged) -> Logged {
        let (id, mut competition) = self.get::<T>(asked.id)?;
        let what = change(Arc::make_mut(&mut competition))?;
        if !what.is_empty() {
            T::all_mut(&mut self.running).insert(id, competition);
            self.log(id, &asked.who, &what);
        }
        Ok(what)
    }

    pub(crate) fn log(&mut self, id: u32, who: &str, what: &str) {
        self.log.push(LogEntry { id, who: who.into(), what: what.into() });
    }

    /// Adds to the line that was logged last, and returns the whole of that.
    pub(crate) fn remark(&mut self, remark: &str) -> String {
        let last = self.log.last_mut().map(|entry| &mut entry.what);
        last.map(|what| {
            what.push_str(remark);
            what.clone()
        })
        .unwrap_or_default()
    }

    pub(crate) fn give_board(&mut self, board: u32, id: u32) {
        if !self.running.owns(id, board) {
            Arc::make_mut(&mut self.running.owners).insert(board, id);
        }
    }

    /// `None` if there is nothing to store.
    pub fn finish(mut self) -> Option<Commit> {
        let stamped = [self.stamp::<Event>(), self.stamp::<Arena>()];
        let has_changed = stamped.contains(&true)
            || !self.log.is_empty()
            || !Arc::ptr_eq(&self.running.owners, &self.before.owners);
        has_changed.then_some(Commit { running: self.running, log: self.log })
    }

    /// Gives a new version to each that has changed or has a line for its log. Returns whether any has.
    fn stamp<T: Competition>(&mut self) -> bool {
        // So that a hall that has lost its store does not give the versions that pages still hold.
        let by_date = u32::try_from(self.now.wall_ms / 1000).unwrap_or(0).min(u32::MAX / 2);
        let highest = self.highest_version;
        for (id, competition) in T::all_mut(&mut self.running) {
            let before = T::all(self.before).get(id);
            let is_logged = self.log.iter().any(|entry| entry.id == *id);
            if !is_logged && before.is_some_and(|before| Arc::ptr_eq(before, competition)) {
                continue;
            }
            let competition = Arc::make_mut(competition);
            self.highest_version = by_date.max(self.highest_version.max(competition.versions().current) + 1);
            competition.versions_mut().current = self.highest_version;
            match before {
                Some(before) => competition.stamp(before),
                None => competition.versions_mut().oldest = self.highest_version,
            }
        }
        self.highest_version != highest
    }
}
