//! GPIO on any Linux board, through gpiocdev and the kernel's character devices.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use gpiocdev::line::{Bias, EdgeDetection, EdgeKind, Value};
use gpiocdev::{Chip, Request};

use super::{InputPin, KERNEL_QUEUE, Lines, Pull, RawEdge};
use crate::daemon::{Bell, wait_readable};

/// The chips behind the header of each generation of Raspberry Pi.
const PI_LABELS: [&str; 3] = ["pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1"];
const EDGES_PER_READ: usize = 16;

/// One request for each pin, so that a chattering line cannot crowd another's edges out of the queue.
pub struct Requests(Vec<Request>);

impl Requests {
    pub fn inputs(pins: &[InputPin]) -> Result<Self> {
        pins.iter().map(|pin| input(pin).with_context(|| pin.describe())).collect::<Result<_>>().map(Self)
    }
}

fn input(pin: &InputPin) -> Result<Request> {
    let chip = free_line(pin.chip.as_deref(), pin.line)?;
    let bias = match pin.pull {
        Pull::Up => Bias::PullUp,
        Pull::Down => Bias::PullDown,
        Pull::None => Bias::Disabled,
    };
    // The kernel's own debouncing stays off: it would make every timestamp late.
    Ok(Request::builder()
        .on_chip(chip)
        .with_consumer("flagfall")
        .with_kernel_event_buffer_size(KERNEL_QUEUE.try_into()?)
        .with_line(pin.line)
        .as_input()
        .with_bias(bias)
        .with_edge_detection(EdgeDetection::BothEdges)
        .request()?)
}

/// Finds the chip, and explains what the kernel would only call invalid or busy.
fn free_line(chip: Option<&str>, line: u32) -> Result<PathBuf> {
    let chip = find_chip(chip)?;
    let info = chip.info()?;
    if line >= info.num_lines {
        bail!("{} has only lines 0 to {}", info.label, info.num_lines.saturating_sub(1));
    }
    let line = chip.line_info(line)?;
    if line.used {
        bail!("it is busy: {:?} holds it", line.consumer);
    }
    Ok(chip.path().to_owned())
}

/// Chips are numbered in the order in which they appear, so a label is the safer way to name one.
fn find_chip(wanted: Option<&str>) -> Result<Chip> {
    let mut found = Vec::new();
    for path in gpiocdev::chip::chips()? {
        match Chip::from_path(&path).and_then(|chip| Ok((chip.info()?, chip))) {
            Ok((info, chip)) => {
                let named =
                    |wanted: &str| wanted == info.label || wanted == info.name || Path::new(wanted) == path;
                if wanted.map_or_else(|| PI_LABELS.contains(&info.label.as_str()), named) {
                    return Ok(chip);
                }
                found.push(format!("{} labelled {:?}", info.name, info.label));
            }
            Err(error) => found.push(format!("{}, which cannot be opened ({error})", path.display())),
        }
    }
    let found = if found.is_empty() { "no GPIO chip at all".to_owned() } else { found.join(", ") };
    Err(match wanted {
        Some(wanted) => anyhow!("there is no GPIO chip {wanted:?}; this machine has {found}"),
        None => anyhow!(
            "there is no Raspberry Pi header (on another board, set gpio.chip); this machine has {found}"
        ),
    })
}

impl Lines for Requests {
    fn library(&self) -> &'static str {
        "gpiocdev"
    }

    fn wait(&mut self, bell: &Arc<Bell>, timeout: Option<Duration>) -> Result<()> {
        wait_readable(self.0.iter().map(AsFd::as_fd).chain([bell.as_fd()]), timeout);
        Ok(())
    }

    fn drain(&mut self, edges: &mut Vec<RawEdge>) -> Result<()> {
        for (pin, request) in self.0.iter().enumerate() {
            // `Request::read_edge_event` would read several edges and drop all but the first.
            let mut buffer = request.new_edge_event_buffer(EDGES_PER_READ);
            let limit = edges.len() + KERNEL_QUEUE;
            while !buffer.is_empty() || edges.len() < limit && buffer.has_event()? {
                let event = buffer.read_event()?;
                let stamp = Duration::from_nanos(event.timestamp_ns);
                edges.push(RawEdge { pin, high: event.kind == EdgeKind::Rising, stamp });
            }
        }
        Ok(())
    }

    fn levels(&self) -> Result<Vec<bool>> {
        self.0.iter().map(|request| Ok(request.lone_value()? == Value::Active)).collect()
    }
}
