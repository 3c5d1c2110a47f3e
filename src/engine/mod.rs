//! The rules of timing: controls, their notation, the game and its commands.
//!
//! Nothing here reads a clock or does I/O. Time comes in as a [`Moment`], so a script, a test and a
//! real lever all drive the same code.

mod color;
mod command;
mod control;
mod correction;
mod game;
mod history;
mod outcome;
mod position;
mod referee;
mod refusal;
pub(crate) mod span;
mod time;
mod timer;
pub(crate) mod words;

#[cfg(test)]
mod properties;

pub(crate) use color::ByColor;
pub use color::Color;
pub use command::{Command, CommandError};
pub(crate) use control::{Bonus, Ending, Pace, Period, Schedule};
pub use control::{Control, ControlError};
pub use game::{Game, Phase};
pub(crate) use history::Press;
pub use outcome::Outcome;
pub(crate) use referee::{Conduct, Grounds, Penalties, Rules};
pub use refusal::Refusal;
pub use time::Moment;
pub use timer::Reading;
