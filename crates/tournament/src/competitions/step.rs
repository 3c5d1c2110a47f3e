//! What happens by itself: the room and the time go in, and changes and orders come out.

use std::collections::BTreeMap;
use std::sync::Arc;

use flagfall_engine::Moment;

use super::{Competitions, Draft, LogEntry};
use crate::link::Watch;
use crate::{Answer, Link, Now, Order, RoomSnapshot, Trouble};

/// The time of day has been set if it moves this far against the time since boot.
const SET_BY_MS: i64 = 5000;
/// With steps this far apart the hall has been asleep or stalled, and nobody could reach it.
const ASLEEP_AFTER_MS: i64 = 5000;

/// A competition's id, and what tells a game from its others on the same board.
pub(crate) type GameKey = (u32, u32);

/// What the hall knows besides what it stores. After a restart it begins empty.
#[derive(Debug, Default)]
pub struct Watches {
    /// By board.
    boards: BTreeMap<u32, (GameKey, Watch)>,
    last_step: Option<Now>,
    /// The highest version that the last step saw.
    last_version: u32,
    /// The time of boot by which the stored times count.
    booted_ms: Option<i64>,
}

/// What pages show, and is not stored. Each key is a competition's id and a board.
#[derive(Debug, Default)]
pub struct Findings {
    pub troubles: BTreeMap<(u32, u32), Trouble>,
    /// When each claim will stand.
    pub claims: BTreeMap<(u32, u32), Moment>,
}

#[derive(Debug, Default)]
pub struct Step {
    /// To be sent once the step has been stored. Each must be answered, even if it is never sent.
    pub orders: Vec<Order>,
    /// The boards whose clocks are to be asked for their state.
    pub reads: Vec<u32>,
    pub findings: Findings,
}

impl Watches {
    pub fn take_answer(&mut self, order: &Order, answer: Answer, now: Moment) {
        if let Some((_, watch)) = self.boards.get_mut(&order.board) {
            watch.take_answer(order, answer, now);
        }
    }

    /// For when a step could not be stored. If the time of day had been set, the next step allows for that again.
    pub fn forget_step(&mut self, step: &Step, now: Moment) {
        for order in &step.orders {
            self.take_answer(order, Answer::Failed("the hall cannot store it".into()), now);
        }
        self.booted_ms = self.last_step.map(|last| last.booted_ms);
    }

    pub(crate) fn of(&self, board: u32, key: GameKey) -> Option<&Watch> {
        self.boards.get(&board).filter(|(own, _)| *own == key).map(|(_, watch)| watch)
    }
}

/// What a competition is given to follow its games with.
pub(crate) struct Stepping<'a> {
    pub id: u32,
    pub running: &'a Competitions,
    pub room: &'a RoomSnapshot,
    pub now: Now,
    pub findings: &'a mut Findings,
    /// Those that no game has taken up yet in this step.
    earlier: &'a mut BTreeMap<u32, (GameKey, Watch)>,
    watches: &'a mut BTreeMap<u32, (GameKey, Watch)>,
    is_first: bool,
    /// Whatever has a higher version has been done since the last step.
    pub last_version: u32,
    log: Vec<LogEntry>,
}

impl Stepping<'_> {
    /// It `is_fresh` if the game cannot have been going on yet. The watch is to be given back with [`keep`](Self::keep).
    pub fn watch(&mut self, board: u32, game: u32, link: &Link, is_fresh: bool) -> Watch {
        let earlier = self.earlier.remove(&board).filter(|(key, _)| *key == (self.id, game));
        let new =
            || Watch::new(board, link, self.room.get(&board), is_fresh && !self.is_first, self.now.steady);
        earlier.map_or_else(new, |(_, watch)| watch)
    }

    pub fn keep(&mut self, board: u32, game: u32, mut watch: Watch) {
        if let Some(trouble) = watch.trouble.take() {
            self.note(board, trouble);
        }
        self.watches.insert(board, ((self.id, game), watch));
    }

    pub fn note(&mut self, board: u32, trouble: Trouble) {
        self.findings.troubles.insert((self.id, board), trouble);
    }

    pub fn log(&mut self, who: impl Into<String>, what: String) {
        self.log.push(LogEntry { id: self.id, who: who.into(), what });
    }

    pub fn owns(&self, board: u32) -> bool {
        self.running.owns(self.id, board)
    }
}

impl Draft<'_> {
    /// It is to be taken several times a second.
    pub fn step(&mut self) -> Step {
        let is_first = self.watches.last_step.is_none();
        self.follow_time();
        self.give_arenas_boards();
        let (running, mut step) = (self.running.clone(), Step::default());
        let mut earlier = std::mem::take(&mut self.watches.boards);
        let mut stepping = Stepping {
            id: 0,
            running: &running,
            room: self.room,
            now: self.now,
            findings: &mut step.findings,
            earlier: &mut earlier,
            watches: &mut self.watches.boards,
            is_first,
            last_version: std::mem::replace(&mut self.watches.last_version, self.highest_version),
            log: Vec::new(),
        };
        for (&id, event) in &mut self.running.events {
            stepping.id = id;
            crate::event::follow(event, &mut stepping);
        }
        for (&id, arena) in &mut self.running.arenas {
            stepping.id = id;
            crate::arena::follow(arena, &mut stepping);
        }
        for LogEntry { id, who, what } in stepping.log {
            self.log(id, &who, &what);
        }
        for (&board, (_, watch)) in &mut self.watches.boards {
            step.orders.extend(watch.order.take());
            step.reads.extend(std::mem::take(&mut watch.wants_read).then_some(board));
        }
        step
    }

    fn follow_time(&mut self) {
        let (now, uptime) = (self.now, |now: Now| now.wall_ms - now.booted_ms);
        let counted_from = self.watches.booted_ms.replace(now.booted_ms).unwrap_or(now.booted_ms);
        let as_counted = Now { booted_ms: counted_from, wall_ms: counted_from + uptime(now), ..now };
        let last = self.watches.last_step.replace(as_counted);
        if last.is_some_and(|last| uptime(now) - uptime(last) > ASLEEP_AFTER_MS) {
            self.watches.boards.values_mut().for_each(|(_, watch)| watch.lose_sight());
        }
        if (now.booted_ms - counted_from).abs() > SET_BY_MS {
            self.shift_countdowns(now.booted_ms - counted_from);
        }
    }

    fn shift_countdowns(&mut self, moved: i64) {
        let mut shifted = Vec::new();
        for (&id, event) in self.running.events.iter_mut().filter(|(_, event)| event.is_in_play()) {
            Arc::make_mut(event).shift(moved);
            shifted.push(id);
        }
        let before = self.now.wall_ms - moved;
        for (&id, arena) in self.running.arenas.iter_mut().filter(|(_, arena)| arena.is_on(before)) {
            Arc::make_mut(arena).shift(moved);
            shifted.push(id);
        }
        let what =
            format!("The time of day has moved by {} s, and the countdowns go on as they were", moved / 1000);
        for id in shifted {
            self.log(id, "hall", &what);
        }
    }
}
