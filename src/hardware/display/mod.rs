//! The kinds of segment display.

mod ht16k33;
mod max7219;
mod tm1637;

use std::path::PathBuf;

use anyhow::Result;

pub use self::ht16k33::find_backpacks;
use super::WiredPin;
use super::output::Device;
use crate::panel::BySide;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisplayWiring {
    pub chips: DisplayChips,
    /// From 1 to 16.
    pub brightness: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DisplayChips {
    Ht16k33 {
        bus: PathBuf,
        addresses: BySide<u16>,
    },
    /// `order` gives the chip's grid for each digit, from the left.
    Tm1637 {
        pins: Box<BySide<TwoWire>>,
        order: Vec<usize>,
    },
    /// One chip for both sides, or a chain of two.
    Max7219 {
        bus: PathBuf,
        count: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TwoWire {
    pub clk: WiredPin,
    pub dio: WiredPin,
}

impl DisplayWiring {
    pub(super) fn open(&self) -> Result<Box<dyn Device>> {
        let brightness = self.brightness;
        Ok(match &self.chips {
            DisplayChips::Ht16k33 { bus, addresses } => {
                Box::new(ht16k33::Backpacks::open(bus, *addresses, brightness)?)
            }
            DisplayChips::Tm1637 { pins, order } => Box::new(tm1637::Modules::open(pins, order, brightness)?),
            DisplayChips::Max7219 { bus, count } => Box::new(max7219::Chain::open(bus, *count, brightness)?),
        })
    }
}
