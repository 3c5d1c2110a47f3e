//! Results, as they are spelled in JSON.

use std::fmt;

use flagfall_engine::{Color, Command, Outcome};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

/// An outcome. It is read as a command would read it, so `1/2-1/2` will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Score(pub Outcome);

impl TryFrom<String> for Score {
    type Error = &'static str;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        match format!("result {word}").parse() {
            Ok(Command::Result(Some(outcome))) => Ok(Self(outcome)),
            _ => Err("a result is 1-0, 0-1, 1/2, +/-, -/+ or -/-"),
        }
    }
}

impl From<Score> for String {
    fn from(score: Score) -> Self {
        score.0.to_string()
    }
}

/// A result in an event: one that a clock can show, or a played game for which the arbiter gives less than a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum EventResult {
    Outcome(Outcome),
    /// With the player who gets half a point, if either does.
    Penalty(Option<Color>),
}

const PENALTIES: [(&str, Option<Color>); 3] =
    [("0-0", None), ("1/2-0", Some(Color::White)), ("0-1/2", Some(Color::Black))];

impl EventResult {
    pub fn outcome(self) -> Option<Outcome> {
        if let Self::Outcome(outcome) = self { Some(outcome) } else { None }
    }

    pub fn half_points(self, color: Color) -> u32 {
        match self {
            Self::Outcome(Outcome::Win(winner) | Outcome::WinByForfeit(winner)) => {
                2 * u32::from(winner == color)
            }
            Self::Outcome(outcome) => u32::from(outcome == Outcome::Draw),
            Self::Penalty(half) => u32::from(half == Some(color)),
        }
    }

    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Outcome(Outcome::WinByForfeit(_) | Outcome::DoubleForfeit))
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Outcome(outcome) => outcome.word(),
            Self::Penalty(half) => {
                PENALTIES.iter().find(|(_, own)| *own == half).map_or("", |(word, _)| word)
            }
        }
    }
}

impl From<Outcome> for EventResult {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(outcome)
    }
}

impl TryFrom<String> for EventResult {
    type Error = &'static str;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        let plain = word.trim().replace('½', "1/2");
        let penalty = PENALTIES.iter().find(|(own, _)| *own == plain).map(|&(_, half)| Self::Penalty(half));
        penalty
            .or_else(|| Some(Score::try_from(word).ok()?.0.into()))
            .ok_or("a result is 1-0, 0-1, 1/2, +/-, -/+, -/-, 0-0, 1/2-0 or 0-1/2")
    }
}

impl From<EventResult> for String {
    fn from(result: EventResult) -> Self {
        result.word().into()
    }
}

impl fmt::Display for EventResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

impl utoipa::PartialSchema for EventResult {
    fn schema() -> RefOr<Schema> {
        let words = Outcome::ALL.map(Outcome::word).into_iter().chain(PENALTIES.map(|(word, _)| word));
        ObjectBuilder::new().schema_type(Type::String).enum_values(Some(words)).into()
    }
}

impl ToSchema for EventResult {}
