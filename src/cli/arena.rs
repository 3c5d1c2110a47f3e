//! `flagfall arena standings`.

use std::io::{BufWriter, Write, stderr, stdout};
use std::path::PathBuf;

use anyhow::anyhow;
use flagfall_serve::text_file;
use flagfall_tournament::arena::{ArenaStanding, Fire, Games, LIMIT_KIB, Scoring, standings_csv};
use jiff::civil::DateTime;

use super::{Failure, input};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Score an Arena from its games
    ///
    /// The file is Lichess's PGN export with clock times, or CSV with the oldest game first and the columns
    /// `white,black,white_rating,black_rating,result,plies,berserk`.
    Standings {
        /// The games, or - for standard input
        file: PathBuf,
        /// Print an array of JSON
        #[arg(long)]
        json: bool,
        /// Print CSV
        #[arg(long, conflicts_with = "json")]
        csv: bool,
        /// Leave out a PGN's games that were still running then: "2026-01-07 19:40", in UTC
        #[arg(long, value_name = "TIME", value_parser = date_and_time)]
        end: Option<DateTime>,
        #[command(flatten)]
        scoring: ScoringFlags,
    },
}

#[derive(clap::Args)]
pub struct ScoringFlags {
    /// What ends the fire
    #[arg(long, value_enum, default_value = "until-draw")]
    fire: FireFlag,
    /// A draw after a draw scores like any other
    #[arg(long)]
    no_draw_streaks: bool,
    /// Berserk earns no point
    #[arg(long)]
    no_berserk: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FireFlag {
    UntilDraw,
    UntilLoss,
    Off,
}

impl From<&ScoringFlags> for Scoring {
    fn from(&ScoringFlags { fire, no_draw_streaks, no_berserk }: &ScoringFlags) -> Self {
        let fire = match fire {
            FireFlag::UntilDraw => Fire::UntilDraw,
            FireFlag::UntilLoss => Fire::UntilLoss,
            FireFlag::Off => Fire::Off,
        };
        Self { fire, no_draw_streaks, no_berserk }
    }
}

fn date_and_time(text: &str) -> Result<DateTime, &'static str> {
    // A date alone would pass for midnight, and an offset would be ignored.
    let remedy = "give a date and a time in UTC, such as \"2026-01-07 19:40\"";
    let (_, time) = text.trim_end_matches('Z').split_once([' ', 'T']).ok_or(remedy)?;
    let parsed = text.trim_end_matches('Z').parse().ok().filter(|_| !time.contains(['+', '-', '[']));
    parsed.ok_or(remedy)
}

pub fn run(Task::Standings { file, json, csv, end, scoring }: &Task) -> Result<(), Failure> {
    let (name, file) = input::open(file, LIMIT_KIB)?;
    let pieces = text_file::pieces(file, LIMIT_KIB).map(|piece| piece.map_err(|error| error.to_string()));
    let games = Games::read_pieces(pieces, *end)
        .map_err(|problem| Failure::BadInput(anyhow!("{name}: {problem}")))?;
    for note in &games.notes {
        writeln!(stderr(), "flagfall: note: {name}: {note}")?;
    }
    let (rows, mut out) = (games.standings(scoring.into()), BufWriter::new(stdout().lock()));
    if *json {
        serde_json::to_writer(&mut out, &rows).map_err(std::io::Error::from)?;
        writeln!(out)?;
    } else if *csv {
        write!(out, "{}", standings_csv(&rows))?;
    } else {
        let width = rows.iter().map(|row| row.name.chars().count()).fold("Name".len(), usize::max);
        writeln!(out, "Rank  {:width$}  Score  Performance  Sheet", "Name")?;
        for ArenaStanding { rank, name, score, performance, sheet, .. } in rows {
            let sheet: Vec<_> = sheet.iter().map(u32::to_string).collect();
            writeln!(
                out,
                "{rank:4}  {name:width$}  {score:5}  {:11}  {}",
                performance.unwrap_or(0),
                sheet.join(" ")
            )?;
        }
    }
    Ok(out.flush()?)
}
