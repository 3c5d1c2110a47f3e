//! Events and Arenas, and their logs.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use flagfall_serve::time::wall_ms;
use flagfall_tournament::arena::Arena;
use flagfall_tournament::{Commit, Competition, Competitions, Event, LogEntry};
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use utoipa::ToSchema;

use super::Store;
use super::parts::Parts;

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
            |checksum| Ok::<T, anyhow::Error>(serde_json::from_str(&read_json(&self.db, id, checksum)?)?);
        checksum.map(read).transpose().with_context(|| format!("{} {id} in the store is damaged", T::KIND))
    }

    /// All that are not closed.
    pub fn running(&self) -> Result<Competitions> {
        let mut running = Competitions {
            owners: Arc::new(read_owners(&self.db)?),
            last_id: self.db.query_row("SELECT coalesce(max(id), 0) FROM events", [], |row| row.get(0))?,
            ..Competitions::default()
        };
        let mut query = self.db.prepare("SELECT id FROM events WHERE opened IS NOT NULL ORDER BY opened")?;
        for id in query.query_map([], |row| row.get(0))? {
            let id = id?;
            running.events.extend(self.event(id)?.map(|event| (id, Arc::new(event))));
            running.arenas.extend(self.event(id)?.map(|arena| (id, Arc::new(arena))));
            running.opened.push(id);
        }
        Ok(running)
    }

    /// Stores what differs from `before`, which is what the store has.
    pub fn commit(&mut self, before: &Competitions, Commit { running, log }: &Commit) -> Result<()> {
        let mut changed = changed::<Event>(before, running)?;
        changed.extend(self::changed::<Arena>(before, running)?);
        self.write(|db| {
            for (id, kind, name, parts) in &changed {
                let save = "INSERT INTO events VALUES (?1, ?2, NULL, ?3, ?4) ON CONFLICT DO UPDATE SET name = ?3, checksum = ?4";
                db.prepare_cached(save)?.execute((id, kind, name, parts.checksum()))?;
                write_parts(db, *id, parts)?;
            }
            if running.opened != before.opened {
                db.execute("UPDATE events SET opened = NULL WHERE opened IS NOT NULL", [])?;
                for (place, id) in (1..).zip(&running.opened) {
                    db.prepare_cached("UPDATE events SET opened = ? WHERE id = ?")?.execute((place, id))?;
                }
            }
            if running.owners != before.owners {
                write_owners(db, &running.owners)?;
            }
            log.iter().cloned().try_for_each(|LogEntry { id, who, what }| add_to_log(db, id, &LogLine { wall_ms: wall_ms(), who, what }))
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

/// Each one's id, kind, name and parts.
fn changed<'a, T: Competition>(
    before: &Competitions,
    now: &'a Competitions,
) -> Result<Vec<(u32, &'static str, &'a str, Parts)>> {
    let differs =
        |(id, now): &(&u32, &Arc<T>)| T::all(before).get(id).is_none_or(|before| !Arc::ptr_eq(before, now));
    let cut_up = |(&id, now): (&u32, &'a Arc<T>)| {
        Ok((id, T::KIND, now.name(), Parts::of(&serde_json::to_string(&**now)?)))
    };
    T::all(now).iter().filter(differs).map(cut_up).collect()
}

pub(super) fn read_owners(db: &Connection) -> Result<BTreeMap<u32, u32>> {
    let mut query = db.prepare("SELECT board, event FROM owners")?;
    Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

pub(super) fn write_owners(db: &Connection, owners: &BTreeMap<u32, u32>) -> rusqlite::Result<()> {
    db.execute("DELETE FROM owners", [])?;
    owners
        .iter()
        .try_for_each(|owner| db.prepare_cached("INSERT INTO owners VALUES (?, ?)")?.execute(owner).map(drop))
}

fn read_parts(db: &Connection, id: u32) -> rusqlite::Result<Parts> {
    let mut query = db.prepare_cached("SELECT path, json FROM event_parts WHERE event = ?")?;
    query.query_map([id], |row| row.try_into())?.collect::<Result<_, _>>().map(Parts)
}

pub(super) fn read_json(db: &Connection, id: u32, checksum: u32) -> Result<String> {
    let parts = read_parts(db, id)?;
    ensure!(parts.checksum() == checksum, "it does not match its checksum");
    parts.join()
}

/// Writes only those that differ.
pub(super) fn write_parts(db: &Connection, id: u32, parts: &Parts) -> rusqlite::Result<()> {
    let (mut differing, mut gone) = (parts.0.iter().collect::<BTreeMap<_, _>>(), Vec::new());
    let mut query = db.prepare_cached("SELECT path, json FROM event_parts WHERE event = ?")?;
    for stored in query.query_map([id], |row| <(String, String)>::try_from(row))? {
        let (path, json) = stored?;
        match parts.0.get(&path) {
            Some(now) if *now == json => drop(differing.remove(&path)),
            Some(_) => {}
            None => gone.push(path),
        }
    }
    for path in gone {
        db.prepare_cached("DELETE FROM event_parts WHERE event = ? AND path = ?")?.execute((id, path))?;
    }
    for (path, json) in differing {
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
