//! Adds a round: from the Berger tables, a Swiss engine's answer, or another program's TRF.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use flagfall_engine::{Color, Outcome};

use super::{Bye, Cell, Decider, Event, EventGame, EventPlayer, Round, System, berger};
use crate::players::{TITLES, same_name};

/// White's and Black's seeds, from board 1 on. Black is 0 for the pairing bye.
#[derive(Debug, PartialEq, Eq)]
pub struct Pairings(Vec<(u32, u32)>);

impl Pairings {
    /// What Dutch engines write: a count, and then as many pairs.
    pub fn read(text: &str) -> Option<Self> {
        let numbers: Vec<u32> = text.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
        let (&count, numbers) = numbers.split_first()?;
        let (pairs, []) = numbers.as_chunks() else { return None };
        (pairs.len() == count as usize)
            .then(|| Self(pairs.iter().map(|&[white, black]| (white, black)).collect()))
    }
}

fn with_forfeits(mut game: EventGame, out: &BTreeSet<u32>) -> EventGame {
    let outcome = match (out.contains(&game.white), out.contains(&game.black)) {
        (false, false) => None,
        (false, true) => Some(Outcome::WinByForfeit(Color::White)),
        (true, false) => Some(Outcome::WinByForfeit(Color::Black)),
        (true, true) => Some(Outcome::DoubleForfeit),
    };
    game.result = outcome.map(Into::into);
    game.decided_by = outcome.and(Some(Decider::Withdrawal));
    match outcome {
        Some(_) => game.link.rule(outcome),
        None => game.link.reopen(),
    }
    game
}

impl EventPlayer {
    fn as_late_entry(&self) -> Self {
        Self { person: self.person.clone(), requested_byes: self.requested_byes.clone(), ..Self::default() }
    }
}

impl Event {
    /// Checks that another round is due, and gives the players their final numbers before the first.
    pub fn prepare_pairing(&mut self) -> Result<(), String> {
        self.check_round_is_due()?;
        if self.settings.system == System::Swiss && self.players.len() - self.sitting_out().len() < 2 {
            return Err("there are not two players to pair".into());
        }
        if self.rounds.is_empty() && !self.numbered {
            let mut players: Vec<_> = std::mem::take(&mut self.players).into_values().collect();
            if self.settings.system == System::Swiss {
                let title_rank =
                    |title: &str| TITLES.iter().position(|&each| each == title).unwrap_or(TITLES.len());
                players.sort_by_cached_key(|player| {
                    (
                        Reverse(player.person.rating),
                        title_rank(&player.person.title),
                        crate::name::alphabetical(&player.person.name),
                    )
                });
            }
            self.players = (1..).zip(players).collect();
        }
        Ok(())
    }

    fn check_round_is_due(&self) -> Result<(), String> {
        if let Some((number, round)) = (1..).zip(&self.rounds).find(|(_, round)| !round.is_over()) {
            let board = round.games.iter().find(|game| game.result.is_none()).map_or(0, |game| game.board);
            return Err(format!("round {number} has no result at board {board}"));
        }
        if self.round() >= self.rounds_planned() {
            return Err(format!(
                "all {} rounds have been paired; to play more, change the event's settings",
                self.rounds_planned()
            ));
        }
        crate::check_size(self.players.len(), self.rounds.len() + 1, crate::MOST_SEATS)
    }

    /// A round robin that names no number has one cycle.
    pub fn rounds_planned(&self) -> u32 {
        match (self.settings.system, self.settings.rounds) {
            (System::RoundRobin, 0) => {
                u32::try_from(berger::cycle(self.players.len())).unwrap_or(u32::MAX).min(crate::MOST_ROUNDS)
            }
            (_, rounds) => rounds,
        }
    }

    /// Who is not to be paired in the next round, and with what bye.
    pub(crate) fn sitting_out(&self) -> BTreeMap<u32, Bye> {
        let requested = self
            .players
            .iter()
            .filter_map(|(&number, player)| Some((number, *player.requested_byes.get(&(self.round() + 1))?)));
        requested.chain(self.out().into_iter().map(|number| (number, Bye::Zero))).collect()
    }

    /// The table cannot leave anybody out, so the games of those who have gone are forfeits from the start.
    pub fn pair_round_robin(&mut self) -> Result<(), String> {
        if self.players.len() < 2 {
            return Err("there are not two players to pair".into());
        }
        let numbers: Vec<_> = self.players.keys().copied().collect();
        let (length, index) = (berger::cycle(numbers.len()), self.rounds.len());
        let cycle_start = index - index % length;
        let swaps = !self.terms.plain_berger && self.rounds_planned() as usize > cycle_start + length;
        let met: BTreeSet<_> = self.rounds[cycle_start..]
            .iter()
            .flat_map(|round| &round.games)
            .flat_map(|game| [(game.white, game.black), (game.black, game.white)])
            .collect();
        let pairs = |round| {
            berger::games(numbers.len(), round)
                .into_iter()
                .map(|(white, black)| (numbers[white], numbers[black]))
        };
        let round = berger::choices(numbers.len(), index, swaps)
            .into_iter()
            .find(|&round| pairs(round).all(|pair| !met.contains(&pair)))
            .ok_or("the earlier rounds do not follow the Berger tables, so load the pairings from a TRF")?;
        let out = self.out();
        let games = pairs(round)
            .map(|(white, black)| with_forfeits(EventGame::between(white, black), &out))
            .collect();
        self.add_round(Round { games, ..Round::default() });
        Ok(())
    }

