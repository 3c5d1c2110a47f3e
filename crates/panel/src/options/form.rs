//! A manual option: the fields that are asked for, and the method that makes a control of them.

use std::time::Duration;

use flagfall_engine::{Bonus, ByColor, Color, Control, ControlError, Ending, Period, Schedule};

use crate::Side;
use crate::field::{Field, Slot, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Plain,
    Repeat,
    Fischer,
    Bronstein,
    /// Fischer in the last period alone.
    FischerAtEnd,
    /// Fischer once all the periods are used up.
    FischerAfter,
    /// Fischer throughout, and the first period of zero time ends the list.
    Tournament,
    Byoyomi,
    Canadian,
    Hourglass,
    Gong,
    Upcount,
}

/// Whether a value is asked for once, or for the left and then the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    Once(Slot),
    Each(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub name: &'static str,
    pub method: Method,
    pub asks: &'static [Ask],
}

impl Form {
    pub fn fields(self) -> impl Iterator<Item = Field> {
        self.asks.iter().flat_map(|&ask| match ask {
            Ask::Once(slot) => vec![Field::shared(slot)],
            Ask::Each(slot) => Field::on_each_side(slot).into(),
        })
    }

    /// The order of entry, in words.
    pub fn order(self) -> String {
        let name = |&ask: &Ask| match ask {
            Ask::Once(slot) => slot.name(),
            Ask::Each(slot) => format!("{} (left, right)", slot.name()),
        };
        self.asks.iter().map(name).collect::<Vec<_>>().join(", ")
    }

    pub fn blank(self) -> Values {
        Values(self.fields().map(|field| (field, 0)).collect())
    }

    pub fn control(self, values: &Values, white_side: Side) -> Result<Control, ControlError> {
        let side = |color| if color == Color::White { white_side } else { !white_side };
        Control::new(ByColor::from_fn(|color| self.schedule(values, side(color))), None)
    }

    fn schedule(self, values: &Values, side: Side) -> Schedule {
        let time = |slot| values.time(slot, side).unwrap_or_default();
        let mut times: Vec<_> = (0..).map_while(|period| values.time(Slot::Time(period), side)).collect();
        match self.method {
            Method::FischerAfter => times.push(Duration::ZERO),
            Method::Tournament => {
                times.truncate(1 + times[1..].iter().take_while(|time| !time.is_zero()).count());
            }
            _ => {}
        }
        let periods = times.iter().enumerate().map(|(index, &main)| {
            let is_last = index + 1 == times.len();
            let bonus = match self.method {
                Method::Bronstein => Bonus::Bronstein(time(Slot::PerMove)),
                Method::FischerAtEnd | Method::FischerAfter if !is_last => Bonus::None,
                _ => Bonus::Fischer(time(Slot::PerMove)),
            };
            Period {
                moves: values.count(Slot::Moves(index)).filter(|&moves| moves > 0 && !is_last),
                time: main,
                bonus,
            }
        });
        let ending = match self.method {
            Method::Repeat => Ending::Repeat,
            Method::Byoyomi => Ending::Byoyomi {
                count: values.count(Slot::ByoyomiPeriods).unwrap_or(0),
                time: time(Slot::ByoyomiTime),
            },
            Method::Canadian => Ending::Canadian { moves: None, time: time(Slot::Block) },
            Method::Hourglass => Ending::Hourglass,
            Method::Gong => Ending::Gong,
            Method::Upcount => Ending::Upcount,
            _ => Ending::Flag,
        };
        Schedule { periods: periods.collect(), ending }
    }
}
