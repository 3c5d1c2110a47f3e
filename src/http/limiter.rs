//! Makes replies that may be large or slow: a few at a time, and off the server's thread.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Bytes;
use flagfall_serve::http::{ApiError, PATIENCE};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// A reply up to this size goes straight into the kernel's buffers.
const SMALL: usize = 64 * 1024;

/// With permits for the network and for this machine, so that neither can hold the other up.
#[derive(Clone)]
pub struct BlockingLimiter([Arc<Semaphore>; 2]);

/// A large reply keeps its permit until it has been sent, so that clients who never read cannot pile them up.
struct Reply {
    text: String,
    _permit: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for Reply {
    fn as_ref(&self) -> &[u8] {
        self.text.as_bytes()
    }
}

impl BlockingLimiter {
    pub fn new(permits: usize) -> Self {
        Self([(); 2].map(|()| Arc::new(Semaphore::new(permits))))
    }

    pub async fn permit(&self, peer: SocketAddr) -> Result<OwnedSemaphorePermit, ApiError> {
        tokio::time::timeout(PATIENCE, self.0[usize::from(peer.ip().is_loopback())].clone().acquire_owned())
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or(ApiError::Busy)
    }

    pub async fn make(
        &self,
        peer: SocketAddr,
        work: impl FnOnce() -> Result<String, ApiError> + Send + 'static,
    ) -> Result<Bytes, ApiError> {
        let permit = self.permit(peer).await?;
        let reply = tokio::task::spawn_blocking(move || {
            work().map(|text| Reply { _permit: (text.len() > SMALL).then_some(permit), text })
        });
        Ok(Bytes::from_owner(reply.await.map_err(anyhow::Error::from)??))
    }
}
