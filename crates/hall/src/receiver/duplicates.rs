//! Clocks that have answered with the id of another that was connected. Each is left out until it restarts, so that it
//! cannot take the board while the first is silent.

use std::collections::VecDeque;

use flagfall_protocol::Identity;
use flagfall_serve::{MOST_CLOCKS, Shared};
use http::Uri;
use http::uri::Authority;

use super::{Listener, ReceiverEvent};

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

/// Reports a duplicate as a trouble until dropped.
pub struct DuplicateWarning<'a> {
    listener: &'a Listener,
    part: String,
}

impl<'a> DuplicateWarning<'a> {
    pub fn post(listener: &'a Listener, duplicate: &Uri, first: &Uri) -> Self {
        let part = format!("Clock at {}", duplicate.authority().map_or("", Authority::as_str));
        let why = format!(
            "it is not followed, as the one at {first} answered with the same id. \
             Give the one that is not enrolled another host name or port, and restart this one"
        );
        listener(ReceiverEvent::Trouble(part.clone(), Some(why)));
        Self { listener, part }
    }
}

impl Drop for DuplicateWarning<'_> {
    fn drop(&mut self) {
        (self.listener)(ReceiverEvent::Trouble(std::mem::take(&mut self.part), None));
    }
}
