//! An event: its players, rounds, results, standings and reports. Also Arenas, and series of them. It does no
//! I/O and reads no clock.
#![cfg_attr(not(test), deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types))]

pub mod arena;
mod berger;
mod changes;
mod claims;
mod date;
mod name;
mod pairings;
mod players;
pub mod series;
mod standings;
mod swiss_manager;
mod table;
pub mod trf;

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub use changes::EventChange;
use flagfall_engine::{Color, Command, Outcome};
use jiff::civil::Date;
pub use pairings::Pairings;
pub use players::read_players;
use serde::{Deserialize, Serialize};
pub use standings::{Standing, standings};
pub use swiss_manager::swiss_manager_results;
use utoipa::ToSchema;

/// What a TRF's four columns can number.
pub const MOST_PLAYERS: usize = 9999;
/// A round robin of a hundred.
pub const MOST_ROUNDS: u32 = 99;
/// The largest TRF or list of players.
pub const LIMIT_KIB: u64 = 16 * 1024;

/// Stored as JSON, like all that it holds. Add fields, which older stores lack; never change one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Event {
    pub settings: EventSettings,
    /// By pairing number.
    pub players: BTreeMap<u32, EventPlayer>,
    /// Those that have been paired.
    pub rounds: Vec<Round>,
    /// Whether another program gave the numbers. If not, a Swiss's go by rating when its first round is paired.
    pub numbered: bool,
    /// The records of an imported TRF that mean nothing here, to be written back.
    pub other_records: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EventSettings {
    pub name: String,
    pub city: String,
    pub federation: String,
    pub arbiter: String,
    #[schema(value_type = Option<String>, format = Date)]
    pub start: Option<Date>,
    #[schema(value_type = Option<String>, format = Date)]
    pub end: Option<Date>,
    pub system: System,
    pub rounds: u32,
    /// In the canonical notation, or empty.
    pub control: String,
    pub default_minutes: u32,
    /// Whether players check in, so that a clock can tell who is absent.
    pub check_in: bool,
    /// Whether a player who loses by forfeit is still paired.
    pub keep_absentees: bool,
    /// Whether Buchholz cut-1 comes before Buchholz.
    pub cut1_first: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    #[default]
    Swiss,
    RoundRobin,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EventPlayer {
    pub person: Person,
    /// By the arbiter. A forfeit withdraws a player without this, so that correcting it brings them back.
    pub withdrawn: bool,
    /// The rounds whose forfeits no longer keep this player out.
    pub excused: BTreeSet<u32>,
    /// By round.
    pub requested_byes: BTreeMap<u32, Bye>,
    /// The secret of the phone that speaks for this player.
    pub phone: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Person {
    pub name: String,
    /// `m`, `w` or empty.
    pub sex: String,
    pub title: String,
    /// 0 is unrated.
    pub rating: u32,
    pub federation: String,
    pub fide_id: String,
    pub birth: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    /// From board 1.
    pub games: Vec<EventGame>,
    /// Whoever has neither a game nor one of these has a zero-point bye.
    pub byes: BTreeMap<u32, Bye>,
    pub date: Option<Date>,
    /// In Unix time.
    pub started_ms: Option<i64>,
    /// Whether the whole room has been paused.
    pub paused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Bye {
    Zero,
    Half,
    Full,
    /// For the odd one out.
    Pairing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EventGame {
    pub white: u32,
    pub black: u32,
    pub result: Option<Score>,
    /// Played, but too short to be rated.
    pub unrated: bool,
    pub decided_by: Option<Decider>,
    pub claim: Option<Claim>,
    pub on_clock: Option<ClockGame>,
    /// Whether that has been seen with a press. A later game on the same clock is then not this one.
    pub begun: bool,
    /// Whether it was paused already when the room was, and so is not to be resumed with it.
    pub held: bool,
}

/// One game on one clock. A result that a clock shows for any other is not an event's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockGame {
    pub clock: String,
    pub game: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decider {
    /// With no result: the arbiter has taken back one that the clock may still show.
    Arbiter,
    Clock,
    Claim,
    /// A round robin's forfeit of a player who had gone when it was paired.
    Withdrawal,
}

/// A player's word that the opponent is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub by: u32,
    pub disputed: bool,
}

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

/// One player's round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Bye(Bye),
    Game { opponent: u32, color: Color, outcome: Option<Outcome>, unrated: bool },
}

impl Cell {
    pub fn half_points(self) -> u32 {
        match self {
            Self::Bye(Bye::Full | Bye::Pairing) => 2,
            Self::Game {
                color, outcome: Some(Outcome::Win(winner) | Outcome::WinByForfeit(winner)), ..
            } if winner == color => 2,
            Self::Bye(Bye::Half) | Self::Game { outcome: Some(Outcome::Draw), .. } => 1,
            _ => 0,
        }
    }

    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Game { outcome: Some(Outcome::WinByForfeit(_) | Outcome::DoubleForfeit), .. })
    }

    pub fn is_forfeit_loss(self) -> bool {
        self.is_forfeit() && self.half_points() == 0
    }

    /// Its letter in a TRF.
    pub fn code(self) -> char {
        let by_points = |codes: [char; 3]| codes[self.half_points() as usize];
        match self {
            Self::Bye(Bye::Pairing) => 'U',
            Self::Bye(_) => by_points(['Z', 'H', 'F']),
            Self::Game { outcome: None, .. } => ' ',
            _ if self.is_forfeit() => by_points(['-', '-', '+']),
            Self::Game { unrated: true, .. } => by_points(['L', 'D', 'W']),
            Self::Game { .. } => by_points(['0', '=', '1']),
        }
    }
}

