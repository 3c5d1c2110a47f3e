//! Whole evenings on real panels, the real room and the real rules, with everything else going wrong.
//!
//! `SIMULATED_EVENINGS=100000 cargo test --release -p flagfall-hall simulation` searches harder, and
//! `SIMULATED_SEED=7` tells the story of one.

mod arbiter;
mod clock;
mod hall;
mod players;
mod truth;

use std::collections::BTreeMap;

use fastrand::Rng;
use flagfall_engine::Moment;

use self::arbiter::Arbiter;
use self::clock::Clock;
use self::hall::Hall;
use self::players::Table;
use self::truth::Truth;

const TICK_MS: u64 = 1000;
const BOARDS: u32 = 3;
const CONTROL: &str = "40s";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Event,
    Arena,
    /// Two events and an Arena that all want the same boards.
    Crowd,
}

/// The same seed gives the same evening.
struct Dice {
    random: Rng,
    is_calm: bool,
    tells_story: bool,
    ms: u64,
}

impl Dice {
    fn now(&self) -> Moment {
        Moment::from_millis(self.ms)
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    /// Never on a calm evening.
    fn mishap(&mut self, one_in: u32) -> bool {
        !self.is_calm && self.one_in(one_in)
    }

    /// When a message that is sent now arrives.
    fn arrival(&mut self) -> u64 {
        self.ms + if self.mishap(4) { self.random.u64(..4000) } else { 0 }
    }

    fn tell(&self, what: std::fmt::Arguments) {
        if self.tells_story {
            println!("{:4} {what}", self.ms / 1000);
        }
    }
}

/// How often each thing has happened.
type Counts = BTreeMap<&'static str, u32>;

fn evening(kind: Kind, seed: u64, is_calm: bool, tells_story: bool) -> Counts {
    let dice = &mut Dice { random: Rng::with_seed(seed), is_calm, tells_story, ms: 100_000 };
    let mut tables: Vec<_> = (1..=BOARDS).map(|board| Table::new(Clock::new(board, dice))).collect();
    let (mut hall, mut truth) = (Hall::new(&tables, dice), Truth::new(seed));
    let mut arbiters = [Arbiter::chief(kind), Arbiter::deputy()];
    for _ in 0..400 {
        dice.ms += TICK_MS;
        for table in &mut tables {
            table.play(&mut hall, &mut truth, dice);
            table.clock.run(&mut hall, dice);
        }
        hall.run(&mut tables, &mut truth, dice);
        for arbiter in &mut arbiters {
            arbiter.work(&mut hall, &mut tables, &mut truth, dice);
        }
        if hall.is_finished(dice) {
            *truth.counts.entry("finished evenings").or_default() += 1;
            break;
        }
    }
    truth.counts
}

/// `least` is for a hundred evenings. It shows that the checks had something to check.
fn simulate(kind: Kind, is_calm: bool, evenings: u64, least: &[(&str, u64)]) -> Counts {
    let number = |name| std::env::var(name).ok().map(|text: String| text.parse::<u64>().unwrap());
    if let Some(seed) = number("SIMULATED_SEED") {
        return evening(kind, seed, is_calm, true);
    }
    let (evenings, mut counts) = (number("SIMULATED_EVENINGS").unwrap_or(evenings), Counts::new());
    for (what, count) in (0..evenings).flat_map(|seed| evening(kind, seed, is_calm, false)) {
        *counts.entry(what).or_default() += count;
    }
    println!("{evenings} evenings: {counts:?}");
    for &(what, least) in least {
        assert!(
            u64::from(counts.get(what).copied().unwrap_or(0)) * 100 >= least * evenings,
            "too few {what}"
        );
    }
    counts
}

#[test]
fn rounds_in_which_everything_goes_wrong() {
    let least = [
        ("rounds", 200),
        ("results from clocks", 150),
        ("claims that stood", 3),
        ("stale changes", 20),
        ("restarts", 50),
        ("sleeps", 20),
    ];
    simulate(Kind::Event, false, 700, &least);
}

#[test]
fn arenas_in_which_everything_goes_wrong() {
    let least = [("results from clocks", 100), ("missed first moves", 10), ("flags", 3), ("restarts", 30)];
    simulate(Kind::Arena, false, 1000, &least);
}

#[test]
fn events_and_an_arena_that_want_the_same_boards() {
    simulate(Kind::Crowd, false, 200, &[("rounds", 300), ("results from clocks", 150)]);
}

#[test]
fn when_nothing_goes_wrong_no_result_needs_the_arbiter() {
    for kind in [Kind::Event, Kind::Arena] {
        let counts = simulate(kind, true, 40, &[("finished evenings", 100), ("results from clocks", 300)]);
        assert_eq!(counts.get("results by hand"), None);
    }
}
