//! The owner's thread: it reads the inputs, steps the sequencer, publishes, and sleeps.

use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use flagfall_engine::span::SECOND;
use flagfall_engine::{Game, Moment, Phase};
use flagfall_panel::{Debouncer, Edge, Faults, Panel};
use flagfall_protocol::Fault;
use flagfall_serve::Shared;
use flagfall_serve::time::{now, wall_ms};
use tokio::sync::{broadcast, mpsc, watch};

use super::handle::{OwnerSignals, command_throttle};
use super::sequencer::{Queued, Sequencer, StepOutput};
use super::{Checkpoint, Handle, Snapshot, Systemd, Wakeup, wait_readable};

/// A press or a flag goes to the watchers this long before the store, whose write would hold it up on a single core.
const HEAD_START: Duration = Duration::from_millis(2);
const QUEUED_REQUESTS: usize = 64;
/// How far a subscriber may fall behind before it skips to the current state.
const QUEUED_CHANGES: usize = 64;

/// Where edges come from.
pub trait Inputs: Send + 'static {
    /// Sleeps until there is an edge, `wakeup` is raised or `timeout` passes. Waking early is harmless.
    fn wait(&mut self, wakeup: &Arc<Wakeup>, timeout: Option<Duration>);

    /// Adds every edge that the kernel holds to `edges`. Returns whether the inputs are working.
    fn drain(&mut self, edges: &mut Vec<Edge>) -> bool;
}

/// The inputs of a simulated clock.
pub struct NoInputs;

impl Inputs for NoInputs {
    fn wait(&mut self, wakeup: &Arc<Wakeup>, timeout: Option<Duration>) {
        wait_readable([wakeup.as_fd()], timeout);
    }

    fn drain(&mut self, _: &mut Vec<Edge>) -> bool {
        true
    }
}

/// The running owner. Dropping it stops the clock.
pub struct Owner {
    signals: Arc<OwnerSignals>,
    thread: Option<JoinHandle<()>>,
}

impl Owner {
    pub fn start(
        panel: Panel,
        debouncer: Debouncer,
        inputs: Box<dyn Inputs>,
        systemd: Systemd,
    ) -> io::Result<(Self, Handle)> {
        let wakeup = Arc::new(Wakeup::new()?);
        let signals =
            Arc::new(OwnerSignals { wakeup, faults: AtomicU16::new(0), stop: AtomicBool::new(false) });
        let (request_sender, requests) = mpsc::channel(QUEUED_REQUESTS);
        let frames = watch::Sender::new(Arc::new(Snapshot::of(&panel)));
        let changes = broadcast::Sender::new(QUEUED_CHANGES);
        let checkpoints =
            watch::Sender::new(Arc::new(Checkpoint { panel: panel.clone(), last: false, number: 1 }));
        let handle = Handle {
            signals: signals.clone(),
            requests: request_sender,
            frames: frames.subscribe(),
            changes: changes.downgrade(),
            checkpoints: checkpoints.subscribe(),
            stores: Arc::default(),
            throttle: Arc::new(Shared::new(command_throttle())),
        };
        let sequencer = Sequencer::new(panel, debouncer);
        let owner_loop = OwnerLoop {
            sequencer,
            signals: signals.clone(),
            requests,
            frames,
            changes,
            checkpoints,
            systemd,
            feed_at: Moment::ZERO,
            store_at: None,
        };
        let thread = thread::Builder::new().name("owner".into()).spawn(move || owner_loop.run(inputs))?;
        Ok((Self { signals, thread: Some(thread) }, handle))
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.signals.stop.store(true, Ordering::Relaxed);
        self.signals.wakeup.wake();
        // A panic has been printed already, and `Handle::stopped` has told of it.
        self.thread.take().map(JoinHandle::join);
    }
}

struct OwnerLoop {
    sequencer: Sequencer,
    signals: Arc<OwnerSignals>,
    requests: mpsc::Receiver<Queued>,
    frames: watch::Sender<Arc<Snapshot>>,
    changes: broadcast::Sender<Arc<Snapshot>>,
    checkpoints: watch::Sender<Arc<Checkpoint>>,
    systemd: Systemd,
    feed_at: Moment,
    /// When the watchers' head start ends.
    store_at: Option<Moment>,
}

