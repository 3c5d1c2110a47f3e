//! How far a store has got, so that a command's reply can wait for it. The owner itself never does.

use std::time::{Duration, Instant};

use tokio::sync::watch;

/// A write that has taken this long is not waited for.
const WAIT_AT_MOST: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default)]
pub struct StoreProgress {
    /// When the write that is under way began.
    pub busy_since: Option<Instant>,
    /// The number of the latest checkpoint that it has dealt with.
    pub checkpoint: u64,
    /// Whether that one could not be stored.
    pub failed: bool,
}

/// Returns when the store has dealt with that checkpoint, or has ended, or is taking too long.
pub(super) async fn wait_for(mut progress: watch::Receiver<StoreProgress>, checkpoint: u64, asked: Instant) {
    let since = progress.borrow().busy_since.map_or(asked, |since| since.min(asked));
    let dealt_with = progress.wait_for(|progress| progress.checkpoint >= checkpoint);
    tokio::time::timeout_at((since + WAIT_AT_MOST).into(), dealt_with).await.ok();
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_reply_waits_for_its_own_checkpoint() {
        let (store, progress) = watch::channel(StoreProgress::default());
        let mut waiting = pin!(wait_for(progress, 2, Instant::now() + Duration::from_hours(1)));
        store.send_modify(|progress| progress.checkpoint = 1);
        assert!(waiting.as_mut().now_or_never().is_none());
        store.send_modify(|progress| progress.checkpoint = 2);
        assert!(waiting.now_or_never().is_some());
    }

    #[tokio::test]
    async fn a_stalled_write_is_not_waited_for() {
        let busy_since = Instant::now().checked_sub(WAIT_AT_MOST);
        let (_store, progress) = watch::channel(StoreProgress { busy_since, ..StoreProgress::default() });
        let waiting = wait_for(progress, 1, Instant::now() + Duration::from_hours(1));
        tokio::time::timeout(Duration::from_mins(1), waiting).await.unwrap();
    }
}
