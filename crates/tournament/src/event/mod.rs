//! A Swiss or a round robin. `docs/event.md` has the rules.

mod berger;
mod by_hand;
mod cell;
mod changes;
mod claims;
mod following;
mod importing;
mod pairing_terms;
mod pairings;
mod points;
mod results;
mod round_commands;
mod running;
mod scoresheet;
mod seating;
mod settings;
pub(crate) mod standings;
mod swiss_manager;
mod tie_breaks;

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use flagfall_engine::Color;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(crate) use self::by_hand::MOST_APART;
pub use self::cell::Cell;
pub use self::changes::{EventChange, PlayerRef};
pub use self::claims::{Claim, PlayerAction, TIME_TO_OBJECT};
pub(crate) use self::following::follow;
pub(crate) use self::pairing_terms::{ApartFor, PairingTerms};
pub use self::pairings::Pairings;
pub(crate) use self::points::{Adjustment, Points, Scored, Tenths, in_points};
use self::results::Replaced;
pub use self::round_commands::{RoundCommand, RoundPlan, RoundReport, RoundTask};
pub use self::settings::{EventSettings, System};
pub use self::standings::{Standing, standings};
pub use self::swiss_manager::swiss_manager_results;
pub use self::tie_breaks::{TieBreak, TieBreaks};
use crate::{ClockGame, EventResult, Link, Refusal, Versions};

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
    /// The records of an imported TRF that a report has in the file's own words.
    pub other_records: Vec<String>,
    #[serde(skip_serializing_if = "Points::is_usual")]
    pub(crate) points: Points,
    pub(crate) terms: PairingTerms,
    /// The ids of players who are not to meet, the lower first.
    pub apart: BTreeSet<[u32; 2]>,
    /// The boards whose clocks the hall leaves alone.
    pub by_hand: BTreeSet<u32>,
    /// The games on clocks that belonged to pairings that have been taken back.
    pub(crate) abandoned: Vec<ClockGame>,
    /// The highest id that a player has been given.
    pub(crate) last_id: u32,
    pub versions: Versions,
    /// The version in which a number last came to mean another player.
    pub(crate) renumbered: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EventPlayer {
    /// Unlike the number, it never changes and is never given again.
    pub id: u32,
    pub person: Person,
    /// The version in which `person` last changed.
    pub(crate) edited: u32,
    /// The same for `requested_byes` and `fixed_board`.
    pub(crate) arranged: u32,
    /// By the arbiter. A forfeit withdraws a player without this, so that correcting it brings them back.
    pub withdrawn: bool,
    /// The rounds whose forfeits no longer keep this player out.
    pub excused: BTreeSet<u32>,
    /// By round.
    pub requested_byes: BTreeMap<u32, Bye>,
    pub fixed_board: Option<u32>,
    /// For accelerated pairings, from round 1 on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) virtual_points: Vec<Tenths>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) adjustments: Vec<Adjustment>,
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
    /// In the order of their boards.
    pub games: Vec<EventGame>,
    /// Whoever has neither a game nor one of these has a zero-point bye.
    pub byes: BTreeMap<u32, Bye>,
    pub date: Option<Date>,
    /// In Unix time.
    pub started_ms: Option<i64>,
    /// Since when the whole room has been paused.
    pub paused_ms: Option<i64>,
    /// How long its earlier pauses lasted. The default time does not run in them.
    pub(crate) paused_for_ms: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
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
    /// The hall's number for it.
    pub board: u32,
    pub white: u32,
    pub black: u32,
    pub result: Option<EventResult>,
    /// Played, but too short to be rated.
    pub unrated: bool,
    pub decided_by: Option<Decider>,
    pub claim: Option<Claim>,
    pub link: Link,
    /// Whether the pause of the room stopped it. One that was paused on purpose is not resumed with the rest.
    pub(crate) paused_with_room: bool,
    /// What the arbiter's last entry replaced, while that can be undone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) replaced: Option<Replaced>,
    /// The versions in which it was paired, and in which its result last changed.
    pub(crate) paired: u32,
    pub(crate) changed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decider {
    Arbiter,
    Clock,
    Claim,
    /// A round robin's forfeit of a player who had gone when it was paired.
    Withdrawal,
}

impl EventGame {
    pub(crate) fn between(white: u32, black: u32) -> Self {
        Self { white, black, ..Self::default() }
    }

    pub fn can_be_undone(&self) -> bool {
        self.replaced.is_some()
    }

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

    pub fn game_of(&self, player: u32) -> Option<&EventGame> {
        self.games.iter().find(|game| game.color_of(player).is_some())
    }

    /// Whether it has been started, in the hall or at a clock.
    pub(crate) fn is_under_way(&self) -> bool {
        self.started_ms.is_some() || self.games.iter().any(|game| game.link.has_begun())
    }

    fn index_of(&self, board: u32) -> Option<usize> {
        self.games.binary_search_by_key(&board, |game| game.board).ok()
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

    /// Those of the last round.
    pub fn games(&self) -> impl Iterator<Item = &EventGame> {
        self.rounds.last().into_iter().flat_map(|round| &round.games)
    }

    pub fn game(&self, round: u32, board: u32) -> Option<&EventGame> {
        let round = self.rounds.get(round.checked_sub(1)? as usize)?;
        round.games.get(round.index_of(board)?)
    }

    fn game_mut(&mut self, round: u32, board: u32) -> Result<&mut EventGame, Refusal> {
        let game = self.rounds.get_mut(round.wrapping_sub(1) as usize).and_then(|round| {
            let index = round.index_of(board)?;
            round.games.get_mut(index)
        });
        game.ok_or_else(|| format!("round {round} has no board {board}").into())
    }

    fn player_mut(&mut self, number: u32) -> Result<&mut EventPlayer, Refusal> {
        self.players.get_mut(&number).ok_or_else(|| format!("there is no player {number}").into())
    }

    pub(crate) fn is_in_play(&self) -> bool {
        self.games().any(|game| game.result.is_none())
    }

    /// For when the computer's time of day is set: what was left of the default time stays.
    pub(crate) fn shift(&mut self, step: i64) {
        let times = self
            .rounds
            .last_mut()
            .into_iter()
            .flat_map(|round| [&mut round.started_ms, &mut round.paused_ms]);
        times.flatten().for_each(|time| *time += step);
    }
}