impl OwnerLoop {
    fn run(mut self, mut inputs: Box<dyn Inputs>) {
        // The kernel would otherwise end each settle window up to 50 µs late.
        nix::sys::prctl::set_timerslack(1).ok();
        let mut edges = Vec::new();
        loop {
            self.signals.wakeup.reset();
            let stopping = self.signals.stop.load(Ordering::Relaxed);
            // The time is read first: only then is every earlier edge sure to be in the drain.
            let seen_until = now();
            self.sequencer.set_wall_time(seen_until, wall_ms());
            self.signals.report(Fault::Input, !inputs.drain(&mut edges));
            edges.drain(..).for_each(|edge| self.sequencer.edge(edge));
            for _ in 0..self.requests.len() {
                self.requests.try_recv().into_iter().for_each(|request| self.sequencer.request(request));
            }
            let output = self.sequencer.step(seen_until, Faults(self.signals.faults.load(Ordering::Relaxed)));
            self.store_at = head_start(self.store_at, &output, seen_until).filter(|_| !stopping);
            let checkpoint_at = self
                .store_at
                .or_else(|| self.sequencer.reaches(self.offer_checkpoint(stopping)?, seen_until));
            self.publish(output);
            if stopping {
                return;
            }
            let due = [self.sequencer.due(seen_until), self.feed_watchdog(seen_until), checkpoint_at];
            inputs.wait(&self.signals.wakeup, due.into_iter().flatten().min().map(|due| due.since(now())));
        }
    }

    /// Hands the state to the store if there is anything new in it. Returns when the next is due in any case.
    fn offer_checkpoint(&self, last: bool) -> Option<Moment> {
        let (panel, mut offered) = (self.sequencer.panel(), self.checkpoints.borrow().clone());
        let next = |panel: &Panel| next_checkpoint(panel.game());
        let mark = |panel: &Panel| (panel.revision(), panel.record_mark(), panel.answers().latest_number());
        if last
            || mark(panel) != mark(&offered.panel)
            || next(&offered.panel).is_some_and(|due| due <= panel.game().now())
        {
            offered = Arc::new(Checkpoint { panel: panel.clone(), last, number: offered.number + 1 });
            self.checkpoints.send_replace(offered.clone());
        }
        next(&offered.panel)
    }

    /// Only this loop feeds it, so a clock that has stopped keeping time is restarted. Returns when it is next due.
    fn feed_watchdog(&mut self, now: Moment) -> Option<Moment> {
        let interval = self.systemd.feeding_interval()?;
        // Early if it is awake anyway, so that a running game needs no wake-up for this.
        if now + interval / 2 >= self.feed_at {
            self.systemd.tell("WATCHDOG=1");
            self.feed_at = now + interval;
        }
        Some(self.feed_at)
    }

    /// The latest state goes first, so that whoever gets a change or a reply cannot then read an older one.
    fn publish(&self, output: StepOutput) {
        let latest = Snapshot::of(self.sequencer.panel());
        // A refusal changes nothing but the record.
        let differs = |shown: &Snapshot| {
            shown.face != latest.face || shown.panel.record_mark() != latest.panel.record_mark()
        };
        if !output.changes.is_empty() || differs(&self.frames.borrow()) {
            self.frames.send_replace(Arc::new(latest));
        }
        for change in output.changes {
            self.changes.send(change).ok();
        }
        for (reply, result) in output.replies {
            reply.send(result).ok();
        }
    }
}

/// Within a second, and as the mover's digits change, so that one wake-up serves both.
fn next_checkpoint(game: &Game) -> Option<Moment> {
    let left = game.deadline().map_or(Duration::ZERO, |deadline| deadline.since(game.now()));
    let fraction = Duration::from_nanos(left.subsec_nanos().into());
    (game.phase() == Phase::Running).then(|| game.now() + if fraction.is_zero() { SECOND } else { fraction })
}

/// Until when the store must wait. It never does for a command, which is about to be acknowledged.
fn head_start(under_way: Option<Moment>, output: &StepOutput, now: Moment) -> Option<Moment> {
    let ends = under_way.or_else(|| (!output.changes.is_empty()).then(|| now + HEAD_START));
    ends.filter(|&ends| ends > now && output.replies.is_empty())
}

