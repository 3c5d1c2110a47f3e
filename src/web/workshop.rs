//! Where replies that may be large or slow are made: a few at a time, and off the server's thread.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::failure::Failure;
use super::server::PATIENCE;

/// A reply up to this size goes straight into the kernel's buffers.
const SMALL: usize = 64 * 1024;

/// With benches for the network and for this machine, so that neither can hold the other up.
#[derive(Clone)]
pub struct Workshop([Arc<Semaphore>; 2]);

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
        Self([(); 2].map(|()| Arc::new(Semaphore::new(benches))))
    }

    pub async fn bench(&self, peer: SocketAddr) -> Result<OwnedSemaphorePermit, Failure> {
        tokio::time::timeout(PATIENCE, self.0[usize::from(peer.ip().is_loopback())].clone().acquire_owned())
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or(Failure::Busy)
    }

    pub async fn make(
        &self,
        peer: SocketAddr,
        work: impl FnOnce() -> Result<String, Failure> + Send + 'static,
    ) -> Result<Bytes, Failure> {
        let bench = self.bench(peer).await?;
        let reply = tokio::task::spawn_blocking(move || {
            work().map(|text| Reply { _bench: (text.len() > SMALL).then_some(bench), text })
        });
        Ok(Bytes::from_owner(reply.await.map_err(anyhow::Error::from)??))
    }
}
