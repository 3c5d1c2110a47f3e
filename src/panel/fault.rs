/// A part of the outside world that has failed. None of them stops the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The lever and keys cannot be read.
    Input,
    Display,
    Bluetooth,
    /// HTTP cannot listen.
    Network,
    /// The state directory cannot be written.
    Disk,
}

impl Fault {
    const ALL: [Self; 5] = [Self::Input, Self::Display, Self::Bluetooth, Self::Network, Self::Disk];

    /// The word used in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Display => "display",
            Self::Bluetooth => "bluetooth",
            Self::Network => "network",
            Self::Disk => "disk",
        }
    }

    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A set of faults, one [`Fault::bit`] each, so that it fits an atomic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults(pub u8);

impl Faults {
    pub fn iter(self) -> impl Iterator<Item = Fault> {
        Fault::ALL.into_iter().filter(move |fault| self.0 & fault.bit() != 0)
    }
}
