//! `flagfall card`: checks a card's `flagfall.txt`, or turns it into the settings of the card's services.

mod file;
mod report;
mod settings;

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write, stdout};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use flagfall_panel::Name;
use flagfall_serve::text_file;

use self::file::{AS_FLASHED, CardFile, SystemPart};
use self::settings::Settings;
use super::Failure;
use crate::config;

#[derive(clap::Args)]
pub struct Arguments {
    /// The card's flagfall.txt
    file: PathBuf,
    /// Write the settings into this directory. A mistake is then reported, and other settings stand in
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Where to keep the latest file that had no mistake, to stand in for one that has
    #[arg(long, value_name = "FILE", requires = "into")]
    last_good: Option<PathBuf>,
    /// The name, if the file gives none
    #[arg(long, value_name = "NAME", default_value = "unnamed")]
    default_name: Name,
}

/// What is wrong with the file, and in which line, or 0 for the whole.
struct Mistake {
    line: u16,
    explanation: String,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let path = arguments.file.display();
    let (text, heading) = match config::read(&arguments.file) {
        Err(error) if error.kind() == ErrorKind::NotFound && arguments.into.is_some() => {
            (Ok(AS_FLASHED.to_owned()), "There is no flagfall.txt, so the card is as it was flashed.")
        }
        text => (text, "flagfall.txt has no mistake."),
    };
    let card = text.as_deref().ok().map(CardFile::read);
    let mistake = mistake(&text, card.as_ref());
    if let (None, Some(Mistake { explanation, .. })) = (&arguments.into, &mistake) {
        return Err(Failure::BadInput(anyhow!("{path}, {explanation}")));
    }
    let last_good = arguments.last_good.as_deref().and_then(|path| config::read(path).ok());
    let settings = choose(card, last_good.as_deref(), mistake.as_ref(), &arguments.default_name)?;
    if let Some(dir) = &arguments.into {
        write_files(&settings, dir).with_context(|| format!("cannot write into {}", dir.display()))?;
    }
    if let (Some(kept), Ok(text), None) = (&arguments.last_good, &text, &mistake)
        && last_good.as_ref() != Some(text)
    {
        // The card must start even if its data partition takes nothing.
        text_file::replace(kept, text.as_bytes()).ok();
    }
    let heading = mistake.map_or_else(
        || heading.to_owned(),
        |Mistake { explanation, .. }| {
            format!(
                "flagfall.txt has a MISTAKE, {explanation}\n\n\
                 Mend it, and start the card again. Until then it runs as follows. What could not be used\n\
                 of this file is taken from the last one that worked, or else left as it was flashed."
            )
        },
    );
    Ok(writeln!(stdout(), "{heading}\n\n{}", report::describe(&settings))?)
}

fn mistake(text: &io::Result<String>, card: Option<&CardFile>) -> Option<Mistake> {
    let text = match text {
        Ok(text) => text,
        Err(error) => {
            return Some(Mistake { line: 0, explanation: format!("as it cannot be read: {error}") });
        }
    };
    let problem = card?.mistake()?;
    let line = (problem.line_index(text) + 1).try_into().unwrap_or(u16::MAX);
    Some(Mistake { line, explanation: report::explain(problem, text) })
}

/// Takes each half from the first file in which it is right.
fn choose(
    card: Option<CardFile>,
    last_good: Option<&str>,
    mistake: Option<&Mistake>,
    default_name: &Name,
) -> anyhow::Result<Settings> {
    // A hall cannot show a mistake on the displays of a card that is meant to be a clock now.
    let is_clock = card.as_ref().is_some_and(|card| card.is_clock);
    let suits = |system: &SystemPart| !(is_clock && system.hall.is_some());
    let files = card.into_iter().chain(last_good.into_iter().chain([AS_FLASHED]).map(CardFile::read));
    let (clocks, systems): (Vec<_>, Vec<_>) = files.map(|file| (file.clock, file.system)).unzip();
    let halves = clocks.into_iter().flatten().next().zip(systems.into_iter().flatten().find(suits));
    let (clock, system) = halves.context("the built-in settings have a mistake")?;
    let name = clock.name.clone().unwrap_or_else(|| default_name.clone());
    Ok(Settings { name, clock, system, mistake_in_line: mistake.map(|mistake| mistake.line) })
}

/// Some hold passwords, so all are for their owner alone.
fn write_files(settings: &Settings, dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    for (name, text) in settings.files() {
        let path = dir.join(name);
        if path.exists() {
            fs::remove_file(&path)?;
        }
        if let Some(text) = text {
            OpenOptions::new()
                .write(true)
                .create_new(true)
                .mode(0o600)
                .open(path)?
                .write_all(text.as_bytes())?;
        }
    }
    Ok(())
}
