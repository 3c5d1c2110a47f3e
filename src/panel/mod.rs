//! The front of the clock: debouncing, the lever and keys, and what the segments show.
//!
//! Like the engine it does no I/O and reads no clock.

mod action;
mod debounce;
mod face;
mod fault;
mod keypad;
mod lever;
mod readout;
pub mod segments;
mod side;

#[cfg(test)]
mod tests;

use std::time::Duration;

pub use action::{Action, Input, Key};
pub use debounce::{Contact, Debouncer, Edge};
pub use face::Face;
pub use fault::{Fault, Faults};
pub use lever::{Lever, LeverKind};
pub use readout::Style;
pub use side::{BySide, Side};

use self::keypad::Keypad;
use crate::engine::{Color, Command, Control, Game, Moment, Phase, Refusal};

const POWER_HOLD: Duration = Duration::from_secs(2);

/// A game, and the lever, keys and display around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panel {
    game: Game,
    lever: Lever,
    white_side: Side,
    keys: Keypad,
    style: Style,
    faults: Faults,
    revision: u64,
}

impl Default for Panel {
    fn default() -> Self {
        Self::new(Control::default(), Lever::new(LeverKind::Simulated, Side::Right), Style::default())
    }
}

impl Panel {
    pub fn new(control: Control, lever: Lever, style: Style) -> Self {
        Self {
            game: Game::new(control),
            lever,
            white_side: !lever.down(),
            keys: Keypad::default(),
            style,
            faults: Faults::default(),
            revision: 0,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn lever(&self) -> Lever {
        self.lever
    }

    pub fn white_side(&self) -> Side {
        self.white_side
    }

    pub fn faults(&self) -> Faults {
        self.faults
    }

    /// Counts the changes: everything but the steady running of time.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn set_faults(&mut self, faults: Faults) {
        self.revision += u64::from(self.faults != faults);
        self.faults = faults;
    }

    /// When the next change will come by itself.
    pub fn deadline(&self) -> Option<Moment> {
        self.game.deadline().into_iter().chain(self.keys.held_at(Key::Power, POWER_HOLD)).min()
    }

    pub fn advance(&mut self, now: Moment) {
        if let Some(held) = self.keys.held_at(Key::Power, POWER_HOLD).filter(|&held| held <= now) {
            self.keys.spend(Key::Power);
            self.command_from_panel(held, Command::Reset);
            self.revision += 1;
        }
        self.revision += u64::from(self.game.advance(now));
    }

    /// Advances to `at` and acts there. The lever and keys are never refused: they just move.
    pub fn act(&mut self, at: Moment, action: Action) -> Result<(), Refusal> {
        self.advance(at);
        let at = self.game.now();
        match action {
            Action::Command(command) => self.command(at, command)?,
            Action::Input(input) => self.input(at, input),
            Action::Tap(key, count) => {
                for input in [Input::Down(key), Input::Up(key)].repeat(count.into()) {
                    self.input(at, input);
                }
            }
        }
        self.revision += 1;
        Ok(())
    }

    fn color_on(&self, side: Side) -> Color {
        if side == self.white_side { Color::White } else { Color::Black }
    }

    fn side_of(&self, color: Color) -> Side {
        if color == Color::White { self.white_side } else { !self.white_side }
    }

    fn command(&mut self, at: Moment, command: Command) -> Result<(), Refusal> {
        let (phase, new_game) = (self.game.phase(), matches!(command, Command::Control(_) | Command::Reset));
        let pressed = if let Command::Press(color) = command { Some(self.side_of(color)) } else { None };
        self.game.apply(at, command)?;
        if let Some(side) = pressed {
            self.lever.follow_command(side);
        }
        if new_game {
            self.lever.new_game();
            self.white_side = !self.lever.down();
        }
        if new_game || self.game.phase() != phase {
            self.keys.spend_all();
        }
        Ok(())
    }

    /// A lever or key that does not fit the game does nothing, and there is nobody to tell.
    fn command_from_panel(&mut self, at: Moment, command: Command) {
        self.command(at, command).ok();
    }

    fn input(&mut self, at: Moment, input: Input) {
        match input {
            Input::Lever(side) => self.push_lever(at, side),
            Input::Down(key) => self.key_down(at, key),
            Input::Up(key) => self.key_up(at, key),
        }
    }

    fn push_lever(&mut self, at: Moment, side: Side) {
        match self.game.phase() {
            Phase::Ready => self.white_side = !side,
            Phase::Running => self.command_from_panel(at, Command::Press(self.color_on(side))),
            Phase::Paused => self.game.hand_over(self.color_on(!side)),
            Phase::Frozen | Phase::Over => {}
        }
        self.lever.push(side);
    }

    fn key_down(&mut self, at: Moment, key: Key) {
        self.keys.press(key, at);
        if self.game.phase() == Phase::Running {
            self.keys.spend(key);
            if key == Key::Start {
                self.command_from_panel(at, Command::Pause);
            }
        }
    }

    fn key_up(&mut self, at: Moment, key: Key) {
        let tapped = self.keys.release(key);
        match key {
            Key::Start if tapped => self.command_from_panel(at, Command::Start),
            Key::Power if tapped && !self.game.is_unfinished() => self.command_from_panel(at, Command::Reset),
            _ => {}
        }
    }
}
