//! The answers to recent requests, in the store.

use anyhow::Result;
use axum::body::Bytes;
use axum::http::StatusCode;
use rusqlite::OptionalExtension;

use crate::store::Store;

/// It is no migration, as the first release can go on using a store that has it.
pub const TABLE: &str = "CREATE TABLE IF NOT EXISTS answers (
    request BLOB PRIMARY KEY, content BLOB NOT NULL, by_arbiter INTEGER NOT NULL, status INTEGER, body BLOB
) STRICT";

/// Of the arbiters' requests, and as many again of the players'.
const MOST_ANSWERS: u32 = 2000;

pub type Digest = [u8; 32];

#[derive(Clone, Copy)]
pub struct RequestId {
    /// Of its key and its token, so that nobody gets another's answer.
    pub request: Digest,
    /// Of its method, its address and its body.
    pub content: Digest,
    pub by_arbiter: bool,
}

/// Its body is JSON.
pub type Answer = (StatusCode, Bytes);

pub enum Known {
    Answered(Answer),
    /// The hall stopped while it was carrying that out.
    Begun,
    AsAnotherRequest,
}

impl Store {
    pub(super) fn known(&self, id: &RequestId) -> Result<Option<Known>> {
        let query = "SELECT content, status, body FROM answers WHERE request = ?";
        let row: Option<(Digest, Option<u16>, Option<Vec<u8>>)> =
            self.db.query_row(query, [id.request], |row| row.try_into()).optional()?;
        Ok(match row {
            None => None,
            Some((content, ..)) if content != id.content => Some(Known::AsAnotherRequest),
            Some((_, Some(status), Some(body))) => Some(Known::Answered((status.try_into()?, body.into()))),
            Some(_) => Some(Known::Begun),
        })
    }

    /// With no answer, notes that it has been begun.
    pub(super) fn remember(&mut self, id: &RequestId, answer: Option<&Answer>) -> Result<()> {
        let (status, body) = answer.map(|(status, body)| (status.as_u16(), &body[..])).unzip();
        let transaction = self.db.transaction()?;
        let row = (id.request, id.content, id.by_arbiter, status, body);
        transaction.execute("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", row)?;
        let prune = "DELETE FROM answers WHERE rowid IN
            (SELECT rowid FROM answers WHERE by_arbiter = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
        transaction.execute(prune, (id.by_arbiter, MOST_ANSWERS))?;
        Ok(transaction.commit()?)
    }
}
