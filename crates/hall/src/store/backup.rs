//! A copy of the store to take away: a database of its own, compressed with gzip.

use std::io::{self, Read, Write};

use anyhow::{Context, Result, anyhow, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rusqlite::{Connection, MAIN_DB};

use super::contents::{AnswerRows, Contents, Reading};
use super::{LogLine, Store, files};

/// Unpacked. It is held in memory twice over, and is several seasons of weekly Arenas.
const LIMIT_MIB: u64 = 64;

pub struct Backup(Contents);

impl Backup {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&self.0.to_database()?.serialize(MAIN_DB)?)?;
        Ok(packed.finish()?)
    }

    pub fn from_bytes(packed: &[u8]) -> Result<Self> {
        let unpacked = io::copy(&mut GzDecoder::new(packed).take((LIMIT_MIB << 20) + 1), &mut io::sink());
        let size = unpacked.map_err(|_| anyhow!("that is not a hall's backup, or not the whole of one"))?;
        ensure!(size <= LIMIT_MIB << 20, "a backup may unpack to {LIMIT_MIB} MiB at most");
        ensure!(size > 0, "that backup is empty");
        let mut db = Connection::open_in_memory()?;
        db.deserialize_read_exact(MAIN_DB, GzDecoder::new(packed), size.try_into()?, true)
            .context("that is not a hall's backup")?;
        Self::of(&db).context("that backup cannot be used")
    }

    fn of(db: &Connection) -> Result<Self> {
        let Reading { contents, damage, .. } = Reading::of(db)?;
        damage.map_or(Ok(Self(contents)), |damage| Err(anyhow!("it is damaged: {damage}")))
    }
}

impl Store {
    pub fn backup(&self) -> Result<Backup> {
        Backup::of(&self.db).context("the store cannot be copied. Restart the hall to salvage it")
    }

    /// Puts the backup in this store's place, and keeps the present file under another name.
    pub fn restore(&mut self, Backup(mut contents): Backup, line: &LogLine) -> Result<()> {
        contents.log_in_open_events(line);
        let mut restored = contents.to_database()?;
        // They tell of requests, which restoring does not take back.
        AnswerRows::read(&self.db).write(&restored);
        files::write_next(&self.dir, &mut restored)
            .context("the backup has not been restored, as it cannot be stored")?;
        self.db = restored;
        let kept =
            self.keep_old_as.clone().unwrap_or_else(|| files::unused_name(&self.dir, "before-restore"));
        // The backup is in force from here on. If this fails, so does the next write, which then shows as a trouble.
        self.take_up_next(&kept).ok();
        self.try_again();
        Ok(())
    }
}
