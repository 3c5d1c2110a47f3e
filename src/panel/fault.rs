/// A part of the outside world that needs attention. None of them stops the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The lever and keys cannot be read.
    Input,
    /// The lever is between its two sensors, or one of them has failed.
    Lever,
    Display,
    /// The lamps or the buzzer cannot be driven.
    Signals,
    LowBattery,
    /// The battery's level cannot be read.
    Gauge,
    Bluetooth,
    /// The radios are set to off, but the board's could not be blocked.
    Radios,
    /// HTTP cannot listen.
    Network,
    /// The record cannot be stored: the disk is full, read-only or stalled, or holds a newer store.
    Disk,
    /// The token cannot be read or made, so no command over HTTP will be accepted.
    Token,
}

/// Each with its word in JSON.
const FAULTS: [(Fault, &str); 11] = [
    (Fault::Input, "input"),
    (Fault::Lever, "lever"),
    (Fault::Display, "display"),
    (Fault::Signals, "signals"),
    (Fault::LowBattery, "low-battery"),
    (Fault::Gauge, "gauge"),
    (Fault::Bluetooth, "bluetooth"),
    (Fault::Radios, "radios"),
    (Fault::Network, "network"),
    (Fault::Disk, "disk"),
    (Fault::Token, "token"),
];

impl Fault {
    pub fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// A set of faults, one [`Fault::bit`] each, so that it fits an atomic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults(pub u16);

impl Faults {
    pub fn has(self, fault: Fault) -> bool {
        self.0 & fault.bit() != 0
    }

    pub fn with(self, fault: Fault, present: bool) -> Self {
        Self(if present { self.0 | fault.bit() } else { self.0 & !fault.bit() })
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn words(self) -> Vec<&'static str> {
        FAULTS.into_iter().filter(|&(fault, _)| self.has(fault)).map(|(_, word)| word).collect()
    }
}
