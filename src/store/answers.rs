//! The answers to recent requests. Each is stored in one transaction with what its request did.

use std::collections::BTreeSet;

use flagfall_panel::Answers;
use rusqlite::Connection;

use super::Result;

/// A store of the first release gets this table when it is first written to. That release takes no notice of it.
pub const TABLE: &str =
    "CREATE TABLE IF NOT EXISTS answers (number INTEGER PRIMARY KEY, answer TEXT NOT NULL) STRICT";

/// The game matters more, so what cannot be read is left out.
pub fn read(db: &Connection) -> Answers {
    let read = || {
        let mut query = db.prepare("SELECT answer FROM answers ORDER BY number")?;
        query.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<Vec<String>>>()
    };
    read().unwrap_or_default().iter().filter_map(|json| serde_json::from_str(json).ok()).collect()
}

/// Makes the table hold just these. `written` is the latest that this writer has stored, if it has stored any.
pub fn write(db: &Connection, answers: &Answers, written: Option<i64>) -> Result<()> {
    let kept: BTreeSet<_> = answers.all().iter().map(|answer| answer.number).collect();
    let mut numbers = db.prepare_cached("SELECT number FROM answers")?;
    for number in numbers.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<Vec<i64>>>()? {
        if !kept.contains(&number) {
            db.prepare_cached("DELETE FROM answers WHERE number = ?")?.execute([number])?;
        }
    }
    for answer in answers.all().iter().filter(|answer| Some(answer.number) > written) {
        let json = serde_json::to_string(&**answer).map_err(std::io::Error::from)?;
        db.prepare_cached("REPLACE INTO answers VALUES (?, ?)")?.execute((answer.number, json))?;
    }
    Ok(())
}
