use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::panel::Action;
use crate::wire::Errand;

/// An errand's commands.
pub enum Orders {
    Texts(Vec<String>),
    StartAt(Instant),
}

impl Orders {
    /// With the token. Any other errand comes back.
    pub fn of(errand: Errand) -> Result<(Self, Option<String>), Errand> {
        match errand {
            Errand::Commands { texts, token } => Ok((Self::Texts(texts), token)),
            Errand::StartIn { millis, token } => {
                Ok((Self::StartAt(Instant::now() + Duration::from_millis(millis.min(3_600_000))), token))
            }
            other => Err(other),
        }
    }

    /// To be asked at the last moment. A clock that is reached too late is left alone, for the arbiter to start.
    pub fn texts(&self) -> Result<Vec<String>> {
        match self {
            Self::Texts(texts) => Ok(texts.clone()),
            Self::StartAt(at) => {
                let left = at.saturating_duration_since(Instant::now());
                ensure!(!left.is_zero(), "it was reached too late, and has not been started");
                Ok(vec![
                    Action::StartIn(Duration::new(left.as_secs(), left.subsec_millis() * 1_000_000))
                        .to_string(),
                ])
            }
        }
    }
}
