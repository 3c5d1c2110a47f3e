//! How long an Arena takes to pair those who wait.

use std::time::Instant;

use flagfall_tournament::arena::matching::{self, Candidate};

const RUNS: u64 = 51;

/// Half of an Arena's players, in the order of arrival, with last opponents among them.
fn waiting(count: u32, seed: u64) -> Vec<Candidate> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut ranks: Vec<_> = (0..2 * count).collect();
    random.shuffle(&mut ranks);
    ranks.truncate(count as usize);
    ranks.sort_unstable();
    let candidate = |(player, rank): (u32, u32)| Candidate {
        player,
        rank,
        rating: random.u32(1000..2400),
        last_opponent: Some(player ^ 1),
        run: random.choice([-3, -2, -1, -1, -1, 1, 1, 1, 2, 3]).unwrap_or(0),
        balance: 0,
    };
    let mut waiting: Vec<_> = (0..).zip(ranks).map(candidate).collect();
    random.shuffle(&mut waiting);
    waiting
}

pub fn run() {
    for count in [40, 200, 201] {
        let time = |seed| {
            let (waiting, began) = (waiting(count, seed), Instant::now());
            assert_eq!(matching::by_rank(&waiting).len(), waiting.len() / 2);
            began.elapsed()
        };
        let mut times: Vec<_> = (0..RUNS).map(time).collect();
        times.sort_unstable();
        println!(
            "{count} players: median {:.1?}, slowest {:.1?}",
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}