    /// Undoes the present round's forfeits of players who have come back, if it has not started. Returns what
    /// to add to the log.
    pub(super) fn restore_games(&mut self) -> String {
        let out = self.out();
        let Some(round) = self.rounds.last_mut() else { return String::new() };
        let mut remarks = Vec::new();
        for game in round.games.iter_mut().filter(|game| game.decided_by == Some(Decider::Withdrawal)) {
            let (board, restored) = (game.board, with_forfeits(game.clone(), &out));
            if restored.result != game.result {
                if round.started_ms.is_none() {
                    *game = restored;
                    remarks.push(format!("; board {board}'s forfeit is undone"));
                } else {
                    remarks.push(format!("; board {board}'s forfeit stands, unless you take it back"));
                }
            }
        }
        remarks.concat()
    }

    /// Refuses an answer that does not seat exactly those who are to play.
    pub fn pair_swiss(&mut self, Pairings(pairs): &Pairings) -> Result<(), String> {
        let mut round = Round { byes: self.sitting_out(), ..Round::default() };
        let mut waiting: BTreeSet<_> =
            self.players.keys().filter(|number| !round.byes.contains_key(number)).copied().collect();
        let odd_one_out = waiting.len() % 2;
        let seeds = self.seeds();
        // The engine knows the players by their seeds.
        let number = |seed: u32| {
            seeds.get((seed as usize).wrapping_sub(1)).copied().unwrap_or(if seed == 0 {
                0
            } else {
                u32::MAX
            })
        };
        for (white, black) in pairs.iter().map(|&(white, black)| (number(white), number(black))) {
            if let Some(stray) =
                [white, black].into_iter().find(|&number| number != 0 && !waiting.remove(&number))
            {
                return Err(format!(
                    "the engine paired {}, who is not to be paired or is paired twice",
                    self.name_of(stray)
                ));
            }
            match (white, black) {
                (0, 0) => {}
                (alone, 0) | (0, alone) => drop(round.byes.insert(alone, Bye::Pairing)),
                _ if self.are_kept_apart(self.round() + 1, white, black) => {
                    let [white, black] = [white, black].map(|player| self.name_of(player));
                    return Err(format!("the engine paired {white} and {black}, who are to be kept apart"));
                }
                _ => round.games.push(EventGame::between(white, black)),
            }
        }
        if !waiting.is_empty()
            || round.byes.values().filter(|&&bye| bye == Bye::Pairing).count() > odd_one_out
        {
            return Err(
                "the engine found no pairing that seats everybody; perhaps all who are left have met".into(),
            );
        }
        self.add_round(round);
        Ok(())
    }

    /// Takes the next round, and any late entries, from the same event as another program has it. Returns
    /// what the arbiter might not expect.
    pub fn pair_from(&mut self, other: &Self) -> Result<String, String> {
        let known: BTreeSet<_> = self.players.values().map(|player| player.person.name.clone()).collect();
        if self.rounds_planned() <= self.round() {
            self.settings.rounds = self.round() + 1;
        }
        self.check_round_is_due()?;
        let next = other
            .rounds
            .get(self.rounds.len())
            .ok_or_else(|| format!("that file has no pairings for round {}", self.round() + 1))?;
        if self.rounds.is_empty() {
            self.take_numbers_from(other);
        }
        for (&number, theirs) in &other.players {
            let ours = self.players.entry(number).or_insert_with(|| theirs.as_late_entry());
            if !same_name(&ours.person.name, &theirs.person.name) {
                return Err(format!(
                    "player {number} is {:?} here, but {:?} in that file",
                    ours.person.name, theirs.person.name
                ));
            }
        }
        let (ours, theirs) = (self.cells(), other.cells());
        for (number, cells) in &theirs {
            let differs = |(ours, theirs): (&Cell, &Cell)| {
                // Programs give a forfeit any color, or none.
                let gist = |cell: &Cell| match *cell {
                    Cell::Game { opponent, color, .. } => {
                        (cell.half_points(), opponent, (!cell.is_forfeit()).then_some(color))
                    }
                    Cell::Bye(_) => (cell.half_points(), 0, None),
                };
                gist(ours) != gist(theirs)
            };
            if let Some(index) = ours[number].iter().zip(cells).position(differs) {
                return Err(format!(
                    "that file has another game or result for {} in round {}",
                    self.name_of(*number),
                    index + 1
                ));
            }
        }
        let sitting_out = self.sitting_out();
        let mut remarks = Vec::new();
        for (number, player) in &mut self.players {
            let (name, plays) = (&player.person.name, next.game_of(*number).is_some());
            if !known.contains(name) {
                remarks.push(format!("; {name} is entered"));
            } else if plays && sitting_out.contains_key(number) {
                remarks.push(format!("; {name} is paired, though withdrawn or on a bye here"));
            } else if !other.players.contains_key(number) {
                remarks.push(format!("; {name} is not in that file"));
            }
            player.withdrawn &= !plays;
        }
        for game in
            next.games.iter().filter(|game| self.are_kept_apart(self.round() + 1, game.white, game.black))
        {
            let [white, black] = [game.white, game.black].map(|player| self.name_of(player));
            remarks.push(format!("; {white} and {black} meet, though they are to be kept apart"));
        }
        self.add_round(next.clone());
        self.numbered = true;
        Ok(remarks.concat())
    }

    /// Until play begins the other program's numbers stand. Whoever it lacks comes after them.
    fn take_numbers_from(&mut self, other: &Self) {
        let mut ours: Vec<_> = std::mem::take(&mut self.players).into_values().collect();
        for (&number, theirs) in &other.players {
            let same = ours.iter().position(|player| same_name(&player.person.name, &theirs.person.name));
            self.players
                .insert(number, same.map_or_else(|| theirs.as_late_entry(), |index| ours.remove(index)));
        }
        self.players.extend((other.players.keys().max().map_or(1, |last| last + 1)..).zip(ours));
    }
}
