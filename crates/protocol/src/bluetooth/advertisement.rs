//! The ten bytes of service data that fit into an advertisement beside a 128-bit UUID.

use flagfall_engine::{ByColor, Color, Outcome};

use super::status::{StatusByte, decode_outcome, encode_outcome};
use crate::{ClockPhase, Fault, PlayerState, Side, State};

const TENTH_MS: i32 = 100;
const MOST_TENTHS: i32 = (1 << 23) - 1;

/// What a clock tells anybody in range, with no connection.
///
/// It is not a [`State`]. Anybody could have sent it, its times may be a second old, and it has no control, no
/// game id and no exact count of moves. So show it, but decide nothing by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advertisement {
    /// The lowest byte of the state's `seq`.
    pub seq: u8,
    /// Where the game stands.
    pub phase: ClockPhase,
    /// The side to move.
    pub turn: Color,
    /// The half of the clock that is White's.
    pub white_side: Side,
    /// Each player's time, in whole tenths of a second. Negative when counting up.
    pub times_ms: ByColor<i32>,
    /// Whose flags have fallen.
    pub flags: ByColor<bool>,
    /// Whose flag fell first.
    pub first_flag: Option<Color>,
    /// The result that a person entered.
    pub result: Option<Outcome>,
    /// Whether some result is proposed.
    pub has_proposal: bool,
    /// Whether the mover's simple delay is running.
    pub in_delay: bool,
    /// Whether the battery is low.
    pub low_battery: bool,
    /// Whether there is any other fault.
    pub fault: bool,
    /// The lowest byte of both players' moves together.
    pub plies: u8,
}

impl Advertisement {
    /// What a clock with that state and those faults advertises.
    pub fn from_state(state: &State, faults: &[Fault]) -> Self {
        let clamped = |tenths: u64| i32::try_from(tenths).unwrap_or(i32::MAX).min(MOST_TENTHS) * TENTH_MS;
        let time =
            |player: &PlayerState| clamped(player.remaining_ms.div_ceil(100)) - clamped(player.over_ms / 100);
        Self {
            seq: state.seq.to_le_bytes()[0],
            phase: state.phase,
            turn: state.turn,
            white_side: state.white_side,
            times_ms: ByColor::from_fn(|color| time(state.player(color))),
            flags: ByColor::from_fn(|color| state.player(color).flag),
            first_flag: state.first_flag,
            result: state.result,
            has_proposal: state.proposed_result.is_some(),
            in_delay: state.mover().delay_ms > 0,
            low_battery: faults.contains(&Fault::LowBattery),
            fault: faults.iter().any(|&fault| fault != Fault::LowBattery),
            plies: state.plies().to_le_bytes()[0],
        }
    }

    /// The service data.
    pub fn encode(&self) -> [u8; 10] {
        let &Self { phase, turn, white_side, flags, first_flag, .. } = self;
        let status = StatusByte { phase, turn, white_side, flags, first_flag }.encode();
        let notes = encode_outcome(self.result)
            | u8::from(self.has_proposal) << 3
            | u8::from(self.in_delay) << 4
            | u8::from(self.low_battery) << 5
            | u8::from(self.fault) << 6;
        let [[w0, w1, w2, _], [b0, b1, b2, _]] =
            Color::ALL.map(|color| (self.times_ms[color] / TENTH_MS).to_le_bytes());
        [self.seq, status, notes, w0, w1, w2, b0, b1, b2, self.plies]
    }

    /// `None` for bytes of any other layout.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let &[seq, status, notes @ ..0x80, w0, w1, w2, b0, b1, b2, plies] = bytes else { return None };
        let StatusByte { phase, turn, white_side, flags, first_flag } = StatusByte::decode(status)?;
        let millis = |low, middle, high| (i32::from_le_bytes([0, low, middle, high]) >> 8) * TENTH_MS;
        Some(Self {
            seq,
            phase,
            turn,
            white_side,
            times_ms: ByColor { white: millis(w0, w1, w2), black: millis(b0, b1, b2) },
            flags,
            first_flag,
            result: decode_outcome(notes),
            has_proposal: notes & 0x08 != 0,
            in_delay: notes & 0x10 != 0,
            low_battery: notes & 0x20 != 0,
            fault: notes & 0x40 != 0,
            plies,
        })
    }
}
