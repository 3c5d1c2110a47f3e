//! `flagfall replay`.

use std::io::{BufWriter, Write, stderr, stdout};
use std::path::Path;

use anyhow::{Context, anyhow};
use flagfall_panel::Panel;
use flagfall_panel::script::{self, Effort, LIMIT_KIB, Line};

use super::{Failure, input};
use crate::config::Config;

pub fn run(path: &Path, config: Option<&Path>) -> Result<(), Failure> {
    let (name, text) = input::read(path, LIMIT_KIB)?;
    let config = Config::load_or_default(config).map_err(Failure::BadInput)?;
    if script::lines(&text).next().is_none() {
        return Err(Failure::BadInput(anyhow!("{name}: it has no command")));
    }
    let mut panel = Panel::simulated(config.panel);
    let mut effort = Effort::default();
    let mut out = BufWriter::new(stdout().lock());
    for line in script::lines(&text) {
        let line = line.and_then(|line| effort.add(&line, panel.game()).map(|()| line));
        let Line { number, at, action } = line.with_context(|| name.clone()).map_err(Failure::BadInput)?;
        panel.advance(at);
        match action.map(|action| panel.act(at, action)) {
            None => writeln!(out, "{}", serde_json::to_string(&panel.state())?)?,
            Some(Ok(())) => {}
            Some(Err(refusal)) => {
                out.flush()?;
                writeln!(stderr(), "flagfall: {name}: line {number}: refused: {refusal}")?;
            }
        }
    }
    Ok(out.flush()?)
}
