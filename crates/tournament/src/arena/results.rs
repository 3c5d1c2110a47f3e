//! How games end, and are corrected.

use flagfall_engine::{Color, Outcome};
use serde::{Deserialize, Serialize};

use super::{Arena, ArenaGame, ArenaPhase, PlayerStatus};
use crate::Score;

/// Stands for a game that nobody counted: long enough for the berserk point and for a draw's, but not a long one.
const ORDINARY_PLIES: u32 = 40;
pub(super) const MOST_PLIES: u32 = 20_000;

/// What scores, besides the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub plies: u32,
    /// White's and Black's.
    pub berserk: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameEnd {
    pub outcome: Outcome,
    pub tally: Tally,
}

impl GameEnd {
    /// If nobody moves, White loses.
    pub fn new(outcome: Outcome, tally: Tally) -> Self {
        let nobody_came = outcome == Outcome::DoubleForfeit;
        Self { outcome: if nobody_came { Outcome::WinByForfeit(Color::Black) } else { outcome }, tally }
    }

    pub fn was_played(self) -> bool {
        matches!(self.outcome, Outcome::Win(_) | Outcome::Draw)
    }
}

impl ArenaGame {
    pub fn tally(&self) -> Tally {
        Tally { plies: self.plies, berserk: [self.white_berserk, self.black_berserk] }
    }

    pub fn set_tally(&mut self, Tally { plies, berserk }: Tally) {
        (self.plies, [self.white_berserk, self.black_berserk]) = (plies.min(MOST_PLIES), berserk);
    }

    pub fn ending(&self) -> Option<GameEnd> {
        Some(GameEnd::new(self.result?.0, self.tally()))
    }
}

impl Arena {
    /// The arbiter's result. What is not given stays as it was.
    pub(super) fn rule(
        &mut self,
        number: usize,
        outcome: Outcome,
        (plies, berserk): (Option<u32>, [Option<bool>; 2]),
        late: Option<bool>,
        now: i64,
    ) -> Result<String, String> {
        let game = self.game(number)?;
        let mut ending = GameEnd::new(outcome, game.tally());
        let is_counted = game.ending().is_some_and(GameEnd::was_played) || !ending.was_played();
        ending.tally.plies = plies.unwrap_or(if is_counted { game.plies } else { ORDINARY_PLIES });
        ending.tally.berserk = [0, 1].map(|side| berserk[side].unwrap_or(ending.tally.berserk[side]));
        if ending.tally.plies > MOST_PLIES {
            return Err(format!("a game has {MOST_PLIES} plies at most"));
        }
        self.games[number - 1].by_arbiter = true;
        Ok(self.decide(number, ending, late, now))
    }

    pub(super) fn cancel(&mut self, number: usize, now: i64) -> Result<String, String> {
        self.game(number)?;
        self.finish(number, None, now);
        self.games[number - 1].by_arbiter = true;
        Ok(format!("Cancelled: {}", self.title(number)))
    }

    /// Gives a game its result, or another. With no word on whether it was `late`, its first end decides.
    pub fn decide(
        &mut self,
        number: usize,
        GameEnd { outcome, tally }: GameEnd,
        late: Option<bool>,
        now: i64,
    ) -> String {
        let was = self.games[number - 1].result.map(|was| format!(" (was {})", was.0)).unwrap_or_default();
        self.finish(number, Some(outcome), now);
        let game = &mut self.games[number - 1];
        game.set_tally(tally);
        game.late = late.unwrap_or(game.late);
        let remarks = [
            (tally.berserk[0], ", White berserk"),
            (tally.berserk[1], ", Black berserk"),
            (game.late, ", too late to count"),
        ];
        let remarks: String =
            remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
        format!("Result of {}: {outcome}{was} in {} plies{remarks}", self.title(number), tally.plies)
    }

    fn finish(&mut self, number: usize, outcome: Option<Outcome>, now: i64) {
        let (late, game) = (self.phase(now) == ArenaPhase::Over, &mut self.games[number - 1]);
        let (before, ended) = (std::mem::replace(&mut game.result, outcome.map(Score)), game.ended_ms);
        if ended.is_none() {
            (game.ended_ms, game.late, game.move_by_ms) = (Some(now), late, None);
        }
        for (color, player) in Color::ALL.into_iter().zip([game.white, game.black]) {
            let (player, missed) =
                (&mut self.players[player as usize - 1], Some(Score(Outcome::WinByForfeit(!color))));
            let is_paused_for_it =
                before == missed && player.status == PlayerStatus::Paused && Some(player.since_ms) == ended;
            let status = match () {
                () if ended.is_some() && (!is_paused_for_it || game.result == missed) => continue,
                () if player.pausing || game.result == missed => PlayerStatus::Paused,
                () if self.settings.back_by_itself && outcome.is_some() => PlayerStatus::Waiting,
                () => PlayerStatus::Resting,
            };
            player.set_status(status, now);
        }
    }

    pub fn reopen(&mut self, number: usize, by_arbiter: bool, now: i64) -> Result<String, String> {
        let game = self.game(number)?.clone();
        let follows = |later: &ArenaGame| {
            later.board == game.board || later.color_of(game.white).or(later.color_of(game.black)).is_some()
        };
        if game.ended_ms.is_none() {
            return Err("that game is still being played".into());
        } else if self.games[number..].iter().any(follows) {
            return Err(
                "its board or a player has had another game since; correct the result, or cancel it".into()
            );
        }
        for player in [game.white, game.black] {
            self.player_mut(player)?.set_status(PlayerStatus::Playing, now);
        }
        let (overruled, by_arbiter) = (game.overruled || by_arbiter, by_arbiter && game.on_clock.is_some());
        self.games[number - 1] = ArenaGame {
            ended_ms: None,
            result: None,
            late: false,
            clock_ended: false,
            overruled,
            by_arbiter,
            ..game
        };
        Ok(format!("Being played again: {}", self.title(number)))
    }
}
