use flagfall_protocol::Fault;

/// A set of faults, one bit each, so that it fits an atomic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults(pub u16);

impl Faults {
    pub fn only(fault: Fault) -> Self {
        Self(1 << fault as u16)
    }

    pub fn has(self, fault: Fault) -> bool {
        self.0 & Self::only(fault).0 != 0
    }

    pub fn with(self, fault: Fault, present: bool) -> Self {
        if present { Self(self.0 | Self::only(fault).0) } else { self.without(Self::only(fault)) }
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn list(self) -> Vec<Fault> {
        Fault::ALL.iter().copied().filter(|&fault| self.has(fault)).collect()
    }
}
