//! Keeps one adapter doing what the panel says: serving, advertising, pairing, or nothing.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use bluer::{Adapter, Session};

use flagfall_panel::{HardwareReport, Panel};
use flagfall_protocol::Fault;

use tokio::time::sleep;

use super::advertiser::Advertiser;
use super::pairing::{self, PairingWindow};
use super::{RETRY_AFTER, Service, full_name, gatt};

/// Asking bluetoothd costs wake-ups, so a running game's refreshes do it only every other time.
const CHECK_AFTER: Duration = Duration::from_millis(1500);
/// Each refresh restarts advertising, which must be left time to send something.
const LEAST_BETWEEN_REFRESHES: Duration = Duration::from_millis(100);
/// A refresh keeps bluetoothd busy, so the notification of a change goes first.
const AFTER_NOTIFYING: Duration = Duration::from_millis(10);

impl Service {
    /// Returns when the radios are switched, and fails if BlueZ refuses the service.
    pub(super) async fn run_adapter(
        &mut self,
        session: &Session,
        adapter: &Adapter,
        advertiser: &Advertiser,
    ) -> Result<()> {
        // They come with every change, and every second of a running game.
        let mut checkpoints = self.clock.checkpoints();
        let on = self.clock.current().radios_are_on();
        let address = adapter.address().await?;

        self.clock.tell(HardwareReport::Address(address.0));
        let application = gatt::application(&self.clock, &self.commands, adapter, address);
        let _application = if on { Some(adapter.serve_gatt_application(application).await?) } else { None };
        let mut window = PairingWindow::default();
        let (mut announced, mut checked) = (false, None::<(u64, Instant)>);
        loop {
            checkpoints.mark_unchanged();
            let panel = self.clock.current();
            if panel.radios_are_on() != on {
                return Ok(());
            }
            let name = full_name(panel.name(), address);
            let outcome = async {
                if !on {
                    return self.fall_silent(adapter).await;
                }
                if checked
                    .is_none_or(|(revision, at)| revision != panel.revision() || at.elapsed() >= CHECK_AFTER)
                {
                    self.power_on(adapter).await?;
                    self.clear_bonds_if_asked(adapter, &panel).await?;
                    window.set(panel.is_pairing(), session, adapter, &self.clock).await?;
                    checked = Some((panel.revision(), Instant::now()));
                }
                // Last, and from the state at this instant. It also revives advertising that has silently stopped.
                advertiser.show(adapter.name(), &name, self.clock.current().advertisement().encode()).await
            };
            match outcome.await {
                Ok(())
                    if self.clock.report(Fault::Bluetooth, false)
                        | !std::mem::replace(&mut announced, true)
                        && on =>
                {
                    tracing::info!("on Bluetooth as {name:?} ({}, {address})", adapter.name());
                }
                Ok(()) => {}
                Err(why) => self.unavailable(&why),
            }
            let refreshed = Instant::now();
            tokio::select! {
                Ok(()) = checkpoints.changed() => {}
                () = sleep(RETRY_AFTER) => {}
            }
            let has_changed = checkpoints.borrow().panel.revision() != panel.revision();
            let head_start = if has_changed { AFTER_NOTIFYING } else { Duration::ZERO };
            let pause = LEAST_BETWEEN_REFRESHES.saturating_sub(refreshed.elapsed()).max(head_start);
            if !pause.is_zero() {
                sleep(pause).await;
            }
        }
    }

    async fn power_on(&self, adapter: &Adapter) -> Result<()> {
        if adapter.is_powered().await.context("bluetoothd is not running")? {
            return Ok(());
        }
        // A simulated clock is a guest on somebody's computer.
        if self.clock.is_simulated() {
            bail!("{} is switched off", adapter.name());
        }
        adapter.set_powered(true).await.context("cannot switch the adapter on (is it blocked by rfkill?)")
    }

    /// Switching the adapter off ends every link. A simulated clock may end only those of its own clients.
    async fn fall_silent(&self, adapter: &Adapter) -> Result<()> {
        if self.clock.is_simulated() {
            return pairing::disconnect_clients(adapter).await;
        }
        if adapter.is_powered().await? {
            adapter.set_powered(false).await?;
        }
        Ok(())
    }

    async fn clear_bonds_if_asked(&mut self, adapter: &Adapter, panel: &Panel) -> Result<()> {
        if self.forgotten != panel.forget_requests() {
            tracing::info!("forgot {} paired clients", pairing::forget_clients(adapter).await?);
            self.forgotten = panel.forget_requests();
        }
        Ok(())
    }
}
