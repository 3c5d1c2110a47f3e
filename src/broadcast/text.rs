//! A text file for each time and name, for programs that read nothing else.

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use super::{Air, Board};
use crate::shared::Shared;
use crate::{daemon, text_file};

const LOOK_EVERY: Duration = Duration::from_millis(200);

struct Files {
    dir: PathBuf,
    written: HashMap<String, String>,
}

impl Files {
    /// A board that has gone leaves its files empty, as a source that has lost its file keeps the old text.
    fn update(&mut self, boards: &[Arc<Board>]) -> io::Result<()> {
        let mut wanted: HashMap<_, _> =
            self.written.keys().map(|name| (name.clone(), String::new())).collect();
        for row in boards.iter().map(|board| board.row(daemon::now())) {
            let texts = [
                ("white", row.white),
                ("black", row.black),
                ("white-time", row.white_time),
                ("black-time", row.black_time),
                ("status", row.status),
            ];
            wanted.extend(texts.map(|(name, text)| (format!("board{}-{name}.txt", row.board), text)));
        }
        if self.written.is_empty() {
            fs::create_dir_all(&self.dir)?;
        }
        for (name, text) in wanted {
            if self.written.get(&name) != Some(&text) {
                text_file::replace(&self.dir.join(&name), text.as_bytes())
                    .inspect_err(|_| self.written.clear())?;
                self.written.insert(name, text);
            }
        }
        Ok(())
    }
}

/// Marks every time as stale when the program ends.
struct Farewell(Arc<Shared<Files>>, Arc<Air>);

impl Drop for Farewell {
    fn drop(&mut self) {
        let stale = |board: &Arc<Board>| {
            Arc::new(Board { live: board.live_at(daemon::now()), stale: true, ..Board::clone(board) })
        };
        self.0.lock().update(&self.1.boards().iter().map(stale).collect::<Vec<_>>()).ok();
    }
}

pub async fn keep_files(dir: PathBuf, air: Arc<Air>) -> Infallible {
    let kept = Farewell(Arc::new(Shared::new(Files { dir: dir.clone(), written: HashMap::new() })), air);
    let mut failing = false;
    loop {
        let (files, air) = (kept.0.clone(), kept.1.clone());
        let outcome = tokio::task::spawn_blocking(move || files.lock().update(&air.boards())).await;
        let error = outcome.unwrap_or_else(|error| Err(error.into())).err();
        if let (false, Some(error)) = (std::mem::replace(&mut failing, error.is_some()), error) {
            tracing::error!("cannot write the text files in {}: {error}", dir.display());
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}
