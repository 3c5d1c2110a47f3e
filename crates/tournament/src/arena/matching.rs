//! Who plays whom among those who wait.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::panic::catch_unwind;

use mwmatching::{Matching, SENTINEL};

/// The same color this many times running keeps two players apart.
const LONGEST_RUN: i32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Candidate {
    pub player: u32,
    /// From 0, and each player's own.
    pub rank: u32,
    pub rating: u32,
    pub last_opponent: Option<u32>,
    /// Games running with White, or below zero with Black.
    pub run: i32,
    /// Games with White less games with Black.
    pub balance: i32,
}

impl Candidate {
    pub fn may_meet(&self, other: &Self) -> bool {
        let just_met = self.last_opponent == Some(other.player) || other.last_opponent == Some(self.player);
        !just_met && self.run.min(other.run) < LONGEST_RUN && self.run.max(other.run) > -LONGEST_RUN
    }

    /// `worst` is the worst rank among those being paired.
    pub fn cost(&self, other: &Self, worst: u32) -> u32 {
        let factor = 300 + 1700 * (worst - self.rank.min(other.rank)) / worst;
        self.rank.abs_diff(other.rank) * factor + self.rating.abs_diff(other.rating)
    }
}

/// Places in `waiting`, which is in the order of arrival.
pub type Pairs = Vec<[usize; 2]>;

/// The first pairing: neighbours by rating.
pub fn by_rating(waiting: &[Candidate]) -> Pairs {
    let mut places: Vec<_> = (0..waiting.len() / 2 * 2).collect();
    places.sort_by_key(|&place| Reverse(waiting[place].rating));
    places.as_chunks().0.to_vec()
}

/// As many pairs as the rules allow, at the least cost.
pub fn by_rank(waiting: &[Candidate]) -> Pairs {
    let Some(latest) = waiting.len().checked_sub(1).filter(|_| waiting.len() % 2 == 1) else {
        return cheapest(waiting, None);
    };
    let without_latest = cheapest(waiting, Some(latest));
    if without_latest.len() == waiting.len() / 2 {
        return without_latest;
    }
    // Of three, the first two may just have met. Then the latest who can be spared waits, or nobody would play.
    let with_all = cheapest(waiting, None);
    let earlier = (0..latest).rev().map(|spared| cheapest(waiting, Some(spared)));
    [without_latest]
        .into_iter()
        .chain(earlier)
        .find(|pairs| pairs.len() == with_all.len())
        .unwrap_or(with_all)
}

fn cheapest(waiting: &[Candidate], spared: Option<usize>) -> Pairs {
    let group: Vec<_> = waiting.iter().enumerate().filter(|&(place, _)| Some(place) != spared).collect();
    let worst = group.iter().map(|(_, candidate)| candidate.rank).max().unwrap_or(0);
    let mut edges = Vec::new();
    for (index, &(place, one)) in group.iter().enumerate() {
        let allowed = group[index + 1..].iter().filter(|(_, other)| one.may_meet(other));
        edges.extend(allowed.map(|&(later, other)| (place, later, one.cost(other, worst))));
    }
    let Some(dearest) = edges.iter().map(|&(.., cost)| cost).max() else { return Vec::new() };
    let weighted =
        edges.into_iter().map(|(one, other, cost)| (one, other, (dearest - cost + 1).cast_signed()));
    solve(weighted.collect(), heaviest)
}

/// Two places, and how much it is worth to pair them.
type Edge = (usize, usize, i32);

fn heaviest(edges: &[Edge]) -> Pairs {
    let mates = Matching::new(edges.to_vec()).max_cardinality().solve();
    let pairs = mates.into_iter().enumerate().filter(|&(place, mate)| mate != SENTINEL && place < mate);
    pairs.map(Into::into).collect()
}

/// The matching crate is old and full of assertions. If one fails, the night goes on with pairs that are allowed
/// but not the best: the heaviest that is still free, again and again.
fn solve(mut edges: Vec<Edge>, solver: fn(&[Edge]) -> Pairs) -> Pairs {
    catch_unwind(|| solver(&edges)).unwrap_or_else(|_| {
        edges.sort_by_key(|&(.., weight)| Reverse(weight));
        let mut taken = BTreeSet::new();
        let mut take = |pair: &[usize; 2]| {
            let is_free = pair.iter().all(|place| !taken.contains(place));
            taken.extend(pair.iter().copied().filter(|_| is_free));
            is_free
        };
        edges.iter().map(|&(one, other, _)| [one, other]).filter(|pair| take(pair)).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_the_solver_still_gives_allowed_pairs() {
        let edges = vec![(0, 1, 5), (1, 2, 9), (2, 3, 5), (3, 4, 2), (4, 5, 1)];
        assert_eq!(solve(edges.clone(), heaviest), [[0, 1], [2, 3], [4, 5]]);
        assert_eq!(solve(edges, |_| panic!("as the crate might")), [[1, 2], [3, 4]]);
    }
}
