//! `flagfall trf standings`.

use std::io::{BufWriter, Write, stderr, stdout};
use std::path::PathBuf;

use anyhow::anyhow;
use flagfall_tournament::{LIMIT_KIB, Round, Standing, TieBreak, TieBreaks, standings, trf};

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
        /// In order, such as direct-encounter,buchholz-cut1,wins [default: the file's, or else the usual ones]
        #[arg(long, value_name = "FIRST,SECOND,…", conflicts_with = "cut1_first")]
        tie_breaks: Option<TieBreaks>,
    },
}

pub fn run(Task::Standings { file, json, cut1_first, tie_breaks }: &Task) -> Result<(), Failure> {
    let (name, text) = input::read(file, LIMIT_KIB)?;
    let trf::Report { mut event, import, .. } =
        trf::read(&text).map_err(|problem| Failure::BadInput(anyhow!("{name}: {problem}")))?;
    for note in &import.notes {
        writeln!(stderr(), "flagfall: note: {name}: {note}")?;
    }
    if !import.ignored.is_empty() {
        let parts: Vec<_> = import.ignored.iter().map(|ignored| ignored.part.as_str()).collect();
        writeln!(stderr(), "flagfall: note: {name}: Ignored: {}", parts.join("; "))?;
    }
    if *cut1_first || tie_breaks.is_some() {
        (event.settings.cut1_first, event.settings.tie_breaks) =
            (*cut1_first, tie_breaks.clone().unwrap_or_default());
    }
    let (rows, mut out) = (standings(&event), BufWriter::new(stdout().lock()));
    if *json {
        writeln!(out, "{}", serde_json::to_string(&rows)?)?;
        return Ok(out.flush()?);
    }
    let edition = if event.caps_dummies() { "from" } else { "before" };
    let round = event.rounds_counted();
    let when = if event.rounds[..round].iter().all(Round::is_over) { "After" } else { "During" };
    let order = event.settings.tie_break_order();
    let codes: Vec<_> = order.iter().map(|tie_break| tie_break.code()).collect();
    let own_order = if event.settings.tie_breaks.is_empty() {
        String::new()
    } else {
        format!(". Tie-breaks: {}", if codes.is_empty() { "none".into() } else { codes.join(", ") })
    };
    writeln!(out, "{when} round {round}, by FIDE's rules {edition} March 2026{own_order}\n")?;
    let others: Vec<_> =
        order.into_iter().filter(|&tie_break| tie_break > TieBreak::SonnebornBerger).collect();
    let headings: String =
        others.iter().map(|tie_break| format!("{:>6}  ", tie_break.code())).collect::<Vec<_>>().concat();
    writeln!(out, "Rank   No.  {:33}  Rating  Points  Buchholz  Cut-1     S-B  {headings}Colors", "Name")?;
    for row in rows {
        let more = others
            .iter()
            .map(|&tie_break| format!("{:6}  ", row.value(tie_break)))
            .collect::<Vec<_>>()
            .concat();
        let Standing {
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
        } = row;
        let (name, rating) = (plain(&name), if rating == 0 { String::new() } else { rating.to_string() });
        writeln!(
            out,
            "{rank:4}  {number:4}  {name:33}  {rating:>6}  {points:6.1}  {buchholz:8.1}  {buchholz_cut1:5.1}  {sonneborn_berger:6.2}  {more}{colors}"
        )?;
    }
    Ok(out.flush()?)
}
