//! `flagfall man` and `flagfall completions`.

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Failure};
use crate::daemon;

pub fn man(dir: &Path) -> Result<(), Failure> {
    let written = flagfall_serve::text_file::make_dir(dir, 0o777).and_then(|()| {
        [Arguments::command(), daemon::Program::command()]
            .into_iter()
            .try_for_each(|program| clap_mangen::generate_to(program, dir))
    });
    Ok(written.with_context(|| format!("cannot write to {}", dir.display()))?)
}

pub fn completions(shell: Shell) -> Result<(), Failure> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "flagfall", &mut script);
    Ok(stdout().write_all(&script)?)
}
