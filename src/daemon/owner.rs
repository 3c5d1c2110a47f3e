use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::sync::{broadcast, mpsc, watch};

use super::handle::Mailbox;
use super::sequencer::{News, Request, Sequencer};
use super::{Bell, Handle, Snapshot, now, wait_readable};
use crate::panel::{Debouncer, Edge, Fault, Faults, Panel};

const QUEUED_REQUESTS: usize = 64;
/// How far a subscriber may fall behind before it skips to the current state.
const QUEUED_CHANGES: usize = 64;

/// Where edges come from.
pub trait Inputs: Send + 'static {
    /// Sleeps until there is an edge, `bell` rings or `timeout` passes. Waking early is harmless.
    fn wait(&mut self, bell: &Arc<Bell>, timeout: Option<Duration>);

    /// Adds every edge that the kernel holds to `edges`. Returns whether the inputs are working.
    fn drain(&mut self, edges: &mut Vec<Edge>) -> bool;
}

/// The inputs of a simulated clock.
pub struct NoInputs;

impl Inputs for NoInputs {
    fn wait(&mut self, bell: &Arc<Bell>, timeout: Option<Duration>) {
        wait_readable([bell.as_fd()], timeout);
    }

    fn drain(&mut self, _: &mut Vec<Edge>) -> bool {
        true
    }
}

/// The running owner. Dropping it stops the clock.
pub struct Owner {
    mailbox: Arc<Mailbox>,
    thread: Option<JoinHandle<()>>,
}

impl Owner {
    pub fn start(mut panel: Panel, debouncer: Debouncer, inputs: impl Inputs) -> io::Result<(Self, Handle)> {
        panel.advance(now());
        let bell = Arc::new(Bell::new()?);
        let mailbox = Arc::new(Mailbox { bell, faults: AtomicU16::new(0), stop: AtomicBool::new(false) });
        let (request_sender, requests) = mpsc::channel(QUEUED_REQUESTS);
        let frames = watch::Sender::new(Arc::new(Snapshot::of(&panel)));
        let changes = broadcast::Sender::new(QUEUED_CHANGES);
        let handle = Handle {
            mailbox: mailbox.clone(),
            requests: request_sender,
            frames: frames.subscribe(),
            changes: changes.downgrade(),
        };
        let sequencer = Sequencer::new(panel, debouncer);
        let work = Work { sequencer, mailbox: mailbox.clone(), requests, frames, changes };
        let thread = thread::Builder::new().name("owner".into()).spawn(move || work.run(inputs))?;
        Ok((Self { mailbox, thread: Some(thread) }, handle))
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.mailbox.stop.store(true, Ordering::Relaxed);
        self.mailbox.bell.ring();
        // A panic has been printed already, and `Handle::stopped` has told of it.
        self.thread.take().map(JoinHandle::join);
    }
}

struct Work {
    sequencer: Sequencer,
    mailbox: Arc<Mailbox>,
    requests: mpsc::Receiver<Request>,
    frames: watch::Sender<Arc<Snapshot>>,
    changes: broadcast::Sender<Arc<Snapshot>>,
}

impl Work {
    fn run(mut self, mut inputs: impl Inputs) {
        let mut edges = Vec::new();
        loop {
            self.mailbox.bell.silence();
            if self.mailbox.stop.load(Ordering::Relaxed) {
                return;
            }
            // The time is read first: only then is every earlier edge sure to be in the drain.
            let seen_until = now();
            self.mailbox.report(Fault::Input, !inputs.drain(&mut edges));
            edges.drain(..).for_each(|edge| self.sequencer.edge(edge));
            for _ in 0..self.requests.len() {
                self.requests.try_recv().into_iter().for_each(|request| self.sequencer.request(request));
            }
            let news = self.sequencer.step(seen_until, Faults(self.mailbox.faults.load(Ordering::Relaxed)));
            self.publish(news);
            inputs.wait(&self.mailbox.bell, self.sequencer.due(seen_until).map(|due| due.since(now())));
        }
    }

    /// The latest state goes first, so that whoever gets a change or a reply cannot then read an older one.
    fn publish(&self, news: News) {
        let latest = Snapshot::of(self.sequencer.panel());
        if !news.changes.is_empty() || self.frames.borrow().face != latest.face {
            self.frames.send_replace(Arc::new(latest));
        }
        for change in news.changes {
            self.changes.send(change).ok();
        }
        for (reply, verdict) in news.replies {
            reply.send(verdict).ok();
        }
    }
}
