//! The canonical spelling. Parsing it gives the same control back.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt::{Display, Formatter, Result};

use super::{Bonus, Control, Ending, Period, Schedule, freezes_by_default};
use crate::span::Span;

impl Display for Control {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}", self.sides.white)?;
        if self.sides.black != self.sides.white {
            write!(f, " vs {}", self.sides.black)?;
        }
        if self.freeze != freezes_by_default(&self.sides) {
            f.write_str(if self.freeze { " freeze" } else { " nofreeze" })?;
        }
        Ok(())
    }
}

impl Display for Schedule {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let periods = self.periods.iter().map(Period::to_string).collect::<Vec<_>>().join(", ");
        match self.ending {
            Ending::Repeat if self.last().moves.is_none() => write!(f, "{periods} repeat"),
            Ending::Flag | Ending::Repeat => f.write_str(&periods),
            Ending::Byoyomi { count, time } => write!(f, "{periods} byoyomi {count}x{}", Span(time)),
            Ending::Canadian { moves, time } => {
                write!(f, "{periods} canadian {}", Period { moves, time, bonus: Bonus::None })
            }
            Ending::Upcount => write!(f, "{periods} upcount"),
            Ending::Hourglass => write!(f, "hourglass {periods}"),
            Ending::Gong => write!(f, "gong {periods}"),
        }
    }
}

impl Display for Period {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}{}", Span(self.time), self.bonus)
    }
}

impl Display for Bonus {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match *self {
            Self::None => Ok(()),
            Self::Fischer(time) => write!(f, "+{}", Span(time)),
            Self::Bronstein(time) => write!(f, " bronstein {}", Span(time)),
            Self::Delay(time) => write!(f, " delay {}", Span(time)),
        }
    }
}
