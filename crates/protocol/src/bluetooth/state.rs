//! The State characteristic.

use alloc::string::String;

use flagfall_engine::span::{MILLISECOND, units_up};
use flagfall_engine::{Bonus, ByColor, Color, Control};

use super::status::{StatusByte, decode_outcome, encode_outcome};
use super::{VERSION, saturated, time_of};
use crate::{Counting, PlayerState, State};

/// In the byte of a player's period.
const BERSERK: u8 = 0x80;
const DELAY_UNIT_MS: u64 = 10;

impl State {
    /// The value of the State characteristic. Twenty bytes is all that a notification holds at the smallest MTU.
    pub fn to_bluetooth(&self) -> [u8; 20] {
        let &Self { phase, turn, white_side, first_flag, ref white, ref black, .. } = self;
        let flags = ByColor { white: white.flag, black: black.flag };
        let period = |player: &PlayerState| {
            u8::try_from(player.period).unwrap_or(u8::MAX).min(!BERSERK)
                | if player.berserk { BERSERK } else { 0 }
        };
        let mut bytes = [0; 20];
        bytes[0] = VERSION;
        bytes[1] = self.seq.to_le_bytes()[0];
        bytes[2] = StatusByte { phase, turn, white_side, flags, first_flag }.encode();
        bytes[3] = encode_outcome(self.result)
            | encode_outcome(self.proposed_result) << 3
            | (self.counting as u8) << 6;
        bytes[4..8].copy_from_slice(&time_of(white).to_le_bytes());
        bytes[8..12].copy_from_slice(&time_of(black).to_le_bytes());
        bytes[12..14].copy_from_slice(&saturated(white.moves));
        bytes[14..16].copy_from_slice(&saturated(black.moves));
        bytes[16] = period(white);
        bytes[17] = period(black);
        bytes[18..].copy_from_slice(&saturated(self.mover().delay_ms.div_ceil(DELAY_UNIT_MS)));
        bytes
    }

    /// Reads the State characteristic, beside the Control characteristic's text. `None` for bytes of any other
    /// layout.
    pub fn from_bluetooth(bytes: &[u8], control: String) -> Option<Self> {
        let bytes @ &[VERSION, seq, status, results, ..] = <&[u8; 20]>::try_from(bytes).ok()? else {
            return None;
        };
        let StatusByte { phase, turn, white_side, flags, first_flag } = StatusByte::decode(status)?;
        let short = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let player = |color: Color, index: usize| PlayerState {
            moves: short(12 + 2 * index).into(),
            period: (bytes[16 + index] & !BERSERK).into(),
            berserk: bytes[16 + index] & BERSERK != 0,
            flag: flags[color],
            ..PlayerState::showing(i32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[4 + 4 * index + byte])))
        };
        let mut players = ByColor { white: player(Color::White, 0), black: player(Color::Black, 1) };
        players[turn].delay_ms = u64::from(short(18)) * DELAY_UNIT_MS;
        players[!turn].delay_ms = whole_delay_ms(&control, !turn, &players[!turn]);
        Some(Self {
            seq: seq.into(),
            game: None,
            phase,
            turn,
            white_side,
            control,
            counting: *[Counting::Down, Counting::Hourglass, Counting::Upcount]
                .get(usize::from(results >> 6))?,
            first_flag,
            result: decode_outcome(results),
            proposed_result: decode_outcome(results >> 3),
            white: players.white,
            black: players.black,
            extras: None,
        })
    }
}

/// The bytes have room only for the mover's delay. The opponent's is still whole, so the control tells it.
fn whole_delay_ms(control: &str, color: Color, player: &PlayerState) -> u64 {
    let bonus = |control: Control| control.side(color).period(player.period.saturating_sub(1)).bonus;
    match control.parse().map(bonus) {
        Ok(Bonus::Delay(delay)) if !player.flag && !player.berserk => units_up(delay, MILLISECOND),
        _ => 0,
    }
}
