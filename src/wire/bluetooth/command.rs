//! Commands cut into writes that fit the smallest MTU, and their replies.

use crate::engine::words::LONGEST_COMMAND;

const HEADER: usize = 5;
const SMALLEST_WRITE: usize = 20;
const MORE: u8 = 0x80;
/// The most that an attribute holds.
const LONGEST_REPLY: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub id: u32,
    /// The game that it is meant for, or 0 for whichever is on the clock.
    pub game: u16,
    pub text: String,
}

impl Request {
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
pub enum Garbled {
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

    /// Returns the request that this write completes. After an error it begins afresh.
    pub fn take(&mut self, write: &[u8]) -> Result<Option<Request>, Garbled> {
        let mut so_far = std::mem::take(self);
        let &[a, b, c, d, marker, ref part @ ..] = write else { return Err(Garbled::TooShort) };
        self.id = u32::from_le_bytes([a, b, c, d]);
        let index = marker & !MORE;
        if index == 0 {
            so_far.body.clear();
        } else if (self.id, index) != (so_far.id, so_far.parts) {
            return Err(Garbled::OutOfOrder);
        }
        so_far.body.extend(part);
        if so_far.body.len() > LONGEST_COMMAND + 2 {
            return Err(Garbled::TooLong);
        }
        if marker & MORE != 0 {
            (self.parts, self.body) = (index + 1, so_far.body);
            return Ok(None);
        }
        let (game, text) = so_far.body.split_first_chunk().ok_or(Garbled::TooShort)?;
        let text = std::str::from_utf8(text).map_err(|_| Garbled::NotText)?.to_owned();
        Ok(Some(Request { id: self.id, game: u16::from_le_bytes(*game), text }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Refused = 1,
    Malformed = 2,
    OtherGame = 3,
    IdInUse = 4,
}

pub fn reply(id: u32, status: Status, reason: &str) -> Vec<u8> {
    let reason = &reason[..reason.floor_char_boundary(LONGEST_REPLY - HEADER)];
    [&id.to_le_bytes()[..], &[status as u8], reason.as_bytes()].concat()
}

/// The reason why request `id` was not carried out, if it was not. `None` if this is no reply to it.
pub fn read_reply(id: u32, bytes: &[u8]) -> Option<Result<(), String>> {
    let (&status, reason) = bytes.strip_prefix(&id.to_le_bytes())?.split_first()?;
    Some(if status == Status::Done as u8 {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(reason).into_owned())
    })
}
