//! Keeps the games and the panel's memory in SQLite, from a thread of its own.

mod answers;
mod archive;
mod checkpointer;
mod files;
mod read;
mod recovering;
mod schema;
mod write;

#[cfg(test)]
mod tests;

use std::io;
use std::path::PathBuf;

pub use archive::Archive;
pub use checkpointer::Checkpointer;
pub use read::Reader;
use rusqlite::ErrorCode;

pub const FILE_NAME: &str = "games.db";
pub const DEFAULT_LIMIT_MIB: u32 = 256;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("another clock is using {}; give this one its own --state-dir", .0.display())]
    InUse(PathBuf),
    #[error("it was written by a newer flagfall (format {0}; this one reads {ours}), and is left untouched", ours = schema::VERSION)]
    Newer(i32),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, SqlInputError, Utf8Error,
        };
        // Our statements fit our schema, so a table, column or type that is not as expected is damage too.
        let misshapen = matches!(
            error,
            FromSqlConversionFailure(..)
                | IntegralValueOutOfRange(..)
                | InvalidColumnType(..)
                | SqlInputError { .. }
                | Utf8Error(..)
        );
        match error.sqlite_error_code() {
            Some(
                ErrorCode::DatabaseCorrupt
                | ErrorCode::NotADatabase
                | ErrorCode::ConstraintViolation
                | ErrorCode::Unknown,
            ) => Self::Damaged(error.to_string()),
            _ if misshapen => Self::Damaged(error.to_string()),
            _ => Self::Sqlite(error),
        }
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;
