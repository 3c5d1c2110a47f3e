//! What the benchmarks, tests and fuzzer need from inside. It is no part of the library, and may change.

pub mod bluetooth;
mod parsers;

pub use parsers::PARSERS;

pub use crate::cli::planned_lever::{SETTLE, run_with_planned_lever};
