//! `flagfall replay`.

use std::fs::File;
use std::io::{BufWriter, Write, stderr, stdin, stdout};
use std::path::Path;

use anyhow::Context;

use super::Failure;
use crate::config::Config;
use crate::panel::Panel;
use crate::script::{self, LIMIT_KIB, Line};
use crate::{text_file, wire};

/// What to call the script in errors, and its text. `-` is standard input.
pub fn read(path: &Path) -> Result<(String, String), Failure> {
    let (name, text) = if path == "-" {
        ("standard input".to_owned(), text_file::read(stdin(), LIMIT_KIB))
    } else {
        (path.display().to_string(), File::open(path).and_then(|file| text_file::read(file, LIMIT_KIB)))
    };
    let text = text.with_context(|| format!("cannot read {name}")).map_err(Failure::BadInput)?;
    Ok((name, text))
}

pub fn run(path: &Path, config: Option<&Path>) -> Result<(), Failure> {
    let (name, text) = read(path)?;
    let config = Config::load_or_default(config).map_err(Failure::BadInput)?;
    let mut panel = Panel::simulated(config.panel);
    let mut out = BufWriter::new(stdout().lock());
    for line in script::lines(&text) {
        let Line { number, at, action } = line.with_context(|| name.clone()).map_err(Failure::BadInput)?;
        panel.advance(at);
        match action.map(|action| panel.act(at, action)) {
            None => writeln!(out, "{}", serde_json::to_string(&wire::State::of(&panel))?)?,
            Some(Ok(())) => {}
            Some(Err(refusal)) => {
                out.flush()?;
                writeln!(stderr(), "flagfall: {name}: line {number}: refused: {refusal}")?;
            }
        }
    }
    Ok(out.flush()?)
}
