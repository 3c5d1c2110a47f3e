use std::fmt;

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
    pub(crate) const ALL: [Self; 6] = [
        Self::Win(Color::White),
        Self::Win(Color::Black),
        Self::Draw,
        Self::WinByForfeit(Color::White),
        Self::WinByForfeit(Color::Black),
        Self::DoubleForfeit,
    ];

    /// The word used in commands and JSON.
    pub(crate) fn word(self) -> &'static str {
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

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}
