use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};

use tokio::sync::{broadcast, mpsc, oneshot, watch};

use super::sequencer::Request;
use super::throttle::{COMMANDS_PER_SECOND, Throttle};
use super::{Bell, Checkpoint, Snapshot, now};
use crate::engine::Refusal;
use crate::panel::{Action, Fault, Input, Panel, Report, Sender};
use crate::shared::Shared;

/// What other threads leave for the owner without waiting.
#[derive(Debug)]
pub(super) struct Mailbox {
    pub bell: Arc<Bell>,
    pub faults: AtomicU16,
    pub stop: AtomicBool,
}

impl Mailbox {
    /// Returns whether this is news.
    pub fn report(&self, fault: Fault, present: bool) -> bool {
        let before = if present {
            self.faults.fetch_or(fault.bit(), Ordering::Relaxed)
        } else {
            self.faults.fetch_and(!fault.bit(), Ordering::Relaxed)
        };
        (before & fault.bit() != 0) != present
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("this clock has a real lever and keys, which a command cannot move or hold")]
    RealLever,
    #[error("too many commands: the limit is {COMMANDS_PER_SECOND} a second")]
    TooFast,
    #[error("the clock is shutting down")]
    Stopped,
}

/// Reads the clock and sends it commands.
#[derive(Clone, Debug)]
pub struct Handle {
    pub(super) mailbox: Arc<Mailbox>,
    pub(super) requests: mpsc::Sender<Request>,
    pub(super) frames: watch::Receiver<Arc<Snapshot>>,
    pub(super) changes: broadcast::WeakSender<Arc<Snapshot>>,
    pub(super) checkpoints: watch::Receiver<Arc<Checkpoint>>,
    pub(super) throttle: Arc<Shared<Throttle>>,
}

impl Handle {
    /// Acts at this instant, unless `game` is given and is no longer the one on the clock. Returns the state
    /// just after.
    pub async fn act(
        &self,
        sender: Sender,
        game: Option<u16>,
        action: Action,
    ) -> Result<Arc<Snapshot>, Rejection> {
        let at = now();
        // A key held from afar would stay down if the network failed.
        if matches!(action, Action::Input(_)) && !self.is_simulated() {
            return Err(Rejection::RealLever);
        }
        // Letting go of a key is always allowed, or it would turn into a hold.
        let admitted = self.throttle.lock().admits(&sender.name, at);
        let action = match action {
            _ if admitted => action,
            Action::Input(Input::Up(key) | Input::Lost(key)) => Action::Input(Input::Lost(key)),
            _ => return Err(Rejection::TooFast),
        };
        let (reply, verdict) = oneshot::channel();
        self.requests
            .send(Request { at, game, action, sender, reply })
            .await
            .map_err(|_| Rejection::Stopped)?;
        self.mailbox.bell.ring();
        Ok(verdict.await.map_err(|_| Rejection::Stopped)??)
    }

    /// Passes a report on without waiting. If the owner's queue is full it is dropped.
    pub fn tell(&self, report: Report) {
        let request = Request {
            at: now(),
            game: None,
            action: Action::Report(report),
            sender: Sender::clock(),
            reply: oneshot::channel().0,
        };
        self.requests.try_send(request).ok();
        self.mailbox.bell.ring();
    }

    /// The state at this instant. Reading never involves the owner.
    pub fn current(&self) -> Panel {
        let latest = self.frames.borrow().clone();
        latest.counted_to(now())
    }

    pub fn is_simulated(&self) -> bool {
        self.frames.borrow().panel.lever().is_simulated()
    }

    /// The latest snapshot, renewed whenever the state or the face changes. Clone it out of the
    /// borrow at once: the owner needs the same lock.
    pub fn frames(&self) -> watch::Receiver<Arc<Snapshot>> {
        let mut frames = self.frames.clone();
        frames.mark_changed();
        frames
    }

    /// Renewed on every change, every second of a running game, and once more when the clock stops.
    pub fn checkpoints(&self) -> watch::Receiver<Arc<Checkpoint>> {
        self.checkpoints.clone()
    }

    /// The state now and after every change.
    pub fn changes(&self) -> Changes {
        let receiver =
            self.changes.upgrade().map_or_else(|| broadcast::channel(1).1, |sender| sender.subscribe());
        Changes { handle: self.clone(), receiver, delivered: None }
    }

    /// Shows or clears a fault. Returns whether this is news, so that it can be logged once.
    pub fn report(&self, fault: Fault, present: bool) -> bool {
        let news = self.mailbox.report(fault, present);
        if news {
            self.mailbox.bell.ring();
        }
        news
    }

    /// Completes when the owner has ended.
    pub async fn stopped(&self) {
        self.requests.closed().await;
    }
}

pub struct Changes {
    handle: Handle,
    receiver: broadcast::Receiver<Arc<Snapshot>>,
    delivered: Option<u64>,
}

/// A state that has yet to be counted on to the present.
pub struct Change {
    snapshot: Arc<Snapshot>,
    /// Counting on a state that has been overtaken would charge the wrong player.
    is_latest: bool,
}

impl Change {
    pub fn revision(&self) -> u64 {
        self.snapshot.panel.revision()
    }

    pub fn panel(&self) -> Panel {
        if self.is_latest { self.snapshot.counted_to(now()) } else { self.snapshot.panel.clone() }
    }
}

impl Changes {
    /// The next state, or `None` when the owner has ended. A subscriber that has fallen behind gets
    /// the current one. Cancel safe.
    pub async fn next(&mut self) -> Option<Panel> {
        Some(self.next_change().await?.panel())
    }

    /// The same, for a caller that may have no need to look at it.
    pub async fn next_change(&mut self) -> Option<Change> {
        let snapshot = loop {
            let Some(delivered) = self.delivered else { break self.handle.frames.borrow().clone() };
            match self.receiver.recv().await {
                Ok(snapshot) if snapshot.panel.revision() <= delivered => {}
                Ok(snapshot) => break snapshot,
                Err(broadcast::error::RecvError::Lagged(_)) => self.delivered = None,
                Err(broadcast::error::RecvError::Closed) => return None,
            }
        };
        let revision = *self.delivered.insert(snapshot.panel.revision());
        Some(Change { snapshot, is_latest: revision >= self.handle.frames.borrow().panel.revision() })
    }
}
