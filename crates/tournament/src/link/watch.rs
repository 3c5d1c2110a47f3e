//! What the hall knows of a board's game besides what it stores.

use std::time::Duration;

use flagfall_engine::{Command, Moment};
use flagfall_panel::Action;

use super::sight::Sight;
use super::{Link, Tally, Trouble, Verdict};
use crate::{Answer, BoardClock, ClockGame, Order};

/// No order takes effect later than this after it was given up on: clocks are told to withdraw it, and relays keep none.
const ORDER_LIFE: Duration = Duration::from_secs(90);
const FIRST_RETRY: Duration = Duration::from_secs(2);
/// A clock records each refusal, so one that goes on refusing is not asked often.
const LONGEST_RETRY: Duration = Duration::from_mins(1);

#[derive(Debug)]
pub struct Watch {
    pub(super) board: u32,
    pub(super) sight: Sight,
    /// The link's, and since when.
    pub(super) verdict: (Verdict, Moment),
    /// When the game was last on the clock.
    pub(super) seen_at: Moment,
    /// How far it had got then, and on which of the clock's games.
    pub(super) tally: Option<(ClockGame, Tally)>,
    pub(super) has_had_stray: bool,
    /// What came of setting the clock up, until the link has taken that in.
    pub(super) set_up: Option<Result<ClockGame, String>>,
    /// The latest order, and how long to leave before repeating it.
    told: Option<(Order, Duration)>,
    is_telling: bool,
    answered_at: Moment,
    /// From when no order can take effect any more.
    settled_at: Moment,
    /// When a countdown ends or ended, such as a claim's.
    pub due: Option<Moment>,
    /// These three are worked out afresh in each step.
    pub order: Option<Order>,
    pub wants_read: bool,
    pub trouble: Option<Trouble>,
}

impl Watch {
    /// It `is_fresh` if the game cannot have been going on yet.
    pub fn new(board: u32, link: &Link, clock: Option<&BoardClock>, is_fresh: bool, now: Moment) -> Self {
        Self {
            board,
            sight: Sight::new(clock, is_fresh && link.on_clock.is_none()),
            verdict: (link.verdict, now),
            seen_at: now,
            tally: None,
            has_had_stray: false,
            set_up: None,
            told: None,
            is_telling: false,
            answered_at: now,
            settled_at: if link.doubted.is_empty() { now } else { now + ORDER_LIFE },
            due: None,
            order: None,
            wants_read: false,
            trouble: None,
        }
    }

    /// For when the hall has been asleep.
    pub fn lose_sight(&mut self) {
        self.sight.lose();
        self.due = None;
    }

    pub fn may_have_missed_moves(&self) -> bool {
        self.sight.may_have_missed_moves()
    }

    /// As exact as is known.
    pub fn tally(&self, link: &Link) -> Tally {
        let own = self.tally.as_ref().filter(|(game, _)| Some(game) == link.on_clock.as_ref());
        own.map_or(link.seen, |&(_, tally)| tally)
    }

    /// One order at a time, so that they cannot overtake each other.
    pub(super) fn tell(&mut self, order: Order, now: Moment) {
        let wait = self.told.as_ref().filter(|(last, _)| *last == order).map(|&(_, wait)| wait);
        if !self.is_telling && wait.is_none_or(|wait| now >= self.answered_at + wait) {
            let wait = wait.map_or(FIRST_RETRY, |wait| (wait * 2).min(LONGEST_RETRY));
            (self.told, self.order, self.is_telling) = (Some((order.clone(), wait)), Some(order), true);
        }
    }

    /// For when the clock needs no telling, so that the next need is met at once.
    pub(super) fn rest(&mut self) {
        self.told.take_if(|_| !self.is_telling);
    }

    pub fn take_answer(&mut self, order: &Order, answer: Answer, now: Moment) {
        if self.told.as_ref().is_none_or(|(told, _)| told != order) {
            return;
        }
        let lingers = if matches!(answer, Answer::Unsure(_)) { ORDER_LIFE } else { Duration::ZERO };
        (self.is_telling, self.answered_at) = (false, now);
        self.settled_at = self.settled_at.max(now + lingers);
        // Over Bluetooth a refusal may be the only sign that the clock is on another game.
        self.wants_read |= matches!(answer, Answer::Failed(_));
        if order.actions.iter().any(|action| matches!(action, Action::Command(Command::Control(_)))) {
            self.set_up = Some(match answer {
                Answer::Done(Some((game, _))) => Ok(game),
                Answer::Done(None) | Answer::NotRunning => Err("its clock could not be read back".into()),
                Answer::Failed(why) | Answer::Unsure(why) => Err(why),
            });
        }
    }

    /// Since when nothing that the hall has sent can have changed the clock.
    pub(super) fn settled_since(&self, now: Moment) -> Option<Moment> {
        (!self.is_telling && self.settled_at <= now).then_some(self.settled_at)
    }
}
