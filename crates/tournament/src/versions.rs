//! Tells whether a change was based on something that has changed since.
//!
//! Each part of a competition keeps the version in which it last changed. So a result that comes in from a clock does
//! not stop an arbiter who is editing a player.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Refusal;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Versions {
    /// It only rises, and no two of a hall's competitions share one.
    pub current: u32,
    /// The one in which it was created or restored. Nothing earlier says anything about it.
    pub(crate) oldest: u32,
    pub(crate) settings: u32,
    /// Of an event's latest pairings, or an Arena's start.
    pub(crate) schedule: u32,
}

/// The version that whoever asks for a change was looking at. With none, nothing is checked.
#[derive(Clone, Copy, Debug, Default)]
pub struct BasedOn(pub Option<u32>);

impl Versions {
    /// `what` is a clause, such as "the settings have been changed".
    pub(crate) fn check(self, BasedOn(seen): BasedOn, changed: u32, what: &str) -> Result<(), Refusal> {
        let what = match seen {
            Some(seen) if !(self.oldest..=self.current).contains(&seen) => "all this has been replaced",
            Some(seen) if seen < changed => what,
            _ => return Ok(()),
        };
        Err(Refusal::Changed(format!("{what} meanwhile, so nothing has been done: look again")))
    }
}

/// Which of the fields of two values differ, and how.
pub(crate) fn differences(before: &impl Serialize, now: &impl Serialize) -> String {
    let (before, now) =
        (serde_json::to_value(before).unwrap_or_default(), serde_json::to_value(now).unwrap_or_default());
    let changed = now.as_object().into_iter().flatten().filter(|&(name, value)| before[name] != *value);
    let shown =
        |value: &Value| if value.is_null() || value == "" { "none".into() } else { value.to_string() };
    let line = |(name, value): (&String, &Value)| {
        format!("{} {} → {}", name.replace('_', " "), shown(&before[name]), shown(value))
    };
    let lines: Vec<_> = changed.map(line).collect();
    if lines.is_empty() { "no change".into() } else { lines.join(", ") }
}
