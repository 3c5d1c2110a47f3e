//! `flagfall trf standings`.

use std::fmt::Display;
use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::anyhow;
use flagfall_tournament::{LIMIT_KIB, Round, Standing, TieBreaks, standings, trf};

use super::watch::plain;
use super::{Failure, input};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Print a report's standings, with FIDE's tie-breaks
    Standings {
        /// The TRF, or - for standard input
        file: PathBuf,
        /// Print an array of JSON
        #[arg(long)]
        json: bool,
        /// Break ties by Buchholz cut-1 before Buchholz
        #[arg(long)]
        cut1_first: bool,
        /// In order, from buchholz, buchholz-cut1, sonneborn-berger, direct-encounter, wins and games-won
        #[arg(long, value_name = "FIRST,SECOND,…", conflicts_with = "cut1_first")]
        tie_breaks: Option<TieBreaks>,
    },
}

pub fn run(Task::Standings { file, json, cut1_first, tie_breaks }: &Task) -> Result<(), Failure> {
    let (name, text) = input::read(file, LIMIT_KIB)?;
    let mut event = trf::read(&text).map_err(|problem| Failure::BadInput(anyhow!("{name}: {problem}")))?;
    (event.settings.cut1_first, event.settings.tie_breaks) =
        (*cut1_first, tie_breaks.clone().unwrap_or_default());
    let (rows, mut out) = (standings(&event), BufWriter::new(stdout().lock()));
    if *json {
        writeln!(out, "{}", serde_json::to_string(&rows)?)?;
        return Ok(out.flush()?);
    }
    let edition = if event.caps_dummies() { "from" } else { "before" };
    let round = event.rounds_counted();
    let when = if event.rounds[..round].iter().all(Round::is_over) { "After" } else { "During" };
    writeln!(out, "{when} round {round}, by FIDE's rules {edition} March 2026\n")?;
    // Only when they are asked for, as the usual table has no room for them.
    let more = |[encounter, wins, won]: [&dyn Display; 3]| {
        tie_breaks.as_ref().map(|_| format!("{encounter:>9}  {wins:>4}  {won:>3}  ")).unwrap_or_default()
    };
    let headings = more([&"Encounter", &"Wins", &"Won"]);
    writeln!(out, "Rank   No.  {:33}  Rating  Points  Buchholz  Cut-1     S-B  {headings}Colors", "Name")?;
    for Standing {
        rank,
        number,
        name,
        rating,
        points,
        buchholz,
        buchholz_cut1,
        sonneborn_berger,
        direct_encounter,
        wins,
        games_won,
        colors,
        ..
    } in rows
    {
        let (name, rating) = (plain(&name), if rating == 0 { String::new() } else { rating.to_string() });
        let more = more([&direct_encounter, &wins, &games_won]);
        writeln!(
            out,
            "{rank:4}  {number:4}  {name:33}  {rating:>6}  {points:6.1}  {buchholz:8.1}  {buchholz_cut1:5.1}  {sonneborn_berger:6.2}  {more}{colors}"
        )?;
    }
    Ok(out.flush()?)
}
