//! All that a store holds, out of any format and as far as it can be read. Checking, migrating, salvaging and restoring
//! all go through this.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use flagfall_serve::time::wall_ms;
use flagfall_tournament::arena::Arena;
use flagfall_tournament::{Competition, Competitions, Event};
use rusqlite::{Connection, ErrorCode};

use super::events::{self, LogLine};
use super::parts::Parts;
use super::room;
use super::schema::{APPLICATION_ID, TABLES, VERSION};
use crate::roster::Roster;

#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    roster: Roster,
    pgn_games: BTreeMap<String, String>,
    events: Vec<StoredEvent>,
    owners: BTreeMap<u32, u32>,
}

#[derive(Debug, PartialEq)]
struct StoredEvent {
    id: u32,
    kind: String,
    /// `None` if it is closed.
    opened: Option<i64>,
    name: String,
    json: String,
    log: Vec<LogLine>,
}

/// Its id, kind, `opened` and name.
type EventRow = (u32, String, Option<i64>, String);

#[derive(Default)]
pub struct Reading {
    pub contents: Contents,
    pub version: i32,
    /// What is wrong with the file, if anything.
    pub damage: Option<String>,
    /// What could not be read, in words for an arbiter.
    pub lost: Vec<String>,
    /// Of damage that was found before, and has not been acknowledged.
    pub earlier_note: Option<String>,
    pub answers: AnswerRows,
}

/// The answers to recent requests. They are no part of a backup, and matter too little to stop anything.
#[derive(Default)]
pub struct AnswerRows(Vec<Vec<rusqlite::types::Value>>);

impl AnswerRows {
    pub fn read(db: &Connection) -> Self {
        let read = || {
            let mut query =
                db.prepare("SELECT request, content, by_arbiter, status, body FROM answers ORDER BY rowid")?;
            query
                .query_map([], |row| (0..5).map(|column| row.get(column)).collect())?
                .collect::<Result<_, _>>()
        };
        Self(read().unwrap_or_default())
    }

    pub fn write(self, db: &Connection) {
        for row in self.0 {
            db.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", rusqlite::params_from_iter(row)).ok();
        }
    }
}

impl Reading {
    pub fn of_nothing(damage: String) -> Self {
        Self { damage: Some(damage), lost: vec!["everything".into()], ..Self::default() }
    }

    /// Fails only if this is no store of ours, or cannot be looked at now.
    pub fn of(db: &Connection) -> Result<Self> {
        let number = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        let (application, version) =
            match number("application_id").and_then(|id| Ok((id, number("user_version")?))) {
                Ok(numbers) => numbers,
                Err(error) if is_passing(&error) => return Err(error.into()),
                Err(error) => return Ok(Self::of_nothing(error.to_string())),
            };
        if number("schema_version") == Ok(0) {
            return Ok(Self::of_nothing("it is empty".into()));
        }
        ensure!(application == APPLICATION_ID, "it is some other program's database");
        ensure!(version <= VERSION, "it was written by a newer flagfall, and is left untouched");
        let earlier_note =
            db.query_row("SELECT text FROM notes WHERE name = 'damage'", [], |row| row.get(0)).ok();
        let mut reading = Self { version, earlier_note, answers: AnswerRows::read(db), ..Self::default() };
        if version != 1 && tables(db).ok() != Some(tables(&Contents::default().to_database()?)?) {
            reading.damage = Some("its tables are not as they should be".into());
        }
        reading.read_tables(db)?;
        Ok(reading)
    }

    fn read_tables(&mut self, db: &Connection) -> Result<()> {
        match db.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0)) {
            Ok(verdict) if verdict == "ok" => {}
            Err(error) if is_passing(&error) => return Err(error.into()),
            _ => self.damage = Some("some of its pages are spoilt".into()),
        }
        self.contents.roster =
            self.keep("the boards and their clocks", room::read_roster(db))?.unwrap_or_default();
        self.contents.pgn_games =
            self.keep("the PGN's clock times", room::read_pgn_games(db))?.unwrap_or_default();
        let list = || -> Result<Vec<EventRow>> {
            let mut query = db.prepare("SELECT id, kind, opened, name FROM events ORDER BY id")?;
            Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
        };
        let listed = self.keep("every event and Arena", list())?;
        // Every event has a log, so that tells of one that has gone from the list.
        let unlisted =
            "SELECT count(DISTINCT event) FROM event_log WHERE event NOT IN (SELECT id FROM events)";
        if let Some(count @ 1..) =
            listed.as_ref().and_then(|_| db.query_row(unlisted, [], |row| row.get::<_, u32>(0)).ok())
        {
            self.damage.get_or_insert_with(|| "its list of events is incomplete".into());
            self.lost.push(format!("{count} of the events and Arenas"));
        }
        for (id, kind, opened, name) in listed.unwrap_or_default() {
            let title = format!("the {kind} “{name}”");
            if let Some(json) = self.keep(&title, read_event(db, self.version, id, &kind))? {
                let log =
                    self.keep(&format!("the log of {title}"), events::read_log(db, id))?.unwrap_or_default();
                self.contents.events.push(StoredEvent { id, kind, opened, name, json, log });
            }
        }
        if self.version == 1 {
            return self.contents.run_as_in_format_1();
        }
        let mut owners =
            self.keep("which event has which boards", events::read_owners(db))?.unwrap_or_default();
        owners.retain(|_, owner| self.contents.events.iter().any(|event| event.id == *owner));
        self.contents.owners = owners;
        Ok(())
    }

    fn keep<T>(&mut self, what: &str, read: Result<T>) -> Result<Option<T>> {
        match read {
            Ok(found) => Ok(Some(found)),
            Err(error) if error.downcast_ref().is_some_and(is_passing) => Err(error),
            Err(error) => {
                self.damage.get_or_insert_with(|| error.to_string());
                self.lost.push(what.into());
                Ok(None)
            }
        }
    }
}

