//! Who may write: only a device that has paired by the passkey on the clock's own segments.
//!
//! Such a device is given an alias, which BlueZ stores with its bond. That tells it from the keyboards and
//! phones that the same computer may be paired with, which may not write and are never forgotten.

use std::time::Duration;

use anyhow::Result;
use bluer::agent::{Agent, AgentHandle, DisplayPasskey, ReqError, ReqResult};
use bluer::{Adapter, Address, Device, Session};
use flagfall_panel::HardwareReport;
use futures_util::FutureExt;

use crate::owner::Handle;

const CLIENT_ALIAS: &str = "Flagfall's client";
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// Opens and closes an adapter to pairing.
///
/// The kernel fixes how a link may pair when the link is made. So a wired clock keeps its agent at all times, for
/// the tablet that was watching before the window opened. A simulated clock must not take over its computer's
/// pairing dialogs, so it has an agent only for the window, and makes such a tablet connect again.
#[derive(Default)]
pub struct PairingWindow {
    agent: Option<AgentHandle>,
    /// How a simulated clock found its computer.
    was_pairable: bool,
}

impl PairingWindow {
    pub async fn set(
        &mut self,
        open: bool,
        session: &Session,
        adapter: &Adapter,
        clock: &Handle,
    ) -> Result<()> {
        if clock.is_simulated() && !open {
            if self.agent.take().is_some() {
                adapter.set_pairable(self.was_pairable).await?;
            }
            return Ok(());
        }
        if self.agent.is_none() {
            self.was_pairable = adapter.is_pairable().await?;
            self.agent = Some(session.register_agent(agent(adapter.clone(), clock.clone())).await?);
            if clock.is_simulated() {
                disconnect_unpaired(adapter).await?;
            }
        }
        if adapter.is_pairable().await? != open {
            adapter.set_pairable(open).await?;
        }
        Ok(())
    }
}

/// It can only display, so "just works" pairing finds nobody to approve it.
fn agent(adapter: Adapter, clock: Handle) -> Agent {
    let display = move |request| show_passkey(adapter.clone(), clock.clone(), request).boxed();
    Agent { request_default: true, display_passkey: Some(Box::new(display)), ..Agent::default() }
}

async fn disconnect_unpaired(adapter: &Adapter) -> Result<()> {
    for address in adapter.device_addresses().await? {
        let device = adapter.device(address)?;
        if device.is_connected().await.unwrap_or(false) && !device.is_paired().await.unwrap_or(true) {
            device.disconnect().await.ok();
        }
    }
    Ok(())
}

async fn show_passkey(adapter: Adapter, clock: Handle, request: DisplayPasskey) -> ReqResult<()> {
    if request.adapter != adapter.name() || !clock.current().is_pairing() {
        return Err(ReqError::Rejected);
    }
    let device = adapter.device(request.device).map_err(|_| ReqError::Rejected)?;
    clock.tell(HardwareReport::Passkey(request.passkey));
    // If it has a bond already there is no telling whether this pairing succeeds, so its rights stay as they are.
    if device.is_paired().await.unwrap_or(true) {
        return Ok(());
    }
    // Ahead of time, as a client writes the instant that it has paired.
    device.set_alias(CLIENT_ALIAS.to_owned()).await.map_err(|_| ReqError::Rejected)?;
    tokio::spawn(async move {
        loop {
            let may_yet_pair = clock.current().is_pairing() && device.is_connected().await.unwrap_or(false);
            if device.is_paired().await.unwrap_or(false) {
                tracing::info!("paired with {}", device.address());
                return clock.tell(HardwareReport::Paired);
            } else if !may_yet_pair {
                device.set_alias(String::new()).await.ok();
                return;
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    });
    Ok(())
}

/// With no alias BlueZ gives the device's own name, which the device may have chosen to match.
async fn has_alias(device: &Device) -> bool {
    device.alias().await.is_ok_and(|alias| alias == CLIENT_ALIAS)
        && device.name().await.is_ok_and(|name| name.as_deref() != Some(CLIENT_ALIAS))
}

pub async fn is_client(adapter: &Adapter, address: Address) -> bool {
    let Ok(device) = adapter.device(address) else { return false };
    has_alias(&device).await && device.is_paired().await.unwrap_or(false)
}

async fn clients(adapter: &Adapter) -> Result<Vec<Device>> {
    let mut clients = Vec::new();
    for address in adapter.device_addresses().await? {
        let device = adapter.device(address)?;
        if has_alias(&device).await {
            clients.push(device);
        }
    }
    Ok(clients)
}

/// Returns how many there were.
pub async fn forget_clients(adapter: &Adapter) -> Result<usize> {
    let clients = clients(adapter).await?;
    for client in &clients {
        adapter.remove_device(client.address()).await?;
    }
    Ok(clients.len())
}

pub async fn disconnect_clients(adapter: &Adapter) -> Result<()> {
    for client in clients(adapter).await? {
        if client.is_connected().await? {
            client.disconnect().await?;
        }
    }
    Ok(())
}
