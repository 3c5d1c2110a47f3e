//! Which game on the board's clock is this one.

use flagfall_protocol::{ClockPhase, State};

use super::{Follower, Tally, Trouble, Verdict, plies};
use crate::room::Setup;
use crate::{ClockGame, Shows};

/// A record that is loaded on a spare may be this far from what the hall last saw.
const NEAR_PLIES: u32 = 2;

/// What a competition asks of a game on a clock, before it takes that for its own.
pub struct Terms<'a> {
    /// Empty for any.
    pub control: &'a str,
    /// A game that is reset after no more presses than this was a false start.
    pub false_start_plies: u32,
    /// Whether the players may have been playing. Until then there is nothing for the hall to have missed.
    pub is_under_way: bool,
    /// Whether the hall sets the clock for each game by itself. It then takes no other until the players start that.
    pub is_set_by_hall: bool,
    pub use_of: &'a dyn Fn(&ClockGame) -> Use,
}

/// What the hall's games have made of a game on a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Free,
    Taken,
    /// It was taken, and the clock was seen to stop for its result.
    Ended,
}

impl Follower<'_> {
    /// Returns whether the game has been tied to another on the clock than before.
    pub fn find_game(&mut self, terms: &Terms) -> bool {
        self.is_back = !self.watch.sight.is_unbroken() && self.state().is_some();
        self.watch.sight.look(self.clock, |shown| (terms.use_of)(shown) == Use::Ended, self.now);
        if !terms.is_under_way && matches!(self.clock.shows, Shows::Confirmed(..)) {
            self.watch.sight.regain();
        }
        if let Some(Ok(game)) = &self.watch.set_up {
            // It is kept until it is seen in the link, in case this step cannot be stored.
            if self.link.on_clock.is_none() && self.link.verdict == Verdict::Open {
                self.link.tie(game.clone(), Tally::default(), self.watch.may_have_missed_moves());
                return true;
            }
            self.watch.set_up.take_if(|_| self.link.on_clock.is_some());
        }
        let (shown, state) = match &self.clock.shows {
            Shows::Confirmed(shown, state) if self.state().is_none() => (shown, state),
            Shows::Advertised(state) if self.has_own_clock() => {
                self.watch.sight.note_other_game(plies(state), terms.false_start_plies);
                return false;
            }
            _ => return false,
        };
        let Some(so_far) = self.progress_before(state, terms).filter(|_| (terms.use_of)(shown) == Use::Free)
        else {
            self.watch.sight.note_other_game(plies(state), terms.false_start_plies);
            return false;
        };
        // What was heard may be from before the pairing, and that game over by now.
        let is_found = self.has_read(shown, self.watch.verdict.1, |read| read.result.is_none());
        if is_found {
            let is_spare = self.link.on_clock.is_some() && !self.has_own_clock();
            let seen = if is_spare { self.tally() } else { so_far };
            self.link.tie(shown.clone(), so_far, is_spare || self.watch.may_have_missed_moves());
            self.link.seen = seen;
        }
        is_found
    }

    fn has_own_clock(&self) -> bool {
        self.link.on_clock().is_some_and(|own| self.clock.ids.contains(&own.clock))
    }

    /// What had happened before that game began, if it can only be this one.
    fn progress_before(&self, state: &State, terms: &Terms) -> Option<Tally> {
        let is_open = matches!(state.phase, ClockPhase::Ready | ClockPhase::Running | ClockPhase::Paused);
        if !is_open
            || self.link.verdict != Verdict::Open
            || !self.watch.sight.is_unbroken()
            || state.first_flag.is_some()
            || !(terms.control.is_empty() || state.control == terms.control)
        {
            return None;
        }
        let so_far = self.watch.tally(self.link);
        let is_new = self.watch.sight.has_seen_it_begin();
        match &self.link.on_clock {
            None => {
                let is_left_to_hall =
                    terms.is_set_by_hall && (state.phase == ClockPhase::Ready || self.clock.is_simulated);
                (is_new && !is_left_to_hall).then(Tally::default)
            }
            Some(_) if self.has_own_clock() => {
                (is_new && self.link.seen.plies <= terms.false_start_plies).then(Tally::default)
            }
            // A spare, with the game loaded or with its times set by hand.
            Some(_) => {
                let is_another = state.phase == ClockPhase::Paused
                    && plies(state) > 0
                    && plies(state).abs_diff(so_far.plies) > NEAR_PLIES;
                let is_loaded = plies(state) > 0 && plies(state) + NEAR_PLIES >= so_far.plies;
                (!is_another).then(|| if is_loaded { Tally::default() } else { so_far })
            }
        }
    }

    /// Gives the clock a new game, which the link then takes.
    pub fn set_up(&mut self, setup: Setup) {
        if !self.watch.sight.is_unbroken() {
            // The game may have been played meanwhile.
            return;
        }
        if !self.clock.takes_commands {
            let why = "its clock takes no commands from the hall: pair it, or give its token";
            self.watch.trouble = Some(Trouble::NotSet(why.into()));
        } else if !matches!(self.watch.set_up, Some(Ok(_)))
            && !matches!(self.clock.shows, Shows::Advertised(_))
        {
            let order =
                self.clock.order(self.watch.board, self.clock.game_meant(), self.clock.setting_up(setup));
            self.watch.tell(order, self.now);
        }
    }
}
