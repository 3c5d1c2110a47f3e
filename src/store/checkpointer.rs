//! The threads that follow the owner's checkpoints. Whatever a disk does, only its own thread waits for it.

use std::convert::Infallible;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use flagfall_engine::Phase;
use flagfall_panel::HardwareReport;
use flagfall_panel::record::{Gap, Saved};
use flagfall_protocol::Fault;
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

use super::recovering::RecoveringStore;
use super::{Error, Result};
use crate::owner::{Checkpoint, Handle, StoreProgress};
use crate::program::block_on_without_io;

/// After this the clock starts without its last game, which stays in the store.
const WAIT_AT_START: Duration = Duration::from_secs(10);
/// A write that takes longer is a stall.
const SLOW: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_secs(1);
const MIRROR_MIB: u32 = 1;

pub struct Checkpointer {
    card: Worker,
    /// A second store, in memory that outlasts the process. It has the game when the card has fallen behind.
    mirror: Option<Worker>,
    /// Whether the card may hold a game that the clock has not been given.
    unread: bool,
}

struct Worker {
    assignment: oneshot::Sender<Assignment>,
    progress: watch::Receiver<StoreProgress>,
}

struct Assignment {
    clock: Handle,
    shows_faults: bool,
    unread: bool,
}

impl Checkpointer {
    /// Returns what the last run left. Fails only if another clock has the directory.
    pub async fn open(
        dir: PathBuf,
        limit_mib: u32,
        mirror: Option<PathBuf>,
    ) -> anyhow::Result<(Self, Option<Saved>)> {
        let (card, from_card) = Worker::start("store", RecoveringStore::new(dir, limit_mib))?;
        let (mirror, from_mirror) = mirror
            .map(|dir| Worker::start("mirror", RecoveringStore::new(dir, MIRROR_MIB)))
            .transpose()?
            .unzip();
        let mirrored = match from_mirror {
            Some(saved) => saved.await?.unwrap_or_default(),
            None => None,
        };
        let (stored, unread) =
            match timeout(if mirrored.is_some() { RETRY_EVERY } else { WAIT_AT_START }, from_card).await {
                Ok(Ok(Ok(stored))) => (stored, None),
                Ok(Ok(Err(in_use @ Error::InUse(_)))) => return Err(in_use.into()),
                Ok(Ok(Err(error))) => (None, Some(error.to_string())),
                _ => (None, Some("the disk does not answer".to_owned())),
            };
        let checkpoint = |saved: &Saved| {
            if let Gap::SameBoot { checkpoint, .. } = saved.gap { Some(checkpoint) } else { None }
        };
        let saved = mirrored.into_iter().chain(stored).max_by_key(checkpoint);
        let unread = unread
            .filter(|_| saved.is_none())
            .inspect(|why| tracing::error!("starting without the last game: {why}"));
        Ok((Self { card, mirror, unread: unread.is_some() }, saved))
    }

    /// Stores the clock's checkpoints and watches for stalls. Ends with whether the last one was stored.
    pub fn follow(self, clock: Handle) -> impl Future<Output = bool> {
        // At once, as a command may come before this is first polled.
        for worker in self.mirror.iter().chain([&self.card]) {
            clock.add_store(worker.progress.clone());
        }
        self.run(clock)
    }

    async fn run(self, clock: Handle) -> bool {
        let Self { card: Worker { assignment, mut progress }, mirror, unread } = self;
        assignment.send(Assignment { clock: clock.clone(), shows_faults: true, unread }).ok();
        let mirror = mirror.map(|Worker { assignment, progress }| {
            assignment.send(Assignment { clock: clock.clone(), shows_faults: false, unread: false }).ok();
            progress
        });
        tokio::select! {
            never = watch_for_stalls(&clock, progress.clone()) => match never {},
            () = async { clock.stopped().await; while progress.changed().await.is_ok() {} } => {}
        }
        if let Some(mut mirror) = mirror {
            while mirror.changed().await.is_ok() {}
        }
        let last = *progress.borrow();
        last.busy_since.is_none() && !last.failed
    }
}

