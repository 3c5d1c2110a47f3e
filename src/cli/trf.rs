//! `flagfall trf standings`.

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::anyhow;
use flagfall_tournament::{LIMIT_KIB, Round, Standing, standings, trf};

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
    },
}

pub fn run(Task::Standings { file, json, cut1_first }: &Task) -> Result<(), Failure> {
    let (name, text) = input::read(file, LIMIT_KIB)?;
    let mut event = trf::read(&text).map_err(|problem| Failure::BadInput(anyhow!("{name}: {problem}")))?;
    event.settings.cut1_first = *cut1_first;
    let (rows, mut out) = (standings(&event), BufWriter::new(stdout().lock()));
    if *json {
        writeln!(out, "{}", serde_json::to_string(&rows)?)?;
        return Ok(out.flush()?);
    }
    let edition = if event.caps_dummies() { "from" } else { "before" };
    let round = event.rounds_counted();
    let when = if event.rounds[..round].iter().all(Round::is_over) { "After" } else { "During" };
    writeln!(out, "{when} round {round}, by FIDE's rules {edition} March 2026\n")?;
    writeln!(out, "Rank   No.  {:33}  Rating  Points  Buchholz  Cut-1     S-B  Colors", "Name")?;
    for Standing {
        rank,
        number,
        name,
        rating,
        points,
        buchholz,
        buchholz_cut1,
        sonneborn_berger,
        colors,
        ..
    } in rows
    {
        let (name, rating) = (plain(&name), if rating == 0 { String::new() } else { rating.to_string() });
        writeln!(
            out,
            "{rank:4}  {number:4}  {name:33}  {rating:>6}  {points:6.1}  {buchholz:8.1}  {buchholz_cut1:5.1}  {sonneborn_berger:6.2}  {colors}"
        )?;
    }
    Ok(out.flush()?)
}
