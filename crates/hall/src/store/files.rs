//! The store's files. One is replaced only by a whole new one, and is then kept under another name.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::contents::Reading;
use super::old_log;

pub const FILE_NAME: &str = "hall.db";
/// It is whole whenever it exists.
const NEXT_NAME: &str = "hall.db.next";
const SMALLEST_PAGE: u64 = 512;
/// The database goes first, so that it is never opened without the others.
const SUFFIXES: [&str; 4] = ["", "-journal", "-wal", "-shm"];

fn connect(dir: &Path) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(
        dir.join(FILE_NAME),
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )
}

/// There is no write-ahead log, because SQLite drops the end of a damaged one without a word. So whatever has been
/// committed is in the one file.
pub fn open(dir: &Path) -> rusqlite::Result<Connection> {
    let db = connect(dir)?;
    db.pragma_update(None, "journal_mode", "truncate")?;
    db.pragma_update(None, "synchronous", "full")?;
    Ok(db)
}

/// `None` if nothing has been stored yet.
pub fn read(dir: &Path) -> Result<Option<Reading>> {
    if !dir.join(FILE_NAME).try_exists()? && dir.join(NEXT_NAME).try_exists()? {
        put_next_in_place(dir, &unused_name(dir, "interrupted"))?;
    }
    match fs::metadata(dir.join(FILE_NAME)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok(any_exists(dir, FILE_NAME).then(|| Reading::of_nothing("it is missing".into())));
        }
        // SQLite would take it for a new database, and delete any log beside it.
        Ok(file) if file.len() == 0 => return Ok(Some(Reading::of_nothing("it is empty".into()))),
        Ok(file) if file.len() < SMALLEST_PAGE => {
            return Ok(Some(Reading::of_nothing("it is cut short".into())));
        }
        Err(error) => return Err(error.into()),
        Ok(_) => {}
    }
    let mut reading = Reading::of(&inspect(dir)?)?;
    if reading.version == 0 {
        // Only this makes SQLite read a file that is shorter than its header says.
        let lenient = inspect(dir)?;
        if lenient.pragma_update(None, "writable_schema", true).is_ok()
            && let Ok(salvaged) = Reading::of(&lenient)
        {
            reading = Reading { damage: reading.damage, ..salvaged };
        }
    }
    if fs::read(dir.join(format!("{FILE_NAME}-wal"))).is_ok_and(|log| old_log::hides_commits(&log)) {
        reading.damage.get_or_insert_with(|| "its log is spoilt".into());
        reading.lost.push("the latest changes".into());
    }
    Ok(Some(reading))
}

fn inspect(dir: &Path) -> rusqlite::Result<Connection> {
    let db = connect(dir)?;
    // Format 1 has a log. These keep its index off a disk that may be full, and leave its files as they are.
    db.pragma_update(None, "locking_mode", "exclusive")?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(db)
}

fn any_exists(dir: &Path, name: &str) -> bool {
    SUFFIXES.iter().any(|suffix| dir.join(format!("{name}{suffix}")).exists())
}

pub fn unused_name(dir: &Path, stem: &str) -> PathBuf {
    let name = |number: u32| format!("{stem}-{number}.db");
    dir.join(name((1..u32::MAX).find(|&number| !any_exists(dir, &name(number))).unwrap_or(0)))
}

/// It is readable by its owner alone, as it holds the clocks' tokens.
pub fn write_next(dir: &Path, db: &mut Connection) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(dir)?;
    file.as_file_mut().write_all(&db.serialize(MAIN_DB)?)?;
    file.as_file().sync_all()?;
    file.persist(dir.join(NEXT_NAME))?;
    Ok(File::open(dir)?.sync_all()?)
}

pub fn put_next_in_place(dir: &Path, keep_as: &Path) -> io::Result<()> {
    for suffix in SUFFIXES {
        let mut kept = keep_as.as_os_str().to_owned();
        kept.push(suffix);
        match fs::rename(dir.join(format!("{FILE_NAME}{suffix}")), kept) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    fs::rename(dir.join(NEXT_NAME), dir.join(FILE_NAME))?;
    File::open(dir)?.sync_all()
}
