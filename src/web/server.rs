//! Accepts connections, within limits that keep any client from using the clock up.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::middleware::map_response;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::socket::{setsockopt, sockopt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};

use super::failure::with_reason;
use crate::shared::Shared;

/// Counted separately for this machine and for the network, so that neither can lock the other out.
const MOST_CONNECTIONS: usize = 1024;
const MOST_FROM_ONE_ADDRESS: usize = 64;
/// Files that connections may never take from the store, the displays and Bluetooth.
const SPARE_FILES: u64 = 128;
/// With room for a hall's own connections to its clocks.
const WANTED_FILES: u64 = 16 * 1024;
const LONGEST_HEAD: usize = 16 * 1024;
const SEND_BUFFER: usize = 64 * 1024;
/// For a request to arrive, and for anything sent to be taken.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// Reads where to listen.
pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse()
        .map_err(|_| "give an IP address and a port, such as 127.0.0.1:8064, or 0.0.0.0:8064 for the network")
}

/// Serves until dropped.
pub async fn serve(listener: TcpListener, routes: Router) {
    let routes = routes.layer(map_response(with_reason));
    let seats = Arc::new(Seats { most: most_connections(), taken: Shared::default() });
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let peer = SocketAddr::new(peer.ip().to_canonical(), peer.port());
        let Some(seat) = seats.take(peer.ip()) else { continue };
        tune(&stream).ok();
        let routes = TowerToHyperService::new(routes.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_buf_size(LONGEST_HEAD)
            .serve_connection(TokioIo::new(Seated { stream, _seat: seat }), service);
        tokio::spawn(connection.with_upgrades());
    }
}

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

fn tune(stream: &TcpStream) -> nix::Result<()> {
    // Without this, a state sent just after another would wait for the first to be acknowledged.
    setsockopt(stream, sockopt::TcpNoDelay, &true)?;
    setsockopt(stream, sockopt::SndBuf, &SEND_BUFFER)?;
    // The kernel drops a client that has stopped reading, or has gone without a word.
    setsockopt(stream, sockopt::TcpUserTimeout, &u32::try_from(PATIENCE.as_millis()).unwrap_or(u32::MAX))?;
    setsockopt(stream, sockopt::TcpKeepIdle, &30)?;
    setsockopt(stream, sockopt::TcpKeepInterval, &5)?;
    setsockopt(stream, sockopt::KeepAlive, &true)
}

struct Seats {
    most: usize,
    taken: Shared<HashMap<IpAddr, usize>>,
}

impl Seats {
    fn take(self: &Arc<Self>, address: IpAddr) -> Option<Seat> {
        let mut taken = self.taken.lock();
        let alike = taken.iter().filter(|(other, _)| other.is_loopback() == address.is_loopback());
        let own = taken.get(&address).copied().unwrap_or(0);
        if alike.map(|(_, count)| count).sum::<usize>() >= self.most
            || !address.is_loopback() && own >= MOST_FROM_ONE_ADDRESS
        {
            return None;
        }
        taken.insert(address, own + 1);
        Some(Seat { seats: self.clone(), address })
    }
}

struct Seat {
    seats: Arc<Seats>,
    address: IpAddr,
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut taken = self.seats.taken.lock();
        if let Some(count @ 2..) = taken.remove(&self.address) {
            taken.insert(self.address, count - 1);
        }
    }
}

/// A stream that keeps its seat when it becomes a WebSocket.
struct Seated {
    stream: TcpStream,
    _seat: Seat,
}

impl AsyncRead for Seated {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Seated {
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
    fn the_network_cannot_take_this_machines_seats() {
        let seats = Arc::new(Seats { most: 100, taken: Shared::default() });
        let fill =
            |address: &str| std::iter::from_fn(|| seats.take(address.parse().unwrap())).collect::<Vec<_>>();
        let held = ["192.0.2.1", "192.0.2.2", "192.0.2.3", "127.0.0.1", "::1"].map(fill);
        assert_eq!(held.each_ref().map(Vec::len), [64, 36, 0, 100, 0]);
        drop(held);
        assert!(seats.taken.lock().is_empty());
    }
}
