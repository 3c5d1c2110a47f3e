//! A control in plain words, so that whoever typed it can see how it was read.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;
use core::time::Duration;

use super::{Bonus, Control, Ending, Period, Schedule};
use crate::Color;
use crate::span::parts;

impl Control {
    /// What the control means, in English sentences.
    pub fn explanation(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.sides.white == self.sides.black {
            describe("Each player", &self.sides.white, &mut lines);
        } else {
            for color in Color::ALL {
                describe(color, &self.sides[color], &mut lines);
            }
        }
        if Color::ALL.into_iter().any(|color| can_flag(&self.sides[color])) {
            lines.push(String::from(if self.freeze {
                "A flag stops both clocks."
            } else {
                "After a flag the opponent's time still runs; the second flag stops the clock."
            }));
        }
        lines.push(format!(
            "This is {}: {} for 60 moves.",
            self.pace().word(),
            spoken(self.time_for_sixty_moves())
        ));
        lines
    }
}

fn can_flag(schedule: &Schedule) -> bool {
    schedule.periods.iter().any(|period| period.moves.is_some())
        || !matches!(schedule.ending, Ending::Repeat | Ending::Upcount | Ending::Gong)
}

fn describe(who: impl Display, schedule: &Schedule, lines: &mut Vec<String>) {
    lines.push(format!("{who} has {}.", period(schedule.periods[0], "")));
    for pair in schedule.periods.windows(2) {
        let when = match pair[0].moves {
            Some(_) => "On completing those moves, the player gets",
            None => "When either player reaches zero, both get",
        };
        lines.push(format!("{when} {}.", period(pair[1], " more")));
        if let Some(lost) =
            pair[0].bonus.credit().checked_sub(pair[1].bonus.credit()).filter(|lost| !lost.is_zero())
        {
            lines.push(format!(
                "The clock then takes back {} that it had given for the next move.",
                spoken(lost)
            ));
        }
    }
    lines.extend(ending(schedule.ending));
}

fn period(period: Period, more: &str) -> String {
    let time = if period.time.is_zero() { format!("no{more} main time") } else { spoken(period.time) + more };
    let moves = period.moves.map_or_else(String::new, |moves| format!(" for {}", counted(moves, "move")));
    let bonus = match period.bonus {
        Bonus::None => String::new(),
        Bonus::Fischer(time) => format!(", with {} added for every move (Fischer)", spoken(time)),
        Bonus::Bronstein(time) => {
            format!(", with up to {} given back after every move (Bronstein)", spoken(time))
        }
        Bonus::Delay(time) => format!(", with a delay of {} before it runs on every move", spoken(time)),
    };
    format!("{time}{moves}{bonus}")
}

fn ending(ending: Ending) -> Option<String> {
    Some(match ending {
        Ending::Flag => return None,
        Ending::Repeat => "That period repeats.".to_owned(),
        Ending::Byoyomi { count, time } => format!(
            "Byo-yomi follows: {} of {}. A period is kept if the move is made within it.",
            counted(count, "period"),
            spoken(time)
        ),
        Ending::Canadian { moves: Some(moves), time } => {
            format!("Canadian overtime follows: {} for every {}.", spoken(time), counted(moves, "move"))
        }
        Ending::Canadian { moves: None, time } => {
            format!("Canadian overtime follows: blocks of {}, reloaded by hand.", spoken(time))
        }
        Ending::Upcount => "At zero that player's clock counts up.".to_owned(),
        Ending::Hourglass => "What the player to move loses, the opponent gains.".to_owned(),
        Ending::Gong => {
            "At zero the gong sounds and the other player's time runs. Presses do nothing.".to_owned()
        }
    })
}

fn spoken(time: Duration) -> String {
    let (hours, minutes, seconds) = parts(time);
    let parts = [counted(hours, "hour"), counted(minutes, "minute"), counted(seconds, "second")];
    parts.into_iter().filter(|part| !part.starts_with("0 ")).collect::<Vec<_>>().join(" ")
}

fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
