//! Two four-digit HT16K33 backpacks on I²C.
//!
//! Only SMBus transfers are used, as every I²C controller has those.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use flagfall_panel::Face;
use flagfall_panel::segments::Digit;
use flagfall_protocol::{BySide, Side};
use i2cdev::core::I2CDevice;
use i2cdev::linux::LinuxI2CDevice;

use crate::hardware::device::Device;

const OSCILLATOR_ON: u8 = 0x21;
const DISPLAY_ON: u8 = 0x81;
const DIMMING: u8 = 0xe0;
/// The backpack wires its colon between the second digit and the third, as if it were another.
const DIGIT_ADDRESSES: [usize; 4] = [0, 2, 6, 8];
const COLON_ADDRESS: usize = 4;
const COLON: u8 = 0x02;

pub struct Backpacks {
    chips: BySide<(u16, LinuxI2CDevice)>,
    /// From 1 to 16.
    brightness: u8,
}

impl Backpacks {
    pub fn open(bus: &Path, addresses: BySide<u16>, brightness: u8) -> Result<Self> {
        let open = |address| {
            let chip = LinuxI2CDevice::new(bus, address).map_err(std::io::Error::from);
            chip.map(|chip| (address, chip)).with_context(|| {
                format!("cannot open the displays' I²C bus {} (is I²C enabled?)", bus.display())
            })
        };
        Ok(Self { chips: BySide { left: open(addresses.left)?, right: open(addresses.right)? }, brightness })
    }

    fn write(&mut self, side: Side, digits: &[Digit], set_up: bool) -> Result<()> {
        let (address, chip) = &mut self.chips[side];
        // The memory comes first: after power-on it holds noise, which switching on would show.
        let commands = [OSCILLATOR_ON, DIMMING | (self.brightness - 1), DISPLAY_ON];
        let (before, after) = if set_up { commands.split_at(1) } else { (&[][..], &[][..]) };
        let mut transfer = || {
            before.iter().try_for_each(|&command| chip.smbus_write_byte(command))?;
            chip.smbus_write_i2c_block_data(0, &memory(digits))?;
            after.iter().try_for_each(|&command| chip.smbus_write_byte(command))
        };
        transfer().map_err(std::io::Error::from).with_context(|| {
            format!("the {} display does not answer at I²C address {address:#04x}", side.word())
        })
    }
}

impl Device for Backpacks {
    fn show(&mut self, face: &Face, set_up: bool) -> Result<()> {
        // One loose display must not darken the other.
        let [left, right] = Side::ALL.map(|side| self.write(side, &face.windows[side].digits, set_up));
        left.and(right)
    }
}

/// The addresses, of those that a backpack can have and any `others`, at which something answers. It only reads.
pub fn find_backpacks(bus: &Path, others: &[u16]) -> Vec<u16> {
    let answers =
        |address| LinuxI2CDevice::new(bus, address).is_ok_and(|mut chip| chip.smbus_read_byte().is_ok());
    let addresses: BTreeSet<_> = (0x70..=0x77).chain(others.iter().copied()).collect();
    addresses.into_iter().filter(|&address| answers(address)).collect()
}

fn memory(digits: &[Digit]) -> [u8; 10] {
    let mut memory = [0; 10];
    for (digit, address) in digits.iter().zip(DIGIT_ADDRESSES) {
        memory[address] = digit.segments;
    }
    if digits.iter().any(|digit| digit.colon) {
        memory[COLON_ADDRESS] = COLON;
    }
    memory
}

#[cfg(test)]
mod tests {
    use flagfall_panel::segments::digits;

    use super::*;

    #[test]
    fn lays_digits_out_around_the_colon() {
        assert_eq!(memory(&digits("1:45", 4)), [0, 0, 0x06, 0, 0x02, 0, 0x66, 0, 0x6d, 0]);
        assert_eq!(memory(&digits("17.22", 4)), [0x06, 0, 0x87, 0, 0, 0, 0x5b, 0, 0x5b, 0]);
    }
}
