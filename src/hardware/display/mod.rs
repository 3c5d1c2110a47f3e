//! The kinds of segment display.

mod ht16k33;
mod max7219;
mod tm1637;

use std::path::PathBuf;

use anyhow::Result;
use flagfall_protocol::BySide;

pub use self::ht16k33::find_backpacks;
pub use self::tm1637::TwoWire;
use super::device::Device;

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
