//! The bits that the state and the advertisement have in common.

use flagfall_engine::{ByColor, Color, Outcome};

use crate::{ClockPhase, Side};

/// By their numbers, from 1.
const OUTCOMES: [Outcome; 6] = [
    Outcome::Win(Color::White),
    Outcome::Win(Color::Black),
    Outcome::Draw,
    Outcome::WinByForfeit(Color::White),
    Outcome::WinByForfeit(Color::Black),
    Outcome::DoubleForfeit,
];

pub struct StatusByte {
    pub phase: ClockPhase,
    pub turn: Color,
    pub white_side: Side,
    pub flags: ByColor<bool>,
    pub first_flag: Option<Color>,
}

impl StatusByte {
    pub fn encode(&self) -> u8 {
        self.phase as u8
            | u8::from(self.turn == Color::Black) << 3
            | u8::from(self.white_side == Side::Right) << 4
            | u8::from(self.flags.white) << 5
            | u8::from(self.flags.black) << 6
            | u8::from(self.first_flag == Some(Color::Black)) << 7
    }

    pub fn decode(byte: u8) -> Option<Self> {
        let bit = |place: u8| usize::from(byte >> place & 1);
        let flags = ByColor { white: bit(5) == 1, black: bit(6) == 1 };
        Some(Self {
            phase: ClockPhase::numbered(byte & 7)?,
            turn: Color::ALL[bit(3)],
            white_side: Side::ALL[bit(4)],
            flags,
            first_flag: (flags.white || flags.black).then_some(Color::ALL[bit(7)]),
        })
    }
}

/// Three bits, and 0 for none.
pub fn encode_outcome(outcome: Option<Outcome>) -> u8 {
    (1..).zip(OUTCOMES).find(|&(_, each)| Some(each) == outcome).map_or(0, |(number, _)| number)
}

/// From the three lowest bits.
pub fn decode_outcome(bits: u8) -> Option<Outcome> {
    OUTCOMES.get(usize::from(bits & 7).checked_sub(1)?).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_outcome_has_a_number() {
        for outcome in Outcome::ALL.map(Some) {
            assert_eq!(decode_outcome(encode_outcome(outcome)), outcome);
        }
    }
}
