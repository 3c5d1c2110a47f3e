//! Plays commands again, on a clock with no config, to get a game back.

use flagfall_engine::span::{MILLISECOND, units_down};
use flagfall_engine::{Game, Moment, Refusal};

use super::{Entry, MOST_ENTRIES, Record, Sender, summary};
use crate::{Action, Panel, PanelSettings};

/// A game worked out away from the owner, ready to be put on a clock.
#[derive(Debug, PartialEq, Eq)]
pub struct ReplayedGame {
    pub panel: Panel,
    pub(super) record: Record,
    /// Whether every command was accepted again, and the game ended up as its summary says.
    pub(super) intact: bool,
}

impl ReplayedGame {
    /// A record does not say which release made it. One that only the first edition's rules bear out is taken to
    /// have been played by them.
    pub fn again(record: Record) -> Self {
        let present = Self::replay(record.clone(), |_| {});
        if present.intact {
            return present;
        }
        Some(Self::replay(record, Game::follow_first_edition)).filter(|first| first.intact).unwrap_or(present)
    }

    fn replay(record: Record, choose_rules: fn(&mut Game)) -> Self {
        let mut panel = Panel::simulated(PanelSettings::default());
        let mut replay = |entry: &Entry| {
            // Each time, as `control` puts a new game in place.
            choose_rules(&mut panel.game);
            entry.text.parse().is_ok_and(|action| panel.act(Moment::ZERO + entry.at, action).is_ok())
        };
        let failures =
            record.entries.iter().filter(|entry| entry.kind.is_replayed() && !replay(entry)).count();
        // What came after a full record is unknown.
        let full = record.entries.len() >= MOST_ENTRIES;
        let until = record.entries.last().filter(|_| full).map_or(record.until, |last| last.at);
        panel.advance(Moment::ZERO + until);
        let intact = failures == 0 && !full && summary(&panel.game) == record.summary;
        Self { panel, record: Record { until, ..record }, intact }
    }
}

/// Plays a script, to make a record of it.
pub struct ScriptRunner {
    panel: Panel,
    sender: Sender,
}

impl ScriptRunner {
    /// The script's first line is at `start`.
    pub fn new(start: Moment) -> Self {
        let mut panel = Panel::simulated(PanelSettings::default());
        panel.advance(start);
        panel.start_recording(0, 0);
        // A clock with no config needs no opening.
        if let Some(recorder) = &mut panel.recorder {
            recorder.entries = rpds::VectorSync::default();
        }
        Self { panel, sender: Sender::named("script") }
    }

    pub fn game(&self) -> &Game {
        &self.panel.game
    }

    /// With no action, only lets time pass.
    pub fn play(&mut self, at: Moment, action: Option<Action>) -> Result<(), Refusal> {
        self.panel.advance(at);
        action.map_or(Ok(()), |action| self.panel.act_for(&self.sender, None, at, &action))
    }

    /// The script's last game, labelled as if it had ended at the Unix time `wall_ms`. `None` if it is
    /// too long for a record.
    pub fn finish(self, wall_ms: i64) -> Option<ReplayedGame> {
        let mut record = self.panel.record().filter(|record| record.entries.len() < MOST_ENTRIES)?;
        let label =
            |at| wall_ms.saturating_sub_unsigned(units_down(record.until.saturating_sub(at), MILLISECOND));
        record.entries =
            record.entries.iter().map(|entry| Entry { wall_ms: label(entry.at), ..entry.clone() }).collect();
        Some(ReplayedGame { panel: self.panel, record, intact: true })
    }
}
