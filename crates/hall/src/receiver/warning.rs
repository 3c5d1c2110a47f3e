use http::Uri;
use http::uri::Authority;

use super::{Listener, ReceiverEvent};

/// Reports a trouble with the clock at an address, until dropped.
pub struct Warning<'a> {
    listener: &'a Listener,
    part: String,
}

impl<'a> Warning<'a> {
    pub fn post(listener: &'a Listener, url: &Uri, why: String) -> Self {
        let part = format!("Clock at {}", url.authority().map_or("", Authority::as_str));
        listener(ReceiverEvent::Trouble(part.clone(), Some(why)));
        Self { listener, part }
    }
}

impl Drop for Warning<'_> {
    fn drop(&mut self) {
        (self.listener)(ReceiverEvent::Trouble(std::mem::take(&mut self.part), None));
    }
}
