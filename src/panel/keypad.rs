//! Which keys are down, and what each press still has the power to do.

use std::time::Duration;

use super::Key;
use crate::engine::Moment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Press {
    since: Moment,
    /// A press does one thing. Once spent, neither holding nor releasing it does another.
    spent: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keypad([Option<Press>; Key::ALL.len()]);

impl Keypad {
    pub fn is_down(&self, key: Key) -> bool {
        self.0[key as usize].is_some()
    }

    pub fn press(&mut self, key: Key, at: Moment) {
        self.0[key as usize] = Some(Press { since: at, spent: false });
    }

    pub fn spend(&mut self, key: Key) {
        if let Some(press) = &mut self.0[key as usize] {
            press.spent = true;
        }
    }

    /// For when the game has changed under the fingers that hold the keys.
    pub fn spend_all(&mut self) {
        for key in Key::ALL {
            self.spend(key);
        }
    }

    /// Returns whether the press was still unspent, which makes it a tap.
    pub fn release(&mut self, key: Key) -> bool {
        self.0[key as usize].take().is_some_and(|press| !press.spent)
    }

    /// When an unspent press of `key` will have lasted for `hold`.
    pub fn held_at(&self, key: Key, hold: Duration) -> Option<Moment> {
        self.0[key as usize].filter(|press| !press.spent).map(|press| press.since + hold)
    }
}
