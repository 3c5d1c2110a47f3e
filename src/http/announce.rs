//! Announces a clock or a hall that serves beyond loopback, by mDNS.

use std::net::SocketAddr;

use anyhow::Result;
use flagfall_protocol::MDNS_SERVICE;
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

use crate::owner::Handle;

/// Says goodbye when dropped.
pub struct Announcement {
    daemon: ServiceDaemon,
    name: String,
}

/// Announces the clock under its name, and again whenever that changes. Runs until the clock stops.
pub async fn announce_clock(clock: &Handle, address: SocketAddr) {
    let (mut changes, mut announced) = (clock.changes(), None);
    while let Some(panel) = changes.next().await {
        let name = panel.name_on_network();
        if announced.as_ref().is_none_or(|(earlier, _)| earlier != name) {
            drop(announced.take());
            announced = Some((name.to_owned(), announce_or_warn(MDNS_SERVICE, "/api/v1", address, name)));
        }
    }
}

/// As a web page, so that a phone finds it at `flagfall-NAME.local`.
pub fn announce_hall(address: SocketAddr, name: &str) -> Option<Announcement> {
    announce_or_warn("_http._tcp.local.", "/", address, name)
}

fn announce_or_warn(kind: &str, path: &str, address: SocketAddr, name: &str) -> Option<Announcement> {
    announce(kind, path, address, name)
        .inspect_err(|error| tracing::warn!("cannot announce by mDNS: {error:#}"))
        .ok()?
}

/// A host name of our own, because Avahi may already answer for the machine's.
pub fn host_label(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' };
    let label: String = name.chars().take(40).map(plain).collect();
    format!("flagfall-{}", label.trim_matches('-')).trim_end_matches('-').to_owned()
}

/// `None` on loopback. Interfaces that come up later are announced on as they do.
fn announce(kind: &str, path: &str, address: SocketAddr, name: &str) -> Result<Option<Announcement>> {
    let ip = address.ip().to_canonical();
    if ip.is_loopback() {
        return Ok(None);
    }
    let host = format!("{}.local.", host_label(name));
    let text = [("name", name), ("path", path), ("version", env!("CARGO_PKG_VERSION"))];
    let instance = format!("Flagfall {}", &name[..name.floor_char_boundary(50)]);
    let service = ServiceInfo::new(kind, &instance, &host, (), address.port(), &text[..])?.enable_addr_auto();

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