fn tables(db: &Connection) -> rusqlite::Result<Vec<Option<String>>> {
    let mut query =
        db.prepare("SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY name")?;
    query.query_map([], |row| row.get(0))?.collect()
}

/// Whether the file may be sound in spite of this error, and so must not be set aside.
fn is_passing(error: &rusqlite::Error) -> bool {
    use ErrorCode::{
        CannotOpen, DatabaseBusy, DatabaseLocked, DiskFull, OutOfMemory, PermissionDenied, ReadOnly,
        SystemIoFailure,
    };
    matches!(
        error.sqlite_error_code(),
        Some(
            CannotOpen
                | DatabaseBusy
                | DatabaseLocked
                | DiskFull
                | OutOfMemory
                | PermissionDenied
                | ReadOnly
                | SystemIoFailure
        )
    )
}

/// In today's format.
fn read_event(db: &Connection, version: i32, id: u32, kind: &str) -> Result<String> {
    match kind {
        Event::KIND => read_as::<Event>(db, version, id),
        Arena::KIND => read_as::<Arena>(db, version, id),
        _ => bail!("it is of no known kind"),
    }
}

fn read_as<T: Competition>(db: &Connection, version: i32, id: u32) -> Result<String> {
    if version == 1 {
        let whole: String = db.query_row("SELECT event FROM events WHERE id = ?", [id], |row| row.get(0))?;
        return Ok(serde_json::to_string(&T::from_format_1(&serde_json::from_str(&whole)?)?)?);
    }
    let json = events::read_json(
        db,
        id,
        db.query_row("SELECT checksum FROM events WHERE id = ?", [id], |row| row.get(0))?,
    )?;
    serde_json::from_str::<T>(&json)?;
    Ok(json)
}

impl Contents {
    /// Only the event and the Arena that were opened last were running.
    fn run_as_in_format_1(&mut self) -> Result<()> {
        let mut running = Competitions::default();
        self.close_all_but_last::<Event>(&mut running)?;
        self.close_all_but_last::<Arena>(&mut running)?;
        running.give_boards_as_in_format_1(wall_ms());
        self.owners.clone_from(&running.owners);
        Ok(())
    }

    fn close_all_but_last<T: Competition>(&mut self, running: &mut Competitions) -> Result<()> {
        let mut own: Vec<_> = self.events.iter_mut().filter(|event| event.kind == T::KIND).collect();
        own.sort_by_key(|event| event.opened);
        if let Some(last) = own.pop() {
            T::all_mut(running).insert(last.id, serde_json::from_str::<T>(&last.json)?.into());
            running.opened.push(last.id);
        }
        for earlier in own {
            earlier.opened = None;
        }
        Ok(())
    }

    /// Adds that line to the log of each event and Arena that is not closed.
    pub fn log_in_open_events(&mut self, line: &LogLine) {
        for event in self.events.iter_mut().filter(|event| event.opened.is_some()) {
            event.log.push(line.clone());
        }
    }

    /// A store of today's format, in memory.
    pub fn to_database(&self) -> rusqlite::Result<Connection> {
        let db = Connection::open_in_memory()?;
        db.execute_batch(TABLES)?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", VERSION)?;
        room::write_roster(&db, &self.roster)?;
        events::write_owners(&db, &self.owners)?;
        for (key, times) in &self.pgn_games {
            room::write_pgn_game(&db, key, Some(times))?;
        }
        for StoredEvent { id, kind, opened, name, json, log } in &self.events {
            let parts = Parts::of(json);
            db.execute(
                "INSERT INTO events VALUES (?, ?, ?, ?, ?)",
                (id, kind, opened, name, parts.checksum()),
            )?;
            events::write_parts(&db, *id, &parts)?;
            log.iter().try_for_each(|line| events::add_to_log(&db, *id, line))?;
        }
        Ok(db)
    }
}
