//! An event as each player's row of rounds.

use std::collections::BTreeMap;

use flagfall_engine::Color;

use super::{Bye, Event, EventGame, Round};
use crate::EventResult;

/// One player's round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Bye(Bye),
    Game { opponent: u32, color: Color, result: Option<EventResult>, unrated: bool },
}

impl Cell {
    /// By the usual scoring, whatever the event's.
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

impl EventGame {
    fn cell(&self, color: Color) -> Cell {
        Cell::Game { opponent: self.player(!color), color, result: self.result, unrated: self.unrated }
    }
}

impl Round {
    fn bye(&self, player: u32) -> Cell {
        Cell::Bye(self.byes.get(&player).copied().unwrap_or(Bye::Zero))
    }
}

impl Event {
    /// `None` if that round has not been paired.
    pub(crate) fn cell(&self, round: u32, player: u32) -> Option<Cell> {
        let round = self.rounds.get(round.checked_sub(1)? as usize)?;
        let seat = round.game_of(player).and_then(|game| Some(game.cell(game.color_of(player)?)));
        Some(seat.unwrap_or_else(|| round.bye(player)))
    }

    /// Every player's rounds.
    pub fn cells(&self) -> BTreeMap<u32, Vec<Cell>> {
        let mut cells: BTreeMap<u32, Vec<Cell>> = self
            .players
            .keys()
            .map(|number| (*number, self.rounds.iter().map(|round| round.bye(*number)).collect()))
            .collect();
        for (index, round) in self.rounds.iter().enumerate() {
            for (game, color) in round.games.iter().flat_map(|game| Color::ALL.map(|color| (game, color))) {
                if let Some(own) = cells.get_mut(&game.player(color)) {
                    own[index] = game.cell(color);
                }
            }
        }
        cells
    }
}
