//! The thread that follows the owner's checkpoints. Whatever the disk does, only this thread waits for it.

use std::fs::File;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

use super::write::Writer;
use super::{Error, FILE_NAME, Reader, Result, files};
use crate::daemon::{Checkpoint, Handle};
use crate::engine::Phase;
use crate::panel::record::Saved;
use crate::panel::{Fault, Report};

/// After this the clock starts without its last game, which stays in the store.
const WAIT_AT_START: Duration = Duration::from_secs(10);
/// A write that takes longer is a stall.
const SLOW: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_secs(1);

pub struct Keeper {
    clock: oneshot::Sender<Handle>,
    writing: watch::Receiver<bool>,
}

impl Keeper {
    /// Returns what the last run left. Fails only if another clock has the directory.
    pub async fn open(dir: PathBuf, limit_mib: u32) -> anyhow::Result<(Self, Option<Saved>)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let ((give_saved, saved), (clock, get_clock)) = (oneshot::channel(), oneshot::channel());
        let (activity, writing) = watch::channel(false);
        let mut shelf = Shelf { dir, limit_mib, lock: None, writer: None, replaced: false, renewals_left: 3 };
        thread::Builder::new().name("store".into()).spawn(move || {
            give_saved.send(shelf.recover()).ok();
            if let Ok(clock) = get_clock.blocking_recv() {
                runtime.block_on(shelf.follow(&clock, &activity));
            }
        })?;
        let keeper = Self { clock, writing };
        let Ok(outcome) = timeout(WAIT_AT_START, saved).await else {
            tracing::error!("the disk does not answer; starting without the last game");
            return Ok((keeper, None));
        };
        match outcome? {
            Ok(saved) => Ok((keeper, saved)),
            Err(in_use @ Error::InUse(_)) => Err(in_use.into()),
            // It will come up again with the first write, and be reported there.
            Err(_) => Ok((keeper, None)),
        }
    }

    /// Stores the clock's checkpoints and watches for stalls. Completes when the last has been dealt with.
    pub async fn follow(mut self, clock: Handle) {
        self.clock.send(clock.clone()).ok();
        // A thread that is still stuck in its first read never says that it is writing.
        let mut busy = true;
        loop {
            if busy
                && timeout(SLOW, self.writing.clone().changed()).await.is_err()
                && clock.report(Fault::Disk, true)
            {
                tracing::error!(
                    "the disk has stalled; the game goes on, and will be stored when it recovers"
                );
            }
            if self.writing.changed().await.is_err() {
                return;
            }
            busy = *self.writing.borrow_and_update();
        }
    }
}

struct Shelf {
    dir: PathBuf,
    limit_mib: u32,
    lock: Option<File>,
    /// `None` after any failure: a remounted or mended disk needs a fresh start.
    writer: Option<Writer>,
    /// Whether a damaged store has been set aside, and the record has yet to say so.
    replaced: bool,
    renewals_left: u8,
}

impl Shelf {
    fn recover(&mut self) -> Result<Option<Saved>> {
        match self.attempt(|writer| writer.saved()) {
            // A disk that cannot be written may still be read.
            Err(Error::Sqlite(_) | Error::Io(_)) => Reader::open(&self.dir)?.saved(&files::boot_id()),
            outcome => outcome,
        }
    }

    async fn follow(&mut self, clock: &Handle, writing: &watch::Sender<bool>) {
        let (mut checkpoints, mut troubled) = (clock.checkpoints(), true);
        loop {
            let checkpoint = checkpoints.borrow_and_update().clone();
            if troubled || self.needs(&checkpoint) {
                writing.send_replace(true);
                let began = Instant::now();
                let outcome = self.attempt(|writer| writer.write(&checkpoint));
                troubled = outcome.is_err() || began.elapsed() >= SLOW;
                self.report(clock, outcome, troubled);
                writing.send_replace(false);
            }
            if checkpoint.last {
                return self.writer.take().map_or((), Writer::finish);
            }
            let patience = if troubled { RETRY_EVERY } else { Duration::MAX };
            if let Ok(Err(_)) = timeout(patience, checkpoints.changed()).await {
                return;
            }
        }
    }

    /// Spares the card a write for a key that changed nothing.
    fn needs(&self, checkpoint: &Checkpoint) -> bool {
        checkpoint.panel.game().phase() == Phase::Running
            || !self.writer.as_ref().is_some_and(|writer| writer.has_stored(checkpoint))
    }

    fn report(&mut self, clock: &Handle, outcome: Result<()>, troubled: bool) {
        if std::mem::take(&mut self.replaced) {
            clock.tell(Report::Note("the store was damaged, and has been set aside"));
        }
        let path = self.dir.join(FILE_NAME);
        match (clock.report(Fault::Disk, troubled), outcome) {
            (true, Err(error)) => {
                tracing::error!("games are not being stored in {}: {error}", path.display());
            }
            (true, Ok(())) if !troubled => tracing::info!("games are being stored again"),
            _ => {}
        }
    }

    /// Does `work`, on a new store if the old one turns out to be damaged.
    fn attempt<T>(&mut self, work: impl Fn(&mut Writer) -> Result<T>) -> Result<T> {
        match self.with_writer(&work) {
            Err(Error::Damaged(damage)) => {
                // New stores that are damaged too mean a failing card, which must not be filled with copies.
                self.renewals_left =
                    self.renewals_left.checked_sub(1).ok_or_else(|| Error::Damaged(damage.clone()))?;
                let name = files::set_aside(&self.dir).inspect_err(|_| self.renewals_left += 1)?;
                tracing::error!(
                    "the store is damaged ({damage}), and has been set aside as {}",
                    name.display()
                );
                self.replaced = true;
                self.with_writer(&work)
            }
            outcome => outcome,
        }
    }

    fn with_writer<T>(&mut self, work: impl Fn(&mut Writer) -> Result<T>) -> Result<T> {
        let mut writer = match self.writer.take().filter(Writer::is_in_place) {
            Some(writer) => writer,
            None => self.reopen()?,
        };
        let value = work(&mut writer)?;
        self.writer = Some(writer);
        Ok(value)
    }

    fn reopen(&mut self) -> Result<Writer> {
        if !self.lock.as_ref().is_some_and(|lock| files::is_lock_on(lock, &self.dir)) {
            self.lock = Some(files::lock(&self.dir)?);
        }
        Writer::open(&self.dir, self.limit_mib)
    }
}
