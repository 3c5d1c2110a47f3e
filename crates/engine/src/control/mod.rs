//! Time controls as data: periods, and what follows the last of them.

mod error;
mod explain;
mod notation;
mod pace;
mod print;
mod schedule;
mod spelling;

#[cfg(test)]
mod tests;

use alloc::string::ToString;
use alloc::vec;

pub use error::ControlError;
pub use pace::Pace;
pub use schedule::{Bonus, Ending, Period, Schedule};

use super::{ByColor, Color};

/// The longest canonical spelling, in bytes: the most that a Bluetooth attribute holds.
const LONGEST_SPELLING: usize = 512;

/// A valid time control. It is made by parsing, and prints in the canonical notation.
///
/// ```
/// use flagfall_engine::Control;
///
/// let control: Control = "40/90+30, 30+30".parse()?;
/// assert_eq!(control.to_string(), "40/90m+30s, 30m+30s");
/// # Ok::<(), flagfall_engine::ControlError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Control {
    sides: ByColor<Schedule>,
    freeze: bool,
}

impl Control {
    /// Checks two schedules into a control. `freeze` overrides what a flag does by default.
    #[doc(hidden)]
    pub fn new(sides: ByColor<Schedule>, freeze: Option<bool>) -> Result<Self, ControlError> {
        let sides = ByColor { white: sides.white.checked()?, black: sides.black.checked()? };
        if !sides.white.keeps_step_with(&sides.black) {
            return Err(ControlError::SidesDiffer);
        }
        let freeze = freeze.unwrap_or_else(|| freezes_by_default(&sides));
        let control = Self { sides, freeze };
        if control.to_string().len() > LONGEST_SPELLING {
            return Err(ControlError::TooLong);
        }
        Ok(control)
    }

    #[doc(hidden)]
    pub fn side(&self, color: Color) -> &Schedule {
        &self.sides[color]
    }

    #[doc(hidden)]
    pub fn swap_colors(&mut self) {
        self.sides.swap();
    }

    #[doc(hidden)]
    pub fn has_gong(&self) -> bool {
        self.sides.white.ending == Ending::Gong
    }

    #[doc(hidden)]
    pub fn counts_moves(&self) -> bool {
        Color::ALL
            .into_iter()
            .any(|color| self.sides[color].periods.iter().any(|period| period.moves.is_some()))
    }

    /// Whether the first flag stops both clocks.
    pub(crate) fn freezes(&self) -> bool {
        self.freeze
    }
}

impl Default for Control {
    /// Five minutes each, the first option of every DGT clock.
    fn default() -> Self {
        let period = Period { moves: None, time: super::span::MINUTE * 5, bonus: Bonus::None };
        let sides = ByColor::from_fn(|_| Schedule { periods: vec![period], ending: Ending::Flag });
        Self { sides, freeze: false }
    }
}

fn freezes_by_default(sides: &ByColor<Schedule>) -> bool {
    Color::ALL.into_iter().any(|color| {
        let schedule = &sides[color];
        schedule.ending == Ending::Hourglass || !schedule.last().bonus.credit().is_zero()
    })
}
