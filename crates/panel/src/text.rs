//! Words for the two displays, before they become segments.

use crate::{BySide, Side};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    pub text: String,
    /// The digit that blinks, counted from the right.
    pub cursor: Option<usize>,
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { text, cursor: None }
    }
}

pub type Screen = BySide<Text>;

/// A word that acknowledges a gesture. A side with none shows what it otherwise would.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notice(pub BySide<Option<&'static str>>);

impl Notice {
    pub fn on(side: Side, word: &'static str) -> Self {
        Self(BySide::from_fn(|each| (each == side).then_some(word)))
    }
}
