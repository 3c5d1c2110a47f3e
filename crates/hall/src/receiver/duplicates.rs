//! Clocks that have answered with the id of another that was connected. Each is left out until it restarts, so that it
//! cannot take the board while the first is silent.

use std::collections::VecDeque;

use flagfall_protocol::Identity;
use flagfall_serve::{MOST_CLOCKS, Shared};
use http::Uri;

#[derive(Default)]
pub struct Duplicates(Shared<VecDeque<(Identity, Uri)>>);

impl Duplicates {
    pub fn add(&self, duplicate: Identity, first: Uri) {
        let mut duplicates = self.0.lock();
        duplicates.push_front((duplicate, first));
        duplicates.truncate(MOST_CLOCKS);
    }

    /// Where the clock answered whose id this one has.
    pub fn first_of(&self, clock: &Identity) -> Option<Uri> {
        let is_same = |duplicate: &Identity| duplicate.id == clock.id && duplicate.instance == clock.instance;
        self.0.lock().iter().find(|(duplicate, _)| is_same(duplicate)).map(|(_, first)| first.clone())
    }
}

pub fn explain(first: &Uri) -> String {
    format!(
        "it is not followed, as the one at {first} answered with the same id. \
         Give the one that is not enrolled another host name or port, and restart this one"
    )
}
