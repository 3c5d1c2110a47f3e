//! Creating, opening and closing events and Arenas.

use std::sync::Arc;

use super::{Competition, Competitions, Draft};
use crate::arena::Arena;
use crate::{Event, Logged, Refusal};

/// Of each kind. Past this, one that is idle is closed.
pub const MOST_RUNNING: usize = 20;

impl Draft<'_> {
    /// It becomes the open one. Returns its id.
    pub(crate) fn create<T: Competition>(
        &mut self,
        who: &str,
        competition: T,
        what: &str,
    ) -> Result<u32, Refusal> {
        let id = self.running.last_id + 1;
        self.running.last_id = id;
        self.put_first(id, Arc::new(competition))?;
        self.log(id, who, what);
        Ok(id)
    }

    /// Makes it the open one. `stored` is what the store has under that id, for one that has been closed.
    pub fn open<T: Competition>(&mut self, who: &str, id: u32, stored: Option<T>) -> Logged {
        let running = T::all(&self.running).get(&id).cloned();
        let was_closed = running.is_none();
        let found =
            running.or(stored.map(Arc::new)).ok_or_else(|| Refusal::Missing(format!("{} {id}", T::KIND)))?;
        self.put_first(id, found)?;
        self.log(id, who, &format!("The {} is opened again", T::KIND));
        let remark = if was_closed { self.take_boards_of_round(id) } else { String::new() };
        Ok(self.remark(&remark))
    }

    /// Its boards go to any round that is paired on them and has not started. It stays in the store as it is.
    pub fn close<T: Competition>(&mut self, who: &str, id: u32) -> Logged {
        self.get::<T>(Some(id))?;
        T::all_mut(&mut self.running).remove(&id);
        self.running.opened.retain(|&each| each != id);
        Arc::make_mut(&mut self.running.owners).retain(|_, owner| *owner != id);
        let is_waiting = |event: &Event| !event.is_under_way(self.now.wall_ms);
        let waiting = self.running.events.iter().filter(|(_, event)| is_waiting(event));
        let wanted = waiting.flat_map(|(&id, event)| event.games().map(move |game| (game.board, id)));
        for (board, id) in wanted.collect::<Vec<_>>() {
            Arc::make_mut(&mut self.running.owners).entry(board).or_insert(id);
        }
        self.log(id, who, &format!("The {} is closed", T::KIND));
        Ok(self.remark(""))
    }

    fn put_first<T: Competition>(&mut self, id: u32, competition: Arc<T>) -> Result<(), Refusal> {
        let (all, now_ms) = (T::all(&self.running), self.now.wall_ms);
        if all.len() >= MOST_RUNNING && !all.contains_key(&id) {
            let oldest_first = self.running.opened.iter().filter_map(|id| Some((*id, all.get(id)?)));
            let idle = oldest_first.filter(|(_, other)| !other.is_under_way(now_ms));
            let (idlest, _) = idle.min_by_key(|(_, other)| !other.is_finished(now_ms)).ok_or_else(|| {
                format!("a hall runs {MOST_RUNNING} {}s at a time at most: close one first", T::KIND)
            })?;
            self.close::<T>("hall", idlest)?;
        }
        T::all_mut(&mut self.running).insert(id, competition);
        self.running.opened.retain(|&each| each != id);
        self.running.opened.push(id);
        Ok(())
    }

    /// For a draft of what a backup has brought back: no change that was based on what it `replaced` is accepted.
    pub fn follow_restore(&mut self, replaced: &Competitions) {
        self.highest_version = self.highest_version.max(replaced.highest_version());
        self.outdate::<Event>();
        self.outdate::<Arena>();
        *self.watches = super::Watches::default();
    }

    fn outdate<T: Competition>(&mut self) {
        for competition in T::all_mut(&mut self.running).values_mut() {
            Arc::make_mut(competition).versions_mut().oldest = self.highest_version + 1;
        }
    }
}
