//! How games end, and are corrected.

use flagfall_engine::{Color, Outcome};
use serde::{Deserialize, Serialize};

use super::{Arena, ArenaGame, ArenaPhase, PlayerStatus};
use crate::link::{Tally, is_forfeit};
use crate::{Logged, Refusal, Score};

/// Stands for a game that nobody counted: long enough for the berserk point and for a draw's, but not a long one.
const ORDINARY_PLIES: u32 = 40;
pub(super) const MOST_PLIES: u32 = 20_000;

/// What an arbiter says of a game, besides its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Particulars {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<u32>,
    #[serde(skip_serializing_if = "is_unsaid")]
    pub berserk: [Option<bool>; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_unsaid(berserk: &[Option<bool>; 2]) -> bool {
    *berserk == [None; 2]
}

/// A game as it was before the arbiter's last entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Replaced {
    has_ended: bool,
    result: Option<Score>,
    tally: Tally,
    late: bool,
    given: Particulars,
    is_ruled: bool,
    overruled: bool,
    /// Whether White and Black had asked to pause after it.
    pausing: [bool; 2],
}

impl ArenaGame {
    pub(crate) fn tally(&self) -> Tally {
        Tally { plies: self.plies, berserk: [self.white_berserk, self.black_berserk] }
    }

    /// What the arbiter has given stands.
    pub(super) fn set_tally(&mut self, Tally { plies, berserk }: Tally) {
        self.plies = self.given.plies.unwrap_or(plies).min(MOST_PLIES);
        [self.white_berserk, self.black_berserk] =
            [0, 1].map(|side| self.given.berserk[side].unwrap_or(berserk[side]));
    }

    pub fn can_be_undone(&self) -> bool {
        self.replaced.is_some()
    }

    /// Whether it was being played until the arbiter's last entry.
    pub(super) fn was_ended_by_arbiter(&self) -> bool {
        self.replaced.is_some_and(|was| !was.has_ended)
    }

    fn give(&mut self, Particulars { plies, berserk, late }: Particulars) -> Result<(), Refusal> {
        if plies.is_some_and(|plies| plies > MOST_PLIES) {
            return Err(format!("a game has {MOST_PLIES} plies at most").into());
        }
        let was = self.given;
        let berserk = [0, 1].map(|side| berserk[side].or(was.berserk[side]));
        self.given = Particulars { plies: plies.or(was.plies), berserk, late: late.or(was.late) };
        self.late = late.unwrap_or(self.late);
        self.set_tally(self.tally());
        Ok(())
    }

    fn remarks(&self) -> String {
        let remarks = [
            (self.white_berserk, ", White berserk"),
            (self.black_berserk, ", Black berserk"),
            (self.late, ", too late to count"),
        ];
        remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect()
    }
}

impl Arena {
    /// Keeps what `entry` replaces, for an undo.
    fn enter(&mut self, number: usize, entry: impl FnOnce(&mut Self) -> Logged) -> Logged {
        let game = self.game(number)?;
        let replaced = Replaced {
            has_ended: game.ended_ms.is_some(),
            result: game.result,
            tally: game.tally(),
            late: game.late,
            given: game.given,
            is_ruled: game.link.is_ruled(),
            overruled: game.overruled,
            pausing: [game.white, game.black].map(|player| self.players[player as usize - 1].pausing),
        };
        let logged = entry(self)?;
        self.games[number - 1].replaced = Some(replaced);
        Ok(logged)
    }

    /// The arbiter's result. What is not given comes from the clock, or stays as it was.
    pub(super) fn rule(
        &mut self,
        number: usize,
        outcome: Outcome,
        given: Particulars,
        is_on_clock: bool,
        now: i64,
    ) -> Logged {
        self.enter(number, |arena| {
            let game = &mut arena.games[number - 1];
            let mut tally = game.tally();
            if game.result.is_none_or(|score| is_forfeit(score.0)) {
                let seen = game.link.seen;
                let (counted, is_by_hand) =
                    (seen.plies.max(tally.plies), arena.by_hand.contains(&game.board));
                let is_known = is_forfeit(outcome) || !is_by_hand && (counted > 0 || is_on_clock);
                tally.plies = if is_known { counted } else { counted.max(ORDINARY_PLIES) };
                tally.berserk = [0, 1].map(|side| tally.berserk[side] || seen.berserk[side]);
            }
            game.give(given)?;
            game.link.rule(Some(outcome));
            Ok(arena.decide(number, outcome, tally, now))
        })
    }