impl EventGame {
    pub fn color_of(&self, player: u32) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self.player(color) == player)
    }

    pub fn player(&self, color: Color) -> u32 {
        if color == Color::White { self.white } else { self.black }
    }
}

impl Round {
    pub fn is_over(&self) -> bool {
        self.games.iter().all(|game| game.result.is_some())
    }

    /// A player's board and game.
    pub fn game_of(&self, player: u32) -> Option<(u32, &EventGame)> {
        (1..).zip(&self.games).find(|(_, game)| game.color_of(player).is_some())
    }
}

impl Event {
    /// The number of the last round paired, or 0.
    pub fn round(&self) -> u32 {
        u32::try_from(self.rounds.len()).unwrap_or(u32::MAX)
    }

    pub fn name_of(&self, player: u32) -> &str {
        self.players.get(&player).map_or("?", |player| &player.person.name)
    }

    /// Every player's rounds.
    pub fn cells(&self) -> BTreeMap<u32, Vec<Cell>> {
        let bye = |round: &Round, number| Cell::Bye(round.byes.get(number).copied().unwrap_or(Bye::Zero));
        let mut cells: BTreeMap<u32, Vec<Cell>> = self
            .players
            .keys()
            .map(|number| (*number, self.rounds.iter().map(|round| bye(round, number)).collect()))
            .collect();
        for (index, round) in self.rounds.iter().enumerate() {
            for (game, color) in round.games.iter().flat_map(|game| Color::ALL.map(|color| (game, color))) {
                let (opponent, outcome, unrated) =
                    (game.player(!color), game.result.map(|score| score.0), game.unrated);
                if let Some(own) = cells.get_mut(&game.player(color)) {
                    own[index] = Cell::Game { opponent, color, outcome, unrated };
                }
            }
        }
        cells
    }

    /// Who is not to be paired again.
    pub fn out(&self) -> BTreeSet<u32> {
        // Only the latest round with a seat matters: whoever has been paired since a forfeit was let back in.
        let mut forfeited = BTreeMap::new();
        for (number, round) in (1..).zip(&self.rounds) {
            for (game, color) in round.games.iter().flat_map(|game| Color::ALL.map(|color| (game, color))) {
                let lost =
                    [Outcome::WinByForfeit(!color), Outcome::DoubleForfeit].map(|lost| Some(Score(lost)));
                match (lost.contains(&game.result), game.decided_by) {
                    (true, Some(Decider::Withdrawal)) => None,
                    (true, _) => forfeited.insert(game.player(color), number),
                    (false, _) => forfeited.remove(&game.player(color)),
                };
            }
            for (player, _) in round.byes.iter().filter(|&(_, &bye)| bye == Bye::Pairing) {
                forfeited.remove(player);
            }
        }
        let is_out = |(number, player): &(&u32, &EventPlayer)| {
            let unexcused = forfeited.get(number).is_some_and(|round| !player.excused.contains(round));
            player.withdrawn || unexcused && !self.settings.keep_absentees
        };
        self.players.iter().filter(is_out).map(|(&number, _)| number).collect()
    }
}
