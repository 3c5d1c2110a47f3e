//! One game of the PGN with one game on a clock: whether they are in step, and so which times may go out.

use std::time::Duration;

use flagfall_engine::Moment;
use flagfall_moves::MoveTime;
use flagfall_moves::pgn::{Alignment, PgnGame};
use serde::{Deserialize, Serialize};

use crate::request::ClockReading;

/// A press is heard within seconds. Moves that are typed in can be much later.
const CLOCK_MAY_LAG: Duration = Duration::from_secs(5);
const PGN_MAY_LAG: Duration = Duration::from_mins(1);
/// So many in a row are more than a quick exchange.
const UNCONFIRMED_PLIES: usize = 8;

/// Stored as JSON. Add fields, which older stores lack; never change one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameLink {
    pub board: u32,
    /// The id of the clock's game, or 0 if that was gone before the hall could read it.
    pub game: u16,
    moves: Vec<MoveTime>,
    /// The clock's count when those were read.
    counted: usize,
    alignment: Alignment,
    /// Times from a clock that this one has taken over from.
    inherited: Vec<Option<MoveTime>>,
    /// Which of the two has fallen behind for too long.
    behind: Option<Behind>,
    /// The count at which the two were last seen to agree, until the history has caught up with it.
    agreed: usize,
    #[serde(skip)]
    since: Option<(Option<Behind>, Moment)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Behind {
    Clock,
    Pgn,
}

impl GameLink {
    pub fn new(board: u32, game: u16, inherited: Vec<Option<MoveTime>>) -> Self {
        Self { board, game, inherited, ..Self::default() }
    }

    pub fn has_times(&self) -> bool {
        self.alignment.plies() > 0
    }

    pub fn is_close_to(&self, game: &PgnGame) -> bool {
        self.counted.abs_diff(game.plies_played(self.counted)) <= 1
    }

    /// `clock` is the clock's game as last read and its count now, for as long as it is on this game.
    pub fn update(&mut self, game: &PgnGame, clock: Option<(&ClockReading, Option<usize>)>, now: Moment) {
        let mut count = Some(self.counted);
        if let Some((ClockReading { state, moves: Some(moves), .. }, plies)) = clock {
            let idle = Alignment::idle_presses(game, moves);
            if self.moves != moves[idle..] {
                self.moves = moves[idle..].to_vec();
            }
            let before = std::mem::replace(&mut self.counted, state.plies().saturating_sub(idle));
            // Presses taken back to mend a surplus are not the ones that were too many.
            if self.counted < before && before >= game.plies.len() + 2 {
                self.alignment.spoil();
            }
            // A lower count is a press taken back or a new game, and the next reading will tell which.
            count = plies.map(|plies| plies.saturating_sub(idle)).filter(|&plies| plies >= self.counted);
        }
        let plies = game.plies.len();
        if let Some(count) = count {
            self.judge(game, count, now);
        }
        self.agreed = self.agreed.min(plies);
        self.alignment.agree(
            self.agreed.min(self.counted),
            self.counted.cast_signed() - self.moves.len().cast_signed(),
        );
    }

    fn judge(&mut self, game: &PgnGame, count: usize, now: Moment) {
        let plies = game.plies_played(count);
        let lagging = match count.cast_signed() - plies.cast_signed() {
            ..=-2 => Some(Behind::Clock),
            0 => None,
            2.. => Some(Behind::Pgn),
            // The last move is often not pressed, and now and then one is pressed but never written down.
            -1 if game.is_finished() && self.behind != Some(Behind::Clock) => None,
            1 if game.is_finished() && self.behind != Some(Behind::Pgn) => None,
            _ => return self.since = self.since.filter(|&(lagging, _)| lagging.is_some()),
        };
        let since = self.since.filter(|&(before, _)| before == lagging).map_or(now, |(_, since)| since);
        self.since = Some((lagging, since));
        let patience = match (lagging, self.behind) {
            (Some(Behind::Pgn), _) if !game.is_finished() => PGN_MAY_LAG,
            // Once a press has been missed, a late PGN can make the two agree for a moment.
            (Some(_), _) | (None, Some(Behind::Clock)) => CLOCK_MAY_LAG,
            (None, _) => Duration::ZERO,
        };
        if now.since(since) >= patience {
            self.behind = lagging;
            if lagging == Some(Behind::Clock) {
                self.alignment.spoil();
            }
            if lagging.is_none() {
                self.agreed = plies.min(count);
            }
        }
    }

    pub fn times(&self, game: &PgnGame) -> Vec<Option<MoveTime>> {
        let own = self.alignment.times(game, &self.moves);
        (0..game.plies.len())
            .map(|ply| own.get(ply).copied().flatten().or_else(|| *self.inherited.get(ply)?))
            .collect()
    }

    pub fn trouble(&self, game: &PgnGame) -> Option<String> {
        let from = self.alignment.plies() / 2 + 1;
        let pressed_twice = self.moves.get(self.alignment.plies().saturating_sub(1)..).is_some_and(|moves| {
            self.agreed < game.plies.len()
                && moves.windows(2).any(|pair| pair[0].by_black == pair[1].by_black)
        });
        let why = match self.behind {
            _ if self.game == 0 => return None,
            Some(Behind::Clock) => "the clock has missed a press",
            Some(Behind::Pgn) => "the PGN is late, or a press was doubled",
            None if pressed_twice => "one side pressed twice running",
            None if game.plies.len() >= self.agreed + UNCONFIRMED_PLIES => {
                "the PGN keeps a half-move apart from the clock"
            }
            None => return None,
        };
        Some(format!("Out of step: {why}. No times from move {from} until the move count is right"))
    }
}
