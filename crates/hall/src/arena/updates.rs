//! What a game's clock has to tell the Arena. It does no I/O.

use flagfall_engine::Outcome;
use flagfall_protocol::{ClockPhase, State};
use flagfall_tournament::arena::{Arena, ArenaGame, ArenaPhase, GameEnd, Tally};

/// A press may be heard this late.
const GRACE_MS: i64 = 2000;
/// Later than this, whatever is done at the clock is no longer about the game.
const CORRECTIONS_WITHIN_MS: i64 = 120_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameUpdate {
    /// At the clock.
    Entered(GameEnd),
    /// By a flag or a countdown. The clock has yet to be told.
    Called(GameEnd),
    Reopened,
    InPlay(Tally),
}

/// A result before any move, which is likelier the last game's, entered too late.
pub struct StrayResult;

pub fn tally(game: &ArenaGame, state: &State) -> Tally {
    let Tally { plies, berserk } = game.carried;
    Tally {
        plies: plies.saturating_add(state.white.moves).saturating_add(state.black.moves),
        berserk: [berserk[0] || state.white.berserk, berserk[1] || state.black.berserk],
    }
}

pub fn from_clock(
    arena: &Arena,
    game: &ArenaGame,
    state: &State,
    now: i64,
) -> Result<Option<GameUpdate>, StrayResult> {
    let tally = tally(game, state);
    let (entered, called) =
        (state.result.map(|outcome| GameEnd::new(outcome, tally)), called(game, state, now));
    Ok(match (game.ended_ms, entered) {
        (None, None) if game.by_arbiter => Some(GameUpdate::InPlay(tally)),
        _ if game.by_arbiter => None,
        (Some(ended), _) if now - ended > CORRECTIONS_WITHIN_MS => None,
        (None, Some(ending)) if ending.was_played() && tally.plies == 0 => return Err(StrayResult),
        (_, Some(ending)) => {
            (!game.clock_ended || game.ending() != Some(ending)).then_some(GameUpdate::Entered(ending))
        }
        (None, None) => {
            called.map(|outcome| GameUpdate::Called(GameEnd::new(outcome, tally))).or_else(|| {
                // A pause stops the hall's countdown for good. The clock's own then takes over.
                let stops_countdown =
                    game.move_by_ms.is_some() && (tally.plies > 0 || state.phase == ClockPhase::Paused);
                (stops_countdown || tally.berserk != game.tally().berserk)
                    .then_some(GameUpdate::InPlay(tally))
            })
        }
        (Some(_), None) => {
            let goes_on = called.is_none() && (game.clock_ended || tally.plies > game.plies);
            (goes_on && arena.phase(now) != ArenaPhase::Over).then_some(GameUpdate::Reopened)
        }
    })
}

/// What ends a game though nobody has entered it: a flag, or a first move that is overdue.
fn called(game: &ArenaGame, state: &State, now: i64) -> Option<Outcome> {
    let mover = state.turn;
    let (missed, has_moved) =
        (Outcome::WinByForfeit(!mover), state.mover().moves > 0 || game.carried.plies > 1);
    let by_clock = state.is_running() && state.proposed_result == Some(missed);
    let by_hall = state.plies() == 0
        && state.phase != ClockPhase::Paused
        && game.move_by_ms.is_some_and(|due| now > due + GRACE_MS);
    match state.first_flag {
        _ if game.overruled => None,
        Some(loser) if has_moved || loser != mover => Some(Outcome::Win(!loser)),
        Some(_) => Some(missed),
        None => (!has_moved && (by_clock || by_hall)).then_some(missed),
    }
}
