//! Keeps a device showing the latest face, from a thread of its own: a bus can stall for seconds.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::oneshot;

use super::signals::Signals;
use super::{DisplayWiring, SignalWiring};
use crate::daemon::Handle;
use crate::panel::{Face, Fault};

/// A display that lost power for an instant stays dark until it is set up again, and cannot say so.
const SET_UP_EVERY: Duration = Duration::from_secs(2);

pub(super) trait Device: Send {
    /// Shows `face`; missing digits are blank. With `set_up`, assumes nothing about the device's state.
    fn show(&mut self, face: &Face, set_up: bool) -> Result<()>;
}

pub struct Output {
    device: Box<dyn Device>,
    name: &'static str,
    fault: Fault,
}

impl Output {
    /// Fails unless the displays answer, where they can.
    pub fn displays(wiring: &DisplayWiring) -> Result<Self> {
        Self { device: wiring.open()?, name: "displays", fault: Fault::Display }.blanked()
    }

    pub fn signals(wiring: &SignalWiring) -> Result<Self> {
        Self { device: Box::new(Signals::open(wiring)?), name: "signals", fault: Fault::Signals }.blanked()
    }

    fn blanked(mut self) -> Result<Self> {
        self.device.show(&Face::default(), true)?;
        Ok(self)
    }

    /// Follows the clock until it stops, then blanks the device and closes the channel returned.
    pub fn follow(mut self, clock: Handle) -> Result<oneshot::Receiver<()>> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let (done, blanked) = oneshot::channel();
        thread::Builder::new().name(self.name.into()).spawn(move || {
            runtime.block_on(self.refresh(&clock));
            // The chips would keep their last digits, which look like a live game.
            self.device.show(&Face::default(), false).ok();
            drop(done);
        })?;
        Ok(blanked)
    }

    async fn refresh(&mut self, clock: &Handle) {
        let mut frames = clock.frames();
        let mut set_up_at = Instant::now() + SET_UP_EVERY;
        while !matches!(tokio::time::timeout_at(set_up_at.into(), frames.changed()).await, Ok(Err(_))) {
            let set_up = Instant::now() >= set_up_at;
            let snapshot = frames.borrow_and_update().clone();
            match self.device.show(&snapshot.face, set_up) {
                Ok(()) if set_up && clock.report(self.fault, false) => {
                    tracing::info!("the {} work again", self.name);
                }
                Err(error) if clock.report(self.fault, true) => tracing::error!("{error:#}"),
                _ => {}
            }
            if set_up {
                set_up_at = Instant::now() + SET_UP_EVERY;
            }
        }
    }
}
