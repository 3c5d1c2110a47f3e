//! A player's claim that the opponent is absent.

use flagfall_engine::Outcome;

use super::changes::Logged;
use super::{Claim, Decider, Event, EventGame, Score};

impl Event {
    /// A player's game in the present round, if it has no result.
    fn open_game(&mut self, player: u32) -> Result<(u32, &mut EventGame), String> {
        let (board, _) = self
            .rounds
            .last()
            .and_then(|round| round.game_of(player))
            .ok_or("you have no game in this round")?;
        let game = self.game_mut(self.round(), board)?;
        if game.result.is_some() {
            Err("your game has a result; speak to the arbiter".into())
        } else {
            Ok((board, game))
        }
    }

    /// When the present round's default time ends, in Unix time.
    pub fn default_time_ends_ms(&self) -> Option<i64> {
        Some(
            self.rounds.last()?.started_ms?.saturating_add(i64::from(self.settings.default_minutes) * 60_000),
        )
    }

    pub fn claim(&mut self, player: u32, now_ms: i64) -> Logged {
        let ends = self.default_time_ends_ms();
        let (board, game) = self.open_game(player)?;
        match (ends, game.claim) {
            (None, _) => Err("the round has not started".into()),
            (Some(ends), _) if now_ms < ends => Err("the default time has not passed".into()),
            (_, Some(_)) => Err("there has been a claim in this game; speak to the arbiter".into()),
            _ => {
                game.claim = Some(Claim { by: player, disputed: false });
                Ok(format!("Board {board}: the opponent is claimed to be absent"))
            }
        }
    }

    pub fn object(&mut self, player: u32) -> Logged {
        let (board, game) = self.open_game(player)?;
        let claim = game
            .claim
            .as_mut()
            .filter(|claim| claim.by != player && !claim.disputed)
            .ok_or("there is no claim against you")?;
        claim.disputed = true;
        Ok(format!("Board {board}: the claim is disputed"))
    }

    /// For a claim to which nobody has objected in time.
    pub fn uphold_claim(&mut self, board: u32) -> Logged {
        let game = self.game(self.round(), board).filter(|game| game.result.is_none());
        let winner = game
            .and_then(|game| game.color_of(game.claim.filter(|claim| !claim.disputed)?.by))
            .ok_or("no claim stands")?;
        self.decide(self.round(), board, Some(Score(Outcome::WinByForfeit(winner))), Decider::Claim)
    }
}
