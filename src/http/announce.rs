//! Announces a clock that serves beyond loopback, by mDNS.

use std::net::SocketAddr;

use anyhow::Result;
use flagfall_protocol::MDNS_SERVICE;
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

/// Says goodbye when dropped.
pub struct Announcement {
    daemon: ServiceDaemon,
    name: String,
}

/// `None` for a clock on loopback. Interfaces that come up later are announced on as they do.
pub fn announce(address: SocketAddr, name: &str) -> Result<Option<Announcement>> {
    let ip = address.ip().to_canonical();
    if ip.is_loopback() {
        return Ok(None);
    }
    // A host name of our own, because Avahi may already answer for the machine's.
    let label: String = name
        .chars()
        .take(40)
        .map(|letter| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' })
        .collect();
    let host = format!("flagfall-{}.local.", label.trim_matches('-')).replace("-.", ".");
    let text = [("name", name), ("path", "/api/v1"), ("version", env!("CARGO_PKG_VERSION"))];
    let instance = format!("Flagfall {}", &name[..name.floor_char_boundary(50)]);
    let service =
        ServiceInfo::new(MDNS_SERVICE, &instance, &host, (), address.port(), &text[..])?.enable_addr_auto();

    let daemon = ServiceDaemon::new()?;
    if !ip.is_unspecified() {
        daemon.disable_interface(IfKind::All)?;
        daemon.enable_interface(ip)?;
    } else if ip.is_ipv4() {
        daemon.disable_interface(IfKind::IPv6)?;
    }
    let name = service.get_fullname().to_owned();
    daemon.register(service)?;
    Ok(Some(Announcement { daemon, name }))
}

impl Drop for Announcement {
    fn drop(&mut self) {
        if let Ok(done) = self.daemon.unregister(&self.name) {
            done.recv_timeout(std::time::Duration::from_millis(200)).ok();
        }
        self.daemon.shutdown().ok();
    }
}
