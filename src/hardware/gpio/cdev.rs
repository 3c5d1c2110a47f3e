//! Timed inputs on any Linux board, through gpiocdev and the kernel's character devices.

use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use gpiocdev::Request;
use gpiocdev::line::{EdgeDetection, EdgeKind, Value};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::line::{bias, request};
use super::{KERNEL_QUEUE, Lines, RawEdge, WiredPin};
use crate::owner::{Wakeup, wait_readable};

const EDGES_PER_READ: usize = 16;

/// One request for each pin, so that a chattering line cannot crowd another's edges out of the queue.
pub struct Requests(Vec<Request>);

impl Requests {
    pub fn inputs(pins: &[WiredPin]) -> Result<Self> {
        let queue = KERNEL_QUEUE.try_into()?;
        // The kernel's own debouncing stays off: it would make every timestamp late.
        let input = |pin: &WiredPin| {
            request(pin, |line| {
                line.with_kernel_event_buffer_size(queue)
                    .as_input()
                    .with_bias(bias(pin.pull))
                    .with_edge_detection(EdgeDetection::BothEdges)
            })
        };
        pins.iter().map(input).collect::<Result<_>>().map(Self)
    }
}

impl Lines for Requests {
    fn library(&self) -> &'static str {
        "gpiocdev"
    }

    fn wait(&mut self, wakeup: &Arc<Wakeup>, timeout: Option<Duration>) -> Result<()> {
        wait_readable(self.0.iter().map(AsFd::as_fd).chain([wakeup.as_fd()]), timeout);
        Ok(())
    }

    fn drain(&mut self, edges: &mut Vec<RawEdge>) -> Result<()> {
        let mut files: Vec<_> =
            self.0.iter().map(|line| PollFd::new(line.as_fd(), PollFlags::POLLIN)).collect();
        // One call finds the quiet lines. If it is interrupted, every line is asked.
        let polled = poll(&mut files, PollTimeout::ZERO).is_ok();
        let is_quiet = |pin: usize| polled && files[pin].any() == Some(false);
        for (pin, request) in self.0.iter().enumerate().filter(|&(pin, _)| !is_quiet(pin)) {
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
