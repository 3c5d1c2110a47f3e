//! Which game is played on which board.

use std::collections::BTreeSet;

use super::{Event, Round};
use crate::{Link, Logged};

impl Event {
    /// All that it would need if everybody played.
    pub fn boards(&self) -> BTreeSet<u32> {
        let usual = (self.settings.first_board.max(1)..).take(self.players.len().div_ceil(2));
        let fixed = self.players.values().filter_map(|player| player.fixed_board);
        usual.chain(fixed).chain(self.games().map(|game| game.board)).collect()
    }

    /// Its games are in the order of their rank.
    pub(super) fn add_round(&mut self, round: Round) {
        self.rounds.push(round);
        self.seat(self.rounds.len() - 1);
    }

    /// For an event that has been read from a file, which has no boards.
    pub(crate) fn seat_all(&mut self) {
        (0..self.rounds.len()).for_each(|index| self.seat(index));
    }

    /// Moves the last round's games after a change of boards, unless that is too late. Returns what to add to the log.
    pub(super) fn seat_again(&mut self) -> String {
        match self.rounds.last().filter(|_| self.is_in_play()) {
            Some(round) if round.is_under_way() => {
                format!("; the boards of round {} stay as they are", self.round())
            }
            Some(_) => {
                let before: BTreeSet<_> = self.games().map(|game| (game.board, game.white)).collect();
                self.seat(self.rounds.len() - 1);
                match self.games().filter(|game| !before.contains(&(game.board, game.white))).count() {
                    0 | 1 => String::new(),
                    moved => format!("; {moved} games of round {} move to other boards", self.round()),
                }
            }
            None => String::new(),
        }
    }

    /// A game goes to White's fixed board, or else to Black's. The others fill the boards from the first on.
    fn seat(&mut self, index: usize) {
        let mut games = std::mem::take(&mut self.rounds[index].games);
        let fixed_board = |player| self.players.get(&player)?.fixed_board;
        let fixed: Vec<_> =
            games.iter().map(|game| fixed_board(game.white).or(fixed_board(game.black))).collect();
        let taken: BTreeSet<_> = fixed.iter().flatten().collect();
        let mut free = (self.settings.first_board.max(1)..).filter(|board| !taken.contains(board));
        for (game, fixed) in games.iter_mut().zip(&fixed) {
            let board = fixed.or_else(|| free.next()).unwrap_or(0);
            if std::mem::replace(&mut game.board, board) != board && game.link.on_clock().is_some() {
                self.abandon(&std::mem::take(&mut game.link));
                if let Some(result) = game.result {
                    game.link.rule(result.outcome());
                }
            }
        }
        games.sort_by_key(|game| game.board);
        self.rounds[index].games = games;
    }

    /// Its games on clocks must not be taken for those of a later pairing.
    pub(super) fn abandon(&mut self, link: &Link) {
        self.abandoned.extend(link.clock_games().filter(|_| !link.is_unused()).cloned());
    }

    pub(super) fn fix_board(&mut self, number: u32, board: Option<u32>) -> Logged {
        let holder =
            self.players.iter().find(|&(&other, player)| other != number && player.fixed_board == board);
        if let Some((board, (_, holder))) = board.zip(holder) {
            return Err(format!("{} is kept at board {board} already", holder.person.name).into());
        }
        self.player_mut(number)?.fixed_board = board;
        let remark = self.seat_again();
        let name = self.name_of(number);
        Ok(board.map_or_else(
            || format!("{name} has no fixed board{remark}"),
            |board| format!("{name} is kept at board {board}{remark}"),
        ))
    }
}
