//! Two TM1637 modules, each on a clock line and a data line of its own.
//!
//! Written by hand because `tm1637-embedded-hal` holds the data line low through the acknowledgement,
//! and so cannot tell that a module is missing.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use flagfall_panel::Face;
use flagfall_panel::segments::Digit;
use flagfall_protocol::{BySide, Side};

use crate::hardware::device::Device;
use crate::hardware::gpio::{Line, WiredPin};

const WRITE_WITH_AUTO_INCREMENT: u8 = 0x40;
const FIRST_ADDRESS: u8 = 0xc0;
const DISPLAY_ON: u8 = 0x88;
/// The chip is far faster, but many modules have 10 nF and a 10 kΩ pull-up on each line.
const RISE_TIME: Duration = Duration::from_micros(200);

/// The two lines, at the pace of the bus.
trait Wires: Send {
    fn clock(&mut self, high: bool) -> Result<()>;
    /// High lets go of the line, so that the chip can pull it down.
    fn data(&mut self, high: bool) -> Result<()>;
    fn data_is_high(&mut self) -> Result<bool>;
}

struct Lines {
    clk: Line,
    dio: Line,
    /// `None` after the chip has driven the line.
    released: Option<bool>,
}

impl Wires for Lines {
    fn clock(&mut self, high: bool) -> Result<()> {
        self.clk.set(high).map(|()| thread::sleep(RISE_TIME / 10))
    }

    fn data(&mut self, high: bool) -> Result<()> {
        if self.released != Some(high) {
            self.dio.set(high)?;
            self.released = Some(high);
            thread::sleep(RISE_TIME);
        }
        Ok(())
    }

    fn data_is_high(&mut self) -> Result<bool> {
        self.released = None;
        self.dio.is_active()
    }
}

/// Sends bytes between a start and a stop, least significant bit first.
fn transfer(wires: &mut impl Wires, bytes: &[u8]) -> Result<()> {
    let mut acknowledged = true;
    wires.clock(true)?;
    wires.data(true)?;
    wires.data(false)?;
    for byte in bytes {
        // The ninth bit lets go of the line for the chip's answer.
        for bit in (0..8).map(|bit| byte >> bit & 1 == 1).chain([true]) {
            wires.clock(false)?;
            wires.data(bit)?;
            wires.clock(true)?;
        }
        acknowledged &= !wires.data_is_high()?;
    }
    wires.clock(false)?;
    wires.data(false)?;
    wires.clock(true)?;
    wires.data(true)?;
    ensure!(acknowledged, "it does not acknowledge");
    Ok(())
}

fn write(wires: &mut impl Wires, memory: &[u8], brightness: u8) -> Result<()> {
    transfer(wires, &[WRITE_WITH_AUTO_INCREMENT])?;
    transfer(wires, &[&[FIRST_ADDRESS], memory].concat())?;
    transfer(wires, &[DISPLAY_ON | ((brightness - 1) / 2)])
}

fn memory(digits: &[Digit], order: &[usize]) -> Vec<u8> {
    let mut memory = vec![0; order.len()];
    for (digit, &grid) in digits.iter().zip(order) {
        memory[grid] = digit.segments;
    }
    memory
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TwoWire {
    pub clk: WiredPin,
    pub dio: WiredPin,
}

pub struct Modules {
    lines: BySide<Lines>,
    /// A write takes milliseconds, so an unchanged side is left alone.
    shown: BySide<Vec<u8>>,
    order: Vec<usize>,
    brightness: u8,
}

impl Modules {
    pub fn open(pins: &BySide<TwoWire>, order: &[usize], brightness: u8) -> Result<Self> {
        let open = |pins: &TwoWire| -> Result<_> {
            Ok(Lines { clk: Line::output(&pins.clk)?, dio: Line::open_drain(&pins.dio)?, released: None })
        };
        let lines = BySide { left: open(&pins.left)?, right: open(&pins.right)? };
        Ok(Self { lines, shown: BySide::default(), order: order.to_vec(), brightness })
    }
}

impl Device for Modules {
    fn show(&mut self, face: &Face, set_up: bool) -> Result<()> {
        let [left, right] = Side::ALL.map(|side| {
            let memory = memory(&face.windows[side].digits, &self.order);
            if std::mem::take(&mut self.shown[side]) != memory || set_up {
                write(&mut self.lines[side], &memory, self.brightness)
                    .with_context(|| format!("cannot write to the {} TM1637 display", side.word()))?;
            }
            self.shown[side] = memory;
            Ok(())
        });
        left.and(right)
    }
}

#[cfg(test)]
mod tests {
    use flagfall_panel::segments::digits;

    use super::*;

    /// The chip's side of the bus, from its datasheet.
    #[derive(Default)]
    struct Chip {
        absent: bool,
        clock_low: bool,
        data_low: bool,
        bits: Vec<bool>,
        transfers: Vec<Vec<u8>>,
    }

    impl Wires for Chip {
        fn clock(&mut self, high: bool) -> Result<()> {
            if high && self.clock_low {
                self.bits.push(!self.data_low);
            }
            self.clock_low = !high;
            Ok(())
        }

        fn data(&mut self, high: bool) -> Result<()> {
            if !self.clock_low && self.data_low == high {
                // Falling with the clock high is a start, and rising a stop, which follows one spare clock.
                let bits = std::mem::take(&mut self.bits);
                assert_eq!(bits.len() % 9, usize::from(high), "a start or stop within a byte");
                let byte = |bits: &[bool]| {
                    assert!(bits[8], "the data line was held through the acknowledgement");
                    (0..8).map(|bit| u8::from(bits[bit]) << bit).sum()
                };
                self.transfers.extend(high.then(|| bits.chunks_exact(9).map(byte).collect()));
            }
            self.data_low = !high;
            Ok(())
        }

        fn data_is_high(&mut self) -> Result<bool> {
            Ok(self.absent || !self.bits.len().is_multiple_of(9))
        }
    }

    #[test]
    fn four_digits_on_the_wire() {
        let mut chip = Chip::default();
        write(&mut chip, &memory(&digits("17.22", 4), &[0, 1, 2, 3]), 16).unwrap();
        assert_eq!(chip.transfers, [vec![0x40], vec![0xc0, 0x06, 0x87, 0x5b, 0x5b], vec![0x8f]]);
    }

    #[test]
    fn six_digits_go_in_two_reversed_threes() {
        let mut chip = Chip::default();
        write(&mut chip, &memory(&digits("012345", 6), &[2, 1, 0, 5, 4, 3]), 1).unwrap();
        assert_eq!(chip.transfers[1..], [vec![0xc0, 0x5b, 0x06, 0x3f, 0x6d, 0x66, 0x4f], vec![0x88]]);
    }

    #[test]
    fn a_missing_module_is_noticed() {
        let error = write(&mut Chip { absent: true, ..Chip::default() }, &[0; 4], 8).unwrap_err();
        assert_eq!(error.to_string(), "it does not acknowledge");
    }
}
