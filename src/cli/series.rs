//! `flagfall series`.

use std::collections::HashMap;
use std::io::{Write, stderr, stdout};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use anyhow::anyhow;

use super::{Failure, input};
use crate::tournament::series::{self, LIMIT_KIB, MOST_EVENTS, Night, Rules, Series};

#[derive(clap::Args)]
pub struct Arguments {
    /// Each event's final table: CSV with rank,name; Lichess's results as CSV or NDJSON; or Flagfall's own
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print an array of JSON
    #[arg(long, group = "format")]
    json: bool,
    /// Print CSV
    #[arg(long, group = "format")]
    csv: bool,
    /// Print a page to publish, which needs no other file
    #[arg(long, group = "format")]
    html: bool,
    /// The page's heading
    #[arg(long, default_value = "Season")]
    title: String,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(Arguments { files, json, csv, html, title, rules }: Arguments) -> Result<(), Failure> {
    let wrong = |problem: String| Failure::BadInput(anyhow!(problem));
    let rules = rules.checked().map_err(wrong)?;
    if files.len() > MOST_EVENTS {
        return Err(wrong(format!("a series has {MOST_EVENTS} events at most")));
    }
    let (mut nights, mut seen) = (Vec::<Night>::new(), HashMap::new());
    for file in &files {
        if let Some(earlier) =
            file.metadata().ok().and_then(|found| seen.insert((found.dev(), found.ino()), file))
        {
            return Err(wrong(format!(
                "the same file is given twice: {} and {}",
                earlier.display(),
                file.display()
            )));
        }
        let (name, text) = input::read(file, LIMIT_KIB)?;
        let night = series::read(&file.file_stem().unwrap_or_default().to_string_lossy(), &text);
        let night = night.map_err(|problem| wrong(format!("{name}: {problem}")))?;
        let is_twin = |earlier: &Night| {
            (&earlier.places, &earlier.performances) == (&night.places, &night.performances)
        };
        if let Some(twin) = nights.iter().position(is_twin).map(|twin| files[twin].display()) {
            if !night.performances.is_empty() {
                return Err(wrong(format!("the same event is given twice: {twin} and {name}")));
            }
            writeln!(stderr(), "flagfall: note: {twin} and {name} have the same table, and both count")?;
        }
        nights.push(night);
    }
    let series = Series::of(&title, rules, &nights);
    let text = match () {
        () if json => serde_json::to_string(&series.rows)? + "\n",
        () if csv => series.csv(),
        () if html => series.html(),
        () => series.text(),
    };
    Ok(stdout().write_all(text.as_bytes())?)
}
