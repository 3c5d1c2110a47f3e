//! An Arena. Every time is in Unix milliseconds, and comes in as an argument. `docs/arena.md` has the rules.

mod changes;
mod files;
mod following;
mod lichess;
pub mod matching;
mod pairing;
mod results;
mod running;
mod settings;
mod sheet;
mod standings;

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use changes::ArenaChange;
pub use files::{Games, LIMIT_KIB};
use flagfall_engine::Color;
pub(crate) use following::follow;
use serde::{Deserialize, Serialize};
pub use settings::ArenaSettings;
pub use sheet::{Fire, Scoring};
pub use standings::{ArenaStanding, standings_csv};
use utoipa::ToSchema;

use self::results::{Particulars, Replaced};
use self::standings::CountedGame;
use crate::{Link, Score, Versions};

/// Pairing takes time with the cube of this.
pub const MOST_PLAYERS: usize = 1000;
/// Pairing stops there.
const MOST_GAMES: usize = 20_000;

/// Stored as JSON, like all that it holds. Add fields, which older stores lack; never change one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arena {
    pub settings: ArenaSettings,
    /// Numbered from 1.
    pub players: Vec<ArenaPlayer>,
    /// Numbered from 1, in the order in which they were paired.
    pub games: Vec<ArenaGame>,
    pub starts_ms: Option<i64>,
    /// Once the arbiter has ended it early.
    pub stopped_ms: Option<i64>,
    pub closed_boards: BTreeSet<u32>,
    /// The boards whose clocks the hall leaves alone.
    pub by_hand: BTreeSet<u32>,
    pub versions: Versions,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ArenaPlayer {
    /// Empty once taken off the list.
    pub name: String,
    /// 0 is unrated.
    pub rating: u32,
    /// The version in which the name or the rating last changed.
    pub(crate) edited: u32,
    pub status: PlayerStatus,
    pub since_ms: i64,
    /// Whether they have asked, in a game, to pause after it.
    pub pausing: bool,
    /// The secret of the phone that speaks for this player.
    pub phone: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum PlayerStatus {
    #[default]
    Waiting,
    Playing,
    /// After a game, until they say "back".
    Resting,
    Paused,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ArenaGame {
    pub board: u32,
    pub white: u32,
    pub black: u32,
    pub paired_ms: i64,
    pub link: Link,
    /// Whether the arbiter has reopened it. From then on no flag or countdown ends it.
    pub overruled: bool,
    /// When White's first move is due, where a clock can tell.
    pub move_by_ms: Option<i64>,
    pub ended_ms: Option<i64>,
    /// A forfeit is a missed first move. A game that has ended with no result is cancelled.
    pub result: Option<Score>,
    /// Until the end, this and the berserks are only as they last mattered.
    pub plies: u32,
    pub white_berserk: bool,
    pub black_berserk: bool,
    /// Whether it ended after the Arena did, and so does not count.
    pub late: bool,
    /// What the arbiter has given, which stands whatever the clock counts.
    pub(crate) given: Particulars,
    /// What the arbiter's last entry replaced, while that can be undone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) replaced: Option<Replaced>,
    /// The version in which its end, or what the arbiter has given, last changed.
    pub(crate) changed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ArenaPhase {
    /// Until the start.
    Gathering,
    Running,
    /// Games still count, but no more are paired.
    Closing,
    Over,
}

fn ms(seconds: u32) -> i64 {
    i64::from(seconds) * 1000
}

impl ArenaPlayer {
    fn set_status(&mut self, status: PlayerStatus, now: i64) {
        (self.status, self.since_ms, self.pausing) = (status, now, false);
    }
}

impl ArenaGame {
    pub fn is_cancelled(&self) -> bool {
        self.ended_ms.is_some() && self.result.is_none()
    }

    pub fn color_of(&self, player: u32) -> Option<Color> {
        Color::ALL
            .into_iter()
            .zip([self.white, self.black])
            .find(|&(_, own)| own == player)
            .map(|(color, _)| color)
    }
}

impl Arena {
    pub fn ends_ms(&self) -> Option<i64> {
        self.stopped_ms.or(self.starts_ms.map(|starts| starts + ms(self.settings.minutes * 60)))
    }

    pub fn closes_ms(&self) -> Option<i64> {
        self.ends_ms().map(|ends| ends - ms(self.settings.closing_seconds()))
    }

    pub fn phase(&self, now: i64) -> ArenaPhase {
        let has_come = |time: Option<i64>| time.is_some_and(|time| time <= now);
        match () {
            () if has_come(self.ends_ms()) || self.stopped_ms.is_some() => ArenaPhase::Over,
            () if !has_come(self.starts_ms) => ArenaPhase::Gathering,
            () if has_come(self.closes_ms()) => ArenaPhase::Closing,
            () => ArenaPhase::Running,
        }
    }

    /// From when its start is set until its end.
    pub fn is_on(&self, now: i64) -> bool {
        self.starts_ms.is_some() && self.phase(now) != ArenaPhase::Over
    }

    /// From its start until its end it keeps all its boards, with or without a game.
    pub(crate) fn holds(&self, board: u32, now: i64) -> bool {
        let is_used = self.settings.board_numbers().contains(&board) && !self.closed_boards.contains(&board);
        let has_game = || {
            self.games.iter().rfind(|game| game.board == board).is_some_and(|game| game.ended_ms.is_none())
        };
        matches!(self.phase(now), ArenaPhase::Running | ArenaPhase::Closing) && (is_used || has_game())
    }

    pub fn name_of(&self, player: u32) -> &str {
        self.players.get((player as usize).wrapping_sub(1)).map_or("?", |player| &player.name)
    }

    /// The latest game on each board that has had one, with its number.
    pub fn latest_games(&self) -> impl Iterator<Item = (usize, &ArenaGame)> {
        let mut seen = BTreeSet::new();
        let numbered = self.games.iter().enumerate().map(|(index, game)| (index + 1, game));
        numbered.rev().filter(move |(_, game)| seen.insert(game.board))
    }

    fn title(&self, number: usize) -> String {
        let ArenaGame { board, white, black, .. } = self.games[number - 1];
        format!("game {number} on board {board}, {} – {}", self.name_of(white), self.name_of(black))
    }

    /// The games that count.
    pub fn counted(&self) -> Games {
        let played = |game: &ArenaGame| {
            let players = [game.white, game.black].map(|player| player as usize - 1);
            Some(CountedGame {
                players,
                ratings: players.map(|player| self.players[player].rating),
                winner: files::winner(game.result.filter(|_| !game.late)?.0),
                plies: game.plies,
                berserk: [game.white_berserk, game.black_berserk],
            })
        };
        let players = self.players.iter().map(|player| (player.name.clone(), player.rating)).collect();
        Games { players, played: self.games.iter().filter_map(played).collect(), ..Games::default() }
    }

    pub fn standings(&self) -> Vec<ArenaStanding> {
        self.counted().standings(self.settings.scoring)
    }

    /// For when the computer's time of day is set: what was left of each countdown stays.
    pub(crate) fn shift(&mut self, step: i64) {
        let games = self.games.iter_mut();
        let games = games
            .flat_map(|game| [Some(&mut game.paired_ms), game.move_by_ms.as_mut(), game.ended_ms.as_mut()]);
        let players = self.players.iter_mut().map(|player| Some(&mut player.since_ms));
        for time in [self.starts_ms.as_mut(), self.stopped_ms.as_mut()]
            .into_iter()
            .chain(games)
            .chain(players)
            .flatten()
        {
            *time += step;
        }
    }
}
