//! `flagfalld` with a lever whose presses are known to the nanosecond, for benchmarks.

use std::collections::VecDeque;
use std::os::fd::AsFd;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use flagfall_engine::Moment;
use flagfall_panel::{Contact, Debouncer, Edge, LeverKind};
use flagfall_protocol::Side;
use flagfall_serve::time::now;

use crate::daemon::{Program, Wired, run_with};
use crate::owner::{Inputs, Wakeup, wait_readable};
use crate::program::exit_status;

/// How long after its last edge a press is confirmed.
pub const SETTLE: Duration = Duration::from_millis(5);

/// Like the kernel's queue, it has each edge from that edge's own time on, however late it is asked.
struct Planned(VecDeque<Edge>);

impl Inputs for Planned {
    fn wait(&mut self, wakeup: &Arc<Wakeup>, timeout: Option<Duration>) {
        let next = self.0.front().map(|edge| edge.at.since(now()));
        wait_readable([wakeup.as_fd()], timeout.into_iter().chain(next).min());
    }

    fn drain(&mut self, edges: &mut Vec<Edge>) -> bool {
        let now = now();
        edges.extend(self.0.drain(..self.0.partition_point(|edge| edge.at <= now)));
        true
    }
}

/// Takes the process's arguments, which must be those of `flagfalld`. The lever arrives at each of `presses`, on
/// `CLOCK_MONOTONIC_RAW`, first on the left. With `bounces`, each then bounces for 2 ms.
pub fn run_with_planned_lever(presses: &[Duration], bounces: bool) -> ExitCode {
    let Program { arguments } = Program::parse();
    let edges = |(&press, side): (&Duration, Side)| {
        let at = Moment::ZERO + press;
        let leaving = Edge {
            contact: Contact::Lever(!side),
            closed: false,
            at: at.earlier_by(Duration::from_millis(1)),
        };
        let arriving = (0..if bounces { 5 } else { 1 }).map(move |edge| Edge {
            contact: Contact::Lever(side),
            closed: edge % 2 == 0,
            at: at + Duration::from_micros(500) * edge,
        });
        [leaving].into_iter().chain(arriving)
    };
    let inputs =
        Box::new(Planned(presses.iter().zip(Side::ALL.into_iter().cycle()).flat_map(edges).collect()));
    let (lever, levels) =
        (LeverKind::TwoSensors, Side::ALL.map(|side| (Contact::Lever(side), side == Side::Right)));
    exit_status(run_with(arguments, |_| {
        Ok(Wired { lever, debouncer: Debouncer::new(lever, SETTLE, &levels), inputs })
    }))
}
