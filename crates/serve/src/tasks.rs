//! A program's background work, and its orderly end.

use std::io;
use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

/// Everything that [`stop`](Self::stop) cancels or waits for. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Tasks {
    stopping: CancellationToken,
    tracker: TaskTracker,
}

impl Tasks {
    /// For work that may be dropped at any point. It is, as soon as the program stops.
    pub fn spawn<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<Option<T>> {
        self.tracker.spawn(self.stopping.child_token().run_until_cancelled_owned(work))
    }

    /// For work that should not be left half done. The program waits for it.
    pub fn spawn_to_end<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<T> {
        self.tracker.spawn(work)
    }

    /// The same, for work that blocks.
    pub fn spawn_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> JoinHandle<T> {
        self.tracker.spawn_blocking(work)
    }

    /// For a thread. The program waits until this is dropped.
    pub fn guard(&self) -> TaskTrackerToken {
        self.tracker.token()
    }

    /// Is cancelled when the program stops.
    pub fn stopping(&self) -> CancellationToken {
        self.stopping.child_token()
    }

    /// Returns whether everything ended `within` that time. A stalled disk must not keep the process alive.
    pub async fn stop(&self, within: Duration) -> bool {
        self.stopping.cancel();
        self.tracker.close();
        tokio::time::timeout(within, self.tracker.wait()).await.is_ok()
    }
}

/// Completes on SIGTERM or SIGINT. They are caught from this call on, not only once it is awaited.
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn stopping_drops_endless_work_and_waits_for_the_rest() {
        let tasks = Tasks::default();
        let (endless, stopping) = (tasks.spawn(std::future::pending::<()>()), tasks.stopping());
        let tidying = tasks.spawn_to_end(async move {
            stopping.cancelled().await;
            tokio::task::yield_now().await;
        });
        assert!(tasks.stop(Duration::from_mins(1)).await);
        assert!(tidying.is_finished());
        assert_eq!(endless.await.unwrap(), None);
    }

    #[tokio::test]
    async fn stopping_gives_up_on_a_thread_that_is_stuck() {
        let tasks = Tasks::default();
        let _stuck = tasks.guard();
        assert!(!tasks.stop(Duration::from_millis(1)).await);
    }
}
