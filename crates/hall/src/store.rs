//! What the hall remembers, in SQLite.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flagfall_serve::broadcast::Players;
use flagfall_serve::text_file;
use rusqlite::Connection;

use super::once;
use super::roster::{Enrolled, Roster};

const FILE_NAME: &str = "hall.db";
/// "Hall" in ASCII.
const APPLICATION_ID: i32 = 0x4861_6c6c;
/// Each brings the store from the version of its index to the next. Add; never edit.
const MIGRATIONS: [&str; 1] = ["
CREATE TABLE boards (number INTEGER PRIMARY KEY, white TEXT NOT NULL, black TEXT NOT NULL) STRICT;
CREATE TABLE clocks (id TEXT PRIMARY KEY, board INTEGER NOT NULL, name TEXT NOT NULL, token TEXT) STRICT;
CREATE TABLE addresses (url TEXT PRIMARY KEY) STRICT;
CREATE TABLE pgn_games (key TEXT PRIMARY KEY, times TEXT NOT NULL) STRICT;
CREATE TABLE events (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, opened INTEGER NOT NULL, name TEXT NOT NULL, event TEXT NOT NULL
) STRICT;
CREATE TABLE event_log (event INTEGER NOT NULL, wall_ms INTEGER NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL) STRICT;
CREATE INDEX event_log_by_event ON event_log (event);
"];

pub struct Store {
    pub(super) db: Connection,
    _lock: File,
}

impl Store {
    pub fn open(dir: &Path) -> Result<Self> {
        let lock = text_file::lock_dir(dir).with_context(|| format!("cannot use {}", dir.display()))?;
        let lock =
            lock.with_context(|| format!("{} is in use; give this hall its own --state-dir", dir.display()))?;
        let path = dir.join(FILE_NAME);
        Ok(Self {
            db: prepare(&path).with_context(|| format!("cannot open {}", path.display()))?,
            _lock: lock,
        })
    }

    pub fn roster(&self) -> Result<Roster> {
        let (mut boards, mut clocks, mut addresses) = (
            self.db.prepare("SELECT number, white, black FROM boards")?,
            self.db.prepare("SELECT id, board, name, token FROM clocks")?,
            self.db.prepare("SELECT url FROM addresses")?,
        );
        let boards = boards
            .query_map([], |row| Ok((row.get(0)?, Players { white: row.get(1)?, black: row.get(2)? })))?;
        let clocks = clocks.query_map([], |row| {
            Ok((row.get(0)?, Enrolled { board: row.get(1)?, name: row.get(2)?, token: row.get(3)? }))
        })?;
        Ok(Roster {
            boards: boards.collect::<Result<_, _>>()?,
            clocks: clocks.collect::<Result<_, _>>()?,
            addresses: addresses.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?,
        })
    }

    pub fn save_roster(&mut self, roster: &Roster) -> Result<()> {
        let transaction = self.db.transaction()?;
        transaction.execute_batch("DELETE FROM boards; DELETE FROM clocks; DELETE FROM addresses")?;
        for (number, Players { white, black }) in &roster.boards {
            transaction
                .prepare_cached("INSERT INTO boards VALUES (?, ?, ?)")?
                .execute((number, white, black))?;
        }
        for (id, Enrolled { board, name, token }) in &roster.clocks {
            transaction
                .prepare_cached("INSERT INTO clocks VALUES (?, ?, ?, ?)")?
                .execute((id, board, name, token))?;
        }
        for url in &roster.addresses {
            transaction.prepare_cached("INSERT INTO addresses VALUES (?)")?.execute([url])?;
        }
        Ok(transaction.commit()?)
    }

    /// What is known of each PGN game's times, as JSON.
    pub fn pgn_games(&self) -> Result<BTreeMap<String, String>> {
        let mut query = self.db.prepare("SELECT key, times FROM pgn_games")?;
        Ok(query.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }

    /// `None` deletes.
    pub fn save_pgn_games(&mut self, changes: &BTreeMap<String, Option<String>>) -> Result<()> {
        let transaction = self.db.transaction()?;
        for (key, times) in changes {
            match times {
                Some(times) => transaction
                    .prepare_cached("REPLACE INTO pgn_games VALUES (?, ?)")?
                    .execute((key, times))?,
                None => transaction.prepare_cached("DELETE FROM pgn_games WHERE key = ?")?.execute([key])?,
            };
        }
        Ok(transaction.commit()?)
    }
}

fn prepare(path: &Path) -> Result<Connection> {
    // It holds the clocks' tokens.
    OpenOptions::new().append(true).create(true).mode(0o600).open(path)?;
    let mut db = Connection::open(path)?;
    let number = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let (version, is_empty) = (usize::try_from(number("user_version")?)?, number("schema_version")? == 0);
    ensure!(is_empty || number("application_id")? == APPLICATION_ID, "it is some other program's database");
    let migrations =
        MIGRATIONS.get(version..).context("it was written by a newer flagfall, and is left untouched")?;
    db.pragma_update(None, "journal_mode", "wal")?;
    db.pragma_update(None, "synchronous", "full")?;
    let transaction = db.transaction()?;
    migrations.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.execute_batch(once::TABLE)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", i32::try_from(MIGRATIONS.len())?)?;
    transaction.commit()?;
    Ok(db)
}

#[cfg(test)]
mod tests {
    use flagfall_tournament::Event;
    use flagfall_tournament::arena::Arena;
    use serde_json::Value;

    use super::*;

    /// Later versions may add fields.
    fn holds(now: &Value, stored: &Value) -> bool {
        match (now, stored) {
            (Value::Object(now), Value::Object(stored)) => {
                stored.iter().all(|(name, value)| now.get(name).is_some_and(|own| holds(own, value)))
            }
            (Value::Array(now), Value::Array(stored)) => {
                now.len() == stored.len() && now.iter().zip(stored).all(|(now, stored)| holds(now, stored))
            }
            _ => now == stored,
        }
    }

    /// Never change that file: it stands for what users have.
    #[test]
    fn a_store_of_format_1_opens_whole() {
        let dir = tempfile::tempdir().unwrap();
        let db = Connection::open(dir.path().join(FILE_NAME)).unwrap();
        db.execute_batch(include_str!("../../../tests/stores/hall-1.sql")).unwrap();
        let stored = |query: &str| {
            serde_json::from_str(&db.query_one(query, [], |row| row.get::<_, String>(0)).unwrap()).unwrap()
        };
        let [event, arena] = [1, 2].map(|id| stored(&format!("SELECT event FROM events WHERE id = {id}")));

        let store = Store::open(dir.path()).unwrap();
        assert!(holds(&serde_json::json!(store.event::<Event>(1).unwrap()), &event));
        assert!(holds(&serde_json::json!(store.event::<Arena>(2).unwrap()), &arena));
        assert_eq!(store.event::<Arena>(2).unwrap().unwrap().standings()[0].sheet, [3]);
        assert_eq!(store.event_log(2).unwrap()[0].what, "The Arena is created");
        let roster = store.roster().unwrap();
        assert_eq!((roster.boards[&1].white.as_str(), roster.addresses.len()), ("Heron", 1));
        assert!(roster.clocks["net:b827eb00c10c-8064"].token.is_some());
        let times = store.pgn_games().unwrap().into_values().next().unwrap();
        let link: crate::pgn_feed::game_link::GameLink = serde_json::from_str(&times).unwrap();
        assert!(holds(&serde_json::json!(link), &serde_json::from_str(&times).unwrap()));
    }
}
