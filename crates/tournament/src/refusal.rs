/// Why a change was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// It names what there is not, such as "event 7".
    #[error("there is no {0}")]
    Missing(String),
    /// It was based on a version in which what it touches was different.
    #[error("{0}")]
    Changed(String),
    #[error("{0}")]
    Other(String),
}

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self::Other(why)
    }
}

impl From<&str> for Refusal {
    fn from(why: &str) -> Self {
        Self::Other(why.into())
    }
}

/// What the log should say of a change. After a refusal the change may be half made, so work on a copy.
pub type Logged = Result<String, Refusal>;
