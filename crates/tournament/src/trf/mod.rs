//! FIDE's Tournament Report File, with JaVaFo's extensions.

mod control;
mod line;
mod pairing_records;
mod particulars;
mod read;
mod record;
mod rounds;
mod scoring_records;
mod write;

#[cfg(test)]
pub(crate) mod tests;

pub(crate) use read::act_on_kept_records;
pub use read::{Report, is_trf, read};
pub use write::{for_engine, write};

/// Where the first round's date stands in a `132` record, and its opponent in an `001`, from 0.
const FIRST_ROUND: usize = 91;
const ROUND_WIDTH: usize = 10;
/// How an import names the players' lines.
pub(crate) const PLAYERS: &str = "record 001";
