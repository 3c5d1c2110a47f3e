//! Commands cut into writes that fit the smallest MTU, and their replies.

use alloc::borrow::ToOwned;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use flagfall_engine::words::LONGEST_COMMAND;

use crate::Code;

const HEADER: usize = 5;
const SMALLEST_WRITE: usize = 20;
const MORE: u8 = 0x80;
/// The most that an attribute holds.
const LONGEST_REPLY: usize = 512;

/// A command for the clock.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// Chosen at random. The clock carries a request out once, however often it comes.
    pub id: u32,
    /// The game that it is meant for, or 0 for whichever is on the clock.
    pub game: u16,
    /// The command, such as `add white 2m`.
    pub text: String,
}

impl Request {
    /// What to write to the Command characteristic, in order.
    pub fn writes(&self) -> Vec<Vec<u8>> {
        let body = [&self.game.to_le_bytes(), self.text.as_bytes()].concat();
        let parts: Vec<_> = body.chunks(SMALLEST_WRITE - HEADER).collect();
        let marker = |index: u8| if usize::from(index) + 1 < parts.len() { index | MORE } else { index };
        (0..MORE)
            .zip(&parts)
            .map(|(index, part)| [&self.id.to_le_bytes()[..], &[marker(index)], part].concat())
            .collect()
    }
}

/// Why a write is not part of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum AssemblyError {
    #[error("a write needs a request id and a part number, and a request needs a game")]
    TooShort,
    #[error("the parts of a request must come in order, from 0")]
    OutOfOrder,
    #[error("a command may be {LONGEST_COMMAND} bytes long at most")]
    TooLong,
    #[error("a command must be UTF-8")]
    NotText,
}

/// Puts one client's writes together.
#[derive(Debug, Default)]
pub struct Assembler {
    id: u32,
    parts: u8,
    body: Vec<u8>,
}

impl Assembler {
    /// The id of the request last written to.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Returns the request that this write completes.
    ///
    /// # Errors
    ///
    /// If the write is no part of a request. The next write must then begin a new one.
    pub fn take(&mut self, write: &[u8]) -> Result<Option<Request>, AssemblyError> {
        let mut so_far = core::mem::take(self);
        let &[a, b, c, d, marker, ref part @ ..] = write else { return Err(AssemblyError::TooShort) };
        self.id = u32::from_le_bytes([a, b, c, d]);
        let index = marker & !MORE;
        if index == 0 {
            so_far.body.clear();
        } else if (self.id, index) != (so_far.id, so_far.parts) {
            return Err(AssemblyError::OutOfOrder);
        }
        so_far.body.extend(part);
        if so_far.body.len() > LONGEST_COMMAND + 2 {
            return Err(AssemblyError::TooLong);
        }
        if marker & MORE != 0 {
            (self.parts, self.body) = (index + 1, so_far.body);
            return Ok(None);
        }
        let (game, text) = so_far.body.split_first_chunk().ok_or(AssemblyError::TooShort)?;
        let text = core::str::from_utf8(text).map_err(|_| AssemblyError::NotText)?.to_owned();
        Ok(Some(Request { id: self.id, game: u16::from_le_bytes(*game), text }))
    }
}

/// What came of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It was carried out.
    Done = 0,
    /// It does not fit the clock as it stands.
    Refused = 1,
    /// It is not a command.
    Malformed = 2,
    /// It was meant for another game.
    OtherGame = 3,
    /// Its id has been used for another command.
    IdInUse = 4,
}

impl From<Code> for Status {
    fn from(code: Code) -> Self {
        match code {
            Code::Malformed | Code::TooLong => Self::Malformed,
            Code::OtherGame => Self::OtherGame,
            Code::IdInUse => Self::IdInUse,
            _ => Self::Refused,
        }
    }
}

/// What the Command characteristic reads as, after the last write of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The request's id.
    pub id: u32,
    /// What came of it.
    pub status: Status,
    /// Why it was not carried out, for people. [`RefusalCode`] is for programs.
    pub reason: String,
}

impl Reply {
    /// The characteristic's value. A long reason is cut short.
    pub fn encode(&self) -> Vec<u8> {
        let reason = &self.reason[..self.reason.floor_char_boundary(LONGEST_REPLY - HEADER)];
        [&self.id.to_le_bytes()[..], &[self.status as u8], reason.as_bytes()].concat()
    }

    /// `None` while there is no reply. A status that is newer than this crate reads as a refusal.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let &[a, b, c, d, number, ref reason @ ..] = bytes else { return None };
        let known = [Status::Done, Status::Malformed, Status::OtherGame, Status::IdInUse];
        Some(Self {
            id: u32::from_le_bytes([a, b, c, d]),
            status: known.into_iter().find(|&status| status as u8 == number).unwrap_or(Status::Refused),
            reason: String::from_utf8_lossy(reason).into_owned(),
        })
    }
}

/// What the Refusal characteristic reads as, after a reply that is not [`Status::Done`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RefusalCode {
    /// The request's id.
    pub id: u32,
    /// Why it was not carried out.
    pub code: Code,
}

impl RefusalCode {
    /// The characteristic's value: the id, and then the code's word.
    pub fn encode(&self) -> Vec<u8> {
        [&self.id.to_le_bytes(), self.code.to_string().as_bytes()].concat()
    }

    /// `None` if the last reply was no refusal.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (id, word) = bytes.split_first_chunk()?;
        Some(Self { id: u32::from_le_bytes(*id), code: Code::named(core::str::from_utf8(word).ok()?) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::State;
    use crate::bluetooth::Advertisement;

    #[test]
    fn a_part_that_is_lost_or_from_another_request_spoils_the_request() {
        let request = |id| Request { id, game: 1, text: "control 40/90m+30s, 30m+30s, 15m".into() };
        let (ours, other) = (request(1).writes(), request(2).writes());
        for wrong in [&ours[2], &other[1]] {
            let mut assembler = Assembler::default();
            assert_eq!(assembler.take(&ours[0]), Ok(None));
            assert_eq!(assembler.take(wrong), Err(AssemblyError::OutOfOrder));
            assert_eq!(assembler.take(&ours[1]), Err(AssemblyError::OutOfOrder));
        }
    }

    proptest! {
        #[test]
        fn a_request_arrives_whole_whatever_came_before(
            id: u32,
            game: u16,
            text in "\\PC{0,250}",
            noise in vec(vec(any::<u8>(), 0..24), 0..8),
        ) {
            let mut assembler = Assembler::default();
            for bytes in &noise {
                assembler.take(bytes).ok();
                Advertisement::decode(bytes);
                State::from_bluetooth(bytes, String::new());
            }
            let request = Request { id, game, text };
            let writes = request.writes();
            prop_assert!(writes.iter().all(|write| write.len() <= 20));
            let taken: Vec<_> = writes.iter().filter_map(|write| assembler.take(write).unwrap()).collect();
            prop_assert_eq!(taken, [request]);
        }
    }
}
