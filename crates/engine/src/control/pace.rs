//! Blitz, rapid or standard: FIDE's classes, by the time that a player has for 60 moves.

use core::time::Duration;

use super::{Control, Ending, Schedule};
use crate::Color;
use crate::span::{HOUR, MINUTE};

const MOVES: u32 = 60;

/// FIDE's classes of control, by the time that a player has for 60 moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Pace {
    /// Ten minutes or less.
    Blitz,
    /// More than ten minutes, and less than an hour.
    Rapid,
    /// An hour or more.
    Standard,
}

impl Pace {
    /// From the fastest to the slowest.
    pub const ALL: [Self; 3] = [Self::Blitz, Self::Rapid, Self::Standard];

    /// The word used in commands and JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Blitz => "blitz",
            Self::Rapid => "rapid",
            Self::Standard => "standard",
        }
    }
}

impl Control {
    /// Its class, by the time that a player has for 60 moves.
    pub fn pace(&self) -> Pace {
        match self.time_for_sixty_moves() {
            time if time <= MINUTE * 10 => Pace::Blitz,
            time if time < HOUR => Pace::Rapid,
            _ => Pace::Standard,
        }
    }

    /// With time odds, that of the side with less.
    pub(super) fn time_for_sixty_moves(&self) -> Duration {
        let [white, black] = Color::ALL.map(|color| time_for_sixty_moves(self.side(color)));
        white.min(black)
    }
}

fn time_for_sixty_moves(schedule: &Schedule) -> Duration {
    let (mut total, mut moves_left) = (Duration::ZERO, MOVES);
    for index in 0.. {
        let period = schedule.period(index);
        // A period that ends at zero may be used up at once, which leaves the moves to the last.
        let is_last = period.moves.is_none() && index + 1 >= schedule.periods.len();
        let moves = period.moves.unwrap_or(if is_last { MOVES } else { 0 }).min(moves_left);
        total += period.time + period.bonus.amount() * moves;
        if is_last {
            break;
        }
        moves_left -= moves;
        if moves_left == 0 {
            return total;
        }
    }
    match schedule.ending {
        Ending::Byoyomi { count, time } => total + time * (moves_left + count - 1),
        Ending::Canadian { moves, time } => {
            total + time * moves.map_or(1, |moves| moves_left.div_ceil(moves))
        }
        Ending::Gong => total * MOVES,
        Ending::Flag | Ending::Repeat | Ending::Upcount | Ending::Hourglass => total,
    }
}
