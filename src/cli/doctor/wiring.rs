//! `flagfall doctor --wiring`: lights everything, and echoes every contact.

use std::collections::BTreeMap;
use std::io::{Write, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use flagfall_engine::Moment;
use flagfall_engine::span::units_down;
use flagfall_panel::segments::{self, Digit};
use flagfall_panel::{Contact, Edge, Face, Window};
use flagfall_protocol::{BySide, Side};
use flagfall_serve::time;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::config::Hardware;
use crate::hardware::{GpioInputs, Output};
use crate::owner::{Inputs, Wakeup};

/// A contact that has been still for this long has finished bouncing.
const STILL: Duration = Duration::from_millis(40);
const STEP: Duration = Duration::from_millis(400);
const LEGEND: &str =
    "The displays light every segment, then each in turn, then count from 1 across both, left to right.
The left lamp lights before the right, and the buzzer sounds once.
Work the lever and every key. Ctrl-C ends the test.";

/// The edges of one movement.
struct Burst {
    first: Moment,
    last: Edge,
    edges: usize,
}

struct Watched {
    name: String,
    closed: bool,
    burst: Option<Burst>,
    /// `None` until it has moved.
    longest_bounce: Option<Duration>,
}

impl Watched {
    fn take(&mut self, edge: Edge) -> Result<()> {
        self.echo_if_still(edge.at)?;
        let burst = self.burst.get_or_insert(Burst { first: edge.at, last: edge, edges: 0 });
        (burst.last, burst.edges) = (edge, burst.edges + 1);
        Ok(())
    }

    fn echo_if_still(&mut self, now: Moment) -> Result<()> {
        let Some(Burst { first, last, edges }) =
            self.burst.take_if(|burst| now.since(burst.last.at) >= STILL)
        else {
            return Ok(());
        };
        let bounce = last.at.since(first);
        self.longest_bounce = self.longest_bounce.max(Some(bounce));
        let what = match (std::mem::replace(&mut self.closed, last.closed), last.closed) {
            (false, true) => "closed",
            (true, false) => "opened",
            _ => "flickered",
        };
        let plural = if edges == 1 { "" } else { "s" };
        Ok(writeln!(stdout(), "{} {what}: {edges} edge{plural}, bounce {}", self.name, millis(bounce))?)
    }
}

fn millis(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1000.0)
}

pub fn test(hardware: &Hardware, digits: usize) -> Result<()> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let mut inputs = GpioInputs::open(hardware.inputs.clone()).context(
        "the wiring test needs the pins to itself: `sudo systemctl stop flagfall`, and run it with sudo",
    )?;
    let mut outputs = Output::all(hardware.display.as_ref(), hardware.signals.as_ref());
    writeln!(stdout(), "{LEGEND}\n")?;
    let mut contacts = BTreeMap::new();
    for ((contact, closed), pin) in inputs.levels().into_iter().zip(&hardware.inputs.pins) {
        let name = format!("{} (pin {})", pin.key, pin.line);
        writeln!(stdout(), "{name} is {}", if closed { "closed" } else { "open" })?;
        contacts.insert(contact, Watched { name, closed, burst: None, longest_bounce: None });
    }

    let outcome = exercise(&mut inputs, &mut outputs, &mut contacts, digits, &stop);
    for output in &mut outputs {
        output.show(&Face::default(), false).ok();
    }
    outcome?;
    writeln!(stdout())?;
    for Watched { name, longest_bounce, .. } in contacts.values() {
        match longest_bounce {
            Some(bounce) => writeln!(stdout(), "{name}: longest bounce {}", millis(*bounce))?,
            None => writeln!(stdout(), "{name}: never moved")?,
        }
    }
    Ok(())
}

fn exercise(
    inputs: &mut GpioInputs,
    outputs: &mut [Output],
    contacts: &mut BTreeMap<Contact, Watched>,
    digits: usize,
    stop: &AtomicBool,
) -> Result<()> {
    let (wakeup, began) = (Arc::new(Wakeup::new()?), time::now());
    let (mut shown, mut errors, mut edges) = (None, BTreeMap::new(), Vec::new());
    while !stop.load(Ordering::Relaxed) {
        let frame = units_down(time::now().since(began), STEP);
        if shown.replace(frame) != Some(frame) {
            for output in outputs.iter_mut() {
                let error =
                    output.show(&pattern(frame, digits), true).err().map(|error| format!("{error:#}"));
                if errors.insert(output.name, error.clone()).flatten() != error {
                    writeln!(
                        stdout(),
                        "{}",
                        error.unwrap_or_else(|| format!("the {} work again", output.name))
                    )?;
                }
            }
        }
        inputs.wait(&wakeup, Some(STILL / 2));
        let now = time::now();
        anyhow::ensure!(inputs.drain(&mut edges), "the lever and keys can no longer be read");
        for edge in edges.drain(..) {
            contacts.get_mut(&edge.contact).map(|watched| watched.take(edge)).transpose()?;
        }
        contacts.values_mut().try_for_each(|watched| watched.echo_if_still(now))?;
    }
    Ok(())
}

fn pattern(step: u64, width: usize) -> Face {
    let place = step % 20;
    let windows = BySide::from_fn(|side| {
        let all = |segments, colon| {
            (0..width).map(|index| Digit { segments, colon: colon && index == 1 }).collect()
        };
        let count: String =
            (1..=width).map(|digit| ((digit + side as usize * width) % 10).to_string()).collect();
        let digits = match place {
            0..5 => all(0xff, true),
            5..13 => all(1 << (place - 5), false),
            13 => all(0, true),
            _ => segments::digits(&count, width),
        };
        let lamp = place < 5 || if side == Side::Left { (14..17).contains(&place) } else { place >= 17 };
        Window { digits, lamp, ..Window::default() }
    });
    Face { windows, buzzer: step == 0 }
}
