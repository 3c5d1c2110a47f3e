//! GPIO on a Raspberry Pi, through rppal. The crate is retired, so no other file may use it.

use std::io::ErrorKind;
use std::os::fd::AsFd;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use flagfall_engine::span::{MILLISECOND, units_up};
use nix::sys::pthread::{pthread_kill, pthread_self};
use nix::sys::signal::Signal;
use rppal::gpio::{self, Gpio, Trigger};

use super::{KERNEL_QUEUE, Lines, Pull, RawEdge, WiredPin};
use crate::owner::{Wakeup, wait_readable};

/// rppal passes its timeout on as a C `int` of milliseconds.
const LONGEST_WAIT: Duration = Duration::from_hours(1);

pub struct Header(Gpio);

impl Header {
    pub fn open() -> Result<Self> {
        Ok(Self(Gpio::new().context("rppal cannot open a Raspberry Pi's GPIO")?))
    }

    pub fn inputs(self, pins: &[WiredPin]) -> Result<PiLines> {
        let pins =
            pins.iter().map(|pin| self.input(pin).with_context(|| pin.unusable())).collect::<Result<_>>()?;
        Ok(PiLines { gpio: self.0, pins, received: Vec::new(), interrupter: None })
    }

    fn input(&self, wired: &WiredPin) -> Result<gpio::InputPin> {
        let pin = self.0.get(wired.line.try_into().context("a Raspberry Pi has no such pin")?)?;
        let mut pin = match wired.pull {
            Pull::Up => pin.into_input_pullup(),
            Pull::Down => pin.into_input_pulldown(),
            Pull::None => pin.into_input(),
        };
        // Not `set_async_interrupt`: its thread dies silently when the process is stopped and continued.
        pin.set_interrupt(Trigger::Both, None)?;
        Ok(pin)
    }
}

pub struct PiLines {
    gpio: Gpio,
    pins: Vec<gpio::InputPin>,
    /// rppal cannot wait for an edge without taking it.
    received: Vec<RawEdge>,
    interrupter: Option<Interrupter>,
}

enum Polled {
    Edge,
    Nothing,
    Interrupted,
}

impl PiLines {
    fn poll(&mut self, timeout: Duration) -> Result<Polled> {
        let pins: Vec<_> = self.pins.iter().collect();
        match self.gpio.poll_interrupts(&pins, false, Some(timeout)) {
            Ok(Some((source, event))) => {
                let pin =
                    pins.iter().position(|&pin| pin == source).context("an edge on a pin not asked for")?;
                self.received.push(RawEdge {
                    pin,
                    high: event.trigger == Trigger::RisingEdge,
                    stamp: event.timestamp,
                });
                Ok(Polled::Edge)
            }
            Ok(None) => Ok(Polled::Nothing),
            Err(gpio::Error::Io(error)) if error.kind() == ErrorKind::Interrupted => Ok(Polled::Interrupted),
            Err(error) => Err(error.into()),
        }
    }
}

impl Lines for PiLines {
    fn library(&self) -> &'static str {
        "rppal"
    }

    fn wait(&mut self, wakeup: &Arc<Wakeup>, timeout: Option<Duration>) -> Result<()> {
        if self.interrupter.is_none() {
            self.interrupter = Some(Interrupter::of_this_thread(wakeup.clone())?);
        }
        // rppal rounds down, which would spin through the last millisecond.
        let millis = units_up(timeout.unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT), MILLISECOND);
        self.poll(Duration::from_millis(millis)).map(drop)
    }

    fn drain(&mut self, edges: &mut Vec<RawEdge>) -> Result<()> {
        let limit = KERNEL_QUEUE * self.pins.len();
        while self.received.len() < limit && !matches!(self.poll(Duration::ZERO)?, Polled::Nothing) {}
        edges.append(&mut self.received);
        Ok(())
    }

    fn levels(&self) -> Result<Vec<bool>> {
        Ok(self.pins.iter().map(gpio::InputPin::is_high).collect())
    }
}

/// rppal hides the file that it waits on, so only a signal can end its wait when the bell rings.
struct Interrupter {
    stop: Arc<Wakeup>,
    thread: Option<JoinHandle<()>>,
}

impl Interrupter {
    /// Must be dropped before this thread ends.
    fn of_this_thread(wakeup: Arc<Wakeup>) -> Result<Self> {
        // A signal interrupts only if it has a handler. Nothing else uses this one.
        static HANDLER: OnceLock<bool> = OnceLock::new();
        let register = || signal_hook::flag::register(Signal::SIGURG as i32, Arc::default()).is_ok();
        anyhow::ensure!(*HANDLER.get_or_init(register), "cannot handle SIGURG");

        let (sleeper, stop) = (pthread_self(), Arc::new(Wakeup::new()?));
        let stopping = stop.clone();
        let thread = thread::Builder::new().name("rppal-waker".into()).spawn(move || {
            loop {
                wait_readable([wakeup.as_fd(), stopping.as_fd()], None);
                if stopping.reset() {
                    return;
                }
                // A signal just before the wait is lost, so it is repeated while the bell still rings.
                pthread_kill(sleeper, Signal::SIGURG).ok();
                thread::sleep(MILLISECOND);
            }
        })?;
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Interrupter {
    fn drop(&mut self) {
        self.stop.wake();
        self.thread.take().map(JoinHandle::join);
    }
}
