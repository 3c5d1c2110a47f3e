//! What can be asked of the owner, and why it may not be done.

use flagfall_engine::Refusal;
use flagfall_panel::{Action, Intent, MeantFor, RequestId, Sender};
use flagfall_protocol::{Code, ErrorReply};

use super::handle::COMMANDS_PER_SECOND;

#[derive(Debug)]
pub struct Request {
    pub sender: Sender,
    pub action: Action,
    pub meant_for: MeantFor,
    /// With this it is carried out once at most, however often it comes.
    pub once: Option<(RequestId, Intent)>,
}

impl Request {
    pub fn new(sender: Sender, action: Action) -> Self {
        Self { sender, action, meant_for: MeantFor::default(), once: None }
    }
}

/// `content` is all else that the client said, as it said it.
pub fn request_id(key: String, content: &[&[u8]]) -> RequestId {
    let mut checksum = crc32fast::Hasher::new();
    for part in content {
        checksum.update(part);
    }
    RequestId { key, checksum: checksum.finalize() }
}

#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("{1}")]
    Refused(Code, String),
    #[error("this clock has a real lever and keys, which a command cannot move or hold")]
    RealLever,
    #[error("too many commands: the limit is {COMMANDS_PER_SECOND} a second")]
    TooFast,
    #[error("the clock is shutting down")]
    Stopped,
}

impl Rejection {
    pub fn code(&self) -> Code {
        match *self {
            Self::Refused(code, _) => code,
            Self::RealLever => Code::RealLever,
            Self::TooFast => Code::TooFast,
            Self::Stopped => Code::Stopping,
        }
    }
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.into(), refusal.to_string())
    }
}

impl From<ErrorReply> for Rejection {
    fn from(reply: ErrorReply) -> Self {
        Self::Refused(reply.code.unwrap_or(Code::Refused), reply.error)
    }
}
