//! The `phase` that clients see.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::Phase;
use crate::panel::Panel;

/// The game's phase, unless the clock is in its menu. The numbers are those of Bluetooth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Setup = 0,
    Ready = 1,
    Running = 2,
    Paused = 3,
    Frozen = 4,
    Over = 5,
}

impl Stage {
    pub(super) fn of(panel: &Panel) -> Self {
        match panel.game().phase() {
            _ if panel.is_in_setup() => Self::Setup,
            Phase::Ready => Self::Ready,
            Phase::Running => Self::Running,
            Phase::Paused => Self::Paused,
            Phase::Frozen => Self::Frozen,
            Phase::Over => Self::Over,
        }
    }

    pub(super) fn numbered(number: u8) -> Option<Self> {
        let all = [Self::Setup, Self::Ready, Self::Running, Self::Paused, Self::Frozen, Self::Over];
        all.into_iter().find(|&stage| stage as u8 == number)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
