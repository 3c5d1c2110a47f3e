//! Where replies that may be large or slow are made: a few at a time, and off the server's thread.

use std::sync::Arc;

use axum::body::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::failure::Failure;
use super::server::PATIENCE;

/// A reply up to this size goes straight into the kernel's buffers.
const SMALL: usize = 64 * 1024;

#[derive(Clone)]
pub struct Workshop(Arc<Semaphore>);

/// A large reply keeps its bench until it has been sent, so that clients who never read cannot pile them up.
struct Reply {
    text: String,
    _bench: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for Reply {
    fn as_ref(&self) -> &[u8] {
        self.text.as_bytes()
    }
}

impl Workshop {
    pub fn new(benches: usize) -> Self {
        Self(Arc::new(Semaphore::new(benches)))
    }

    pub async fn bench(&self) -> Result<OwnedSemaphorePermit, Failure> {
        tokio::time::timeout(PATIENCE, self.0.clone().acquire_owned())
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or(Failure::Busy)
    }

    pub async fn make(
        &self,
        work: impl FnOnce() -> Result<String, Failure> + Send + 'static,
    ) -> Result<Bytes, Failure> {
        let bench = self.bench().await?;
        let reply = tokio::task::spawn_blocking(move || {
            work().map(|text| Reply { _bench: (text.len() > SMALL).then_some(bench), text })
        });
        Ok(Bytes::from_owner(reply.await.map_err(anyhow::Error::from)??))
    }
}
