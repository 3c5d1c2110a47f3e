//! The tables.

/// Raise it whenever an older flagfall would misread the store, and teach `Reading` the one before.
pub const VERSION: i32 = 2;
/// "Hall" in ASCII.
pub const APPLICATION_ID: i32 = 0x4861_6c6c;

/// Their text is part of the format: a store whose tables differ is taken for damaged.
///
/// `events.opened` is highest for the one that was opened last, and null for one that is closed.
///
/// Format 1 had each event whole, as JSON in `events.event`, and no `owners`, `answers` or `notes`.
pub const TABLES: &str = "
CREATE TABLE boards (number INTEGER PRIMARY KEY, white TEXT NOT NULL, black TEXT NOT NULL) STRICT;
CREATE TABLE clocks (id TEXT PRIMARY KEY, board INTEGER NOT NULL, name TEXT NOT NULL, token TEXT) STRICT;
CREATE TABLE addresses (url TEXT PRIMARY KEY) STRICT;
CREATE TABLE pgn_games (key TEXT PRIMARY KEY, times TEXT NOT NULL) STRICT;
CREATE TABLE events (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, opened INTEGER, name TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
CREATE TABLE owners (board INTEGER PRIMARY KEY, event INTEGER NOT NULL) STRICT;
CREATE TABLE event_parts (
    event INTEGER NOT NULL, path TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (event, path)
) STRICT, WITHOUT ROWID;
CREATE TABLE event_log (event INTEGER NOT NULL, wall_ms INTEGER NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL) STRICT;
CREATE INDEX event_log_by_event ON event_log (event);
CREATE TABLE answers (
    request BLOB PRIMARY KEY, content BLOB NOT NULL, by_arbiter INTEGER NOT NULL, status INTEGER, body BLOB
) STRICT;
CREATE TABLE notes (name TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
";
