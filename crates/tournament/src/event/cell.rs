//! An event as each player's row of rounds.

use std::collections::BTreeMap;

use flagfall_engine::Color;

use super::{Bye, Event, Round};
use crate::EventResult;

/// One player's round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Bye(Bye),
    Game { opponent: u32, color: Color, result: Option<EventResult>, unrated: bool },
}

impl Cell {
    pub fn half_points(self) -> u32 {
        match self {
            Self::Bye(Bye::Full | Bye::Pairing) => 2,
            Self::Bye(bye) => u32::from(bye == Bye::Half),
            Self::Game { color, result, .. } => result.map_or(0, |result| result.half_points(color)),
        }
    }

    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Game { result: Some(result), .. } if result.is_forfeit())
    }

    pub fn is_played(self) -> bool {
        matches!(self, Self::Game { result: Some(result), .. } if !result.is_forfeit())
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
            Self::Game { result: None, .. } => ' ',
            _ if self.is_forfeit() => by_points(['-', '-', '+']),
            Self::Game { unrated: true, .. } => by_points(['L', 'D', 'W']),
            Self::Game { .. } => by_points(['0', '=', '1']),
        }
    }
}

impl Event {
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
                let (opponent, result, unrated) = (game.player(!color), game.result, game.unrated);
                if let Some(own) = cells.get_mut(&game.player(color)) {
                    own[index] = Cell::Game { opponent, color, result, unrated };
                }
            }
        }
        cells
    }
}
