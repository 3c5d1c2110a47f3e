//! What a player may do from a phone: above all, claim that the opponent is absent.

use std::time::Duration;

use flagfall_engine::{Color, Outcome};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Decider, Event, EventGame};
use crate::{BasedOn, BoardClock, Logged, Refusal};

pub const TIME_TO_OBJECT: Duration = Duration::from_secs(30);

/// A player's word that the opponent is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub by: u32,
    /// It then waits for the arbiter.
    pub disputed: bool,
    #[serde(default)]
    pub rejected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum PlayerAction {
    Claim,
    Object,
    CheckIn,
}

/// Why a player's absence cannot be taken for a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("the clock does not show your opponent as absent; speak to the arbiter")]
    Present,
    #[error("the round is paused")]
    RoomPaused,
    #[error("the hall cannot see your clock; speak to the arbiter")]
    Unseen,
    #[error("your clock is not running")]
    NotRunning,
    #[error("make your first move and press the clock, so that your opponent can answer")]
    OwnMove,
}

impl Claim {
    /// Whether it will stand by itself.
    pub fn is_pending(self) -> bool {
        !self.disputed && !self.rejected
    }
}

impl Event {
    /// When the present round's default time ends, in Unix time.
    pub fn default_time_ends_ms(&self) -> Option<i64> {
        let round = self.rounds.last()?;
        Some(
            round
                .started_ms?
                .saturating_add(round.paused_for_ms + i64::from(self.settings.default_minutes) * 60_000),
        )
    }

    /// Whether the opponent of `color` is absent, as far as anything tells, and could object by pressing the clock.
    ///
    /// On a board that has never had a clock in the hall, only the players' phones tell.
    pub fn check_absence(
        &self,
        game: &EventGame,
        color: Color,
        is_owned: bool,
        clock: Option<&BoardClock>,
    ) -> Result<(), Doubt> {
        if game.link.has_moved(!color) {
            return Err(Doubt::Present);
        } else if self.rounds.last().is_some_and(|round| round.paused_ms.is_some()) {
            return Err(Doubt::RoomPaused);
        } else if !is_owned || game.link.has_gap || self.by_hand.contains(&game.board) {
            return Err(Doubt::Unseen);
        } else if clock.is_none() && game.link.on_clock().is_none() && !game.link.was_unfollowed {
            return Ok(());
        }
        let state = clock.and_then(|clock| clock.showing(game.link.on_clock())).ok_or(Doubt::Unseen)?;
        let is_missed =
            [Outcome::WinByForfeit(color), Outcome::DoubleForfeit].map(Some).contains(&state.proposed_result);
        match () {
            () if state.player(!color).moves > 0 => Err(Doubt::Present),
            () if !state.is_running() => Err(Doubt::NotRunning),
            () if self.settings.check_in && !is_missed => Err(Doubt::Present),
            () if state.turn == color => Err(Doubt::OwnMove),
            () => Ok(()),
        }
    }

    /// A player's game in the present round, if it has no result.
    pub fn open_game(&self, player: u32, based_on: BasedOn) -> Result<(&EventGame, Color), Refusal> {
        let game = self
            .rounds
            .last()
            .and_then(|round| round.game_of(player))
            .ok_or("you have no game in this round")?;
        self.versions.check(based_on, game.paired, "you have been paired again")?;
        let color = game.color_of(player).filter(|_| game.result.is_none());
        Ok((game, color.ok_or("your game has a result; speak to the arbiter")?))
    }

    /// `absence` is what [`check_absence`](Self::check_absence) has found.
    pub(super) fn claim(&mut self, board: u32, by: u32, absence: Result<(), Doubt>, now_ms: i64) -> Logged {
        let ends = self.default_time_ends_ms().ok_or("the round has not started")?;
        let game = self.game_mut(self.round(), board)?;
        if now_ms < ends {
            return Err("the default time has not passed".into());
        } else if game.claim.is_some() {
            return Err("there has been a claim in this game; speak to the arbiter".into());
        }
        absence.map_err(|doubt| doubt.to_string())?;
        game.claim = Some(Claim { by, disputed: false, rejected: false });
        Ok(format!("Board {board}: the opponent is claimed to be absent"))
    }

    pub(super) fn object(&mut self, board: u32, player: u32) -> Logged {
        let claim = self.game_mut(self.round(), board)?.claim.as_mut();
        claim
            .filter(|claim| claim.by != player && claim.is_pending())
            .ok_or("there is no claim against you")?
            .disputed = true;
        Ok(format!("Board {board}: the claim is disputed"))
    }

    pub(super) fn reject_claim(&mut self, round: u32, board: u32) -> Logged {
        let claim = self.game_mut(round, board)?.claim.as_mut().filter(|claim| !claim.rejected);
        let claim = claim.ok_or("that game has no claim to reject")?;
        (claim.disputed, claim.rejected) = (false, true);
        Ok(format!("Board {board}: the claim is rejected, and the game goes on"))
    }

    /// For a claim to which nobody has objected in time.
    pub(super) fn uphold_claim(&mut self, board: u32, winner: Color) -> Logged {
        let (round, outcome) = (self.round(), Outcome::WinByForfeit(winner));
        self.game_mut(round, board)?.link.rule(Some(outcome));
        self.decide(round, board, Some(outcome.into()), Decider::Claim, [false; 2])
    }

    /// For a claim that has stood, when the clock turns out to have the other player's move.
    pub(super) fn reopen_claim(&mut self, board: u32, claimant: Color) -> Logged {
        let round = self.round();
        let logged = self.decide(round, board, None, Decider::Clock, [false; 2])?;
        let game = self.game_mut(round, board)?;
        game.claim = Some(Claim { by: game.player(claimant), disputed: true, rejected: false });
        game.link.reopen();
        Ok(format!("The absent player has moved, so the claim is disputed. {logged}"))
    }
}
