use flagfall_engine::Phase;
use serde::{Deserialize, Serialize};

use crate::word::display_as_word;

/// The game's phase, unless the clock is in its menu.
// The numbers are those of Bluetooth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum ClockPhase {
    /// An option is being chosen or entered. The rest of the state is that of the game before.
    Setup = 0,
    /// Set up and not yet started.
    #[default]
    Ready = 1,
    /// The side to move is being charged.
    Running = 2,
    /// Stopped by a person.
    Paused = 3,
    /// Stopped by a flag.
    Frozen = 4,
    /// A result has been entered.
    Over = 5,
}

display_as_word!(ClockPhase);

impl ClockPhase {
    pub(crate) fn numbered(number: u8) -> Option<Self> {
        let all = [Self::Setup, Self::Ready, Self::Running, Self::Paused, Self::Frozen, Self::Over];
        all.into_iter().find(|&phase| phase as u8 == number)
    }
}

impl From<Phase> for ClockPhase {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Ready => Self::Ready,
            Phase::Running => Self::Running,
            Phase::Frozen => Self::Frozen,
            Phase::Over => Self::Over,
            // Released clients know no other way for time to stand still.
            _ => Self::Paused,
        }
    }
}