#[cfg(test)]
mod tests {
    use flagfall_engine::Color;
    use flagfall_panel::{Contact, Lever, LeverKind, PanelSettings, Sender};
    use flagfall_protocol::Side;

    use super::*;

    use crate::owner::Request;

    struct Wires(std::sync::mpsc::Receiver<Edge>);

    impl Inputs for Wires {
        fn wait(&mut self, wakeup: &Arc<Wakeup>, timeout: Option<Duration>) {
            NoInputs.wait(wakeup, timeout);
        }

        fn drain(&mut self, edges: &mut Vec<Edge>) -> bool {
            edges.extend(self.0.try_iter());
            true
        }
    }

    #[test]
    fn the_head_start_is_two_milliseconds_and_never_extended() {
        let (at, quiet) = (Moment::from_millis, StepOutput { changes: Vec::new(), replies: Vec::new() });
        let state = Snapshot::of(&Panel::simulated(PanelSettings::default()));
        let press = StepOutput { changes: vec![Arc::new(state)], replies: Vec::new() };
        assert_eq!(head_start(None, &quiet, at(10)), None);
        assert_eq!(head_start(None, &press, at(10)), Some(at(12)));
        for output in [&quiet, &press] {
            assert_eq!(head_start(Some(at(12)), output, at(11)), Some(at(12)));
            assert_eq!(head_start(Some(at(12)), output, at(12)), None);
        }
    }

    #[test]
    fn a_checkpoint_comes_with_each_second_of_the_digits_and_never_later() {
        for control in ["5m", "10.3s delay 2s", "1s upcount"] {
            let mut panel =
                Panel::simulated(PanelSettings { control: control.parse().ok(), ..PanelSettings::default() });
            assert_eq!(next_checkpoint(panel.game()), None);
            panel.act(Moment::from_millis(250), "start".parse().unwrap()).unwrap();
            for _ in 0..8 {
                let due = next_checkpoint(panel.game()).unwrap();
                assert!(due > panel.game().now() && due <= panel.game().now() + SECOND, "{control}");
                assert!(control != "5m" || panel.next_frame() == Some(due));
                panel.advance(due + Duration::from_millis(3));
            }
        }
    }

    #[tokio::test]
    async fn a_reply_waits_a_second_for_a_store_and_the_owner_does_not() {
        let debouncer = Debouncer::new(LeverKind::Simulated, Duration::ZERO, &[]);
        let (panel, systemd) = (Panel::simulated(PanelSettings::default()), Systemd::from_environment());
        let (_owner, clock) = Owner::start(panel, debouncer, Box::new(NoInputs), systemd).unwrap();
        let (_store, progress) = watch::channel(crate::owner::StoreProgress::default());
        clock.add_store(progress);
        let (began, request) = (now(), |text: &str| Request::new(Sender::clock(), text.parse().unwrap()));
        let (started, pressed) =
            tokio::join!(clock.act_and_store(request("start")), clock.act(request("press white")));
        assert_eq!([started.unwrap().turn, pressed.unwrap().turn], Color::ALL);
        assert!(now().since(began) >= SECOND);
    }

    #[tokio::test]
    async fn the_store_is_offered_a_press_unasked_and_a_command_before_its_reply() {
        let (kind, contact) = (LeverKind::OneSensor, Contact::Lever(Side::Left));
        let panel = Panel::new(Lever::new(kind, Side::Right), PanelSettings::default());
        let debouncer = Debouncer::new(kind, Duration::from_millis(5), &[(contact, false)]);
        let (wire, edges) = std::sync::mpsc::channel();
        let systemd = Systemd::from_environment();
        let (_owner, clock) = Owner::start(panel, debouncer, Box::new(Wires(edges)), systemd).unwrap();
        let mut checkpoints = clock.checkpoints();
        for command in ["control 1h", "start"] {
            let reply = clock.act(Request::new(Sender::clock(), command.parse().unwrap())).await.unwrap();
            assert_eq!(checkpoints.borrow().panel.revision(), reply.seq);
        }
        wire.send(Edge { contact, closed: true, at: now() }).unwrap();
        clock.signals.wakeup.wake();
        let pressed = checkpoints.wait_for(|offered| offered.panel.game().turn() == Color::Black);
        tokio::time::timeout(Duration::from_mins(1), pressed).await.unwrap().unwrap();
    }
}
