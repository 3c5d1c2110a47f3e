//! Keeps a device showing the latest face, from a thread of its own: a bus can stall for seconds.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use flagfall_panel::Face;
use flagfall_protocol::Fault;
use flagfall_serve::Tasks;

use super::device::Device;
use super::display::DisplayWiring;
use super::signals::{SignalWiring, Signals};
use crate::owner::Handle;
use crate::program::block_on_without_io;

/// A display that lost power for an instant stays dark until it is set up again, and cannot say so.
const SET_UP_EVERY: Duration = Duration::from_secs(2);

/// A frame that comes this near to it does the setting up, which saves a wake-up.
const SET_UP_EARLY: Duration = Duration::from_millis(500);

pub struct Output {
    open: Box<dyn Fn() -> Result<Box<dyn Device>> + Send>,
    device: Option<Box<dyn Device>>,
    pub name: &'static str,
    fault: Fault,
}

impl Output {
    /// Nothing is opened until it is first shown on.
    pub fn all(displays: Option<&DisplayWiring>, signals: Option<&SignalWiring>) -> Vec<Self> {
        let displays = displays.cloned().map(|wiring| Self {
            open: Box::new(move || wiring.open()),
            device: None,
            name: "displays",
            fault: Fault::Display,
        });
        let signals = signals.cloned().map(|wiring| Self {
            open: Box::new(move || Ok(Box::new(Signals::open(&wiring)?))),
            device: None,
            name: "signals",
            fault: Fault::Signals,
        });
        displays.into_iter().chain(signals).collect()
    }

    /// Fails unless the device answers, where it can. With `set_up`, assumes nothing about its state.
    pub fn show(&mut self, face: &Face, set_up: bool) -> Result<()> {
        match &mut self.device {
            Some(device) => device.show(face, set_up),
            None => self.device.insert((self.open)()?).show(face, true),
        }
    }

    /// Follows the clock until it stops, and then blanks the device.
    pub fn follow(mut self, clock: Handle, tasks: &Tasks) -> Result<()> {
        let running = tasks.guard();
        thread::Builder::new().name(self.name.into()).spawn(move || {
            block_on_without_io(self.refresh(&clock));
            // The chips would keep their last digits, which look like a live game.
            self.show(&Face::default(), false).ok();
            drop(running);
        })?;
        Ok(())
    }

    async fn refresh(&mut self, clock: &Handle) {
        let mut frames = clock.frames();
        let next_set_up = || Instant::now() + SET_UP_EVERY + SET_UP_EARLY / 2;
        let mut set_up_at = next_set_up();
        while !matches!(tokio::time::timeout_at(set_up_at.into(), frames.changed()).await, Ok(Err(_))) {
            let set_up = Instant::now() + SET_UP_EARLY >= set_up_at;
            let snapshot = frames.borrow_and_update().clone();
            match self.show(&snapshot.face, set_up) {
                Ok(()) if set_up && clock.report(self.fault, false) => {
                    tracing::info!("the {} work again", self.name);
                }
                Err(error) if clock.report(self.fault, true) => tracing::error!("{error:#}"),
                _ => {}
            }
            if set_up {
                set_up_at = next_set_up();
            }
        }
    }
}
