//! The UUIDs and bytes of the GATT service and the advertisement. `docs/bluetooth.md` has the tables.

pub mod advertisement;
pub mod command;
pub mod history;
pub mod state;

#[cfg(test)]
mod tests;

/// Every clock's name starts with this, which is how clients find them.
pub const NAME_PREFIX: &str = "Flagfall ";

pub const SERVICE: u128 = uuid(1);
pub const STATE: u128 = uuid(2);
pub const CONTROL: u128 = uuid(3);
pub const GAME: u128 = uuid(4);
pub const COMMAND: u128 = uuid(5);
pub const HISTORY: u128 = uuid(6);

const fn uuid(number: u128) -> u128 {
    0xf1a6_0000_7c3b_4d52_9e81_5b0c_2a64_d8e7 | number << 96
}

/// A count too large for its field is sent as the field's largest.
fn saturated(count: impl TryInto<u16>) -> [u8; 2] {
    count.try_into().unwrap_or(u16::MAX).to_le_bytes()
}
