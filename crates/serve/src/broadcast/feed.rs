//! The one source of every output, and so the one place where they are delayed.

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use flagfall_engine::Moment;
use tokio::sync::{Notify, broadcast, watch};

use super::Board;
use crate::{Shared, time};

/// An hour of a hundred boards of blitz, several times over.
const MOST_HELD: usize = 250_000;
/// How far a viewer may fall behind before it is sent every board afresh.
const QUEUED_CHANGES: usize = 1024;

/// A file, game by game, so that an hour of versions shares all that is unchanged.
pub type Pgn = Arc<[Arc<[u8]>]>;

#[derive(Clone, Debug)]
pub enum FeedItem {
    Board(Arc<Board>),
    Gone(u32),
    Pgn(Pgn),
}

pub struct DelayedFeed {
    delay: Duration,
    boards: Shared<BTreeMap<u32, Arc<Board>>>,
    pgn: watch::Sender<Option<Pgn>>,
    /// `None` is a board that has gone.
    changes: broadcast::Sender<Option<Arc<Board>>>,
    held: Shared<Held>,
    added: Notify,
}

#[derive(Default)]
struct Held {
    /// In the order in which they are due.
    queue: VecDeque<(Moment, FeedItem)>,
    /// While the queue is full, only the latest of each board, and of the PGN, waits for a place.
    overflow: BTreeMap<Option<u32>, (Moment, FeedItem)>,
}

impl DelayedFeed {
    pub fn new(delay: Duration) -> Self {
        Self {
            delay,
            boards: Shared::default(),
            pgn: watch::Sender::new(None),
            changes: broadcast::Sender::new(QUEUED_CHANGES),
            held: Shared::default(),
            added: Notify::new(),
        }
    }

    pub fn delay(&self) -> Duration {
        self.delay
    }

    pub fn publish(&self, item: FeedItem, now: Moment) {
        if self.delay.is_zero() {
            return self.show(item);
        }
        let (key, item) = match item {
            FeedItem::Board(board) => (
                Some(board.number),
                FeedItem::Board(Arc::new(Board {
                    as_of: board.as_of + self.delay,
                    ..Arc::unwrap_or_clone(board)
                })),
            ),
            FeedItem::Gone(number) => (Some(number), item),
            FeedItem::Pgn(_) => (None, item),
        };
        let mut held = self.held.lock();
        if held.queue.len() < MOST_HELD && held.overflow.is_empty() {
            held.queue.push_back((now + self.delay, item));
        } else {
            held.overflow.insert(key, (now + self.delay, item));
        }
        self.added.notify_one();
    }

    pub(super) async fn release(&self) -> Infallible {
        loop {
            match self.release_until(time::now()) {
                Some(due) => tokio::time::sleep(due.since(time::now())).await,
                None => self.added.notified().await,
            }
        }
    }

    /// Returns when the next is due.
    fn release_until(&self, now: Moment) -> Option<Moment> {
        let mut held = self.held.lock();
        while let Some((_, item)) = held.queue.pop_front_if(|(due, _)| *due <= now) {
            self.show(item);
        }
        if held.queue.len() + held.overflow.len() <= MOST_HELD {
            let mut waiting: Vec<_> = std::mem::take(&mut held.overflow).into_values().collect();
            waiting.sort_by_key(|&(due, _)| due);
            held.queue.extend(waiting);
        }
        held.queue.front().map(|&(due, _)| due)
    }

    fn show(&self, item: FeedItem) {
        let mut boards = self.boards.lock();
        let change = match item {
            FeedItem::Board(board) => {
                Some(board).inspect(|board| drop(boards.insert(board.number, board.clone())))
            }
            FeedItem::Gone(number) => boards.remove(&number).and(None),
            FeedItem::Pgn(pgn) => return drop(self.pgn.send_replace(Some(pgn))),
        };
        self.changes.send(change).ok();
    }

    /// In the order of their numbers.
    pub fn boards(&self) -> Vec<Arc<Board>> {
        self.boards.lock().values().cloned().collect()
    }

    pub fn board(&self, number: u32) -> Option<Arc<Board>> {
        self.boards.lock().get(&number).cloned()
    }

    pub fn pgn(&self) -> watch::Receiver<Option<Pgn>> {
        self.pgn.subscribe()
    }

    pub fn viewer(self: &Arc<Self>) -> Viewer {
        Viewer { feed: self.clone(), changes: None }
    }
}

pub struct Viewer {
    feed: Arc<DelayedFeed>,
    /// `None` until the viewer has been given every board.
    changes: Option<broadcast::Receiver<Option<Arc<Board>>>>,
}

pub enum Update {
    All(Vec<Arc<Board>>),
    One(Arc<Board>),
}

impl Viewer {
    /// Cancel safe.
    pub async fn next(&mut self) -> Update {
        if let Some(changes) = &mut self.changes
            && let Ok(Some(board)) = changes.recv().await
        {
            return Update::One(board);
        }
        let boards = self.feed.boards.lock();
        self.changes = Some(self.feed.changes.subscribe());
        Update::All(boards.values().cloned().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(number: u32, as_of: u64) -> FeedItem {
        FeedItem::Board(Arc::new(Board { number, as_of: Moment::from_millis(as_of), ..Board::default() }))
    }

    fn shown(feed: &DelayedFeed, now: u64) -> (Vec<(u32, u128)>, bool) {
        feed.release_until(Moment::from_millis(now));
        let boards = feed
            .boards()
            .iter()
            .map(|board| (board.number, board.as_of.since(Moment::ZERO).as_millis()))
            .collect();
        (boards, feed.pgn().borrow().is_some())
    }

    #[test]
    fn everything_comes_out_exactly_the_delay_later() {
        let feed = DelayedFeed::new(Duration::from_mins(1));
        for (item, at) in
            [(board(1, 900), 1000), (FeedItem::Pgn(Pgn::default()), 2000), (FeedItem::Gone(1), 3000)]
        {
            feed.publish(item, Moment::from_millis(at));
        }
        assert_eq!(shown(&feed, 60_999), (vec![], false));
        assert_eq!(shown(&feed, 61_999), (vec![(1, 60_900)], false));
        assert_eq!(shown(&feed, 63_000), (vec![], true));
    }

    #[test]
    fn a_full_queue_skips_states_but_releases_none_early_and_keeps_the_last() {
        let feed = DelayedFeed::new(Duration::from_hours(1));
        for at in 0..300_000 {
            feed.publish(board(1, at), Moment::from_millis(at));
        }
        assert_eq!(feed.held.lock().queue.len(), MOST_HELD);
        assert_eq!(shown(&feed, 3_899_998).0, [(1, 3_849_999)]);
        assert_eq!(shown(&feed, 3_899_999).0, [(1, 3_899_999)]);
    }
}
