use std::time::{Duration, Instant};

use flagfall_panel::Action;

use crate::request::{ClockRequest, RequestError};

/// A request's commands, until the clock has been reached.
pub enum PendingCommands {
    Texts(Vec<String>),
    StartAt(Instant),
}

impl PendingCommands {
    /// With the token. Any other request comes back.
    pub fn of(request: ClockRequest) -> Result<(Self, Option<String>), ClockRequest> {
        match request {
            ClockRequest::Commands { texts, token } => Ok((Self::Texts(texts), token)),
            ClockRequest::StartIn { millis, token } => {
                Ok((Self::StartAt(Instant::now() + Duration::from_millis(millis.min(3_600_000))), token))
            }
            other => Err(other),
        }
    }

    /// To be asked at the last moment. A clock that is reached too late is left alone, for the arbiter to start.
    pub fn texts(&self) -> Result<Vec<String>, RequestError> {
        match self {
            Self::Texts(texts) => Ok(texts.clone()),
            Self::StartAt(at) => {
                let left = at.saturating_duration_since(Instant::now());
                if left.is_zero() {
                    return Err(RequestError::failed("it was reached too late, and has not been started"));
                }
                Ok(vec![
                    Action::StartIn(Duration::new(left.as_secs(), left.subsec_millis() * 1_000_000))
                        .to_string(),
                ])
            }
        }
    }
}
