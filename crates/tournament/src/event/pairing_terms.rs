//! What an imported TRF asks of the pairings.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::{Event, EventGame, Round, Tenths};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PairingTerms {
    /// Whether the top seed has Black in round 1.
    pub black_first: bool,
    /// FIDE's Baku acceleration, unless the players have virtual points of their own.
    pub baku: bool,
    /// Whether a cycle keeps the order of its last two rounds, though another follows.
    pub plain_berger: bool,
    /// The ids of the players from the top seed down, if that is not the order of their numbers.
    pub seeding: Vec<u32>,
    /// Those who are not to meet in some rounds.
    pub apart: Vec<ApartFor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApartFor {
    /// The lower first.
    pub ids: [u32; 2],
    /// The first and the last.
    pub rounds: [u32; 2],
}

impl Event {
    /// What is added to each player's score for the pairing of each round, from round 1 on.
    pub(crate) fn virtual_points(&self) -> BTreeMap<u32, Vec<Tenths>> {
        let own = self.players.iter().filter(|(_, player)| !player.virtual_points.is_empty());
        let own: BTreeMap<_, _> =
            own.map(|(&number, player)| (number, player.virtual_points.clone())).collect();
        if !own.is_empty() || !self.terms.baku {
            return own;
        }
        // Handbook C.04.7. Late entries are numbered last, and do not change who is in the upper half.
        let in_first_round = |round: &Round| 2 * round.games.len() + round.byes.len();
        let upper_half = 2 * self.rounds.first().map_or(self.players.len(), in_first_round).div_ceil(4);
        let (rounds, win) = (self.rounds_planned().div_ceil(2), self.points.for_a_win());
        let points: Vec<_> =
            (0..rounds).map(|round| if round < rounds.div_ceil(2) { win } else { win / 2 }).collect();
        self.seeds().into_iter().take(upper_half).map(|number| (number, points.clone())).collect()
    }

    /// The players' numbers, from the top seed down.
    pub(crate) fn seeds(&self) -> Vec<u32> {
        let places: HashMap<_, _> = self.terms.seeding.iter().zip(0..).collect();
        let mut numbers: Vec<_> = self.players.keys().copied().collect();
        numbers.sort_by_key(|number| places.get(&self.players[number].id).copied().unwrap_or(usize::MAX));
        numbers
    }

    /// With the players numbered from 1 in the order of their seeds, which is all that every engine understands.
    pub(crate) fn numbered_by_seed(&self) -> Self {
        let places: HashMap<u32, u32> = self.seeds().into_iter().zip(1..).collect();
        let place = |number: &u32| places.get(number).copied().unwrap_or(0);
        let game = |game: &EventGame| EventGame {
            white: place(&game.white),
            black: place(&game.black),
            ..game.clone()
        };
        let round = |round: &Round| Round {
            games: round.games.iter().map(game).collect(),
            byes: round.byes.iter().map(|(number, &bye)| (place(number), bye)).collect(),
            date: round.date,
            ..Round::default()
        };
        Self {
            settings: self.settings.clone(),
            players: self.players.iter().map(|(number, player)| (place(number), player.clone())).collect(),
            rounds: self.rounds.iter().map(round).collect(),
            apart: self.apart.clone(),
            points: self.points,
            terms: PairingTerms { seeding: Vec::new(), ..self.terms.clone() },
            ..Self::default()
        }
    }
}
