//! When to pair, and onto which boards.

use std::collections::BTreeSet;

use super::matching::{self, Candidate};
use super::standings::strength;
use super::{Arena, ArenaGame, ArenaPhase, MOST_GAMES, PlayerStatus, ms};
use crate::Link;

/// A player who has not said "back" this long after a game is taken to have left the room.
const EXPECTED_BACK_SECONDS: u32 = 120;

impl Arena {
    /// Those with no game on them, the longest unused first: its last players have had the most time to leave.
    pub fn free_boards(&self, now: i64) -> Vec<u32> {
        let mut free_since = vec![Some(i64::MIN); self.settings.boards as usize];
        for game in &self.games {
            if let Some(since) =
                free_since.get_mut(game.board.wrapping_sub(self.settings.first_board) as usize)
            {
                *since = game.ended_ms;
            }
        }
        let rested = |since: i64| since <= now - ms(self.settings.gather_seconds);
        let boards = self
            .settings
            .board_numbers()
            .zip(free_since)
            .filter(|(board, _)| !self.closed_boards.contains(board));
        let free = boards.filter_map(|(board, since)| Some((since.filter(|&since| rested(since))?, board)));
        free.collect::<BTreeSet<_>>().into_iter().map(|(_, board)| board).collect()
    }

    /// Who waits and since when, in the order of arrival.
    fn queue(&self) -> Vec<(i64, u32)> {
        let waiting = (1..).zip(&self.players).filter(|(_, player)| player.status == PlayerStatus::Waiting);
        let mut queue: Vec<_> = waiting.map(|(number, player)| (player.since_ms, number)).collect();
        queue.sort_unstable();
        queue
    }

    fn active(&self, now: i64) -> usize {
        let is_active = |player: &&super::ArenaPlayer| match player.status {
            PlayerStatus::Waiting | PlayerStatus::Playing => true,
            PlayerStatus::Resting => now - player.since_ms < ms(EXPECTED_BACK_SECONDS),
            PlayerStatus::Paused => false,
        };
        self.players.iter().filter(is_active).count()
    }

    /// Pairing any two at once would leave nothing to choose, so the second in the queue waits a little for more.
    pub fn is_pairing_due(&self, now: i64) -> bool {
        let queue = self.queue();
        let has_gathered = |&(since, _): &(i64, u32)| {
            now - since >= ms(self.settings.gather_seconds) || queue.len() == self.active(now)
        };
        self.phase(now) == ArenaPhase::Running
            && queue.get(1).is_some_and(has_gathered)
            && self.games.len() < MOST_GAMES
    }

    fn candidates(&self) -> Vec<Candidate> {
        let mut all = vec![Candidate::default(); self.players.len()];
        for (rank, row) in (0..).zip(self.standings()) {
            let player = u32::try_from(row.player + 1).unwrap_or(0);
            all[row.player] =
                Candidate { player, rank, rating: strength(row.rating), ..Candidate::default() };
        }
        for game in self.games.iter().filter(|game| !game.is_cancelled()) {
            for (player, opponent, sign) in [(game.white, game.black, 1), (game.black, game.white, -1)] {
                let own = &mut all[player as usize - 1];
                own.run = if own.run.signum() == sign { own.run + sign } else { sign };
                (own.balance, own.last_opponent) = (own.balance + sign, Some(opponent));
            }
        }
        self.queue().into_iter().map(|(_, player)| all[player as usize - 1]).collect()
    }

    /// Starts games on `boards`, which must be free. Returns a line for the log, if there are any.
    pub fn pair(&mut self, boards: &[u32], now: i64) -> Option<String> {
        let waiting = self.is_pairing_due(now).then(|| self.candidates())?;
        let mut pairs = match waiting.len() {
            _ if self.games.is_empty() => matching::by_rating(&waiting),
            2 if self.active(now) == 2 => vec![[0, 1]],
            _ => matching::by_rank(&waiting),
        };
        // If boards are short, those who have waited longest play. The best of them get the lowest boards.
        pairs.sort_by_key(|&[one, other]| one.min(other));
        pairs.truncate(boards.len());
        pairs.sort_by_key(|pair| pair.map(|place| waiting[place].rank).into_iter().min());
        let mut boards = boards[..pairs.len()].to_vec();
        boards.sort_unstable();
        let begin = |(board, pair): (u32, [usize; 2])| {
            let mut pair = pair.map(|place| waiting[place]);
            // Between equals, the better placed has White in every other game.
            let turn_about = if self.games.len().is_multiple_of(2) { 1 } else { -1 };
            pair.sort_by_key(|player| (player.run, player.balance, turn_about * i64::from(player.rank)));
            let [white, black] = pair.map(|candidate| candidate.player);
            for player in [white, black] {
                self.players[player as usize - 1].set_status(PlayerStatus::Playing, now);
            }
            let link = Link::with_white_on(self.settings.white_side);
            self.games.push(ArenaGame { board, white, black, paired_ms: now, link, ..ArenaGame::default() });
            self.title(self.games.len())
        };
        let lines: Vec<_> = boards.into_iter().zip(pairs).map(begin).collect();
        (!lines.is_empty()).then(|| format!("Paired: {}", lines.join("; ")))
    }
}
