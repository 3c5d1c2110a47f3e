//! Events and their logs in the hall's store. A change and its line of the log are one transaction.

use anyhow::{Context, Result};
use rusqlite::OptionalExtension;
use serde_json::{Value, json};

use crate::daemon::wall_ms;
use crate::hall::store::Store;
use crate::tournament::Event;

impl Store {
    /// The one opened last, with its id.
    pub fn current_event(&self) -> Result<Option<(u32, Event)>> {
        let id = self
            .db
            .query_row("SELECT id FROM events ORDER BY opened DESC LIMIT 1", [], |row| row.get(0))
            .optional()?;
        Ok(id.zip(id.map(|id| self.event(id)).transpose()?.flatten()))
    }

    pub fn event(&self, id: u32) -> Result<Option<Event>> {
        let json: Option<String> =
            self.db.query_row("SELECT event FROM events WHERE id = ?", [id], |row| row.get(0)).optional()?;
        json.map(|json| {
            serde_json::from_str(&json).with_context(|| format!("event {id} in the store is damaged"))
        })
        .transpose()
    }

    /// Makes it the current one. With no id it is a new event. Returns its id.
    pub fn save_event(&mut self, id: Option<u32>, event: &Event, who: &str, what: &str) -> Result<u32> {
        let transaction = self.db.transaction()?;
        let save = "REPLACE INTO events VALUES (?, (SELECT coalesce(max(opened), 0) + 1 FROM events), ?, ?) RETURNING id";
        let id = transaction.query_row(
            save,
            (id, &event.settings.name, serde_json::to_string(event)?),
            |row| row.get(0),
        )?;
        transaction.execute("INSERT INTO event_log VALUES (?, ?, ?, ?)", (id, wall_ms(), who, what))?;
        transaction.commit()?;
        Ok(id)
    }

    /// Newest first.
    pub fn events(&self) -> Result<Vec<Value>> {
        let mut query = self.db.prepare("SELECT id, name FROM events ORDER BY id DESC")?;
        let event = |row: &rusqlite::Row| {
            Ok(json!({ "id": row.get::<_, u32>(0)?, "name": row.get::<_, String>(1)? }))
        };
        Ok(query.query_map([], event)?.collect::<Result<_, _>>()?)
    }

    /// Oldest first.
    pub fn event_log(&self, id: u32) -> Result<Vec<Value>> {
        let mut query =
            self.db.prepare("SELECT wall_ms, who, what FROM event_log WHERE event = ? ORDER BY rowid")?;
        let line = |row: &rusqlite::Row| {
            Ok(
                json!({ "wall_ms": row.get::<_, i64>(0)?, "who": row.get::<_, String>(1)?, "what": row.get::<_, String>(2)? }),
            )
        };
        Ok(query.query_map([id], line)?.collect::<Result<_, _>>()?)
    }
}
