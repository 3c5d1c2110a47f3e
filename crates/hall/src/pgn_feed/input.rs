//! The organiser's file, which another program may be in the middle of writing. It is only ever read.

use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use flagfall_engine::Moment;
use flagfall_moves::pgn;
use flagfall_serve::text_file;

/// A file that looks cut short is taken as it is once it has stayed so for this long.
const SETTLED_AFTER: Duration = Duration::from_secs(3);

/// The hall holds the file several times over, as read and as it is on air.
const LIMIT_KIB: u64 = 24 * 1024;

#[derive(Default)]
pub struct Scanned {
    pub bytes: Vec<u8>,
    pub games: Vec<pgn::PgnGame>,
}

impl Scanned {
    pub fn of(bytes: Vec<u8>) -> Result<Self, pgn::TooLarge> {
        Ok(Self { games: pgn::scan(&bytes, text_file::encoding_of(&bytes))?, bytes })
    }
}

/// Changes whenever the file does.
type Stamp = (u64, u64, i64, i64);

pub struct Input {
    path: PathBuf,
    seen: Option<Stamp>,
    /// Why that version is over a limit.
    refusal: Option<String>,
    /// A version that looks cut short, and since when it has been there.
    doubtful: Option<(Scanned, Moment)>,
    games: usize,
}

impl Input {
    pub fn new(path: PathBuf) -> Self {
        Self { path, seen: None, refusal: None, doubtful: None, games: 0 }
    }

    /// Returns the file if there is a new version to use.
    pub fn look(&mut self, now: Moment) -> Result<Option<Scanned>> {
        if let Some(file) = self.read().with_context(|| format!("cannot read {}", self.path.display()))? {
            let is_whole =
                file.games.len() >= self.games && file.games.last().is_some_and(|game| game.ending.is_some());
            self.doubtful = Some((file, if is_whole { now } else { now + SETTLED_AFTER }));
        }
        // An empty file is never worth putting on air.
        let settled = self
            .doubtful
            .take_if(|(file, from)| *from <= now && !file.games.is_empty())
            .map(|(file, _)| file);
        Ok(settled.inspect(|file| self.games = file.games.len()))
    }

    fn read(&mut self) -> Result<Option<Scanned>> {
        let file = File::open(&self.path)?;
        let stamp = || file.metadata().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()));
        let before = stamp()?;
        if self.seen == Some(before) {
            return self.refusal.clone().map_or(Ok(None), |why| Err(anyhow::Error::msg(why)));
        }
        (self.doubtful, self.refusal) = (None, None);
        let scanned = match text_file::read_bytes(&file, LIMIT_KIB) {
            Err(error) if error.kind() == ErrorKind::FileTooLarge => Err(error.to_string()),
            bytes => Scanned::of(pgn::ascii_compatible(bytes?)).map_err(|error| error.to_string()),
        };
        if stamp()? != before {
            return Ok(None);
        }
        (self.seen, self.refusal) = (Some(before), scanned.as_ref().err().cloned());
        scanned.map(Some).map_err(anyhow::Error::msg)
    }
}
