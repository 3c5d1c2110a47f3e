//! What has really happened in each game, and the checks of the hall against that.

use std::collections::BTreeMap;

use flagfall_engine::{Color, Outcome};
use flagfall_tournament::{Competitions, EventResult};

use super::{Counts, Dice};

/// The longest that a clock's answer can take, in which a player may still move unseen.
const ANSWER_MS: u64 = 6000;

/// One pairing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pairing {
    pub competition: u32,
    /// The round, or an Arena's number for the game.
    pub number: u32,
    pub board: u32,
    pub players: [u32; 2],
}

/// A game as the hall has it.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub pairing: Pairing,
    pub has_ended: bool,
    pub result: Option<EventResult>,
    pub is_latest: bool,
}

pub fn listed(running: &Competitions) -> Vec<Listed> {
    let mut all = Vec::new();
    for (&competition, event) in &running.events {
        for (number, round) in (1..).zip(&event.rounds) {
            all.extend(round.games.iter().map(|game| Listed {
                pairing: Pairing {
                    competition,
                    number,
                    board: game.board,
                    players: [game.white, game.black],
                },
                has_ended: game.result.is_some(),
                result: game.result,
                is_latest: number == event.round(),
            }));
        }
    }
    for (&competition, arena) in &running.arenas {
        all.extend((1..).zip(&arena.games).map(|(number, game)| Listed {
            pairing: Pairing { competition, number, board: game.board, players: [game.white, game.black] },
            has_ended: game.ended_ms.is_some(),
            result: game.result.map(|score| score.0.into()),
            is_latest: arena.games[number as usize..].iter().all(|later| later.board != game.board),
        }));
    }
    all
}

#[derive(Debug, Default)]
pub struct History {
    /// When White and Black first pressed.
    pub moved: [Option<u64>; 2],
    /// What its own players have entered, and what its flags have meant.
    pub entered: Vec<Outcome>,
    pub flags: Vec<Outcome>,
    /// The arbiter's last word, if that has been acknowledged.
    ruling: Option<Listed>,
    /// As it was last checked.
    result: Option<EventResult>,
}

pub struct Truth {
    seed: u64,
    games: BTreeMap<Pairing, History>,
    pub counts: Counts,
}

impl Truth {
    pub fn new(seed: u64) -> Self {
        Self { seed, games: BTreeMap::new(), counts: Counts::new() }
    }

    pub fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    pub fn of(&mut self, pairing: Pairing) -> &mut History {
        self.games.entry(pairing).or_default()
    }

    pub fn require(&self, holds: bool, what: &str) {
        assert!(holds, "seed {}: {what}", self.seed);
    }

    /// The arbiter's change to that game has been acknowledged. It `is_final` unless it undid or took back a result.
    pub fn acknowledge(&mut self, pairing: Pairing, running: &Competitions, is_final: bool) {
        let game = listed(running).into_iter().find(|game| game.pairing == pairing);
        self.require(game.is_some(), "the arbiter's entry has landed on another game");
        let history = self.of(pairing);
        (history.ruling, history.result) = (game.filter(|_| is_final), game.and_then(|game| game.result));
    }

    pub fn check(&mut self, running: &Competitions, dice: &Dice) {
        let all = listed(running);
        let lost = self.games.extract_if(.., |pairing, _| all.iter().all(|game| game.pairing != *pairing));
        let has_lost_one = lost.filter(|(_, history)| history.result.is_some()).count() > 0;
        self.require(!has_lost_one, "a game with a result has gone");
        for game in all {
            let history = self.games.entry(game.pairing).or_default();
            let is_kept = history
                .ruling
                .is_none_or(|ruled| (ruled.has_ended, ruled.result) == (game.has_ended, game.result));
            let is_new = std::mem::replace(&mut history.result, game.result) != game.result;
            let verdict = match game.result.filter(|_| is_new) {
                _ if !is_kept => Err("the arbiter's result has been lost"),
                None => continue,
                Some(result) => {
                    judge(result, history, running.arenas.contains_key(&game.pairing.competition), dice)
                }
            };
            match verdict {
                Ok(what) => self.count(what),
                Err(fault) => {
                    panic!("seed {}, at {} s: {fault}\n{game:?}\n{history:?}", self.seed, dice.ms / 1000)
                }
            }
        }
    }
}

/// For a result that the hall has come to by itself.
fn judge(
    result: EventResult,
    history: &History,
    is_arena: bool,
    dice: &Dice,
) -> Result<&'static str, &'static str> {
    match result.outcome() {
        Some(Outcome::WinByForfeit(winner)) => {
            let moved = history.moved[usize::from(winner == Color::White)];
            match () {
                () if moved.is_some_and(|moved| moved + ANSWER_MS < dice.ms) => {
                    Err("a player who has moved is forfeited")
                }
                () if is_arena => Ok("missed first moves"),
                () => Ok("claims that stood"),
            }
        }
        Some(outcome) if history.entered.contains(&outcome) => Ok("results from clocks"),
        Some(outcome) if history.flags.contains(&outcome) && is_arena => Ok("flags"),
        _ => Err("the result is not this game's"),
    }
}
