//! What a board's clock means for the Arena: whether the board is free, and how its game stands.

use std::time::Duration;

use crate::engine::{Color, Command, Outcome};
use crate::hall::Hall;
use crate::hall::errands::clearing;
use crate::tournament::arena::{Ending, Game, Settings};
use crate::tournament::{ClockGame, Score};
use crate::web::Failure;
use crate::wire::{Errand, Live};

/// A press may be heard this late.
const GRACE_MS: i64 = 2000;

pub fn ending(outcome: Outcome, live: &Live) -> Ending {
    Ending::new(
        outcome,
        live.white.moves.saturating_add(live.black.moves),
        [live.white.berserk, live.black.berserk],
    )
}

pub fn entered(live: &Live) -> Option<Outcome> {
    Some(Score::try_from(live.result.clone()?).ok()?.0)
}

/// What ends a game though nobody has entered it: a flag, or a first move that is overdue.
pub fn called(game: &Game, live: &Live, now: i64) -> Option<Outcome> {
    let mover = if live.turn == "white" { Color::White } else { Color::Black };
    let missed = Outcome::WinByForfeit(!mover);
    let by_clock = live.is_running() && live.proposed_result.as_deref() == Some(missed.word());
    let by_hall = live.plies() == 0
        && live.phase != "paused"
        && game.move_by_ms.is_some_and(|due| now > due + GRACE_MS);
    match Color::ALL.into_iter().find(|color| live.first_flag.as_deref() == Some(color.word())) {
        Some(loser) if live.mover().moves == 0 && loser == mover => Some(missed),
        Some(loser) => Some(Outcome::Win(!loser)),
        None => (live.mover().moves == 0 && (by_clock || by_hall)).then_some(missed),
    }
}

impl Hall {
    /// Why no game can be put on a board whose `last` one has ended. A board with no clock in the hall is always fit.
    pub(super) fn unfitness(&self, board: u32, last: Option<&Game>) -> Option<&'static str> {
        let room = self.room.lock();
        let ways = room.ways_to(board, crate::daemon::now());
        let Some(way) = ways.first() else {
            return room.has_clock_at(board).then_some("its clock is silent");
        };
        let live = room.confirmed(board).unwrap_or(&way.report.live);
        let has_game =
            live.result.is_none() && live.first_flag.is_none() && (live.is_running() || live.plies() > 0);
        let is_done_with = |game: &Game| {
            room.state_of(board, game.on_clock.as_ref()).is_some()
                && (game.by_arbiter || live.plies() <= game.plies as usize)
        };
        (has_game && !way.is_simulated() && !last.is_some_and(is_done_with))
            .then_some("an unfinished game is on its clock")
    }

    /// The game on a board's clock, if that can only be `game`: its players have set it up themselves, or on a spare.
    pub(super) fn set_up_by_players(
        &self,
        settings: &Settings,
        game: &Game,
        last: Option<&Game>,
    ) -> Option<ClockGame> {
        let room = self.room.lock();
        let (shown, live) = room.game_at(game.board)?;
        let is_known = |known: &Game| room.state_of(game.board, known.on_clock.as_ref()).is_some();
        let is_new = !is_known(game) && !last.is_some_and(is_known) && !shown.clock.starts_with("demo:");
        (is_new && live.is_running() && live.first_flag.is_none() && live.control == settings.control)
            .then_some(shown)
    }

    pub(super) async fn set_up(
        &self,
        board: u32,
        settings: &Settings,
        last: Option<&Game>,
    ) -> Result<ClockGame, Failure> {
        let refused = |why: &str| Failure::Refused(why.to_owned());
        self.unfitness(board, last).map_or(Ok(()), |why| Err(refused(why)))?;
        let (way, token) = self.way_to_command(board)?;
        let first_move =
            Some(Duration::from_secs(settings.first_move_seconds.into())).filter(|time| !time.is_zero());
        let control = settings.control.parse().map_err(anyhow::Error::from)?;
        let setting = [Command::Control(control), Command::DefaultTime(None), Command::FirstMove(first_move)];
        let texts =
            clearing(&way.report.live.phase).iter().chain(&setting).map(ToString::to_string).collect();
        let details = self.order(&way, Errand::Commands { texts, token }).await?;
        let game = details.ok_or_else(|| refused("its clock could not be read back"))?.game;
        Ok(ClockGame { clock: way.report.id, game })
    }
}
