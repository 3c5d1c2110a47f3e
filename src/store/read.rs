//! Reads games back. It never writes, and may do so beside a running clock.

use std::path::Path;
use std::time::Duration;

use flagfall_engine::{ByColor, Moment};
use flagfall_panel::record::{Entry, Gap, Kind, MOST_ENTRIES, Record, Saved};
use flagfall_panel::{ReplayedGame, Sender};
use flagfall_protocol::{GameStatus, GameSummary, Outcome, StoredGame};
use rusqlite::{Connection, OptionalExtension, Row};

use super::{Error, Result, answers, files};

pub struct Reader(Option<Connection>);

impl Reader {
    /// A directory with no store reads as one with no games.
    pub fn open(dir: &Path) -> Result<Self> {
        let db = files::open_to_read(dir)?;
        // Everything is then read from one instant.
        db.as_ref().map(|db| db.execute_batch("BEGIN")).transpose()?;
        Ok(Self(db))
    }

    /// The newest `count` games with numbers below `before`, newest first.
    pub fn games(&self, before: Option<u32>, count: u32) -> Result<Vec<StoredGame>> {
        let Some(db) = &self.0 else { return Ok(Vec::new()) };
        let mut query = db.prepare("SELECT * FROM games WHERE number < ? ORDER BY number DESC LIMIT ?")?;
        let games = query.query_map((before.unwrap_or(u32::MAX), count), |row| {
            Ok(StoredGame::new(row.get("number")?, row.get("started_ms")?, summary(row)?))
        })?;
        Ok(games.collect::<Result<_, _>>()?)
    }

    /// The game with that number, or the newest, and its number.
    pub fn game(&self, number: Option<u32>) -> Result<Option<(u32, Record)>> {
        self.0.as_ref().map_or(Ok(None), |db| game(db, number))
    }

    /// Reads the whole file, which takes seconds on an SD card.
    pub fn verify(&self) -> Result<()> {
        let verdict =
            |db: &Connection| db.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0));
        self.0
            .as_ref()
            .map(verdict)
            .transpose()?
            .filter(|verdict| verdict != "ok")
            .map(Error::Damaged)
            .map_or(Ok(()), Err)
    }

    pub(super) fn saved(&self, boot_id: &str) -> Result<Option<Saved>> {
        self.0.as_ref().map_or(Ok(None), |db| saved(db, boot_id))
    }
}

/// A damaged word does not cost the game: it comes back paused, as its entries then disagree with its summary.
fn summary(row: &Row) -> rusqlite::Result<GameSummary> {
    let mut summary = GameSummary::default();
    summary.control = row.get("control")?;
    summary.phase = GameStatus::named(&row.get::<_, String>("phase")?).unwrap_or(GameStatus::Abandoned);
    summary.result = row.get::<_, Option<String>>("result")?.as_deref().and_then(Outcome::named);
    summary.moves = row.get("moves")?;
    (summary.white_ms, summary.black_ms) = (row.get("white_ms")?, row.get("black_ms")?);
    Ok(summary)
}

fn duration(row: &Row, column: &str) -> rusqlite::Result<Duration> {
    Ok(Duration::from_nanos(row.get::<_, i64>(column)?.max(0).cast_unsigned()))
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    let kind: String = row.get("kind")?;
    Ok(Entry {
        at: duration(row, "at_ns")?,
        wall_ms: row.get("wall_ms")?,
        sender: Sender { name: row.get("sender")? },
        kind: (Kind::ALL.into_iter().find(|known| known.word() == kind))
            .ok_or(rusqlite::Error::InvalidColumnType(0, "kind".into(), rusqlite::types::Type::Text))?,
        text: row.get("text")?,
        move_number: row.get("move")?,
        left_ms: ByColor { white: row.get("white_ms")?, black: row.get("black_ms")? },
    })
}

fn game(db: &Connection, number: Option<u32>) -> Result<Option<(u32, Record)>> {
    let query = "SELECT * FROM games WHERE number = coalesce(?, (SELECT max(number) FROM games))";
    let head = |row: &Row| {
        Ok((
            row.get("number")?,
            row.get::<_, u32>("entries")?,
            row.get("uid")?,
            duration(row, "until_ns")?,
            summary(row)?,
        ))
    };
    let Some((number, count, uid, until, summary)) = db.query_row(query, [number], head).optional()? else {
        return Ok(None);
    };
    let mut query = db.prepare("SELECT * FROM entries WHERE game = ? ORDER BY position")?;
    let entries = query.query_map([number], entry)?.take(MOST_ENTRIES).collect::<Result<_, _>>()?;
    let record = Record { uid, entries, until, summary };
    if u32::try_from(record.entries.len()) != Ok(count) {
        return Err(Error::Damaged(format!(
            "game {number} has {} of its {count} entries",
            record.entries.len()
        )));
    }
    Ok(Some((number, record)))
}

pub(super) fn saved(db: &Connection, boot_id: &str) -> Result<Option<Saved>> {
    let Some((number, record)) = game(db, None)? else { return Ok(None) };
    let gap = db.query_row("SELECT * FROM games WHERE number = ?", [number], |row| {
        Ok(if !boot_id.is_empty() && row.get::<_, String>("boot_id")? == boot_id {
            Gap::SameBoot {
                checkpoint: Moment::ZERO + duration(row, "checkpoint_ns")?,
                crashed: !row.get::<_, bool>("stopped")?,
            }
        } else {
            Gap::Reboot { checkpoint_ms: row.get("checkpoint_ms")? }
        })
    })?;
    let memory: Option<String> =
        db.query_row("SELECT value FROM settings WHERE name = 'panel'", [], |row| row.get(0)).ok();
    // The game matters more than the settings.
    let memory = memory.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    Ok(Some(Saved { played: ReplayedGame::again(record), memory, answers: answers::read(db), gap }))
}
