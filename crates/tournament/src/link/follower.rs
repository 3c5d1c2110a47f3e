//! One step of following a game on its clock.

use std::time::Duration;

use flagfall_engine::{Color, Command, Moment, Outcome};
use flagfall_panel::Action;
use flagfall_protocol::{ClockPhase, State};

use super::{Link, Tally, Trouble, Verdict, Watch, absentees};
use crate::{BoardClock, ClockGame, Shows};

/// Over Bluetooth, a clock is in doubt for a few seconds after each start and pause.
const LOST_AFTER: Duration = Duration::from_secs(8);

/// What has been done at the clock, and is to be believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Result(Outcome),
    /// The result has been taken back, or the players have gone on in spite of it.
    GoesOn,
}

pub struct Follower<'a> {
    pub link: &'a mut Link,
    pub watch: &'a mut Watch,
    pub(super) clock: &'a BoardClock,
    pub(super) now: Moment,
    /// Whether the game is on the clock again, after a time in which it could not be seen.
    pub is_back: bool,
}

impl<'a> Follower<'a> {
    pub fn new(link: &'a mut Link, watch: &'a mut Watch, clock: &'a BoardClock, now: Moment) -> Self {
        if watch.verdict.0 != link.verdict {
            watch.verdict = (link.verdict, now);
        }
        Self { link, watch, clock, now, is_back: false }
    }

