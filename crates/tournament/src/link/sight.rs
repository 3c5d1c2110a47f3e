//! Whether anything can have happened on a board's clock without the hall seeing it.

use std::time::Duration;

use flagfall_engine::Moment;

use crate::{BoardClock, ClockGame, Shows};

/// A clock that has just been enrolled is heard within this.
const NEW_FOR: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Continuity {
    Unbroken,
    /// The arbiter put the clock in at that moment, and it has yet to be heard.
    NewClock(Moment),
    /// The clock has been silent, or the hall away, and it is not yet known whether that mattered.
    Broken,
    /// A game may have been played on it that the hall did not follow. That may have been the real one.
    OtherPlay,
}

#[derive(Debug)]
pub(super) struct Sight {
    continuity: Continuity,
    ids: Vec<String>,
    /// Whether there was an earlier clock, or an ordinary one. Its last presses may never have been heard.
    has_missed_earlier: bool,
    /// The clock's latest game, and the presses that it had already when it was first seen.
    latest: Option<(ClockGame, u32)>,
    /// Its presses by the first advertisement, while it has yet to be read.
    first_advertised: Option<u32>,
    /// Whether the clock has been seen since it was last silent.
    has_looked: bool,
}

impl Sight {
    pub fn new(clock: Option<&BoardClock>, is_fresh: bool) -> Self {
        Self {
            continuity: if is_fresh { Continuity::Unbroken } else { Continuity::Broken },
            ids: clock.map(|clock| clock.ids.clone()).unwrap_or_default(),
            has_missed_earlier: false,
            latest: None,
            first_advertised: None,
            has_looked: false,
        }
    }

    /// Of the clock that is there now.
    pub fn is_unbroken(&self) -> bool {
        self.continuity == Continuity::Unbroken
    }

    pub fn may_have_missed_moves(&self) -> bool {
        self.has_missed_earlier || !self.is_unbroken()
    }

    /// Whether the clock's latest game had no press when it was first seen.
    pub fn has_seen_it_begin(&self) -> bool {
        self.latest.as_ref().is_some_and(|&(_, plies)| plies == 0)
    }

    pub fn lose(&mut self) {
        self.has_looked = false;
        if self.continuity != Continuity::OtherPlay {
            self.continuity = Continuity::Broken;
        }
    }

    /// For when there is nothing to have missed: the game itself is on the clock, or it cannot have begun.
    pub fn regain(&mut self) {
        (self.continuity, self.has_missed_earlier) = (Continuity::Unbroken, false);
    }

    /// `has_ended` tells the hall's own finished games.
    pub fn look(&mut self, clock: &BoardClock, has_ended: impl Fn(&ClockGame) -> bool, now: Moment) {
        if !self.ids.iter().any(|id| clock.ids.contains(id)) {
            self.first_advertised = None;
            self.has_missed_earlier = true;
            (self.continuity, self.latest, self.has_looked) = (Continuity::NewClock(now), None, false);
        }
        self.ids.clone_from(&clock.ids);
        let is_new = matches!(self.continuity, Continuity::NewClock(since) if now.since(since) <= NEW_FOR);
        match &clock.shows {
            Shows::Nothing if !is_new => self.lose(),
            Shows::Advertised(state) if self.latest.is_none() => {
                let plies = super::plies(state);
                if plies > *self.first_advertised.get_or_insert(plies) {
                    self.continuity = Continuity::OtherPlay;
                }
            }
            Shows::Nothing | Shows::Advertised(_) => {}
            Shows::Confirmed(shown, state) => {
                let is_same = self.latest.as_ref().is_some_and(|(latest, _)| clock.is_same(latest, shown));
                if !is_same {
                    let plies = if self.has_looked { 0 } else { super::plies(state) };
                    self.latest = Some((shown.clone(), plies));
                }
                self.continuity = match self.continuity {
                    // No game can have come between two sights of the same one, or before the last game has gone.
                    Continuity::Broken if is_same || state.result.is_some() && has_ended(shown) => {
                        Continuity::Unbroken
                    }
                    Continuity::NewClock(_) | Continuity::Unbroken => Continuity::Unbroken,
                    Continuity::Broken | Continuity::OtherPlay => Continuity::OtherPlay,
                };
                self.has_looked = true;
            }
        }
    }

    /// For a game on the clock that is not followed. Up to `harmless` new presses are a false start.
    pub fn note_other_game(&mut self, plies: u32, harmless: u32) {
        if plies > self.latest.as_ref().map_or(0, |&(_, at_first)| at_first) + harmless {
            self.continuity = Continuity::OtherPlay;
        }
    }
}
