//! MAX7219 modules of eight digits on SPI: one for both sides, or a chain of two with the left first.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use embedded_hal::spi::SpiDevice;
use flagfall_panel::Face;
use flagfall_panel::segments::POINT;
use flagfall_protocol::Side;
use linux_embedded_hal::SpidevDevice;
use linux_embedded_hal::spidev::{SpiModeFlags, SpidevOptions};
use max7219::connectors::SpiConnector;
use max7219::{Command, DataError, DecodeMode, MAX7219};

use crate::hardware::device::Device;

const DIGITS: u8 = 8;
/// A tenth of the chip's limit, for the sake of long wires and level shifters.
const SPEED_HZ: u32 = 1_000_000;

pub struct Chain<Spi: SpiDevice> {
    chips: MAX7219<SpiConnector<Spi>>,
    count: usize,
    brightness: u8,
}

impl Chain<SpidevDevice> {
    pub fn open(bus: &Path, count: usize, brightness: u8) -> Result<Self> {
        let failed = || format!("cannot open the displays' SPI bus {} (is SPI enabled?)", bus.display());
        let mut spi = SpidevDevice::open(bus).map_err(|error| anyhow!("{error}")).with_context(failed)?;
        let options = SpidevOptions::new()
            .mode(SpiModeFlags::SPI_MODE_0)
            .bits_per_word(8)
            .max_speed_hz(SPEED_HZ)
            .build();
        spi.configure(&options).with_context(failed)?;
        Self::on(spi, count, brightness)
    }
}

impl<Spi: SpiDevice> Chain<Spi> {
    fn on(spi: Spi, count: usize, brightness: u8) -> Result<Self> {
        Ok(Self { chips: MAX7219::from_spi(count, spi).map_err(failure)?, count, brightness })
    }

    fn write(&mut self, face: &Face, set_up: bool) -> Result<(), DataError> {
        // The first bits sent travel furthest, so the driver's chip 0 is the last in the chain. A module's
        // digit 0 is its rightmost. Both orders thus run from right to left.
        let mut digits = Side::ALL.into_iter().flat_map(|side| &face.windows[side].digits).rev();
        for chip in 0..self.count {
            if set_up {
                self.chips.test(chip, false)?;
                self.chips.write_raw_byte(chip, Command::ScanLimit as u8, DIGITS - 1)?;
                self.chips.set_decode_mode(chip, DecodeMode::NoDecode)?;
                self.chips.set_intensity(chip, self.brightness - 1)?;
            }
            for register in 1..=DIGITS {
                self.chips.write_raw_byte(
                    chip,
                    register,
                    digits.next().map_or(0, |digit| register_bits(digit.segments)),
                )?;
            }
        }
        if set_up { self.chips.power_on() } else { Ok(()) }
    }
}

impl<Spi: SpiDevice + Send> Device for Chain<Spi> {
    fn show(&mut self, face: &Face, set_up: bool) -> Result<()> {
        self.write(face, set_up).map_err(failure)
    }
}

fn failure(_: DataError) -> anyhow::Error {
    anyhow!("cannot write to the displays' SPI bus")
}

/// The chip has segment a in bit 6 and g in bit 0.
fn register_bits(segments: u8) -> u8 {
    segments & POINT | (segments & !POINT).reverse_bits() >> 1
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;
    use std::sync::mpsc;

    use embedded_hal::spi::{ErrorType, Operation};
    use flagfall_panel::segments::digits;

    use super::*;

    struct Tap(mpsc::Sender<Vec<u8>>);

    impl ErrorType for Tap {
        type Error = Infallible;
    }

    impl SpiDevice for Tap {
        fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), Infallible> {
            let [Operation::Write(bytes)] = operations else { panic!("expected one write") };
            self.0.send(bytes.to_vec()).unwrap();
            Ok(())
        }
    }

    /// What goes over the wire, one item for each pulse of LOAD.
    fn frames(count: usize, left: &str, right: &str) -> Vec<Vec<u8>> {
        let (sender, wire) = mpsc::channel();
        let mut chain = Chain::on(Tap(sender), count, 12).unwrap();
        wire.try_iter().for_each(drop);
        let mut face = Face::default();
        (face.windows.left.digits, face.windows.right.digits) =
            (digits(left, 4 * count), digits(right, 4 * count));
        chain.show(&face, true).unwrap();
        wire.try_iter().collect()
    }

    #[test]
    fn one_module_shows_both_sides() {
        let set_up = [[0x0f, 0], [0x0b, 7], [0x09, 0], [0x0a, 11]];
        let digits = [[1, 0x7e], [2, 0x7e], [3, 0xdb], [4, 0], [5, 0x6d], [6, 0x6d], [7, 0xf0], [8, 0x30]];
        assert_eq!(frames(1, "17.22", "5.00"), [&set_up[..], &digits, &[[0x0c, 1]]].concat());
    }

    #[test]
    fn in_a_chain_the_left_module_gets_the_last_bytes() {
        let frames = frames(2, "1", "7");
        assert!(
            frames.contains(&vec![0, 0, 1, 0x30]) && frames.contains(&vec![1, 0x70, 0, 0]),
            "{frames:02x?}"
        );
    }
}
