//! What the benchmarks and the fuzzer need from inside. It is no part of the library, and may change.

mod parsers;

pub use parsers::PARSERS;

pub use crate::cli::planned_lever::{SETTLE, run_with_planned_lever};
