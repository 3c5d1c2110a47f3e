//! x
mod engine;
#[cfg(test)]
mod testing;
pub use engine::{Color, Command, CommandError, Control, ControlError, Game, Moment, Outcome, Phase, Reading, Refusal};
