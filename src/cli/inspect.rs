//! `flagfall control` and `flagfall check-config`: how a text would be read.

use std::io::{Write, stdout};
use std::path::Path;

use flagfall_engine::Control;

use super::Failure;
use crate::config::Config;

pub fn control(spec: &str) -> Result<(), Failure> {
    let control: Control = spec.parse().map_err(Failure::bad_input)?;
    Ok(writeln!(stdout(), "{control}\n{}", control.explanation().join("\n"))?)
}

pub fn config(path: &Path) -> Result<(), Failure> {
    let config = Config::load(path).map_err(Failure::BadInput)?;
    let clock =
        if config.hardware.is_some() { "a clock on GPIO" } else { "a simulated clock, as it has no [lever]" };
    Ok(writeln!(stdout(), "{} is valid: {clock}", path.display())?)
}
