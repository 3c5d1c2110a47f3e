//! FIDE's Tournament Report File.

mod control;
mod line;
mod read;
mod write;

pub use read::{is_trf, names_system, read};
pub use write::{for_engine, write};

/// Where the first round's date stands in a `132` record, and its opponent in an `001`, from 0.
const FIRST_ROUND: usize = 91;
const ROUND_WIDTH: usize = 10;
