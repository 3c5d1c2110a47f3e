use core::fmt;

use super::Color;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// `1-0` or `0-1`: won over the board or on time.
    Win(Color),
    /// `1/2`.
    Draw,
    /// `+/-` or `-/+`: won because the opponent did not play.
    WinByForfeit(Color),
    /// `-/-`: neither played. Both lose; it is never a draw.
    DoubleForfeit,
}

impl Outcome {
    #[doc(hidden)]
    pub const ALL: [Self; 6] = [
        Self::Win(Color::White),
        Self::Win(Color::Black),
        Self::Draw,
        Self::WinByForfeit(Color::White),
        Self::WinByForfeit(Color::Black),
        Self::DoubleForfeit,
    ];

    /// The outcome that has this [word](Self::word).
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.word() == word)
    }

    /// The word used in commands and JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Win(Color::White) => "1-0",
            Self::Win(Color::Black) => "0-1",
            Self::Draw => "1/2",
            Self::WinByForfeit(Color::White) => "+/-",
            Self::WinByForfeit(Color::Black) => "-/+",
            Self::DoubleForfeit => "-/-",
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Outcome {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = alloc::string::String::deserialize(deserializer)?;
        Self::named(&word)
            .ok_or_else(|| serde::de::Error::custom("a result is 1-0, 0-1, 1/2, +/-, -/+ or -/-"))
    }
}

#[cfg(feature = "openapi")]
impl utoipa::PartialSchema for Outcome {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let text = utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::String);
        text.enum_values(Some(Self::ALL.map(Self::word))).into()
    }
}

#[cfg(feature = "openapi")]
impl utoipa::ToSchema for Outcome {}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}