    pub(super) fn amend(&mut self, number: usize, given: Particulars) -> Logged {
        self.enter(number, |arena| {
            arena.games[number - 1].give(given)?;
            let game = &arena.games[number - 1];
            let is_counted = game.result.is_some() || game.given.plies.is_some();
            let plies = if is_counted { format!("{} plies", game.plies) } else { "no count of plies".into() };
            Ok(format!("Particulars of {}: {plies}{}", arena.title(number), game.remarks()))
        })
    }

    pub(super) fn cancel(&mut self, number: usize, now: i64) -> Logged {
        self.enter(number, |arena| {
            arena.finish(number, None, now);
            arena.games[number - 1].link.rule(None);
            Ok(format!("Cancelled: {}", arena.title(number)))
        })
    }

    /// The arbiter's word that a game is still being played.
    pub(super) fn overrule(&mut self, number: usize, now: i64) -> Logged {
        self.enter(number, |arena| {
            let given = &mut arena.games[number - 1].given;
            (given.plies, given.late) = (None, None);
            let logged = arena.reopen(number, now)?;
            let game = &mut arena.games[number - 1];
            game.overruled = true;
            game.link.reopen();
            Ok(logged)
        })
    }

    pub(super) fn undo(&mut self, number: usize, now: i64) -> Logged {
        let game = self.game(number)?;
        let was = game.replaced.ok_or("that game has no entry of yours to undo")?;
        let (players, outcome) = ([game.white, game.black], was.result.map(|score| score.0));
        let is_same_end = (game.ended_ms.is_some(), game.result) == (was.has_ended, was.result);
        match (was.has_ended, is_same_end) {
            (_, true) => {}
            (true, false) => self.finish(number, outcome, now),
            (false, false) => {
                self.reopen(number, now)?;
                for (player, pausing) in players.into_iter().zip(was.pausing) {
                    self.player_mut(player)?.pausing = pausing;
                }
            }
        }
        let game = &mut self.games[number - 1];
        (game.given, game.late, game.overruled, game.replaced) = (was.given, was.late, was.overruled, None);
        game.set_tally(was.tally);
        match (was.has_ended, outcome) {
            _ if is_same_end => {}
            (false, _) => game.link.reopen(),
            (true, Some(outcome)) if !was.is_ruled => game.link.call(outcome),
            (true, _) => game.link.rule(outcome),
        }
        let state = outcome.map_or(if was.has_ended { "cancelled" } else { "being played" }, Outcome::word);
        Ok(format!("Undone: {} is {state} again", self.title(number)))
    }

    /// Gives a game its result, or another. Its first end decides whether it was late. If nobody moves, White loses.
    pub(super) fn decide(&mut self, number: usize, outcome: Outcome, tally: Tally, now: i64) -> String {
        let outcome =
            if outcome == Outcome::DoubleForfeit { Outcome::WinByForfeit(Color::Black) } else { outcome };
        let was = self.games[number - 1].result.filter(|was| was.0 != outcome);
        let was = was.map(|was| format!(" (was {})", was.0)).unwrap_or_default();
        self.finish(number, Some(outcome), now);
        self.games[number - 1].set_tally(tally);
        let game = &self.games[number - 1];
        format!("Result of {}: {outcome}{was} in {} plies{}", self.title(number), game.plies, game.remarks())
    }

    fn finish(&mut self, number: usize, outcome: Option<Outcome>, now: i64) {
        let (late, game) = (self.phase(now) == ArenaPhase::Over, &mut self.games[number - 1]);
        let (before, ended) = (std::mem::replace(&mut game.result, outcome.map(Score)), game.ended_ms);
        game.replaced = None;
        if ended.is_none() {
            (game.ended_ms, game.late, game.move_by_ms) = (Some(now), game.given.late.unwrap_or(late), None);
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

    /// Neither its board nor a player may have had another game since.
    pub(super) fn can_reopen(&self, number: usize) -> bool {
        let game = &self.games[number - 1];
        let follows = |later: &ArenaGame| {
            later.board == game.board || later.color_of(game.white).or(later.color_of(game.black)).is_some()
        };
        !self.games[number..].iter().any(follows)
    }

    pub(super) fn reopen(&mut self, number: usize, now: i64) -> Logged {
        let game = self.game(number)?;
        if game.ended_ms.is_none() {
            return Err("that game is still being played".into());
        } else if !self.can_reopen(number) {
            return Err(
                "its board or a player has had another game since; correct the result, or cancel it".into()
            );
        }
        for player in [game.white, game.black] {
            self.player_mut(player)?.set_status(PlayerStatus::Playing, now);
        }
        let game = &mut self.games[number - 1];
        (game.ended_ms, game.result, game.late, game.replaced) = (None, None, false, None);
        // Where a clock counts, a stand-in for the count must not outlive the result.
        if game.link.on_clock().is_some() {
            game.set_tally(game.link.seen);
        }
        Ok(format!("Being played again: {}", self.title(number)))
    }
}
