//! What has been done to the two clocks, so that it can be played again differently.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::time::Duration;

use super::edition::Edition;
use super::position::Position;
use super::{ByColor, Color, Control, Penalties, Reading, Refusal};

/// The longest possible game of chess has under 18,000 presses.
const MOST_EVENTS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Start,
    Press,
    /// Is given the move in a pause.
    TakeTurn,
    Set(Duration),
    Add(Duration),
    Deduct(Duration),
    Reload,
    /// A change in the count, so that it still holds when an earlier press is taken back.
    CorrectMoves(i64),
    Berserk,
    /// Receives the time for the opponent's illegal move.
    Compensate,
}

impl Event {
    fn from_difference(old: Duration, new: Duration) -> Self {
        if new < old { Self::Deduct(old.abs_diff(new)) } else { Self::Add(old.abs_diff(new)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    played: Duration,
    /// On a running clock, a side left with no time reaches zero at once.
    running: bool,
    color: Color,
    event: Event,
    /// That player's time before it.
    had: Duration,
}

impl Entry {
    fn play(&self, position: &mut Position, control: &Control, penalties: Penalties) -> Result<(), Refusal> {
        position.catch_up(control, self.played);
        match position.apply(control, penalties, self.color, self.event) {
            Err(_) if self.event == Event::Reload => {}
            Err(Refusal::NotEnoughTime(_, left)) if self.event != Event::Berserk => {
                position.apply(control, penalties, self.color, Event::Deduct(left))?;
            }
            outcome => outcome?,
        }
        if self.running {
            position.run(control, Duration::ZERO);
        }
        Ok(())
    }
}

/// One move, as the clock saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Press {
    /// Who made it.
    pub color: Color,
    /// How long that player's clock ran for it.
    pub used: Duration,
    /// That player's clock just after it.
    pub after: Reading,
}

/// Shared, because the game is cloned for every reader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct History {
    entries: Arc<Vec<Entry>>,
    pub edition: Edition,
}

impl History {
    /// `before` is the position that the event has been applied to.
    pub fn record(&mut self, before: &Position, running: bool, color: Color, event: Event) {
        if self.entries.len() <= MOST_EVENTS {
            let had = before.timers[color].remaining;
            Arc::make_mut(&mut self.entries).push(Entry {
                played: before.played,
                running,
                color,
                event,
                had,
            });
        }
    }

    /// The history with that player's last such event left out, if there is one.
    pub fn without_last(&self, color: Color, event: Event) -> Result<Self, Refusal> {
        let mut entries = self.complete()?.to_vec();
        let last = entries.iter().rposition(|entry| (entry.color, entry.event) == (color, event));
        entries.remove(last.ok_or(Refusal::NothingToRevoke(color))?);
        Ok(Self { entries: Arc::new(entries), ..*self })
    }

    /// The history with the last press and the time since left out, and the playing time at its end.
    /// The arbiter's corrections since then stay.
    pub fn without_last_press(
        &self,
        control: &Control,
        penalties: Penalties,
    ) -> Result<(Self, Duration), Refusal> {
        let entries = self.complete()?;
        let last = entries.iter().rposition(|entry| entry.event == Event::Press).ok_or(Refusal::NoPress)?;
        let (press @ Entry { played, color, .. }, earlier) = (entries[last], &entries[..last]);
        let mut position = self.play(earlier, control, penalties)?;
        position.catch_up(control, played);
        let period = position.timers[color].period;
        press.play(&mut position, control, penalties)?;
        let keeps_set_time = position.timers[color].period == period && self.edition != Edition::First;
        let corrections = entries[last + 1..]
            .iter()
            .filter(|entry| !matches!(entry.event, Event::Start | Event::TakeTurn | Event::Reload))
            .map(|&entry| {
                let event = match entry.event {
                    // That time included the period that the press had brought, which would be given twice.
                    Event::Set(time) if entry.color == color && !keeps_set_time => {
                        Event::from_difference(entry.had, time)
                    }
                    event => event,
                };
                Entry { played, running: false, event, ..entry }
            });
        Ok((
            Self { entries: Arc::new(earlier.iter().copied().chain(corrections).collect()), ..*self },
            played,
        ))
    }

    pub fn swap_colors(&mut self) {
        for entry in Arc::make_mut(&mut self.entries) {
            entry.color = !entry.color;
        }
    }

    /// Where the clocks would stand after `played` under `control`. A flag on the way freezes nothing,
    /// as the moves after it were really made.
    pub fn replay(
        &self,
        control: &Control,
        penalties: Penalties,
        played: Duration,
    ) -> Result<Position, Refusal> {
        let mut position = self.play(self.complete()?, control, penalties)?;
        position.catch_up(control, played);
        Ok(position)
    }

    fn play(&self, entries: &[Entry], control: &Control, penalties: Penalties) -> Result<Position, Refusal> {
        let mut position = Position::new(control, self.edition);
        entries.iter().try_for_each(|entry| entry.play(&mut position, control, penalties))?;
        Ok(position)
    }

    pub fn has_set_time(&self, color: Color) -> bool {
        self.entries.iter().any(|entry| entry.color == color && matches!(entry.event, Event::Set(_)))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn press_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.event == Event::Press).count()
    }

    pub fn presses(&self, control: &Control, penalties: Penalties) -> Vec<Press> {
        let (mut position, mut used) = (Position::new(control, self.edition), ByColor::<Duration>::default());
        let mut presses = Vec::new();
        for entry @ &Entry { color, .. } in self.entries.iter() {
            used[position.turn] += entry.played.saturating_sub(position.played);
            // The game has accepted every one of these under this control.
            entry.play(&mut position, control, penalties).ok();
            if entry.event == Event::Press {
                let after = position.timers[color].reading(control.side(color));
                presses.push(Press { color, used: core::mem::take(&mut used[color]), after });
            }
        }
        presses
    }

    fn complete(&self) -> Result<&[Entry], Refusal> {
        if self.entries.len() > MOST_EVENTS { Err(Refusal::HistoryFull) } else { Ok(&self.entries) }
    }
}
