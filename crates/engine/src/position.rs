//! Both clocks and whose turn it is: what running time and presses change.

use core::time::Duration;

use super::control::{Control, Ending};
use super::edition::Edition;
use super::span::{times, units_down};
use super::timer::Timer;
use super::{ByColor, Color};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub timers: ByColor<Timer>,
    pub turn: Color,
    /// Playing time: how long the clock has run, pauses left out.
    pub played: Duration,
    /// Who brought on the latest period by reaching zero.
    pub first_to_zero: Option<Color>,
    /// The playing time of the latest flag or gong.
    pub alarm: Option<Duration>,
    latest_flag: Color,
    pub edition: Edition,
}

impl Position {
    pub fn new(control: &Control, edition: Edition) -> Self {
        Self {
            timers: ByColor::from_fn(|color| Timer::new(control.side(color))),
            turn: Color::White,
            played: Duration::ZERO,
            first_to_zero: None,
            alarm: None,
            latest_flag: Color::White,
            edition,
        }
    }

    fn flagged(&self, color: Color) -> bool {
        self.timers[color].flag.is_some()
    }

    pub fn first_flag(&self) -> Option<Color> {
        [!self.latest_flag, self.latest_flag].into_iter().find(|&color| self.flagged(color))
    }

    pub fn is_frozen(&self, control: &Control) -> bool {
        self.first_flag().is_some_and(|first| control.freezes() || self.flagged(!first))
    }

    pub fn until_zero(&self, control: &Control) -> Option<Duration> {
        self.timers[self.turn].until_zero(control.side(self.turn))
    }

    pub fn press(&mut self, control: &Control) {
        self.timers[self.turn].press(control.side(self.turn), self.edition);
        self.turn = !self.turn;
        self.timers[self.turn].begin_move();
    }

    /// Lets `time` pass, or less if a flag freezes the clocks. Returns whether a zero was reached.
    pub fn run(&mut self, control: &Control, time: Duration) -> bool {
        self.run_while(control, time, |position| !position.is_frozen(control))
    }

    /// Runs on to the playing time `played`, whatever flags fall on the way.
    pub fn catch_up(&mut self, control: &Control, played: Duration) {
        if played > self.played {
            self.run_while(control, played.saturating_sub(self.played), |_| true);
        }
    }

    /// Deals with each zero at its own instant.
    fn run_while(&mut self, control: &Control, mut time: Duration, goes_on: impl Fn(&Self) -> bool) -> bool {
        let mut reached_zero = false;
        while goes_on(self) {
            let Some(due) = self.until_zero(control).filter(|&due| due <= time) else {
                self.charge(control, time);
                break;
            };
            self.charge(control, due);
            self.reach_zero(control);
            time -= due;
            time -= self.skip_cycles(control, time);
            reached_zero = true;
        }
        reached_zero
    }

    fn charge(&mut self, control: &Control, time: Duration) {
        let schedule = control.side(self.turn);
        let taken = self.timers[self.turn].charge(schedule, time);
        if schedule.ending == Ending::Hourglass {
            self.timers[!self.turn].gain(taken);
        }
        self.played = self.played.saturating_add(time);
    }

    fn reach_zero(&mut self, control: &Control) {
        let mover = self.turn;
        let schedule = control.side(mover);
        let timer = &mut self.timers[mover];
        let in_counted_period = schedule.period(timer.period).moves.is_some();
        if schedule.turns_over_at_zero(timer.period) {
            self.turn_over(control);
        } else if schedule.ending == Ending::Gong {
            timer.remaining = schedule.last().time;
            self.turn = !mover;
            self.alarm = Some(self.played);
        } else if schedule.ending.overtime().is_some() && !timer.overtime && !in_counted_period {
            timer.start_block(schedule);
        } else {
            timer.flag = Some(self.played);
            self.latest_flag = mover;
            self.alarm = Some(self.played);
        }
    }

    fn turn_over(&mut self, control: &Control) {
        let (mover, opponent) = (self.turn, !self.turn);
        self.timers[mover].next_period(control.side(mover), false);
        // More than once only if a corrected move count has left the opponent a period behind.
        while self.timers[opponent].period < self.timers[mover].period {
            self.timers[opponent].next_period(control.side(opponent), opponent == Color::White);
        }
        self.first_to_zero = Some(mover);
    }

    /// Passes over the whole gong cycles or repeating periods that fit into `time`, and returns their
    /// length. A long wait thus costs no more to work out than a short one.
    fn skip_cycles(&mut self, control: &Control, time: Duration) -> Duration {
        let full = |color| control.side(color).last().time;
        let schedule = control.side(self.turn);
        let period = self.timers[self.turn].period;
        let skipped = if schedule.ending == Ending::Gong
            && Color::ALL.into_iter().all(|color| self.timers[color].remaining == full(color))
        {
            let cycle = full(Color::White) + full(Color::Black);
            times(cycle, units_down(time, cycle))
        } else if period >= schedule.periods.len()
            && schedule.turns_over_at_zero(period)
            && period >= control.side(!self.turn).periods.len()
        {
            let cycles = units_down(time, full(self.turn));
            self.timers[!self.turn].gain(times(full(!self.turn), cycles));
            for color in Color::ALL {
                self.timers[color].period = period.saturating_add(cycles.try_into().unwrap_or(usize::MAX));
            }
            times(full(self.turn), cycles)
        } else {
            Duration::ZERO
        };
        self.played = self.played.saturating_add(skipped);
        self.timers[self.turn].use_delay(schedule, skipped);
        if schedule.ending == Ending::Gong {
            self.alarm = Some(self.played);
        }
        skipped
    }
}