    /// The clock's state, if it is on this game.
    pub fn state(&self) -> Option<&'a State> {
        self.clock.showing(self.link.on_clock())
    }

    pub fn tally(&self) -> Tally {
        self.watch.tally(self.link)
    }

    /// For when there is no [`state`](Self::state), though there should be.
    pub fn note_missing(&mut self) {
        self.watch.trouble = match (&self.watch.set_up, &self.clock.shows) {
            _ if self.watch.trouble.is_some() || self.link.verdict != Verdict::Open => return,
            (Some(Err(why)), _) if self.link.on_clock.is_none() => Some(Trouble::NotSet(why.clone())),
            _ if self.now.since(self.watch.seen_at) <= LOST_AFTER => None,
            (_, Shows::Confirmed(..)) => Some(Trouble::OtherGame),
            _ => Some(Trouble::Silent),
        };
    }

    /// The plies are kept whenever they reach one of the `milestones`. Returns whether the game has just come into
    /// play: by its first press, or by its clock dropping a result that was taken back.
    pub fn note_progress(&mut self, state: &State, milestones: &[u32]) -> bool {
        let (tally, had_begun) = (self.link.tally(state), self.link.has_begun());
        self.watch.sight.regain();
        self.watch.seen_at = self.now;
        self.watch.tally = self.link.on_clock.clone().map(|game| (game, tally));
        let has_passed =
            milestones.iter().any(|plies| (self.link.seen.plies + 1..=tally.plies).contains(plies));
        if has_passed || tally.berserk != self.link.seen.berserk {
            self.link.seen = Tally { plies: tally.plies.max(self.link.seen.plies), ..tally };
        }
        let is_swapped = self.is_swapped(state);
        for (moved, player) in self.link.moved.iter_mut().zip([state.white, state.black]) {
            *moved |= player.moves > 0 || is_swapped && tally.plies > 0;
        }
        let is_believed_again = self.drop_doubts(state);
        self.link.verdict == Verdict::Open && (is_believed_again || !had_begun && self.link.has_begun())
    }

    fn drop_doubts(&mut self, state: &State) -> bool {
        let agreed = match self.link.verdict {
            Verdict::Open => None,
            Verdict::Shown(outcome) => Some(outcome),
            Verdict::Called(..) | Verdict::Ruled(_) | Verdict::Closed => return false,
        };
        let settled = self
            .watch
            .settled_since(self.now)
            .filter(|_| !self.link.doubted.is_empty() && state.result == agreed);
        let is_agreed = settled.is_some_and(|settled| {
            self.has_read_own(settled.max(self.watch.verdict.1), |read| read.result == agreed)
        });
        if is_agreed {
            self.link.doubted.clear();
        }
        is_agreed
    }

    /// Whether the clock's White is not the player who was told to take White's side.
    pub fn is_swapped(&self, state: &State) -> bool {
        self.link.white_side.is_some_and(|side| side != state.white_side)
    }

    /// A result before any move is likelier the last game's, unless `allows_no_moves`.
    pub fn entry(&mut self, state: &State, allows_no_moves: bool) -> Option<Entry> {
        let entry = match (self.link.verdict, state.result) {
            (Verdict::Called(called, _), _) if absentees(called).any(|color| self.link.has_moved(color)) => {
                return Some(Entry::GoesOn);
            }
            (Verdict::Shown(known) | Verdict::Called(known, _), Some(shown)) if shown == known => {
                self.link.verdict = Verdict::Shown(shown);
                return None;
            }
            (Verdict::Called(_, plies), None) if self.goes_on(state, plies) => Entry::GoesOn,
            (Verdict::Ruled(_) | Verdict::Closed, _) | (Verdict::Open | Verdict::Called(..), None) => {
                return None;
            }
            (_, shown) if self.link.doubted.contains(&shown) => return None,
            (_, Some(outcome)) => Entry::Result(self.vetted(outcome, state, allows_no_moves)?),
            (Verdict::Shown(_), None) => Entry::GoesOn,
        };
        self.is_current(|read| read.result == state.result).then_some(entry)
    }

    fn goes_on(&self, state: &State, ended_after: u32) -> bool {
        state.first_flag.is_none() && self.link.tally(state).plies > ended_after
    }

    fn vetted(&mut self, outcome: Outcome, state: &State, allows_no_moves: bool) -> Option<Outcome> {
        if self.tally().plies == 0 && !allows_no_moves {
            self.link.doubt(Some(outcome));
            self.watch.has_had_stray = true;
        } else if absentees(outcome).any(|color| self.link.has_moved(color) || self.link.has_gap) {
            self.watch.trouble = Some(Trouble::ForfeitOfMover);
        } else if self.is_swapped(state) && outcome != Outcome::Draw {
            self.watch.trouble = Some(Trouble::SidesSwapped);
        } else {
            return Some(outcome);
        }
        None
    }

    /// Whether what the clock was heard to show is no older than the game's last result.
    pub fn is_current(&mut self, agrees: impl Fn(&State) -> bool) -> bool {
        !self.link.has_had_result || self.has_read_own(self.watch.verdict.1, agrees)
    }

    /// Whether the clock, asked after `due`, has said that this player has yet to move.
    pub fn confirms_absence(&mut self, color: Color, due: Moment) -> bool {
        let is_absent = |read: &State| {
            read.player(color).moves == 0 && read.result.is_none() && read.phase != ClockPhase::Paused
        };
        self.now >= due && self.has_read_own(due, is_absent)
    }

    pub fn accept(&mut self, entry: Entry) {
        self.link.seen = self.tally();
        match (entry, self.link.verdict) {
            (Entry::Result(outcome), _) => {
                (self.link.verdict, self.link.has_had_result) = (Verdict::Shown(outcome), true);
            }
            (Entry::GoesOn, Verdict::Shown(_)) => self.link.verdict = Verdict::Open,
            (Entry::GoesOn, _) => self.link.reopen(),
        }
    }

    /// Tells the clock whatever it must be told. This comes last in a step.
    pub fn keep_agreed(&mut self, state: &State) {
        let is_doubted = self.link.doubted.contains(&state.result);
        let result = |outcome| Some(Action::Command(Command::Result(outcome)));
        let action = match self.link.verdict {
            Verdict::Open if state.result.is_some() && is_doubted => result(None),
            Verdict::Open if state.phase == ClockPhase::Ready && self.is_swapped(state) => {
                self.link.white_side.map(Action::WhiteSide)
            }
            Verdict::Shown(outcome) if state.result != Some(outcome) && is_doubted => result(Some(outcome)),
            Verdict::Called(outcome, plies)
                if state.result != Some(outcome)
                    && state.result.map_or(!self.goes_on(state, plies), |_| is_doubted) =>
            {
                result(Some(outcome))
            }
            Verdict::Ruled(Some(outcome)) if state.result != Some(outcome) => result(Some(outcome)),
            Verdict::Ruled(None) if state.is_running() => Some(Action::Command(Command::Pause)),
            Verdict::Ruled(_) => {
                self.link.verdict = Verdict::Closed;
                None
            }
            _ => None,
        };
        match action {
            Some(action) if self.clock.takes_commands => {
                if let Action::Command(Command::Result(told)) = action {
                    self.link.doubt(told);
                }
                let game = self.link.on_clock.as_ref().map(|own| own.game);
                self.watch.tell(self.clock.order(self.watch.board, game, vec![action]), self.now);
            }
            Some(_) if self.link.verdict == Verdict::Open && state.result.is_some() => {
                self.watch.trouble = Some(Trouble::Disagrees);
            }
            _ => self.watch.rest(),
        }
        if self.link.verdict == Verdict::Open && self.watch.trouble.is_none() {
            let is_swapped = self.is_swapped(state) && state.phase != ClockPhase::Ready;
            let stray = self.watch.has_had_stray.then_some(Trouble::StrayResult);
            self.watch.trouble = is_swapped.then_some(Trouble::SidesSwapped).or(stray);
        }
    }

    fn has_read_own(&mut self, since: Moment, agrees: impl Fn(&State) -> bool) -> bool {
        self.link.on_clock.clone().is_some_and(|own| self.has_read(&own, since, agrees))
    }

    /// Whether the clock, asked since then, was on that game and agreed. If not, it is asked again.
    pub(super) fn has_read(
        &mut self,
        game: &ClockGame,
        since: Moment,
        agrees: impl Fn(&State) -> bool,
    ) -> bool {
        let has = self.clock.latest_read.as_ref().is_some_and(|read| {
            read.asked >= since && self.clock.is_same(&read.game, game) && agrees(&read.state)
        });
        self.watch.wants_read |= !has;
        has
    }
}
