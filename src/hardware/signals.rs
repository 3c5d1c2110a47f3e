//! A lamp for each side, and a buzzer that sounds while its pin is active.

use anyhow::Result;
use flagfall_panel::Face;

use super::device::Device;
use super::gpio::{Line, WiredPin};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SignalWiring {
    pub left_lamp: Option<WiredPin>,
    pub right_lamp: Option<WiredPin>,
    pub buzzer: Option<WiredPin>,
}

pub struct Signals([Option<Line>; 3]);

impl Signals {
    pub fn open(wiring: &SignalWiring) -> Result<Self> {
        let open = |pin: &Option<WiredPin>| pin.as_ref().map(Line::output).transpose();
        Ok(Self([open(&wiring.left_lamp)?, open(&wiring.right_lamp)?, open(&wiring.buzzer)?]))
    }
}

impl Device for Signals {
    fn show(&mut self, face: &Face, _set_up: bool) -> Result<()> {
        let wanted = [face.windows.left.lamp, face.windows.right.lamp, face.buzzer];
        // A failed lamp must not leave the buzzer sounding.
        let outcomes: Vec<_> =
            self.0.iter().zip(wanted).filter_map(|(line, on)| Some(line.as_ref()?.set(on))).collect();
        outcomes.into_iter().collect()
    }
}
