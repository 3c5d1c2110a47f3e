//! `flagfall games`, `export` and `load`.

use std::io::{BufWriter, ErrorKind, Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use jiff::tz::TimeZone;
use ureq::http::Uri;

use super::{Failure, LOCAL_CLOCK, ctl, input, number, state_dir};
use crate::client::{Target, http};
use crate::panel::record::Record;
use crate::script;
use crate::store::{self, Reader};
use crate::web::{Archive, MOST_LISTED};
use crate::wire::export::{clock_time, local_time};
use crate::wire::{Export, Format, Listed};

#[derive(clap::Args)]
struct Place {
    /// Ask the clock at this URL [default: the one on this machine or, if it is not running, its store]
    #[arg(long, value_name = "URL", value_parser = Target::url, conflicts_with = "state_dir")]
    to: Option<Uri>,
    /// Read the store in this directory
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ListArguments {
    #[command(flatten)]
    place: Place,
    /// How many of the latest games to list
    #[arg(long, short = 'n', value_name = "COUNT", default_value_t = 50, value_parser = number::<u32>)]
    last: u32,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ExportArguments {
    #[command(flatten)]
    place: Place,
    /// Its number in `flagfall games` [default: the game on the clock]
    #[arg(value_parser = number::<u32>)]
    game: Option<u32>,
    /// What to make of it
    #[arg(long, short, value_enum, ignore_case = true, default_value = "table")]
    format: Format,
}

#[derive(clap::Args)]
pub struct LoadArguments {
    /// A script from `flagfall export --format script`, or - for standard input
    file: PathBuf,
    /// The clock that takes the game over
    #[arg(long, value_name = "URL", value_parser = Target::url, default_value = LOCAL_CLOCK)]
    to: Uri,
    /// The file with that clock's token [default, for a clock on this machine: `token` in its state directory]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
}

enum Source {
    Clock(Uri),
    Store(StoreIn),
}

impl Place {
    fn source(&self) -> Result<Source, Failure> {
        let local = || {
            Some(Uri::from_static(LOCAL_CLOCK))
                .filter(|url| self.state_dir.is_none() && http::state(url).is_ok())
        };
        if let Some(url) = self.to.clone().or_else(local) {
            return Ok(Source::Clock(url));
        }
        let dir = self.state_dir.clone().unwrap_or_else(|| state_dir::holding(store::FILE_NAME));
        let path = dir.join(store::FILE_NAME);
        let problem = match path.metadata() {
            Ok(_) => return Ok(Source::Store(StoreIn(dir))),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                anyhow!(
                    "no clock has stored games in {}; give --to or --state-dir to look elsewhere",
                    dir.display()
                )
            }
            Err(error) => anyhow!("cannot read {}: {error}", path.display()),
        };
        Err(Failure::BadInput(problem))
    }
}

/// The store in a state directory, opened afresh for each question.
pub struct StoreIn(pub PathBuf);

impl StoreIn {
    fn read<T>(&self, ask: impl FnOnce(Reader) -> Result<T, store::Error>) -> Result<T> {
        Reader::open(&self.0).and_then(ask).with_context(|| format!("cannot read {}", store::FILE_NAME))
    }
}

impl Archive for StoreIn {
    fn games(&self, before: Option<u32>, count: u32) -> Result<Vec<Listed>> {
        self.read(|store| store.games(before, count))
    }

    fn game(&self, number: u32) -> Result<Option<Record>> {
        Ok(self.read(|store| store.game(Some(number)))?.map(|(_, record)| record))
    }
}

impl Source {
    /// Newest first.
    fn games(&self, count: u32) -> Result<Vec<Listed>> {
        #[derive(serde::Deserialize)]
        struct Page {
            games: Vec<Listed>,
        }
        let url = match self {
            Self::Store(store) => return store.games(None, count),
            Self::Clock(url) => url,
        };
        let (mut games, mut left) = (Vec::<Listed>::new(), count);
        loop {
            let (before, limit) = (games.last().map_or(u32::MAX, |game| game.number), left.min(MOST_LISTED));
            let page: Page =
                serde_json::from_str(&http::get(url, &format!("games?before={before}&limit={limit}"))?)
                    .with_context(|| format!("{url} does not answer as a clock would"))?;
            let more = page.games.len() == MOST_LISTED as usize && left > limit;
            games.extend(page.games);
            if !more {
                return Ok(games);
            }
            left -= limit;
        }
    }
}

pub fn list(arguments: &ListArguments) -> Result<(), Failure> {
    let games = arguments.place.source()?.games(arguments.last)?;
    let (mut out, zone) = (BufWriter::new(stdout().lock()), TimeZone::system());
    if !arguments.json {
        writeln!(
            out,
            "Game  {:16}  {:9}  Moves  {:>12}  {:>12}  Control",
            "Started", "Result", "White", "Black"
        )?;
    }
    for game in games.iter().rev() {
        if arguments.json {
            writeln!(out, "{}", serde_json::to_string(game)?)?;
            continue;
        }
        let Listed { number, started_ms, summary } = game;
        let (started, result) =
            (local_time(*started_ms, &zone, "%F %R"), summary.result.as_ref().unwrap_or(&summary.phase));
        let [white, black] = [summary.white_ms, summary.black_ms].map(clock_time);
        writeln!(
            out,
            "{number:4}  {started:16}  {result:9}  {:5}  {white:>12}  {black:>12}  {}",
            summary.moves, summary.control
        )?;
    }
    Ok(out.flush()?)
}

pub fn export(&ExportArguments { ref place, game, format }: &ExportArguments) -> Result<(), Failure> {
    let text = match place.source()? {
        Source::Clock(url) => {
            let game = game.map_or_else(|| "current".to_owned(), |number| number.to_string());
            let format = format.to_possible_value().context("that format has no name")?;
            http::get(&url, &format!("games/{game}?format={}", format.get_name()))?
        }
        Source::Store(store) => {
            let missing = || {
                game.map_or_else(
                    || "no game has been stored".to_owned(),
                    |number| format!("there is no game {number}"),
                )
            };
            let (number, record) = store.read(|store| store.game(game))?.with_context(missing)?;
            Export { number: Some(number), record, zone: TimeZone::system() }.render(format)?
        }
    };
    Ok(stdout().write_all(text.as_bytes())?)
}

pub fn load(LoadArguments { file, to, token_file }: &LoadArguments) -> Result<(), Failure> {
    let (name, text) = input::read(file, script::LIMIT_KIB)?;
    script::play(&text, 0).context(name).map_err(Failure::BadInput)?;
    Ok(writeln!(stdout(), "{}", ctl::post(to, "load", token_file.as_deref(), &text)?)?)
}
