//! MQTT between relays and a hall. `docs/hall.md` lists the topics.

mod broker;
mod messages;
mod relay;
mod relays;

pub use broker::{Address, Broker};
pub use relay::relay;
pub use relays::{RelayEvent, Relays};

/// Whether a name may stand as one level of a topic.
pub fn is_topic_level(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && !name.contains(|letter: char| "/+#".contains(letter) || letter.is_control())
}
