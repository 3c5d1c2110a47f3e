//! Entering, correcting and undoing results, and who is out because of them.

use std::collections::{BTreeMap, BTreeSet};

use flagfall_engine::{Color, Outcome};
use serde::{Deserialize, Serialize};

use super::{Bye, Claim, Decider, Event, EventPlayer};
use crate::{EventResult, Logged};

/// A game as it was before the arbiter's last entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Replaced {
    result: Option<EventResult>,
    decided_by: Option<Decider>,
    claim: Option<Claim>,
    /// Whether White and Black had been reinstated after it.
    excused: [bool; 2],
}

impl Event {
    /// The arbiter's result, which no clock can change. `None` takes a result back.
    pub(super) fn rule(&mut self, round: u32, board: u32, result: Option<EventResult>) -> Logged {
        let game = self.game_mut(round, board)?.clone();
        let is_excused =
            |player| self.players.get(&player).is_some_and(|player| player.excused.contains(&round));
        let excused = [game.white, game.black].map(is_excused);
        let logged = self.decide(round, board, result, Decider::Arbiter, [false; 2])?;
        let (replaced, game) = (
            Replaced { result: game.result, decided_by: game.decided_by, claim: game.claim, excused },
            self.game_mut(round, board)?,
        );
        game.replaced = Some(replaced);
        match result {
            Some(result) => game.link.rule(result.outcome()),
            None => game.link.reopen(),
        }
        Ok(logged)
    }

    pub(super) fn undo(&mut self, round: u32, board: u32) -> Logged {
        let Replaced { result, decided_by, claim, excused } =
            self.game_mut(round, board)?.replaced.ok_or("that game has no entry of yours to undo")?;
        let logged = self.decide(round, board, result, decided_by.unwrap_or(Decider::Arbiter), excused)?;
        let game = self.game_mut(round, board)?;
        // The opponent could not object meanwhile.
        game.claim = claim.map(|claim| Claim { disputed: !claim.rejected, ..claim });
        match result.map(EventResult::outcome) {
            None => game.link.reopen(),
            Some(Some(outcome)) if decided_by == Some(Decider::Clock) => game.link.call(outcome),
            Some(outcome) => game.link.rule(outcome),
        }
        Ok(format!("Undone. {logged}"))
    }

    /// Changes that one game's result and nothing else. Who is withdrawn follows from the results.
    pub(super) fn decide(
        &mut self,
        round: u32,
        board: u32,
        result: Option<EventResult>,
        by: Decider,
        excused: [bool; 2],
    ) -> Logged {
        let (out_before, is_past) = (self.out(), round < self.round());
        let game = self.game_mut(round, board)?;
        if is_past && result.is_none() {
            return Err("a later round has been paired, so this game needs some result".into());
        }
        let before = std::mem::replace(&mut game.result, result);
        (game.decided_by, game.claim, game.replaced) = (result.and(Some(by)), None, None);
        let (white, black) = (game.white, game.black);
        for (number, is_excused) in [white, black].into_iter().zip(excused).filter(|_| before != result) {
            let rounds = &mut self.player_mut(number)?.excused;
            rounds.remove(&round);
            rounds.extend(is_excused.then_some(round));
        }
        let word = |result: Option<EventResult>| result.map_or("no result", EventResult::word);
        let was = before
            .filter(|_| before != result)
            .map(|_| format!(" (was {})", word(before)))
            .unwrap_or_default();
        let out = self.out();
        let leaving =
            out.difference(&out_before).map(|&number| format!("; {} is withdrawn", self.name_of(number)));
        let returning =
            out_before.difference(&out).map(|&number| format!("; {} is back", self.name_of(number)));
        let (white, black, effects) =
            (self.name_of(white), self.name_of(black), leaving.chain(returning).collect::<String>());
        Ok(format!("Round {round}, board {board}, {white} – {black}: {}{was}{effects}", word(result)))
    }

    /// Who is not to be paired again.
    pub fn out(&self) -> BTreeSet<u32> {
        // Only the latest round with a seat matters: whoever has been paired since a forfeit was let back in.
        let mut forfeited = BTreeMap::new();
        for (number, round) in (1..).zip(&self.rounds) {
            for (game, color) in round.games.iter().flat_map(|game| Color::ALL.map(|color| (game, color))) {
                let lost =
                    [Outcome::WinByForfeit(!color), Outcome::DoubleForfeit].map(|lost| Some(lost.into()));
                match (lost.contains(&game.result), game.decided_by) {
                    (true, Some(Decider::Withdrawal)) => None,
                    (true, _) => forfeited.insert(game.player(color), number),
                    (false, _) => forfeited.remove(&game.player(color)),
                };
            }
            for (player, _) in round.byes.iter().filter(|&(_, &bye)| bye == Bye::Pairing) {
                forfeited.remove(player);
            }
        }
        let is_out = |(number, player): &(&u32, &EventPlayer)| {
            let unexcused = forfeited.get(number).is_some_and(|round| !player.excused.contains(round));
            player.withdrawn || unexcused && !self.settings.keep_absentees
        };
        self.players.iter().filter(is_out).map(|(&number, _)| number).collect()
    }
}
