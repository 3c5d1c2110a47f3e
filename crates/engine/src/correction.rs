//! How each event changes the two clocks, and when it may not.

use core::time::Duration;

use super::control::Ending;
use super::history::Event;
use super::position::Position;
use super::span::LONGEST;
use super::{Color, Control, Penalties, Refusal};

impl Position {
    /// Carries out an event for `color`, or changes nothing.
    pub fn apply(
        &mut self,
        control: &Control,
        penalties: Penalties,
        color: Color,
        event: Event,
    ) -> Result<(), Refusal> {
        let (schedule, mut timer) = (control.side(color), self.timers[color]);
        let before = timer.remaining;
        match event {
            Event::Start => {}
            Event::Press => {
                self.turn = color;
                self.press(control);
                return Ok(());
            }
            Event::TakeTurn => self.turn = color,
            Event::Set(time) => timer.set(schedule, time),
            Event::Add(time) => timer.add(schedule, time),
            Event::Compensate => timer.add(schedule, penalties.under(control)),
            Event::Deduct(time) if time > before && schedule.ending != Ending::Upcount => {
                return Err(Refusal::NotEnoughTime(color, before));
            }
            Event::Deduct(time) if time > LONGEST => return Err(Refusal::TooMuchTime),
            Event::Deduct(time) => timer.deduct(schedule, time),
            Event::Reload if !timer.reloads_by_hand(schedule) => return Err(Refusal::NothingToReload(color)),
            Event::Reload if timer.flag.is_some() => return Err(Refusal::Flagged(color)),
            Event::Reload => timer.start_block(schedule),
            Event::CorrectMoves(change) => {
                let moves = (i64::from(timer.moves) + change).try_into().unwrap_or(0);
                timer.set_moves(schedule, moves).ok_or(Refusal::PeriodSpent(color))?;
            }
            Event::Berserk => {
                let first = schedule.period(0);
                if first.time.is_zero() || matches!(schedule.ending, Ending::Hourglass | Ending::Gong) {
                    return Err(Refusal::NoBerserk);
                } else if timer.berserk || timer.moves > 0 || timer.period > 0 || timer.overtime {
                    return Err(Refusal::BerserkTooLate(color));
                }
                let halved =
                    if first.time < first.bonus.amount() * 40 { Duration::ZERO } else { first.time / 2 };
                timer.remaining = before.saturating_sub(halved + first.bonus.credit());
                timer.berserk = true;
                if timer.remaining.is_zero() {
                    return Err(Refusal::NotEnoughTime(color, before));
                }
            }
        }
        if timer.remaining > before.max(LONGEST) {
            return Err(Refusal::TooMuchTime);
        }
        self.timers[color] = timer;
        Ok(())
    }
}
