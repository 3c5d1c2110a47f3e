//! Where the lever stands, and so which side is White.

use super::Side;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LeverKind {
    /// Moved by commands alone.
    #[default]
    Simulated,
    OneSensor,
    TwoSensors,
    Buttons,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lever {
    kind: LeverKind,
    pushed: Side,
    /// Where a `press` command has taken a lever that has no position of its own.
    commanded: Option<Side>,
}

impl Lever {
    pub fn new(kind: LeverKind, down: Side) -> Self {
        Self { kind, pushed: down, commanded: None }
    }

    pub fn is_simulated(self) -> bool {
        self.kind == LeverKind::Simulated
    }

    /// Buttons have no position, so they cannot disagree with the turn.
    pub fn has_position(self) -> bool {
        self.kind != LeverKind::Buttons
    }

    pub fn down(self) -> Side {
        self.commanded.unwrap_or(self.pushed)
    }

    /// Where a hand last left it.
    pub fn pushed(self) -> Side {
        self.pushed
    }

    /// Puts that end down, if the lever is only simulated.
    pub fn simulate(&mut self, side: Side) {
        if self.is_simulated() {
            self.push(side);
        }
    }

    pub fn push(&mut self, side: Side) {
        (self.pushed, self.commanded) = (side, None);
    }

    pub fn follow_command(&mut self, side: Side) {
        if matches!(self.kind, LeverKind::Simulated | LeverKind::Buttons) {
            self.commanded = Some(side);
        }
    }

    /// Forgets all but where a hand has left a lever.
    pub fn new_game(&mut self) {
        self.push(if self.has_position() { self.pushed } else { Side::Right });
    }
}
