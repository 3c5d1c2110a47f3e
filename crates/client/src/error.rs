use bluer::Address;
use flagfall_protocol::Code;
use http::{StatusCode, Uri};
use serde::{Deserialize, Serialize};

/// A clock's answer that it will not do something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("refused: {reason}")]
pub struct Refusal {
    /// `None` from a clock of the first release, unless its status tells as much.
    pub code: Option<Code>,
    pub reason: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("nobody is watching")]
    NotWatched,

    #[error("that is not this clock's token")]
    WrongToken,
    #[error("this clock's version cannot pair over the network: update it, or give its token")]
    TooOldToPair,
    #[error("this clock's version cannot do that: update it")]
    TooOld,
    #[error("{0}")]
    NotFound(String),
    #[error("no answer from a clock at {url}: {why}. Is it running, at that address?")]
    Unreachable { url: String, why: String },
    /// It came after the request may have arrived.
    #[error("no answer from a clock at {0}")]
    Silent(String),
    #[error("the clock at {0} did not answer, so check whether that took effect")]
    Unsure(String),
    #[error("{url} does not answer as a clock would{}", status.map(|status| format!(" ({status})")).unwrap_or_default())]
    NotAClock { url: String, status: Option<StatusCode> },

    #[error("Bluetooth needs the system D-Bus")]
    NoBus(#[source] bluer::Error),
    #[error("there is no Bluetooth adapter, or no bluetoothd")]
    NoAdapter(#[source] bluer::Error),
    #[error("there is no Bluetooth adapter {0}")]
    NoSuchAdapter(String, #[source] bluer::Error),
    #[error("{0} is switched off: try `bluetoothctl power on`")]
    AdapterOff(String),
    #[error("cannot scan")]
    Scan(#[source] bluer::Error),
    #[error("the adapter has stopped scanning")]
    ScanEnded,
    #[error("no clock named {0:?} is in range; try `flagfall scan`")]
    NotInRange(String),
    #[error("cannot connect to the clock at {0}")]
    Connect(Address, #[source] Box<dyn std::error::Error + Send + Sync>),
    #[error(
        "cannot pair. Between games, hold ok and tap power on the clock, then tap ok, and try again within a minute"
    )]
    Pair(#[source] bluer::Error),
    #[error("the device does not offer a clock's service")]
    NoService,
    #[error("the clock has stopped answering")]
    Read(#[source] bluer::Error),
    #[error("cannot write to the clock. If it has forgotten this computer: bluetoothctl remove {0}")]
    Write(Address, #[source] bluer::Error),
    #[error("the clock did not reply, so check whether the command took effect")]
    NoReply,
    #[error(
        "the link to the clock failed, so check whether that took effect. If it has forgotten this computer: bluetoothctl remove {0}"
    )]
    LinkFailed(Address),
    #[error("the clock has disconnected")]
    Disconnected,
    #[error("the clock's {0} is of a version that this program does not know")]
    UnknownLayout(&'static str),
    #[error(transparent)]
    Bluetooth(#[from] bluer::Error),
}

impl Error {
    /// Whether the command may have been carried out all the same.
    pub fn is_unsure(&self) -> bool {
        matches!(self, Self::Unsure(_) | Self::NoReply | Self::LinkFailed(_))
    }

    /// Names the innermost cause, as the outer ones say only "client error".
    pub(crate) fn unreachable(url: &Uri, cause: &(dyn std::error::Error + 'static)) -> Self {
        let innermost = std::iter::successors(Some(cause), |cause| cause.source()).last().unwrap_or(cause);
        Self::Unreachable { url: url.to_string(), why: innermost.to_string() }
    }
}
