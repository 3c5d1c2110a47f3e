//! The answers to recent requests: in memory, and in the store for the next run.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use axum::body::Bytes;
use axum::http::StatusCode;

use crate::store::Store;

/// For each kind of asker, so that none can push out another's.
const MOST_ANSWERS: u16 = 2000;

pub type Digest = [u8; 32];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Asker {
    Arbiter,
    /// A phone whose request was carried out.
    Player,
    /// Anybody else. That must cost no write, so it is not stored.
    Stranger,
}

#[derive(Clone)]
pub struct Remembered {
    /// Of its key and its token, so that nobody gets another's answer.
    pub request: Digest,
    /// Of its method, its address and its body.
    pub content: Digest,
    pub asker: Asker,
    /// Its body is JSON. With none, the hall stopped while it was carrying the request out.
    pub answer: Option<(StatusCode, Bytes)>,
}

/// Oldest first.
#[derive(Default)]
pub struct Answers(HashMap<Asker, VecDeque<Remembered>>);

impl Answers {
    pub fn to(&self, request: &Digest) -> Option<Remembered> {
        self.0.values().flatten().find(|known| known.request == *request).cloned()
    }

    pub fn add(&mut self, remembered: Remembered) {
        let own = self.0.entry(remembered.asker).or_default();
        own.push_back(remembered);
        if own.len() > MOST_ANSWERS.into() {
            own.pop_front();
        }
    }
}

impl Store {
    pub(super) fn answers(&self) -> Result<Answers> {
        let mut query = self
            .db
            .prepare("SELECT request, content, by_arbiter, status, body FROM answers ORDER BY rowid")?;
        let mut answers = Answers::default();
        for row in query.query_map([], |row| row.try_into())? {
            let (request, content, by_arbiter, status, body): (_, _, bool, Option<u16>, Option<Vec<u8>>) =
                row?;
            let answer = status.map(StatusCode::from_u16).transpose()?.zip(body.map(Bytes::from));
            let asker = if by_arbiter { Asker::Arbiter } else { Asker::Player };
            answers.add(Remembered { request, content, asker, answer });
        }
        Ok(answers)
    }

    pub(super) fn save_answer(
        &mut self,
        Remembered { request, content, asker, answer }: &Remembered,
    ) -> Result<()> {
        let (status, body) = answer.as_ref().map(|(status, body)| (status.as_u16(), &body[..])).unzip();
        let by_arbiter = *asker == Asker::Arbiter;
        self.write(|db| {
            db.execute(
                "REPLACE INTO answers VALUES (?, ?, ?, ?, ?)",
                (request, content, by_arbiter, status, body),
            )?;
            let prune = "DELETE FROM answers WHERE rowid IN
                (SELECT rowid FROM answers WHERE by_arbiter = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
            db.execute(prune, (by_arbiter, MOST_ANSWERS)).map(drop)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Never change that file: it stands for what users have.
    #[test]
    fn stored_answers_open_whole() {
        let dir = tempfile::tempdir().unwrap();
        let db = rusqlite::Connection::open(dir.path().join("hall.db")).unwrap();
        db.execute_batch(include_str!("../../../../tests/stores/hall-2.sql")).unwrap();
        let answers = Store::open(dir.path(), std::sync::Arc::default()).unwrap().answers().unwrap();
        let [done, begun] = [1, 3].map(|byte| answers.to(&[byte; 32]).unwrap());
        assert_eq!((done.content, done.answer), ([2; 32], Some((StatusCode::OK, "{}".into()))));
        assert_eq!((begun.content, begun.answer), ([4; 32], None));
    }
}
