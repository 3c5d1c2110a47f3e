//! Counts connections, so that no client can use the server up.

use std::collections::HashMap;
use std::io;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use crate::Shared;

/// Counted separately for this machine and for the network, so that neither can lock the other out.
const MOST_CONNECTIONS: usize = 1024;
const MOST_FROM_ONE_ADDRESS: usize = 64;
/// Files that connections may never take from the store, the displays and Bluetooth.
const SPARE_FILES: u64 = 128;
/// With room for a hall's own connections to its clocks.
const WANTED_FILES: u64 = 16 * 1024;

/// Returns how many files may now be open.
pub fn raise_file_limit() -> u64 {
    let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) else { return WANTED_FILES };
    let raised = hard.min(WANTED_FILES).max(soft);
    setrlimit(Resource::RLIMIT_NOFILE, raised, hard).map_or(soft, |()| raised)
}

fn most_connections() -> usize {
    let files = raise_file_limit();
    // There may be two listeners, each with this machine's share and the network's.
    usize::try_from(files.saturating_sub(SPARE_FILES) / 4).unwrap_or(usize::MAX).clamp(1, MOST_CONNECTIONS)
}

pub struct ConnectionLimit {
    most: usize,
    taken: Shared<HashMap<IpAddr, usize>>,
}

impl ConnectionLimit {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { most: most_connections(), taken: Shared::default() })
    }

    /// `None` if that address, or all of its kind, have too many already.
    pub fn admit(self: &Arc<Self>, address: IpAddr, stream: TcpStream) -> Option<CountedStream> {
        Some(CountedStream { stream, _slot: self.take(address)? })
    }

    fn take(self: &Arc<Self>, address: IpAddr) -> Option<Slot> {
        let mut taken = self.taken.lock();
        let alike = taken.iter().filter(|(other, _)| other.is_loopback() == address.is_loopback());
        let own = taken.get(&address).copied().unwrap_or(0);
        if alike.map(|(_, count)| count).sum::<usize>() >= self.most
            || !address.is_loopback() && own >= MOST_FROM_ONE_ADDRESS
        {
            return None;
        }
        taken.insert(address, own + 1);
        Some(Slot { limit: self.clone(), address })
    }
}

struct Slot {
    limit: Arc<ConnectionLimit>,
    address: IpAddr,
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut taken = self.limit.taken.lock();
        if let Some(count @ 2..) = taken.remove(&self.address) {
            taken.insert(self.address, count - 1);
        }
    }
}

/// A stream that is still counted when it becomes a WebSocket.
pub struct CountedStream {
    stream: TcpStream,
    _slot: Slot,
}

impl AsyncRead for CountedStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for CountedStream {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    // With this, hyper sends a large body from where it is, and keeps no copy.
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        parts: &[io::IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(context, parts)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_network_cannot_take_this_machines_share() {
        let limit = Arc::new(ConnectionLimit { most: 100, taken: Shared::default() });
        let fill =
            |address: &str| std::iter::from_fn(|| limit.take(address.parse().unwrap())).collect::<Vec<_>>();
        let held = ["192.0.2.1", "192.0.2.2", "192.0.2.3", "127.0.0.1", "::1"].map(fill);
        assert_eq!(held.each_ref().map(Vec::len), [64, 36, 0, 100, 0]);
        drop(held);
        assert!(limit.taken.lock().is_empty());
    }
}
