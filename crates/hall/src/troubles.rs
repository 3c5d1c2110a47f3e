//! What is wrong with each of the hall's own parts, for its page and its log.

use std::collections::BTreeMap;

use flagfall_serve::{MOST_CLOCKS, Shared};

#[derive(Default)]
pub struct Troubles(Shared<BTreeMap<String, String>>);

impl Troubles {
    pub fn all(&self) -> BTreeMap<String, String> {
        self.0.lock().clone()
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
