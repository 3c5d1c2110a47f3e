//! The arbiter's own pairings.

use super::{ApartFor, Bye, Event, EventGame, Round, System, standings};
use crate::{Logged, MOST_ROUNDS, Refusal};

/// Far above the siblings and clubmates of any event.
pub(crate) const MOST_APART: usize = 10_000;

impl Event {
    pub(super) fn are_kept_apart(&self, round: u32, one: u32, other: u32) -> bool {
        let holds =
            |ids, apart: &ApartFor| apart.ids == ids && (apart.rounds[0]..=apart.rounds[1]).contains(&round);
        self.ids(one, other).is_some_and(|ids| {
            self.apart.contains(&ids) || self.terms.apart.iter().any(|apart| holds(ids, apart))
        })
    }

    pub(crate) fn ids(&self, one: u32, other: u32) -> Option<[u32; 2]> {
        let (one, other) = (self.players.get(&one)?.id, self.players.get(&other)?.id);
        Some([one.min(other), one.max(other)])
    }

    /// The numbers of those who are not to meet in some round that is still to be paired.
    pub fn kept_apart(&self) -> Vec<[u32; 2]> {
        let to_come = self.kept_apart_by_round().into_iter().filter(|&(_, [_, last])| last > self.round());
        to_come.map(|(numbers, _)| numbers).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Each pair's numbers, with the first and the last round.
    pub(crate) fn kept_apart_by_round(&self) -> Vec<([u32; 2], [u32; 2])> {
        let numbers: std::collections::HashMap<_, _> =
            self.players.iter().map(|(&number, player)| (player.id, number)).collect();
        let always = self.apart.iter().map(|&ids| ApartFor { ids, rounds: [1, MOST_ROUNDS] });
        let numbered = |ApartFor { ids: [one, other], rounds }| {
            Some(([*numbers.get(&one)?, *numbers.get(&other)?], rounds))
        };
        always.chain(self.terms.apart.iter().copied()).filter_map(numbered).collect()
    }

    pub(super) fn keep_apart(&mut self, one: u32, other: u32, apart: bool) -> Logged {
        let ids = self.ids(one, other).filter(|_| one != other).ok_or("those are not two players")?;
        let names = format!("{} and {}", self.name_of(one), self.name_of(other));
        if !apart {
            self.apart.remove(&ids);
            self.terms.apart.retain(|apart| apart.ids != ids);
            return Ok(format!("{names} may meet"));
        } else if self.settings.system == System::RoundRobin {
            return Err("in a round robin everybody meets".into());
        } else if self.apart.len() >= MOST_APART {
            return Err(format!("{MOST_APART} pairs may be kept apart at most").into());
        }
        self.apart.insert(ids);
        let meets = |game: &&EventGame| {
            game.result.is_none() && game.color_of(one).and(game.color_of(other)).is_some()
        };
        let now =
            self.games().find(meets).map(|game| format!("; they are still paired at board {}", game.board));
        Ok(format!("{names} are kept apart{}", now.unwrap_or_default()))
    }

    pub(super) fn pair_by_hand(&mut self, number: u32) -> Logged {
        if self.settings.system == System::RoundRobin {
            return Err("a round robin is paired by its table".into());
        } else if number != self.round() + 1 {
            return Err(format!("the next round is round {}", self.round() + 1).into());
        }
        self.prepare_pairing()?;
        let mut round = Round { byes: self.sitting_out(), ..Round::default() };
        let playing: Vec<_> = standings(self)
            .iter()
            .map(|row| row.number)
            .filter(|number| !round.byes.contains_key(number))
            .collect();
        let (pairs, odd) = playing.as_chunks();
        round.games = pairs.iter().map(|&[white, black]| EventGame::between(white, black)).collect();
        round.byes.extend(odd.iter().map(|&player| (player, Bye::Pairing)));
        self.add_round(round);
        Ok(format!(
            "Round {number} is paired by hand, for now by neighbours in the standings{}",
            self.oddities(|_| true)
        ))
    }

    pub(super) fn swap(&mut self, round: u32, one: u32, other: u32) -> Logged {
        self.check_movable(round, one, other)?;
        let seats = self.exchange(one, other);
        let what = format!("{} and {} change places", self.name_of(one), self.name_of(other));
        Ok(self.settle(&what, &seats))
    }

    pub(super) fn set_pairing(&mut self, number: u32, white: u32, black: u32) -> Logged {
        self.check_movable(number, white, black)?;
        let round = &self.rounds[self.rounds.len() - 1];
        let seated = [(white, black), (black, white)].into_iter().find_map(|(own, wanted)| {
            let game = round.game_of(own)?;
            Some((game.player(!game.color_of(own)?), wanted))
        });
        let mut seats = match seated {
            Some((opponent, wanted)) => self.exchange(opponent, wanted),
            None => self.add_game(white, black),
        };
        if self.games().any(|game| game.white == black) {
            seats.extend(self.exchange(white, black));
        }
        Ok(self.settle(&format!("{} is to meet {}", self.name_of(white), self.name_of(black)), &seats))
    }

    fn check_movable(&self, number: u32, one: u32, other: u32) -> Result<(), Refusal> {
        let round = self.rounds.last().filter(|_| number == self.round());
        let round = round.ok_or("only the last round's pairings can be changed")?;
        let games = [one, other].map(|player| round.game_of(player));
        if one == other {
            return Err("those are not two players".into());
        } else if self.settings.system == System::RoundRobin && (games[0].is_none() || games[0] != games[1]) {
            return Err(
                "a round robin is paired by its table, and only a game's colors can be changed".into()
            );
        }
        for game in games.into_iter().flatten() {
            if game.result.is_some() {
                return Err(format!("board {} has a result; take that back first", game.board).into());
            } else if game.link.has_begun() {
                return Err(format!(
                    "the game at board {} has begun; to drop it, begin it again first",
                    game.board
                )
                .into());
            }
        }
        Ok(())
    }

    /// Whoever loses their seat to a player who had none gets the pairing bye. Returns everybody whose game is new.
    fn exchange(&mut self, one: u32, other: u32) -> Vec<u32> {
        let Some(mut round) = self.rounds.pop() else { return Vec::new() };
        let exchanged = |player| {
            [(one, other), (other, one)]
                .into_iter()
                .find(|&(own, _)| own == player)
                .map_or(player, |(_, new)| new)
        };
        let mut moved = Vec::new();
        for game in round
            .games
            .iter_mut()
            .filter(|game| one != other && game.color_of(one).or(game.color_of(other)).is_some())
        {
            self.abandon(&game.link);
            *game = EventGame {
                board: game.board,
                ..EventGame::between(exchanged(game.white), exchanged(game.black))
            };
            moved.extend([game.white, game.black]);
        }
        let byes = [one, other].map(|player| round.byes.remove(&player));
        for (player, bye) in [other, one].into_iter().zip(byes).filter(|(player, _)| !moved.contains(player))
        {
            let bye = if moved.is_empty() { bye } else { Some(Bye::Pairing) };
            round.byes.extend(bye.map(|bye| (player, bye)));
        }
        self.rounds.push(round);
        moved
    }

    fn add_game(&mut self, white: u32, black: u32) -> Vec<u32> {
        let (last, first_board) = (self.rounds.len() - 1, self.settings.first_board.max(1));
        let round = &mut self.rounds[last];
        let board = (first_board..u32::MAX).find(|&board| round.index_of(board).is_none()).unwrap_or(0);
        round.byes.retain(|player, _| ![white, black].contains(player));
        round.games.push(EventGame { board, ..EventGame::between(white, black) });
        round.games.sort_by_key(|game| game.board);
        vec![white, black]
    }

    /// Returns the line of the log, with the games of those who have `moved`.
    fn settle(&mut self, what: &str, moved: &[u32]) -> String {
        let has_fixed_board =
            |player| self.players.get(player).is_some_and(|player| player.fixed_board.is_some());
        let remark = if moved.iter().any(has_fixed_board) { self.seat_again() } else { String::new() };
        for player in moved {
            self.players.entry(*player).and_modify(|player| player.withdrawn = false);
        }
        let is_new = |game: &EventGame| moved.contains(&game.white);
        let line = |game: &EventGame| {
            format!("; board {} is {} – {}", game.board, self.name_of(game.white), self.name_of(game.black))
        };
        let games: String = self.games().filter(|game| is_new(game)).map(line).collect();
        format!("Round {}: {what}{games}{remark}{}", self.round(), self.oddities(is_new))
    }

    /// What the arbiter may have overlooked in some of the last round's games.
    fn oddities(&self, is_wanted: impl Fn(&EventGame) -> bool) -> String {
        let earlier = self.rounds[..self.rounds.len() - 1].iter().flat_map(|round| &round.games);
        let played = earlier.filter(|game| game.result.is_some_and(|result| !result.is_forfeit()));
        let pair = |game: &EventGame| [game.white.min(game.black), game.white.max(game.black)];
        let met: std::collections::HashSet<_> = played.map(pair).collect();
        let oddity = |game: &EventGame| match () {
            () if self.are_kept_apart(self.round(), game.white, game.black) => {
                Some(format!("; those at board {} are to be kept apart", game.board))
            }
            () if met.contains(&pair(game)) && self.settings.system == System::Swiss => {
                Some(format!("; those at board {} have met before", game.board))
            }
            () => None,
        };
        self.games().filter(|game| is_wanted(game)).filter_map(oddity).collect()
    }
}
