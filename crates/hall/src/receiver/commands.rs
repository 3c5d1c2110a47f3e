use std::time::{Duration, Instant};

use flagfall_panel::Action;
use flagfall_serve::time::now_ms;

use crate::request::{Envelope, RequestError};

pub const TOO_LATE: &str = "it was reached too late, and has not been started";

/// A request's commands, until the clock has been reached.
pub struct PendingCommands {
    what: What,
    pub envelope: Envelope,
}

enum What {
    Texts(Vec<String>),
    StartAt(Instant),
}

impl PendingCommands {
    pub fn texts(texts: Vec<String>, envelope: Envelope) -> Self {
        Self { what: What::Texts(texts), envelope }
    }

    /// `at_ms` is by this receiver's time.
    pub fn start_in(millis: u64, at_ms: Option<u64>, envelope: Envelope) -> Self {
        let millis = at_ms.map_or(millis, |at| at.saturating_sub(now_ms()));
        Self { what: What::StartAt(Instant::now() + Duration::from_millis(millis.min(3_600_000))), envelope }
    }

    pub fn start_at(&self) -> Option<Instant> {
        if let What::StartAt(at) = self.what { Some(at) } else { None }
    }

    /// Each with its id. To be asked at the last moment.
    pub fn numbered(&self) -> Result<Vec<(u64, String)>, RequestError> {
        let texts = match &self.what {
            What::Texts(texts) => texts.clone(),
            What::StartAt(at) => vec![start_command(*at)?],
        };
        Ok((0..).map(|index| self.envelope.id.wrapping_add(index)).zip(texts).collect())
    }
}

/// A clock that is reached too late is left alone, for the arbiter to start.
pub fn start_command(at: Instant) -> Result<String, RequestError> {
    let left = at.saturating_duration_since(Instant::now());
    if left.is_zero() {
        return Err(RequestError::failed(TOO_LATE));
    }
    Ok(Action::StartIn(Duration::new(left.as_secs(), left.subsec_millis() * 1_000_000)).to_string())
}
