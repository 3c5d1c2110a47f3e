//! What the hall remembers, in SQLite.

mod backup;
mod contents;
mod events;
mod files;
mod old_log;
mod parts;
mod room;
mod schema;

#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use flagfall_serve::text_file;
use rusqlite::{Connection, OptionalExtension};

pub use self::backup::Backup;
use self::contents::{Contents, Reading};
pub use self::events::LogLine;
use self::files::FILE_NAME;
use crate::troubles::Troubles;

pub struct Store {
    pub(super) db: Connection,
    dir: PathBuf,
    /// While this is set, `db` is in memory and waits for room on the disk. It is what the file there will be kept as.
    keep_old_as: Option<PathBuf>,
    has_failed: bool,
    troubles: Arc<Troubles>,
    _lock: File,
}

impl Store {
    /// A store of an earlier format is migrated, and a damaged one is salvaged. On a full disk it opens to be read.
    pub fn open(dir: &Path, troubles: Arc<Troubles>) -> Result<Self> {
        let lock = text_file::lock_dir(dir).with_context(|| format!("cannot use {}", dir.display()))?;
        let lock =
            lock.with_context(|| format!("{} is in use; give this hall its own --state-dir", dir.display()))?;
        let (db, keep_old_as) =
            prepare(dir).with_context(|| format!("cannot open {}", dir.join(FILE_NAME).display()))?;
        let mut store = Self { db, dir: dir.into(), keep_old_as, has_failed: true, troubles, _lock: lock };
        store.try_again();
        Ok(store)
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Finds out whether it can be written, so that the hall's page says so before a result is refused.
    pub fn try_again(&mut self) {
        let probe = "REPLACE INTO notes VALUES ('probe', hex(randomblob(8)))";
        self.write(|db| db.execute(probe, [])).ok();
    }

    /// What an arbiter has yet to acknowledge of damage that was found.
    pub fn damage(&self) -> Result<Option<String>> {
        Ok(self
            .db
            .query_row("SELECT text FROM notes WHERE name = 'damage'", [], |row| row.get(0))
            .optional()?)
    }

    pub fn acknowledge_damage(&mut self) -> Result<()> {
        self.write(|db| db.execute_batch("DELETE FROM notes WHERE name = 'damage'"))
    }

    /// Does all of `work` or none.
    pub(super) fn write<T>(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let outcome = self.move_to_disk().and_then(|()| {
            let transaction = self.db.transaction()?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        });
        let why = outcome.as_ref().err().map(|error| error.root_cause().to_string());
        self.has_failed = why.is_some();
        self.troubles.note(
            "Store",
            why.map(|why| format!("nothing can be changed until it can be written again: {why}")),
        );
        outcome.map_err(|error| {
            anyhow::anyhow!("that has not been done, as the hall cannot store it: {}", error.root_cause())
        })
    }

    fn move_to_disk(&mut self) -> Result<()> {
        if let Some(keep_old_as) = self.keep_old_as.clone() {
            files::write_next(&self.dir, &mut self.db)?;
            self.take_up_next(&keep_old_as)?;
        }
        Ok(())
    }

    /// After a failure it is safe to try again.
    fn take_up_next(&mut self, keep_old_as: &Path) -> Result<()> {
        self.keep_old_as = Some(keep_old_as.into());
        files::put_next_in_place(&self.dir, keep_old_as)?;
        self.keep_old_as = Some(files::unused_name(&self.dir, "interrupted"));
        (self.db, self.keep_old_as) = (files::open(&self.dir)?, None);
        Ok(())
    }
}

/// The database and, if that is a new one in memory, the name to keep the present file under.
fn prepare(dir: &Path) -> Result<(Connection, Option<PathBuf>)> {
    let Some(Reading { contents, version, damage, lost, earlier_note, answers }) = files::read(dir)? else {
        return Ok((Contents::default().to_database()?, Some(files::unused_name(dir, "interrupted"))));
    };
    if damage.is_none() && version == schema::VERSION {
        return Ok((files::open(dir)?, None));
    }
    let db = contents.to_database()?;
    answers.write(&db);
    let Some(damage) = damage else {
        return Ok((db, Some(files::unused_name(dir, &format!("format-{version}")))));
    };
    let loss = if lost.is_empty() {
        "No loss was found, but check the latest results".into()
    } else {
        format!("What is lost, unless you restore a backup: {}", lost.join("; "))
    };
    let kept = files::unused_name(dir, "damaged");
    let name = kept.file_name().unwrap_or_default().display();
    let note =
        format!("The hall’s store was damaged: {damage}. {loss}. What was left of it is kept as {name}.");
    tracing::error!("{}", note.escape_debug());
    let note = earlier_note.map_or(note.clone(), |earlier| format!("{note} Before that: {earlier}"));
    db.execute("INSERT INTO notes VALUES ('damage', ?)", [note])?;
    Ok((db, Some(kept)))
}
