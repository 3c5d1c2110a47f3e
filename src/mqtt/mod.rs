//! MQTT between relays and a hall. `docs/hall.md` lists the topics.

mod broker;
mod relay;
mod relays;

pub use broker::{Address, Broker};
pub use relay::relay;
pub use relays::{News, Relays};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::wire::{Answer, Errand, Report};

const VERSION: u32 = 1;

/// Whether a name may stand as one level of a topic.
pub fn is_topic_level(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && !name.contains(|letter: char| "/+#".contains(letter) || letter.is_control())
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    body: T,
}

fn encode(body: impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Versioned { version: VERSION, body }).unwrap_or_default()
}

/// `None` for anything else that is on the broker.
fn decode<T: DeserializeOwned>(payload: &[u8]) -> Option<T> {
    serde_json::from_slice::<Versioned<T>>(payload)
        .ok()
        .filter(|message| message.version == VERSION)
        .map(|message| message.body)
}

#[derive(Serialize, Deserialize)]
struct Status {
    online: bool,
    /// Why one of its roads cannot be used.
    trouble: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct ClockState {
    /// The relay has lost the clock, and this is the last that it heard.
    lost: bool,
    #[serde(flatten)]
    report: Report,
}

#[derive(Serialize, Deserialize)]
struct Order {
    /// Random, so that two halls on one broker do not take each other's answers.
    ticket: u32,
    clock: String,
    errand: Errand,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    ticket: u32,
    details: Option<crate::wire::Details>,
    error: Option<String>,
}

impl Reply {
    fn new(ticket: u32, answer: Answer) -> Self {
        Self { ticket, error: answer.as_ref().err().cloned(), details: answer.ok().flatten() }
    }

    fn into_answer(self) -> Answer {
        self.error.map_or(Ok(self.details), Err)
    }
}
