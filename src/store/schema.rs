//! The tables. `docs/record.md` describes them.

use rusqlite::Connection;

use super::{Error, Result, answers};

/// Raise it, and migrate in `prepare`, whenever an older flagfall would misread the store.
pub const VERSION: i32 = 1;
/// "Flag" in ASCII.
const APPLICATION_ID: i32 = 0x466c_6167;

const TABLES: &str = "
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    uid INTEGER NOT NULL UNIQUE,
    started_ms INTEGER NOT NULL,
    control TEXT NOT NULL,
    phase TEXT NOT NULL,
    result TEXT,
    moves INTEGER NOT NULL,
    white_ms INTEGER NOT NULL,
    black_ms INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    until_ns INTEGER NOT NULL,
    boot_id TEXT NOT NULL,
    checkpoint_ns INTEGER NOT NULL,
    checkpoint_ms INTEGER NOT NULL,
    stopped INTEGER NOT NULL
) STRICT;
CREATE TABLE entries (
    game INTEGER NOT NULL,
    position INTEGER NOT NULL,
    at_ns INTEGER NOT NULL,
    wall_ms INTEGER NOT NULL,
    sender TEXT NOT NULL,
    receipt TEXT,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    move INTEGER NOT NULL,
    white_ms INTEGER NOT NULL,
    black_ms INTEGER NOT NULL,
    PRIMARY KEY (game, position)
) STRICT, WITHOUT ROWID;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
";

/// Whether the tables exist. Fails if this is not a store that can be used.
pub fn check(db: &Connection) -> Result<bool> {
    // One statement, so that a store being created is seen wholly before or after.
    let query = "SELECT application_id, user_version, schema_version \
        FROM pragma_application_id, pragma_user_version, pragma_schema_version";
    let number = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    // First by itself: a newer schema may not even parse.
    if let (APPLICATION_ID, newer) = (number("application_id")?, number("user_version")?)
        && newer > VERSION
    {
        return Err(Error::Newer(newer));
    }
    match db.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))? {
        (APPLICATION_ID, VERSION, _) => Ok(true),
        (0, 0, 0) => Ok(false),
        _ => Err(Error::Damaged("it is some other program's database".into())),
    }
}

pub fn prepare(db: &mut Connection) -> Result<()> {
    let exists = check(db)?;
    // A commit is then one append and one flush, and is on the card when it returns.
    db.pragma_update(None, "journal_mode", "wal")?;
    db.pragma_update(None, "synchronous", "full")?;
    db.pragma_update(None, "journal_size_limit", 4 << 20)?;
    if !exists {
        let transaction = db.transaction()?;
        transaction.execute_batch(TABLES)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", VERSION)?;
        transaction.commit()?;
    }
    Ok(db.execute_batch(answers::TABLE)?)
}
