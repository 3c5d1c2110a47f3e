//! What the rules are told of the clocks and the time, and what they ask of the clocks.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use flagfall_engine::{Command, Control, Moment};
use flagfall_panel::Action;
use flagfall_protocol::{ClockPhase, Side, State};
use serde::{Deserialize, Serialize};

/// The numbers that a board may have.
pub const BOARDS: std::ops::RangeInclusive<u32> = 1..=9999;

#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// Unix time.
    pub wall_ms: i64,
    /// The Unix time at which the computer booted. It changes when the time of day is set, and not when the computer sleeps.
    pub booted_ms: i64,
    pub steady: Moment,
}

/// By board, for those that have a clock in the hall.
pub type RoomSnapshot = BTreeMap<u32, BoardClock>;

/// One game on one clock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockGame {
    pub clock: String,
    pub game: u16,
}

#[derive(Clone, Debug)]
pub struct BoardClock {
    /// A clock on both Bluetooth and the network has two.
    pub ids: Vec<String>,
    pub shows: Shows,
    pub latest_read: Option<Read>,
    pub takes_commands: bool,
    /// Whether it is heard only by its advertisements.
    pub is_by_radio: bool,
    pub is_simulated: bool,
}

/// What was last heard of a clock. It may be seconds old.
#[derive(Clone, Debug)]
pub enum Shows {
    Nothing,
    /// Anybody could have sent it, so nothing is decided on it.
    Advertised(State),
    Confirmed(ClockGame, State),
}

/// The answer to a question, which is known to be no older than the question.
#[derive(Clone, Debug)]
pub struct Read {
    pub asked: Moment,
    pub game: ClockGame,
    pub state: State,
}

impl BoardClock {
    pub fn state(&self) -> Option<&State> {
        match &self.shows {
            Shows::Nothing => None,
            Shows::Advertised(state) | Shows::Confirmed(_, state) => Some(state),
        }
    }

    /// Whether the two are the same game on this clock, under whichever of its ids.
    pub(crate) fn is_same(&self, one: &ClockGame, other: &ClockGame) -> bool {
        one.game == other.game && self.ids.contains(&one.clock) && self.ids.contains(&other.clock)
    }

    /// Its confirmed state, if it is on that game.
    pub fn showing(&self, wanted: Option<&ClockGame>) -> Option<&State> {
        let Shows::Confirmed(shown, state) = &self.shows else { return None };
        self.is_same(shown, wanted?).then_some(state)
    }

    /// The game for a command to name. An advertisement does not tell one game that has not begun from the next,
    /// and such a game has nothing to lose.
    pub fn game_meant(&self) -> Option<u16> {
        let Shows::Confirmed(shown, state) = &self.shows else { return None };
        let has_begun = !matches!(state.phase, ClockPhase::Setup | ClockPhase::Ready);
        (has_begun || !self.is_by_radio).then_some(shown.game)
    }

    pub(crate) fn order(&self, board: u32, game: Option<u16>, actions: Vec<Action>) -> Order {
        Order { board, clock: self.ids.first().cloned().unwrap_or_default(), game, actions }
    }

    /// What gives it a new game. A clock takes White's side from where the last game left its lever, unless it is told.
    pub(crate) fn setting_up(&self, setup: Setup) -> Vec<Action> {
        let clearing: &[Command] = match self.state().map(|state| state.phase) {
            Some(ClockPhase::Running) => &[Command::Pause, Command::Reset],
            Some(ClockPhase::Paused | ClockPhase::Frozen) => &[Command::Reset],
            _ => &[],
        };
        let Setup { control, default_time, first_move, white_side } = setup;
        let setting =
            [Command::Control(control), Command::DefaultTime(default_time), Command::FirstMove(first_move)];
        let commands = clearing.iter().cloned().chain(setting).map(Action::Command);
        commands.chain(white_side.map(Action::WhiteSide)).collect()
    }
}

pub(crate) struct Setup {
    pub control: Control,
    pub default_time: Option<Duration>,
    pub first_move: Option<Duration>,
    pub white_side: Option<Side>,
}

/// Something to tell a clock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub board: u32,
    /// One of its ids. No other clock may be told, should this one leave the board.
    pub clock: String,
    /// The game that the first action is meant for.
    pub game: Option<u16>,
    pub actions: Vec<Action>,
}

/// What came of an order.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "most are of the large kind")]
pub enum Answer {
    /// With the state after it, if that could be read.
    Done(Option<(ClockGame, State)>),
    /// A pause was refused only because no time was running.
    NotRunning,
    /// It will not be carried out, or not further.
    Failed(String),
    /// It may have been carried out, or may be yet.
    Unsure(String),
}

/// Returns the line of the log.
pub(crate) fn run_by_hand(boards: &mut BTreeSet<u32>, board: u32, by_hand: bool) -> String {
    if by_hand {
        boards.insert(board);
        format!("Board {board} is run by hand")
    } else {
        boards.remove(&board);
        format!("Board {board} is run by its clock")
    }
}
