//! What happens to an event by itself: results from the clocks, and claims that stand.

use std::sync::Arc;

use flagfall_engine::{Color, Outcome};

use super::claims::Doubt;
use super::{Decider, Event, EventGame, TIME_TO_OBJECT};
use crate::competitions::Stepping;
use crate::link::{Entry, Follower, Terms, Watch, has_run, is_forfeit};
use crate::{ClockGame, EventResult, Logged, Trouble};

/// Each side's first press is all that an event must remember.
const MILESTONES: [u32; 2] = [1, 2];

/// What one look at a board has found.
enum Finding {
    Entry(Entry),
    /// It concerns the claim of the player with that color.
    Disputed(Color),
    Stands(Color),
    HasMovedAfterAll(Color),
}

pub(crate) fn follow(event: &mut Arc<Event>, stepping: &mut Stepping) {
    let (before, mut news) = (event.clone(), Vec::new());
    let is_under_way = before.rounds.last().is_some_and(super::Round::is_under_way);
    for game in before.games() {
        let board = game.board;
        if !stepping.owns(board) {
            if game.result.is_none() {
                let holder = stepping.running.holder(board, stepping.now.wall_ms);
                let holder = holder.map(|holder| stepping.running.title(holder));
                stepping.note(board, holder.map_or(Trouble::Vacated, Trouble::Displaced));
            }
            continue;
        } else if before.by_hand.contains(&board) {
            continue;
        }
        let is_fresh = !is_under_way || game.paired > stepping.last_version;
        let mut watch = stepping.watch(board, game.paired, &game.link, is_fresh);
        let mut followed = game.clone();
        let mut look = Look { event: &before, game: &mut followed, stepping, is_under_way, news: &mut news };
        let finding = look.at_clock(&mut watch).or_else(|| look.at_claim(&mut watch));
        stepping.keep(board, game.paired, watch);
        if followed != *game || finding.is_some() {
            let event = Arc::make_mut(event);
            event.game_mut(before.round(), board).map(|game| *game = followed).ok();
            if let Some((who, Ok(what))) = finding.map(|finding| event.act_on(board, &finding)) {
                stepping.log(who, what);
            }
        }
    }
    if !news.is_empty() {
        stepping.log("hall", format!("By the clocks, {}", news.join(", ")));
    }
}

struct Look<'a, 'b> {
    event: &'a Event,
    game: &'a mut EventGame,
    stepping: &'a mut Stepping<'b>,
    is_under_way: bool,
    news: &'a mut Vec<String>,
}

impl Look<'_, '_> {
    fn at_clock(&mut self, watch: &mut Watch) -> Option<Finding> {
        let (event, board, running) = (self.event, self.game.board, self.stepping.running);
        let (clock, round) = (self.stepping.room.get(&board)?, event.rounds.last()?);
        if !self.game.link.has_begun() {
            self.game.link.white_side = event.settings.white_side;
        }
        let mut follower = Follower::new(&mut self.game.link, watch, clock, self.stepping.now.steady);
        let is_found = follower.find_game(&Terms {
            control: &event.settings.control,
            false_start_plies: 0,
            is_under_way: self.is_under_way,
            is_set_by_hall: false,
            use_of: &|game: &ClockGame| running.use_of(&clock.ids, game),
        });
        let Some(state) = follower.state() else {
            follower.link.was_unfollowed |= self.is_under_way;
            if self.is_under_way || follower.link.on_clock().is_some() {
                follower.note_missing();
            }
            return None;
        };
        let is_in_play = follower.note_progress(state, &MILESTONES);
        if is_in_play || is_found {
            let how_far = if is_in_play || follower.link.has_begun() { "in play" } else { "ready" };
            self.news.push(format!("board {board} is {how_far}"));
        }
        self.game.paused_with_room &= round.paused_ms.is_some() || !state.is_running();
        let has_started = round.started_ms.is_some_and(|started| started <= self.stepping.now.wall_ms);
        let allows_no_moves = match state.result {
            Some(outcome) if is_forfeit(outcome) => {
                has_started || round.started_ms.is_none() && self.is_under_way
            }
            Some(Outcome::Draw) => has_started,
            _ => has_started && has_run(state),
        };
        let entry = follower.entry(state, allows_no_moves);
        if let Some(entry) = entry {
            follower.accept(entry);
        }
        follower.keep_agreed(state);
        match (self.game.decided_by, self.game.result.and_then(EventResult::outcome)) {
            (Some(Decider::Claim), Some(Outcome::WinByForfeit(winner)))
                if self.game.link.has_moved(!winner) =>
            {
                Some(Finding::HasMovedAfterAll(winner))
            }
            _ => entry.map(Finding::Entry),
        }
    }

    /// The opponent gets the whole time to object, in one piece, with the clock running and in sight.
    fn at_claim(&mut self, watch: &mut Watch) -> Option<Finding> {
        let (board, now) = (self.game.board, self.stepping.now.steady);
        let due = watch.due.take();
        let color = self.game.color_of(self.game.claim.filter(|claim| claim.is_pending())?.by)?;
        let clock = self.stepping.room.get(&board);
        match self.event.check_absence(self.game, color, true, clock) {
            Ok(()) => {}
            // A player at the board has their phone switched off, and objects by playing.
            Err(Doubt::Present) => return Some(Finding::Disputed(color)),
            Err(_) => return None,
        }
        let due = *watch.due.insert(due.unwrap_or(now + TIME_TO_OBJECT));
        self.stepping.findings.claims.insert((self.stepping.id, board), due);
        let stands = match clock {
            Some(clock) => {
                Follower::new(&mut self.game.link, watch, clock, now).confirms_absence(!color, due)
            }
            None => now >= due,
        };
        stands.then_some(Finding::Stands(color))
    }
}

impl Event {
    /// With who the log names.
    fn act_on(&mut self, board: u32, finding: &Finding) -> (String, Logged) {
        let round = self.round();
        let logged = match *finding {
            Finding::Entry(Entry::Result(outcome)) => {
                self.decide(round, board, Some(outcome.into()), Decider::Clock, [false; 2])
            }
            Finding::Entry(Entry::GoesOn) => self.decide(round, board, None, Decider::Clock, [false; 2]),
            Finding::Disputed(color) => {
                self.object(board, self.game(round, board).map_or(0, |game| game.player(!color)))
            }
            Finding::Stands(color) => return ("hall".into(), self.uphold_claim(board, color)),
            Finding::HasMovedAfterAll(color) => self.reopen_claim(board, color),
        };
        (format!("clock at board {board}"), logged)
    }
}
