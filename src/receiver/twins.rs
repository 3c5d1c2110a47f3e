//! Clocks that have answered with the id of another that was connected. Each is left out until it restarts, so that it
//! cannot take the board while the first is silent.

use std::collections::VecDeque;

use ureq::http::Uri;
use ureq::http::uri::Authority;

use super::{Event, Listener, MOST_CLOCKS};
use crate::shared::Shared;
use crate::wire::Identity;

#[derive(Default)]
pub struct Twins(Shared<VecDeque<(Identity, Uri)>>);

impl Twins {
    pub fn add(&self, twin: Identity, first: Uri) {
        let mut twins = self.0.lock();
        twins.push_front((twin, first));
        twins.truncate(MOST_CLOCKS);
    }

    /// Where the clock answered whose twin this is.
    pub fn first_of(&self, clock: &Identity) -> Option<Uri> {
        let is_it = |twin: &Identity| twin.id == clock.id && twin.instance == clock.instance;
        self.0.lock().iter().find(|(twin, _)| is_it(twin)).map(|(_, first)| first.clone())
    }
}

/// Reports a twin as a trouble until dropped.
pub struct Notice<'a> {
    listener: &'a Listener,
    part: String,
}

impl<'a> Notice<'a> {
    pub fn post(listener: &'a Listener, twin: &Uri, first: &Uri) -> Self {
        let part = format!("Clock at {}", twin.authority().map_or("", Authority::as_str));
        let why = format!(
            "it is not followed, as the one at {first} answered with the same id. \
             Give the one that is not enrolled another host name or port, and restart this one"
        );
        listener(Event::Trouble(part.clone(), Some(why)));
        Self { listener, part }
    }
}

impl Drop for Notice<'_> {
    fn drop(&mut self) {
        (self.listener)(Event::Trouble(std::mem::take(&mut self.part), None));
    }
}
