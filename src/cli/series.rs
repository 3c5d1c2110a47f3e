//! `flagfall series`.

use std::collections::{BTreeMap, HashMap};
use std::io::{Write, stderr, stdout};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use anyhow::anyhow;
use flagfall_tournament::series::{self, FinalTable, LIMIT_KIB, MOST_EVENTS, Series, SeriesRules};

use super::{Failure, input};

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
    /// The points for each place. Later places get the last of them [default: 30,24,19,15,12,10,9,8,7,6,5,4,3,2,1]
    #[arg(long, value_name = "FIRST,SECOND,…", value_delimiter = ',', hide_default_value = true)]
    #[arg(default_values_t = SeriesRules::default().points)]
    #[arg(value_parser = |text: &str| text.trim().parse::<u32>().or(Err("give whole numbers, such as 10,6,3,1")))]
    points: Vec<u32>,
    /// How many of a player's events count
    #[arg(long, value_name = "COUNT", default_value_t = SeriesRules::default().best, value_parser = super::number::<usize>)]
    best: usize,
    /// Count one name as another, such as a Lichess name as a club's. Give it once for each
    #[arg(long, value_name = "OTHER=NAME", value_parser = alias)]
    alias: Vec<(String, String)>,
}

fn alias(text: &str) -> Result<(String, String), &'static str> {
    let (other, name) = text.split_once('=').ok_or("give the two names as OTHER=NAME")?;
    Ok((other.into(), name.into()))
}

pub fn run(
    Arguments { files, json, csv, html, title, points, best, alias }: Arguments,
) -> Result<(), Failure> {
    let wrong = |problem: String| Failure::BadInput(anyhow!(problem));
    let aliases: BTreeMap<_, _> = alias.iter().cloned().collect();
    if let Some((other, _)) = alias.iter().find(|(other, name)| aliases[other] != *name) {
        return Err(wrong(format!("the other name {other} is given twice")));
    }
    let rules = SeriesRules { points, best, aliases }.checked().map_err(wrong)?;
    if files.len() > MOST_EVENTS {
        return Err(wrong(format!("a series has {MOST_EVENTS} events at most")));
    }
    let (mut tables, mut seen) = (Vec::<FinalTable>::new(), HashMap::new());
    let mut size = series::Size::default();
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
        let table = series::read(&file.file_stem().unwrap_or_default().to_string_lossy(), &text);
        let table = table
            .and_then(|table| size.add(&table).map(|()| table))
            .map_err(|problem| wrong(format!("{name}: {problem}")))?;
        let is_same = |earlier: &FinalTable| {
            (&earlier.places, &earlier.performances) == (&table.places, &table.performances)
        };
        if let Some(same) = tables.iter().position(is_same).map(|same| files[same].display()) {
            if !table.performances.is_empty() {
                return Err(wrong(format!("the same event is given twice: {same} and {name}")));
            }
            writeln!(stderr(), "flagfall: note: {same} and {name} have the same table, and both count")?;
        }
        tables.push(table);
    }
    let series = Series::of(&title, rules, &tables);
    let text = match () {
        () if json => serde_json::to_string(&series.rows)? + "\n",
        () if csv => series.csv(),
        () if html => series.html()?,
        () => series.text(),
    };
    Ok(stdout().write_all(text.as_bytes())?)
}
