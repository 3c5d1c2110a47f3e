//! What a game's clock has to tell the Arena. It does no I/O.

use crate::engine::{Color, Outcome};
use crate::tournament::Score;
use crate::tournament::arena::{Arena, Ending, Game, Phase, Tally};
use crate::wire::{Live, Stage};

/// A press may be heard this late.
const GRACE_MS: i64 = 2000;
/// Later than this, whatever is done at the clock is no longer about the game.
const CORRECTIONS_WITHIN_MS: i64 = 120_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    /// At the clock.
    Entered(Ending),
    /// By a flag or a countdown. The clock has yet to be told.
    Called(Ending),
    /// A result before any move, which is likelier the last game's, entered too late.
    Stray,
    Reopened,
    InPlay(Tally),
}

pub fn tally(game: &Game, live: &Live) -> Tally {
    let Tally { plies, berserk } = game.carried;
    Tally {
        plies: plies.saturating_add(live.white.moves).saturating_add(live.black.moves),
        berserk: [berserk[0] || live.white.berserk, berserk[1] || live.black.berserk],
    }
}

pub fn of(arena: &Arena, game: &Game, live: &Live, now: i64) -> Option<News> {
    let (tally, entered) =
        (tally(game, live), live.result.clone().and_then(|word| Score::try_from(word).ok()));
    let (entered, called) = (entered.map(|score| Ending::new(score.0, tally)), called(game, live, now));
    match (game.ended_ms, entered) {
        (None, None) if game.by_arbiter => Some(News::InPlay(tally)),
        _ if game.by_arbiter => None,
        (Some(ended), _) if now - ended > CORRECTIONS_WITHIN_MS => None,
        (None, Some(ending)) if ending.was_played() && tally.plies == 0 => Some(News::Stray),
        (_, Some(ending)) => {
            (!game.clock_ended || game.ending() != Some(ending)).then_some(News::Entered(ending))
        }
        (None, None) => called.map(|outcome| News::Called(Ending::new(outcome, tally))).or_else(|| {
            // A pause stops the hall's countdown for good. The clock's own then takes over.
            let stops_countdown =
                game.move_by_ms.is_some() && (tally.plies > 0 || live.phase == Stage::Paused);
            (stops_countdown || tally.berserk != game.tally().berserk).then_some(News::InPlay(tally))
        }),
        (Some(_), None) => {
            let goes_on = called.is_none() && (game.clock_ended || tally.plies > game.plies);
            (goes_on && arena.phase(now) != Phase::Over).then_some(News::Reopened)
        }
    }
}

/// What ends a game though nobody has entered it: a flag, or a first move that is overdue.
fn called(game: &Game, live: &Live, now: i64) -> Option<Outcome> {
    let mover = if live.turn == "white" { Color::White } else { Color::Black };
    let (missed, has_moved) =
        (Outcome::WinByForfeit(!mover), live.mover().moves > 0 || game.carried.plies > 1);
    let by_clock = live.is_running() && live.proposed_result.as_deref() == Some(missed.word());
    let by_hall = live.plies() == 0
        && live.phase != Stage::Paused
        && game.move_by_ms.is_some_and(|due| now > due + GRACE_MS);
    match Color::ALL.into_iter().find(|color| live.first_flag.as_deref() == Some(color.word())) {
        _ if game.overruled => None,
        Some(loser) if has_moved || loser != mover => Some(Outcome::Win(!loser)),
        Some(_) => Some(missed),
        None => (!has_moved && (by_clock || by_hall)).then_some(missed),
    }
}
