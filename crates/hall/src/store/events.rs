//! Events and Arenas, and their logs.

use anyhow::{Context, Result, ensure};
use flagfall_serve::time::wall_ms;
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Store;
use super::parts::Parts;
use crate::competition::Competition;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct LogLine {
    pub wall_ms: i64,
    pub who: String,
    pub what: String,
}

pub struct Listed {
    pub id: u32,
    pub name: String,
    /// Differs whenever the event does.
    pub checksum: u32,
}

impl Store {
    pub fn event<T: Competition>(&self, id: u32) -> Result<Option<T>> {
        let query = "SELECT checksum FROM events WHERE id = ? AND kind = ?";
        let checksum = self.db.query_row(query, (id, T::KIND), |row| row.get(0)).optional()?;
        let read =
            |checksum| Ok::<T, anyhow::Error>(serde_json::from_value(read_json(&self.db, id, checksum)?)?);
        checksum.map(read).transpose().with_context(|| format!("{} {id} in the store is damaged", T::KIND))
    }

    /// The one that was open last, and its id.
    pub fn latest_event<T: Competition>(&self) -> Result<Option<(u32, T)>> {
        let query = "SELECT id FROM events WHERE kind = ? ORDER BY opened DESC LIMIT 1";
        let id = self.db.query_row(query, [T::KIND], |row| row.get(0)).optional()?;
        Ok(id.zip(id.map(|id| self.event(id)).transpose()?.flatten()))
    }

    /// Makes it the current one. With no id it is a new one. Returns its id.
    pub fn save_event<T: Competition>(
        &mut self,
        id: Option<u32>,
        event: &T,
        who: &str,
        what: &str,
    ) -> Result<u32> {
        let parts = Parts::of(&serde_json::to_value(event)?);
        self.write(|db| {
            let save = "REPLACE INTO events VALUES (?, ?, (SELECT coalesce(max(opened), 0) + 1 FROM events), ?, ?) RETURNING id";
            let id = db.query_row(save, (id, T::KIND, event.name(), parts.checksum()), |row| row.get(0))?;
            write_parts(db, id, &parts)?;
            add_to_log(db, id, &LogLine { wall_ms: wall_ms(), who: who.into(), what: what.into() })?;
            Ok(id)
        })
    }

    /// Newest first.
    pub fn events<T: Competition>(&self) -> Result<Vec<Listed>> {
        let mut query = self
            .db
            .prepare_cached("SELECT id, name, checksum FROM events WHERE kind = ? ORDER BY id DESC")?;
        let listed = |(id, name, checksum)| Listed { id, name, checksum };
        Ok(query.query_map([T::KIND], |row| row.try_into().map(listed))?.collect::<Result<_, _>>()?)
    }

    /// Oldest first.
    pub fn event_log(&self, id: u32) -> Result<Vec<LogLine>> {
        read_log(&self.db, id)
    }
}

fn read_parts(db: &Connection, id: u32) -> rusqlite::Result<Parts> {
    let mut query = db.prepare_cached("SELECT path, json FROM event_parts WHERE event = ?")?;
    query.query_map([id], |row| row.try_into())?.collect::<Result<_, _>>().map(Parts)
}

pub(super) fn read_json(db: &Connection, id: u32, checksum: u32) -> Result<Value> {
    let parts = read_parts(db, id)?;
    ensure!(parts.checksum() == checksum, "it does not match its checksum");
    parts.join()
}

/// Writes only those that differ.
pub(super) fn write_parts(db: &Connection, id: u32, parts: &Parts) -> rusqlite::Result<()> {
    let stored = read_parts(db, id)?;
    for path in stored.0.keys().filter(|&path| !parts.0.contains_key(path)) {
        db.prepare_cached("DELETE FROM event_parts WHERE event = ? AND path = ?")?.execute((id, path))?;
    }
    for (path, json) in parts.0.iter().filter(|&(path, json)| stored.0.get(path) != Some(json)) {
        db.prepare_cached("REPLACE INTO event_parts VALUES (?, ?, ?)")?.execute((id, path, json))?;
    }
    Ok(())
}

pub(super) fn read_log(db: &Connection, id: u32) -> Result<Vec<LogLine>> {
    let mut query =
        db.prepare_cached("SELECT wall_ms, who, what FROM event_log WHERE event = ? ORDER BY rowid")?;
    let line = |(wall_ms, who, what)| LogLine { wall_ms, who, what };
    Ok(query.query_map([id], |row| row.try_into().map(line))?.collect::<Result<_, _>>()?)
}

pub(super) fn add_to_log(
    db: &Connection,
    id: u32,
    LogLine { wall_ms, who, what }: &LogLine,
) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT INTO event_log VALUES (?, ?, ?, ?)")?
        .execute((id, wall_ms, who, what))
        .map(drop)
}
