//! Which keys are down, and what each press may still do.

use std::time::Duration;

use flagfall_engine::Moment;

use super::Key;

const DOUBLE_TAP_WITHIN: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Press {
    since: Moment,
    /// Whether letting go will count as a tap.
    tap: bool,
    /// When holding on will next do something.
    hold: Option<Moment>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keypad {
    presses: [Option<Press>; Key::ALL.len()],
    previous: Option<(Key, Moment)>,
}

impl Keypad {
    pub fn down_since(&self, key: Key) -> Option<Moment> {
        self.presses[key as usize].map(|press| press.since)
    }

    /// A press does nothing later unless it is armed. Returns whether it completes a double tap.
    pub fn press(&mut self, key: Key, at: Moment) -> bool {
        self.presses[key as usize] = Some(Press { since: at, tap: false, hold: None });
        let double =
            self.previous.is_some_and(|(before, then)| before == key && at.since(then) <= DOUBLE_TAP_WITHIN);
        self.previous = (!double).then_some((key, at));
        double
    }

    pub fn arm(&mut self, key: Key, tap: bool, hold: Option<Moment>) {
        if let Some(press) = &mut self.presses[key as usize] {
            (press.tap, press.hold) = (tap, hold);
        }
    }

    /// For when the clock has changed under the fingers that hold the keys.
    pub fn disarm_all(&mut self) {
        for key in Key::ALL {
            self.arm(key, false, None);
        }
        self.previous = None;
    }

    /// Returns whether it counts as a tap.
    pub fn release(&mut self, key: Key) -> bool {
        self.presses[key as usize].take().is_some_and(|press| press.tap)
    }

    pub fn next_hold(&self) -> Option<(Moment, Key)> {
        Key::ALL.into_iter().filter_map(|key| Some((self.presses[key as usize]?.hold?, key))).min()
    }
}
