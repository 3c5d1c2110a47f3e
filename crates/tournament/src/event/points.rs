//! What each result is worth. Only an imported TRF makes that other than 1, ½ and 0.

use flagfall_engine::Color;
use serde::{Deserialize, Serialize};

use super::{Bye, Cell, Event, EventPlayer};

/// Of a point. A TRF has one decimal.
pub type Tenths = i32;

/// Each thing that can happen to a player in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scored {
    Win(Color),
    Draw(Color),
    Loss(Color),
    ForfeitWin,
    ForfeitLoss,
    Bye(Bye),
}

/// Each pair is White's and Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Points {
    win: [Tenths; 2],
    draw: [Tenths; 2],
    loss: [Tenths; 2],
    forfeit_win: Tenths,
    forfeit_loss: Tenths,
    zero_bye: Tenths,
    half_bye: Tenths,
    full_bye: Tenths,
    pairing_bye: Tenths,
}

/// Points that the arbiter has given outside the scoring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjustment {
    /// From which it counts. With none, it counts only in the standings, and not for pairing.
    pub round: Option<u32>,
    /// The letter of the result whose worth it replaces, for as long as that stands. With none it is a bonus or a fine.
    pub replaces: Option<char>,
    pub tenths: Tenths,
}

impl Default for Points {
    fn default() -> Self {
        Self {
            win: [10; 2],
            draw: [5; 2],
            loss: [0; 2],
            forfeit_win: 10,
            forfeit_loss: 0,
            zero_bye: 0,
            half_bye: 5,
            full_bye: 10,
            pairing_bye: 10,
        }
    }
}

impl Points {
    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }

    pub fn of(mut self, scored: Scored) -> Tenths {
        *self.of_mut(scored)
    }

    pub fn of_mut(&mut self, scored: Scored) -> &mut Tenths {
        let side = |color| usize::from(color == Color::Black);
        match scored {
            Scored::Win(color) => &mut self.win[side(color)],
            Scored::Draw(color) => &mut self.draw[side(color)],
            Scored::Loss(color) => &mut self.loss[side(color)],
            Scored::ForfeitWin => &mut self.forfeit_win,
            Scored::ForfeitLoss => &mut self.forfeit_loss,
            Scored::Bye(Bye::Zero) => &mut self.zero_bye,
            Scored::Bye(Bye::Half) => &mut self.half_bye,
            Scored::Bye(Bye::Full) => &mut self.full_bye,
            Scored::Bye(Bye::Pairing) => &mut self.pairing_bye,
        }
    }

    /// For the rules that speak of "a win", the lesser of the two.
    pub fn for_a_win(self) -> Tenths {
        self.win[0].min(self.win[1])
    }

    pub fn for_a_draw(self) -> Tenths {
        self.draw[0].min(self.draw[1])
    }
}

impl Cell {
    /// `None` while the game is being played.
    pub fn scored(self) -> Option<Scored> {
        Some(match (self, self.half_points()) {
            (Self::Bye(bye), _) => Scored::Bye(bye),
            (Self::Game { result: None, .. }, _) => return None,
            (_, 0) if self.is_forfeit() => Scored::ForfeitLoss,
            _ if self.is_forfeit() => Scored::ForfeitWin,
            (Self::Game { color, .. }, 0) => Scored::Loss(color),
            (Self::Game { color, .. }, 1) => Scored::Draw(color),
            (Self::Game { color, .. }, _) => Scored::Win(color),
        })
    }
}

impl EventPlayer {
    /// Their bonuses less their fines, after so many rounds.
    pub(crate) fn bonus(&self, rounds: usize) -> Tenths {
        let counts = |each: &&Adjustment| {
            each.replaces.is_none() && each.round.is_none_or(|round| round as usize <= rounds)
        };
        self.adjustments.iter().filter(counts).map(|each| each.tenths).sum()
    }
}

impl Event {
    /// What that player has got in each round.
    pub(crate) fn scores(&self, player: &EventPlayer, cells: &[Cell]) -> Vec<Tenths> {
        let score = |(round, cell): (u32, &Cell)| {
            let replaces =
                |each: &&Adjustment| (each.round, each.replaces) == (Some(round), Some(cell.code()));
            let usual = || cell.scored().map_or(0, |scored| self.points.of(scored));
            player.adjustments.iter().rfind(replaces).map_or_else(usual, |each| each.tenths)
        };
        (1..).zip(cells).map(score).collect()
    }

    /// In points.
    pub fn worth_of(&self, bye: Bye) -> f64 {
        in_points(self.points.of(Scored::Bye(bye)))
    }
}

pub fn in_points(tenths: Tenths) -> f64 {
    f64::from(tenths) / 10.0
}
