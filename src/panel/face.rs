//! What the segments and marks show.

use std::time::Duration;

use super::segments::{self, BOTTOM, Digit, MIDDLE, POINT};
use super::{BySide, Fault, Key, Panel, Side, Style};
use crate::engine::span::{times, units_down};
use crate::engine::{Ending, Moment, Phase};

const BLINK: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Window {
    /// Left to right, with the marks set into spare segments.
    pub digits: Vec<Digit>,
    pub marks: Marks,
}

/// What is true of one side, before any blinking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Marks {
    pub to_move: bool,
    pub time_per_move: bool,
    /// First to reach zero and go on: into the next period, or to count up.
    pub passed_first: bool,
    pub flag_first: bool,
    /// The lever offers this side the move, but it is the other's.
    pub mismatch: bool,
}

pub type Face = BySide<Window>;

impl Panel {
    pub fn face(&self) -> Face {
        let blink_on = units_down(self.game.now().since(Moment::ZERO), BLINK).is_multiple_of(2);
        BySide::from_fn(|side| {
            let marks = self.marks(side);
            let mut digits = segments::digits(&self.text(side, self.style), self.style.digits);
            self.set_marks(&mut digits, side, marks, blink_on);
            Window { digits, marks }
        })
    }

    /// What that side reads on a display of the given style, without marks or blinking.
    pub fn text(&self, side: Side, style: Style) -> String {
        let reading = self.game.reading(self.color_on(side));
        if self.keys.is_down(Key::Plus) { reading.moves.to_string() } else { style.write(&reading) }
    }

    fn marks(&self, side: Side) -> Marks {
        let (game, color) = (&self.game, self.color_on(side));
        let in_play = matches!(game.phase(), Phase::Ready | Phase::Running | Phase::Paused);
        let ending = game.control().side(color).ending;
        let lever_counts = self.lever.has_position() && ending != Ending::Gong;
        Marks {
            to_move: in_play && game.turn() == color,
            time_per_move: game.has_time_per_move(color),
            passed_first: game.first_to_zero() == Some(color)
                || ending == Ending::Upcount && game.reading(color).overtime,
            flag_first: game.first_flag() == Some(color),
            mismatch: in_play && lever_counts && game.turn() != color && self.lever.down() != side,
        }
    }

    fn set_marks(&self, digits: &mut [Digit], side: Side, marks: Marks, blink_on: bool) {
        let [first, .., before_last, last] = digits else { return };
        let dash =
            if marks.flag_first { blink_on } else { marks.passed_first && self.game.first_flag().is_none() };
        let lit = |segment, on| if on { segment } else { 0 };
        // Bars beside a digit would turn it into another, so they need the first digit to be free.
        first.segments |= if first.segments == 0 {
            lit(MIDDLE, dash) | lit(BOTTOM, marks.time_per_move)
        } else {
            lit(POINT, dash)
        };
        before_last.segments |= lit(POINT, blink_on && side == Side::Right && self.shows_fault());
        let running = self.game.phase() == Phase::Running;
        last.segments |= lit(POINT, marks.to_move && (running || blink_on) || marks.mismatch && !blink_on);
    }

    /// A simulated clock is usually on a computer with no Bluetooth, and that is no cause for alarm.
    fn shows_fault(&self) -> bool {
        self.faults.iter().any(|fault| fault != Fault::Bluetooth || !self.lever.is_simulated())
    }

    /// When the face may next differ, if nothing happens before.
    pub fn next_frame(&self) -> Option<Moment> {
        let (game, now) = (&self.game, self.game.now());
        let running = game.phase() == Phase::Running;
        let blinks = self.shows_fault()
            || Side::ALL
                .map(|side| self.marks(side))
                .iter()
                .any(|marks| marks.flag_first || marks.mismatch || marks.to_move && !running);
        let blink = Moment::ZERO + times(BLINK, units_down(now.since(Moment::ZERO), BLINK) + 1);
        let counts = running && game.reading(game.turn()).flag.is_none();
        let fills = counts && game.control().side(game.turn()).ending == Ending::Hourglass;
        [
            blinks.then_some(blink),
            counts.then(|| now + self.style.until_fall(&game.reading(game.turn()))),
            fills.then(|| now + self.style.until_rise(&game.reading(!game.turn()))),
        ]
        .into_iter()
        .flatten()
        .min()
    }
}
