//! What has been done to the two clocks, so that it can be played again differently.

use std::sync::Arc;
use std::time::Duration;

use super::position::Position;
use super::{Color, Control, Penalties, Refusal};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    played: Duration,
    /// On a running clock, a side left with no time reaches zero at once.
    running: bool,
    color: Color,
    event: Event,
}

/// Shared, because the game is cloned for every reader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct History(Arc<Vec<Entry>>);

impl History {
    pub fn record(&mut self, played: Duration, running: bool, color: Color, event: Event) {
        if self.0.len() <= MOST_EVENTS {
            Arc::make_mut(&mut self.0).push(Entry { played, running, color, event });
        }
    }

    /// The history with the last press and the time since left out, and the playing time at its end.
    /// The arbiter's corrections since then stay.
    pub fn without_last_press(&self) -> Result<(Self, Duration), Refusal> {
        let entries = self.complete()?;
        let last = entries.iter().rposition(|entry| entry.event == Event::Press).ok_or(Refusal::NoPress)?;
        let played = entries[last].played;
        let corrections = entries[last + 1..]
            .iter()
            .filter(|entry| !matches!(entry.event, Event::Start | Event::TakeTurn | Event::Reload))
            .map(|&entry| Entry { played, running: false, ..entry });
        Ok((Self(Arc::new(entries[..last].iter().copied().chain(corrections).collect())), played))
    }

    pub fn swap_colors(&mut self) {
        for entry in Arc::make_mut(&mut self.0) {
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
        let mut position = Position::new(control);
        for entry in self.complete()? {
            position.catch_up(control, entry.played);
            match position.apply(control, penalties, entry.color, entry.event) {
                Err(_) if entry.event == Event::Reload => {}
                outcome => outcome?,
            }
            if entry.running {
                position.run(control, Duration::ZERO);
            }
        }
        position.catch_up(control, played);
        Ok(position)
    }

    fn complete(&self) -> Result<&[Entry], Refusal> {
        if self.0.len() > MOST_EVENTS { Err(Refusal::HistoryFull) } else { Ok(&self.0) }
    }
}
