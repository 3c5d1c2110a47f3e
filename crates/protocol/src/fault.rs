use serde::{Deserialize, Serialize};

use crate::word::display_as_word;

/// A part of the outside world that needs attention. None of them stops the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fault {
    /// The lever and keys cannot be read.
    Input,
    /// The lever is between its two sensors, or one of them has failed.
    Lever,
    /// A display does not answer.
    Display,
    /// The lamps or the buzzer cannot be driven.
    Signals,
    /// The battery is low.
    LowBattery,
    /// The battery's level cannot be read.
    Gauge,
    /// The clock should be on Bluetooth, and is not.
    Bluetooth,
    /// The radios are set to off, but could not be blocked.
    Radios,
    /// HTTP cannot listen.
    Network,
    /// The record cannot be stored: the disk is full, read-only or stalled, or holds a newer store.
    Disk,
    /// The token cannot be read or made, so no command over HTTP will be accepted.
    Token,
    /// The card's text file has a mistake, so other settings are in use.
    Config,
    /// One that an advertisement has no room to name, or that is newer than this crate.
    #[serde(other)]
    Other,
}

display_as_word!(Fault);

impl Fault {
    /// Every fault that a clock can report, in the order in which its state lists them.
    pub const ALL: &[Self] = &[
        Self::Input,
        Self::Lever,
        Self::Display,
        Self::Signals,
        Self::LowBattery,
        Self::Gauge,
        Self::Bluetooth,
        Self::Radios,
        Self::Network,
        Self::Disk,
        Self::Token,
        Self::Config,
    ];
}
