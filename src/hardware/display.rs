//! Keeps the displays showing the latest face, from a thread of their own: a bus can stall for seconds.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::oneshot;

use super::ht16k33::Backpacks;
use crate::daemon::Handle;
use crate::panel::{BySide, Face, Fault};

/// A display that lost power for an instant stays dark until it is set up again, and cannot say so.
const SET_UP_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisplayWiring {
    pub bus: PathBuf,
    pub addresses: BySide<u16>,
    pub brightness: u8,
}

pub(super) trait Screen: Send {
    /// Shows `face`; missing digits are blank. With `set_up`, assumes nothing about the chips' state.
    fn show(&mut self, face: &Face, set_up: bool) -> Result<()>;
}

pub struct Displays(Box<dyn Screen>);

impl Displays {
    /// Fails unless the displays answer.
    pub fn open(wiring: &DisplayWiring) -> Result<Self> {
        let mut screen = Backpacks::open(&wiring.bus, wiring.addresses, wiring.brightness)?;
        screen.show(&Face::default(), true)?;
        Ok(Self(Box::new(screen)))
    }

    /// Follows the clock until it stops, then blanks the displays and closes the channel returned.
    pub fn follow(mut self, clock: Handle) -> Result<oneshot::Receiver<()>> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let (done, blanked) = oneshot::channel();
        thread::Builder::new().name("display".into()).spawn(move || {
            runtime.block_on(self.refresh(&clock));
            // The chips would keep their last digits, which look like a live game.
            self.0.show(&Face::default(), false).ok();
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
            match self.0.show(&snapshot.face, set_up) {
                Ok(()) if set_up && clock.report(Fault::Display, false) => {
                    tracing::info!("the displays answer again");
                }
                Err(error) if clock.report(Fault::Display, true) => tracing::error!("{error:#}"),
                _ => {}
            }
            if set_up {
                set_up_at = Instant::now() + SET_UP_EVERY;
            }
        }
    }
}
