//! What is wrong with each of the hall's own parts, for its page and its log.

use std::collections::BTreeMap;

use flagfall_serve::http::ApiError;
use flagfall_serve::{MOST_CLOCKS, Shared};

#[derive(Default)]
pub struct Troubles(Shared<BTreeMap<String, String>>);

impl Troubles {
    pub fn all(&self) -> BTreeMap<String, String> {
        self.0.lock().clone()
    }

    /// A refusal means only that somebody else was quicker.
    pub fn note_failure<T>(&self, part: &str, outcome: Result<T, ApiError>) {
        let failure = outcome.err().filter(|failure| matches!(failure, ApiError::Internal(_)));
        self.note(part, failure.map(|failure| failure.to_string()));
    }

    /// Logs it, if it has changed.
    pub fn note(&self, part: &str, trouble: Option<String>) {
        let mut troubles = self.0.lock();
        if troubles.get(part) == trouble.as_ref() {
            return;
        }
        if let Some(trouble) = trouble.filter(|_| troubles.len() < MOST_CLOCKS) {
            tracing::warn!("{part}: {}", trouble.escape_debug());
            troubles.insert(part.to_owned(), trouble);
        } else if troubles.remove(part).is_some() {
            tracing::info!("{part}: the trouble has ended");
        }
    }
}
