use std::path::PathBuf;

use anyhow::{Context, Result};
use flagfall_panel::record::Record;
use flagfall_protocol::StoredGame;

use super::{Error, FILE_NAME, Reader};

/// The games in a state directory. Each call opens the store afresh, and may block for as long as the disk does.
pub struct Archive(pub PathBuf);

impl Archive {
    /// The newest `count` games with numbers below `before`, newest first.
    pub fn games(&self, before: Option<u32>, count: u32) -> Result<Vec<StoredGame>> {
        self.read(|store| store.games(before, count))
    }

    /// The game with that number, or the newest, and its number.
    pub fn game(&self, number: Option<u32>) -> Result<Option<(u32, Record)>> {
        self.read(|store| store.game(number))
    }

    fn read<T>(&self, ask: impl FnOnce(Reader) -> Result<T, Error>) -> Result<T> {
        Reader::open(&self.0).and_then(ask).with_context(|| format!("cannot read {FILE_NAME}"))
    }
}
