//! Tells systemd how the service is doing. The usual crates block when systemd is slow, and the owner must not.

use std::env;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::sync::Arc;
use std::time::Duration;

/// Does nothing where there is no systemd.
#[derive(Clone, Debug, Default)]
pub struct Systemd {
    socket: Option<Arc<(UnixDatagram, SocketAddr)>>,
    watchdog: Option<Duration>,
}

impl Systemd {
    pub fn from_environment() -> Self {
        let socket = || {
            let address = match env::var("NOTIFY_SOCKET").ok()? {
                name if name.starts_with('@') => SocketAddr::from_abstract_name(&name[1..]),
                path => SocketAddr::from_pathname(path),
            };
            let socket = UnixDatagram::unbound().ok()?;
            socket.set_nonblocking(true).ok()?;
            Some(Arc::new((socket, address.ok()?)))
        };
        let watchdog = env::var("WATCHDOG_USEC").ok().and_then(|micros| micros.parse().ok());
        Self { socket: socket(), watchdog: watchdog.filter(|&micros| micros > 0).map(Duration::from_micros) }
    }

    pub fn is_present(&self) -> bool {
        self.socket.is_some()
    }

    /// Returns whether the message went out, or had nowhere to go.
    pub fn tell(&self, message: &str) -> bool {
        let outcome =
            self.socket.as_deref().map(|(socket, address)| socket.send_to_addr(message.as_bytes(), address));
        !matches!(outcome, Some(Err(error)) if error.kind() == std::io::ErrorKind::WouldBlock)
    }

    /// The longest wait between feeds. One message may be lost, and the service's 3 s give a little over a second.
    pub(super) fn feeding_interval(&self) -> Option<Duration> {
        self.watchdog.map(|timeout| timeout * 2 / 5)
    }
}
