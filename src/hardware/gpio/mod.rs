//! The lever and keys on GPIO lines.

mod cdev;
mod line;
mod pi;
mod stamp;

use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use flagfall_engine::Moment;
use flagfall_panel::{Contact, Edge};
use flagfall_serve::time;

pub use self::line::{Line, holder};
use self::stamp::Stamper;
use crate::owner::{Inputs, Wakeup, wait_readable};

/// The chips behind the header of each generation of Raspberry Pi.
pub const PI_LABELS: [&str; 3] = ["pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1"];
/// The most edges that the kernel holds for a line, and so the most that one drain takes for each.
const KERNEL_QUEUE: usize = 1024;
const REOPEN_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// rppal where it can be opened and no chip is named; otherwise gpiocdev.
    #[default]
    Auto,
    Rppal,
    Gpiocdev,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pull {
    Up,
    Down,
    None,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WiredPin {
    /// Its key in the config.
    pub key: String,
    /// A label, a name such as `gpiochip0`, or a path. `None` is a Raspberry Pi's header.
    pub chip: Option<String>,
    pub line: u32,
    pub active_low: bool,
    pub pull: Pull,
}

impl WiredPin {
    fn unusable(&self) -> String {
        format!("cannot use pin {} for {}", self.line, self.key)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputWiring {
    pub backend: Backend,
    pub pins: Vec<WiredPin>,
    /// What each pin is wired to.
    pub contacts: Vec<Contact>,
}

/// An edge as the kernel gives it.
struct RawEdge {
    /// Index into the wiring's pins.
    pin: usize,
    high: bool,
    /// On `CLOCK_MONOTONIC`.
    stamp: Duration,
}

/// What a GPIO library must provide.
trait Lines: Send {
    fn library(&self) -> &'static str;
    fn wait(&mut self, wakeup: &Arc<Wakeup>, timeout: Option<Duration>) -> Result<()>;
    /// Adds every queued edge, in order for each pin.
    fn drain(&mut self, edges: &mut Vec<RawEdge>) -> Result<()>;
    /// Whether each pin is high now.
    fn levels(&self) -> Result<Vec<bool>>;
}

fn open_lines(wiring: &InputWiring) -> Result<Box<dyn Lines>> {
    let header = match wiring.backend {
        Backend::Rppal => Some(pi::Header::open()?),
        Backend::Auto if wiring.pins.iter().all(|pin| pin.chip.is_none()) => pi::Header::open().ok(),
        Backend::Auto | Backend::Gpiocdev => None,
    };
    Ok(match header {
        Some(header) => Box::new(header.inputs(&wiring.pins)?),
        None => Box::new(cdev::Requests::inputs(&wiring.pins)?),
    })
}

pub struct GpioInputs {
    wiring: InputWiring,
    /// `None` after a failure, until the lines can be opened again.
    lines: Option<Box<dyn Lines>>,
    reopen_at: Moment,
    /// Each pin's level according to its latest edge.
    high: Vec<bool>,
    stamper: Stamper,
}

impl GpioInputs {
    pub fn open(wiring: InputWiring) -> Result<Self> {
        let lines = open_lines(&wiring)?;
        let high = lines.levels().context("cannot read the lever and keys")?;
        tracing::info!("reading the lever and keys through {}", lines.library());
        Ok(Self { wiring, lines: Some(lines), reopen_at: Moment::ZERO, high, stamper: Stamper::new() })
    }

    /// Whether each contact is closed.
    pub fn levels(&self) -> Vec<(Contact, bool)> {
        (0..self.high.len()).map(|pin| (self.wiring.contacts[pin], self.is_closed(pin))).collect()
    }

    fn is_closed(&self, pin: usize) -> bool {
        self.high[pin] != self.wiring.pins[pin].active_low
    }

    fn read(&mut self, lines: &mut dyn Lines, edges: &mut Vec<Edge>) -> Result<()> {
        let levels = lines.levels();
        let mut raw = Vec::new();
        let drained = lines.drain(&mut raw);
        let stamps = self.stamper.sample();
        for edge in &raw {
            edges.push(self.record(edge.pin, edge.high, stamps.convert(edge.stamp)));
        }
        // The kernel can merge edges or misread their direction. Where no edge explains a level, the
        // level is right.
        for (pin, high) in levels?.into_iter().enumerate() {
            if high != self.high[pin] && raw.iter().all(|edge| edge.pin != pin) {
                edges.push(self.record(pin, high, time::now()));
            }
        }
        drained
    }

    fn record(&mut self, pin: usize, high: bool, at: Moment) -> Edge {
        self.high[pin] = high;
        Edge { contact: self.wiring.contacts[pin], closed: self.is_closed(pin), at }
    }
}

impl Inputs for GpioInputs {
    fn wait(&mut self, wakeup: &Arc<Wakeup>, timeout: Option<Duration>) {
        let Some(lines) = &mut self.lines else {
            return wait_readable([wakeup.as_fd()], Some(timeout.unwrap_or(REOPEN_EVERY).min(REOPEN_EVERY)));
        };
        if lines.wait(wakeup, timeout).is_err() {
            self.lines = None;
        }
    }

    fn drain(&mut self, edges: &mut Vec<Edge>) -> bool {
        if self.lines.is_none() && time::now() >= self.reopen_at {
            self.reopen_at = time::now() + REOPEN_EVERY;
            self.lines = open_lines(&self.wiring).ok();
        }
        self.lines =
            self.lines.take().and_then(|mut lines| self.read(&mut *lines, edges).is_ok().then_some(lines));
        self.lines.is_some()
    }
}
