//! The clock's two tokens: its own, and the one that pairing gives out, which `forget` replaces.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use axum::http::HeaderMap;
use flagfall_protocol::Fault;
use flagfall_serve::Shared;
use flagfall_serve::http::{Token, bearer};

use crate::owner::Handle;

const PAIRED_FILE_NAME: &str = "paired-token";

/// Nothing matches until they have been opened.
#[derive(Clone)]
pub struct Tokens {
    state_dir: PathBuf,
    own: Arc<Shared<Option<Token>>>,
    paired: Arc<Shared<Option<Token>>>,
}

impl Tokens {
    pub fn new(state_dir: PathBuf) -> Self {
        Self { state_dir, own: Arc::default(), paired: Arc::default() }
    }

    pub async fn open(&self, clock: &Handle) -> Result<()> {
        for (token, file_name) in [(&self.own, Token::FILE_NAME), (&self.paired, PAIRED_FILE_NAME)] {
            let dir = self.state_dir.clone();
            let loaded = load(clock, move || Token::load_or_create_as(&dir, file_name)).await?;
            *token.lock() = Some(loaded);
        }
        Ok(())
    }

    /// Runs until the clock stops.
    pub async fn follow_forgetting(&self, clock: &Handle) -> Result<()> {
        let (mut changes, mut forgotten) = (clock.changes(), 0);
        while let Some(panel) = changes.next().await {
            if std::mem::replace(&mut forgotten, panel.token_withdrawals()) != forgotten {
                // At once, however slow the disk is.
                *self.paired.lock() = None;
                let dir = self.state_dir.clone();
                let replace = move || {
                    std::fs::remove_file(dir.join(PAIRED_FILE_NAME))?;
                    Token::load_or_create_as(&dir, PAIRED_FILE_NAME)
                };
                let renewed = load(clock, replace).await?;
                *self.paired.lock() = Some(renewed);
            }
        }
        Ok(())
    }

    pub fn for_pairing(&self) -> Option<Token> {
        self.paired.lock().clone()
    }

    pub fn matches(&self, offered: &str) -> bool {
        [&self.own, &self.paired]
            .iter()
            .any(|token| token.lock().as_ref().is_some_and(|token| token.matches(offered)))
    }

    pub fn authorize(&self, headers: &HeaderMap) -> bool {
        bearer(headers).is_some_and(|offered| self.matches(offered))
    }
}

/// Without a disk the clock still runs, with a token that lasts until it stops.
async fn load(clock: &Handle, from_disk: impl FnOnce() -> Result<Token> + Send + 'static) -> Result<Token> {
    tokio::task::spawn_blocking(from_disk).await?.or_else(|error| {
        if clock.report(Fault::Token, true) {
            tracing::error!("commands that need the token will be refused: {error:#}");
        }
        Token::generate()
    })
}
