//! `flagfall man` and `flagfall completions`.

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Failure};

pub fn man(dir: &Path) -> Result<(), Failure> {
    let written = crate::text_file::make_dir(dir, 0o777)
        .and_then(|()| clap_mangen::generate_to(Arguments::command(), dir));
    Ok(written.with_context(|| format!("cannot write to {}", dir.display()))?)
}

pub fn completions(shell: Shell) -> Result<(), Failure> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "flagfall", &mut script);
    Ok(stdout().write_all(&script)?)
}
