use std::fs;
use std::net::{IpAddr, SocketAddr, SocketAddrV4};
use std::time::Duration;

use flagfall_panel::HardwareReport;
use nix::net::if_::InterfaceFlags;

use crate::owner::Handle;

const LOOK_EVERY: Duration = Duration::from_secs(1);

pub fn host_name() -> String {
    let host = nix::unistd::gethostname().unwrap_or_default();
    host.to_string_lossy().split('.').next().unwrap_or_default().to_owned()
}

/// That of the first network device that has one of its own.
pub fn hardware_address() -> Option<String> {
    let address = |interface: fs::DirEntry| {
        let read = |file| fs::read_to_string(interface.path().join(file)).ok();
        let is_permanent =
            interface.path().join("device").exists() && read("addr_assign_type")?.trim() == "0";
        Some((interface.file_name(), read("address").filter(|_| is_permanent)?))
    };
    fs::read_dir("/sys/class/net").ok()?.flatten().filter_map(address).min().map(|(_, address)| address)
}

/// Tells the panel where its page can be reached, whenever the keys ask. Runs until the clock stops.
pub async fn report_address(clock: Handle, listen: SocketAddr) {
    let (mut changes, mut reported) = (clock.changes(), None);
    while changes.next().await.is_some() {
        while clock.current().is_showing_address() {
            let address = reachable_at(listen);
            if std::mem::replace(&mut reported, address) != address {
                clock.tell(HardwareReport::NetworkAddress(address));
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

/// Only an IPv4 address can be read from the digits and typed in.
fn reachable_at(listen: SocketAddr) -> Option<SocketAddrV4> {
    let is_served = |ip| listen.ip().is_unspecified() || listen.ip().to_canonical() == IpAddr::V4(ip);
    let connected =
        nix::ifaddrs::getifaddrs().ok()?.filter(|found| found.flags.contains(InterfaceFlags::IFF_RUNNING));
    let mut addresses = connected.filter_map(|found| Some(found.address?.as_sockaddr_in()?.ip()));
    addresses.find(|&ip| !ip.is_loopback() && is_served(ip)).map(|ip| SocketAddrV4::new(ip, listen.port()))
}
