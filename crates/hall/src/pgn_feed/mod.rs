//! Watches the organiser's PGN, and puts it on air with the clocks' times.

pub(super) mod game_link;
mod input;
mod merger;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Result, ensure};
use flagfall_serve::broadcast::FeedItem;
use flagfall_serve::text_file;
use flagfall_serve::time::now;
use tokio::task::block_in_place;

use self::input::Input;
use self::merger::Merger;
use super::Hall;

const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(Clone, Debug)]
pub struct PgnFiles {
    input: PathBuf,
    output: PathBuf,
}

impl PgnFiles {
    pub fn new(input: PathBuf, output: PathBuf) -> Result<Self> {
        let files = Self { output: if output.is_dir() { output.join("games.pgn") } else { output }, input };
        files.check_apart()?;
        Ok(files)
    }

    /// Also through links, and before either exists.
    fn check_apart(&self) -> Result<()> {
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        let place = |path: &Path| {
            let path = std::path::absolute(path).ok()?;
            Some((identity(path.parent()?)?, path.file_name()?.to_owned()))
        };
        let same_file = identity(&self.input).is_some_and(|input| identity(&self.output) == Some(input));
        let same_place = place(&self.input).is_some_and(|input| place(&self.output) == Some(input));
        ensure!(
            !same_file && !same_place,
            "{} would be written over: choose another --pgn-out, or pgn.out in a config",
            self.input.display()
        );
        Ok(())
    }
}

pub async fn run(hall: &Hall, files: &PgnFiles) -> Infallible {
    loop {
        run_until_restored(hall, files).await;
    }
}

async fn run_until_restored(hall: &Hall, files: &PgnFiles) {
    let restores = hall.restores.load(Ordering::Relaxed);
    let is_same_store = || hall.restores.load(Ordering::Relaxed) == restores;
    let stored = hall.store.lock().await.pgn_games();
    let mut merger = Merger::new(stored.unwrap_or_default());
    let (mut input, mut on_air) = (Input::new(files.input.clone()), hall.feed.pgn());
    let (mut unsaved, mut unwritten) = (BTreeMap::new(), false);
    while is_same_store() {
        let read = block_in_place(|| input.look(now()));
        hall.troubles.note("PGN", read.as_ref().err().map(|error| format!("{error:#}")));
        if let Ok(Some(file)) = read {
            merger.set_file(file);
        }

        let (histories, names) = {
            let room = hall.room.lock();
            (room.histories(), room.names())
        };
        let outcome = block_in_place(|| merger.merge(&histories, &names, now()));
        hall.room.lock().set_from_pgn(outcome.boards, now());
        if let Some(pgn) = outcome.pgn {
            hall.feed.publish(FeedItem::Pgn(pgn), now());
        }

        unsaved.extend(outcome.to_store);
        if !unsaved.is_empty() {
            let mut store = hall.store.lock().await;
            if !is_same_store() {
                return;
            }
            // The store reports its own failures.
            block_in_place(|| store.save_pgn_games(&unsaved)).inspect(|()| unsaved.clear()).ok();
        }
        if unwritten || on_air.has_changed().unwrap_or(false) {
            let bytes = on_air.borrow_and_update().as_deref().map(<[Arc<[u8]>]>::concat).unwrap_or_default();
            let written = block_in_place(|| {
                files.output.parent().map(|dir| text_file::make_dir(dir, 0o777)).transpose()?;
                anyhow::Ok(files.check_apart().map(|()| text_file::replace(&files.output, &bytes))??)
            });
            unwritten = written.is_err();
            hall.troubles.note(
                "games.pgn",
                written.err().map(|error| format!("cannot write {}: {error:#}", files.output.display())),
            );
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}
