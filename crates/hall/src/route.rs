use std::sync::Arc;

/// Whose receiver a clock is reached through: the hall's own, or a relay's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    Direct,
    Relay(Arc<str>),
}