/// It looks at each checkpoint, when this thread wakes anyway, and is not woken by each write's start and end.
async fn watch_for_stalls(clock: &Handle, progress: watch::Receiver<StoreProgress>) -> Infallible {
    let mut checkpoints = clock.checkpoints();
    loop {
        let busy_for = progress.borrow().busy_since.map_or(Duration::ZERO, |since| since.elapsed());
        if busy_for >= SLOW && clock.report(Fault::Disk, true) {
            tracing::error!("the disk has stalled; the game goes on, and will be stored when it recovers");
        }
        tokio::select! {
            Ok(()) = checkpoints.changed() => {}
            () = tokio::time::sleep(SLOW.checked_sub(busy_for).unwrap_or(SLOW)) => {}
        }
    }
}

impl Worker {
    fn start(
        name: &str,
        mut store: RecoveringStore,
    ) -> std::io::Result<(Self, oneshot::Receiver<Result<Option<Saved>>>)> {
        let ((give_saved, saved), (assignment, get_assignment)) = (oneshot::channel(), oneshot::channel());
        let (tell, progress) =
            watch::channel(StoreProgress { busy_since: Some(Instant::now()), ..StoreProgress::default() });
        thread::Builder::new().name(name.into()).spawn(move || {
            let found = match store.recover() {
                // Such as a lock that another program holds for a moment.
                Err(Error::Sqlite(_)) => store.recover(),
                Err(Error::Io(_)) if !store.path().exists() => Ok(None),
                found => found,
            };
            give_saved.send(found).ok();
            if let Ok(assignment) = get_assignment.blocking_recv() {
                block_on_without_io(keep(store, &assignment, &tell));
            }
        })?;
        Ok((Self { assignment, progress }, saved))
    }
}

async fn keep(mut store: RecoveringStore, assignment: &Assignment, progress: &watch::Sender<StoreProgress>) {
    let (mut checkpoints, mut troubled) = (assignment.clock.checkpoints(), true);
    loop {
        let (checkpoint, mut failed) = (checkpoints.borrow_and_update().clone(), false);
        if assignment.unread && is_untouched(&checkpoint) {
            // Until there is something to lose, another restart can still bring the stored game back.
            assignment.clock.report(Fault::Disk, true);
        } else if troubled || store.needs(&checkpoint) {
            let began = Instant::now();
            progress.send_modify(|now| now.busy_since = Some(began));
            let outcome = store.write(&checkpoint);
            troubled = outcome.is_err() || began.elapsed() >= SLOW;
            failed = outcome.is_err();
            if assignment.shows_faults {
                report(&mut store, &assignment.clock, outcome, troubled);
            }
        }
        progress.send_replace(StoreProgress { busy_since: None, checkpoint: checkpoint.number, failed });
        if checkpoint.last {
            return store.finish();
        }
        if let Ok(Err(_)) =
            timeout(if troubled { RETRY_EVERY } else { Duration::MAX }, checkpoints.changed()).await
        {
            return;
        }
    }
}

fn is_untouched(Checkpoint { panel, .. }: &Checkpoint) -> bool {
    panel.game().phase() == Phase::Ready && panel.earlier_records().is_empty()
}

fn report(store: &mut RecoveringStore, clock: &Handle, outcome: Result<()>, troubled: bool) {
    if store.was_replaced() {
        clock.tell(HardwareReport::Note("the store was damaged, and has been set aside"));
    }
    match (clock.report(Fault::Disk, troubled), outcome) {
        (true, Err(error)) => {
            tracing::error!("games are not being stored in {}: {error}", store.path().display());
        }
        (true, Ok(())) if !troubled => tracing::info!("games are being stored again"),
        _ => {}
    }
}
