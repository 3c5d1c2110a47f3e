//! The table, always worked out afresh from the games, so that a correction rescores all that follows it.

use std::cmp::Reverse;

use flagfall_engine::Color;
use serde::Serialize;
use utoipa::ToSchema;

use super::sheet::{GameResult, Scoring, Sheet, SheetEntry};
use crate::table::{as_text, write_csv};

/// What an unrated player counts as.
const UNRATED: u32 = 1500;

/// A game that counts. Each pair is White's and then Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountedGame {
    /// Places in the list of players.
    pub players: [usize; 2],
    pub ratings: [u32; 2],
    pub winner: Option<Color>,
    pub plies: u32,
    pub berserk: [bool; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct ArenaStanding {
    /// Shared by those with the same score and performance.
    pub rank: usize,
    #[serde(skip)]
    pub player: usize,
    pub name: String,
    pub rating: u32,
    pub score: u32,
    /// `None` before the first game.
    pub performance: Option<i64>,
    pub on_fire: bool,
    /// Oldest first.
    pub sheet: Vec<u32>,
    pub games: Vec<SheetEntry>,
}

pub fn strength(rating: u32) -> u32 {
    if rating == 0 { UNRATED } else { rating }
}

/// In the order of rank, and then of rating. `players` are names and ratings.
pub fn standings(scoring: Scoring, players: Vec<(String, u32)>, games: &[CountedGame]) -> Vec<ArenaStanding> {
    let mut sheets = vec![Sheet::default(); players.len()];
    for game in games {
        for (side, color) in Color::ALL.into_iter().enumerate() {
            let result = match game.winner {
                None => GameResult::Draw,
                Some(winner) if winner == color => GameResult::Win,
                Some(_) => GameResult::Loss,
            };
            let opponent = strength(game.ratings[1 - side]);
            sheets[game.players[side]].add(scoring, result, game.plies, game.berserk[side], opponent);
        }
    }
    let row = |(player, ((name, rating), sheet)): (usize, ((String, u32), Sheet))| {
        let Sheet { entries: games, score, performance, on_fire, .. } = sheet;
        let sheet = games.iter().map(|game| game.points).collect();
        ArenaStanding { rank: 0, player, name, rating, score, performance, on_fire, sheet, games }
    };
    let mut rows: Vec<_> =
        players.into_iter().zip(sheets).enumerate().map(row).filter(|row| !row.name.is_empty()).collect();
    let merit = |row: &ArenaStanding| Reverse((row.score, row.performance));
    rows.sort_by_key(|row| (merit(row), Reverse(strength(row.rating))));
    for index in 0..rows.len() {
        rows[index].rank = rows.partition_point(|other| merit(other) < merit(&rows[index])) + 1;
    }
    rows
}

pub fn standings_csv(rows: &[ArenaStanding]) -> String {
    let header = ["rank", "name", "rating", "score", "performance", "games", "sheet"].map(String::from);
    let row = |row: &ArenaStanding| {
        vec![
            row.rank.to_string(),
            as_text(&row.name),
            row.rating.to_string(),
            row.score.to_string(),
            row.performance.map(|performance| performance.to_string()).unwrap_or_default(),
            row.games.len().to_string(),
            row.sheet.iter().map(u32::to_string).collect::<Vec<_>>().join(" "),
        ]
    };
    write_csv([header.into()].into_iter().chain(rows.iter().map(row)))
}
