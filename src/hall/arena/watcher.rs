//! What happens in an Arena by itself: pairing, setting the clocks, and taking what they tell.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::sync::Arc;

use tokio::task::{JoinHandle, block_in_place};

use super::clocks::{called, ending, entered};
use crate::broadcast::Players;
use crate::daemon::{now, wall_ms};
use crate::engine::span::{MILLISECOND, units_down};
use crate::engine::{Command, Moment};
use crate::hall::ledger::Current;
use crate::hall::{Hall, TICK};
use crate::tournament::ClockGame;
use crate::tournament::arena::{Arena, Change, Game};
use crate::web::Failure;
use crate::wire::Live;

/// The time of day has been set if it moves this far against the time since boot.
const STEP_MS: i64 = 5000;
const SET_AGAIN_AFTER_MS: i64 = 3000;
/// After this the players will have helped themselves, and setting the clock could wipe their game.
const SET_WITHIN_MS: i64 = 120_000;

type Seen = Current<Arena>;

struct Watcher {
    hall: Arc<Hall>,
    /// The version whose names are on the boards.
    named: u32,
    /// The time of day at boot, by the Arena's times.
    origin_ms: i64,
    /// By the Arena's id and the game's number: when the latest try began, and the try until its outcome is taken.
    settings: HashMap<(u32, usize), (i64, Option<Setting>)>,
    /// By board, why its clock could not be set.
    failures: BTreeMap<u32, String>,
}

type Setting = JoinHandle<Result<ClockGame, Failure>>;

fn origin_ms() -> i64 {
    wall_ms().saturating_sub_unsigned(units_down(now().since(Moment::ZERO), MILLISECOND))
}

fn countdown_ms(arena: &Arena) -> i64 {
    i64::from(arena.settings.first_move_seconds) * 1000
}

pub async fn watch(hall: Arc<Hall>) -> Infallible {
    // The players may not have seen their pairing while the hall was down.
    let count_again = |arena: &mut Arena| {
        let due = wall_ms() + countdown_ms(arena);
        let counts = arena.games.iter_mut().filter_map(|game| game.move_by_ms.as_mut()).map(|was| *was = due);
        (counts.count() > 0).then(|| "The first-move countdowns begin again".into()).ok_or_else(String::new)
    };
    hall.troubles.note_failure("Arena", hall.arena.change("hall", count_again).await);
    let mut watcher = Watcher {
        hall,
        named: 0,
        origin_ms: origin_ms(),
        settings: HashMap::new(),
        failures: BTreeMap::new(),
    };
    loop {
        let outcome = watcher.look().await;
        watcher.hall.troubles.note_failure("Arena", outcome);
        tokio::time::sleep(TICK).await;
    }
}

impl Watcher {
    async fn look(&mut self) -> Result<(), Failure> {
        self.follow_time_of_day().await?;
        let current = self.hall.arena.current()?;
        let arena = &current.event;
        if std::mem::replace(&mut self.named, current.version) != current.version && arena.is_on(wall_ms()) {
            let names = |game: &Game| Players::tidied(arena.name_of(game.white), arena.name_of(game.black));
            self.hall
                .room
                .lock()
                .seat(arena.latest_games().map(|(_, game)| (game.board, names(game))).collect(), now());
        }
        for (number, _) in arena.latest_games() {
            // Afresh, as the game before may have changed it.
            let seen = self.hall.arena.current().ok().filter(|seen| seen.id == current.id);
            self.follow(&*seen.ok_or_else(|| Failure::Refused(String::new()))?, number).await?;
        }
        self.pair(&*self.hall.arena.current()?).await
    }

    async fn follow_time_of_day(&mut self) -> Result<(), Failure> {
        let step = origin_ms() - self.origin_ms;
        let is_on = |seen: Arc<Seen>| seen.event.is_on(wall_ms() - step);
        if step.abs() > STEP_MS && self.hall.arena.current().is_ok_and(is_on) {
            let shift = |arena: &mut Arena| {
                arena.shift(step);
                Ok(format!(
                    "The time of day has moved by {} s, and the countdowns go on as they were",
                    step / 1000
                ))
            };
            self.hall.arena.change("hall", shift).await?;
        }
        self.origin_ms += step;
        Ok(())
    }

    async fn follow(&mut self, seen: &Seen, number: usize) -> Result<(), Failure> {
        let (arena, game) = (&seen.event, &seen.event.games[number - 1]);
        let live = self.hall.room.lock().state_of(game.board, game.on_clock.as_ref());
        if let Some(live) = live {
            return self.take_news(seen, number, &live).await;
        } else if game.ended_ms.is_some() {
            self.settings.remove(&(seen.id, number));
            self.failures.remove(&game.board);
            return Ok(());
        }
        let (on_clock, move_by_ms) = if let Some(own) = self.set_clock(seen, number).await {
            // A clock that was slow to be set does not cost White the countdown.
            let (countdown, paired) = (countdown_ms(arena), game.paired_ms);
            (own, (countdown > 0).then(|| (paired + countdown).max(wall_ms() + countdown / 2)))
        } else if let Some(found) = self.hall.set_up_by_players(&arena.settings, game, before(arena, number))
        {
            (found, None)
        } else {
            return Ok(());
        };
        let change = |arena: &mut Arena| {
            // Nothing else may come between, or the clock would have to be set again.
            let game = arena.games.get_mut(number - 1).filter(|now| *now == game).ok_or_else(String::new)?;
            (game.on_clock, game.move_by_ms) = (Some(on_clock), move_by_ms);
            Ok(format!("Board {}'s clock is on game {number}", game.board))
        };
        self.hall.arena.change("hall", change).await?;
        self.settings.remove(&(seen.id, number));
        self.failures.remove(&game.board);
        Ok(())
    }

    /// Begins to set a game's clock, or gives what has come of that.
    async fn set_clock(&mut self, seen: &Seen, number: usize) -> Option<ClockGame> {
        let (game, now) = (&seen.event.games[number - 1], wall_ms());
        let (tried, setting) = self.settings.entry((seen.id, number)).or_default();
        if let Some(finished) = setting.take_if(|setting| setting.is_finished()) {
            return finished
                .await
                .ok()?
                .map_err(|why| self.failures.insert(game.board, why.to_string()))
                .ok();
        }
        let is_wanted =
            game.on_clock.is_none() && now - game.paired_ms < SET_WITHIN_MS && seen.event.is_on(now);
        if is_wanted
            && setting.is_none()
            && now.abs_diff(*tried) >= SET_AGAIN_AFTER_MS.unsigned_abs()
            && self.hall.room.lock().has_clock_at(game.board)
        {
            let (hall, board, settings) = (self.hall.clone(), game.board, seen.event.settings.clone());
            let last = before(&seen.event, number).cloned();
            (*tried, *setting) =
                (now, Some(tokio::spawn(async move { hall.set_up(board, &settings, last.as_ref()).await })));
        }
        None
    }

    async fn take_news(&self, seen: &Seen, number: usize, live: &Live) -> Result<(), Failure> {
        let (game, now) = (&seen.event.games[number - 1], wall_ms());
        let (ledger, who) = (&self.hall.arena, format!("clock at board {}", game.board));
        let (is_open, called) = (game.ended_ms.is_none(), called(game, live, now));
        let outcome = entered(live).or(called.filter(|_| is_open));
        match outcome.map(|outcome| ending(outcome, live)) {
            Some(ending) if !game.by_arbiter && Some(ending) != game.ending() => {
                ledger.change_from(seen, who, |arena| arena.decide(number, ending, None, now)).await?;
                if live.result.is_none() {
                    self.hall.tell_if_on(
                        game.board,
                        game.on_clock.as_ref(),
                        &Command::Result(Some(ending.outcome)),
                    );
                }
            }
            None if is_open && (game.by_arbiter || game.move_by_ms.is_some() && live.plies() > 0) => {
                let in_play = |arena: &mut Arena| {
                    let game = &mut arena.games[number - 1];
                    (game.by_arbiter, game.move_by_ms) = (false, None);
                    Ok(format!("Game {number} is in play"))
                };
                ledger.change_from(seen, who, in_play).await?;
            }
            // Its players have reopened it at the clock, and gone on.
            None if !is_open
                && !game.by_arbiter
                && called.is_none()
                && live.plies() > game.plies as usize =>
            {
                let reopen = |arena: &mut Arena| arena.apply(Change::Reopen { game: number }, now);
                ledger.change_from(seen, who, reopen).await.ok();
            }
            _ => {}
        }
        Ok(())
    }

    async fn pair(&self, seen: &Seen) -> Result<(), Failure> {
        let (arena, now) = (&seen.event, wall_ms());
        let latest: HashMap<_, _> = arena.latest_games().map(|(_, game)| (game.board, game)).collect();
        let (mut boards, mut troubles) = (Vec::new(), self.failures.clone());
        for board in arena.free_boards(now) {
            match self.hall.unfitness(board, latest.get(&board).copied()) {
                Some(why) => drop(troubles.insert(board, format!("{why}, so it gets no game"))),
                None => boards.push(board),
            }
        }
        troubles.retain(|_, _| arena.ends_ms().is_none_or(|ends| now < ends));
        *self.hall.arena_troubles.lock() = troubles;
        if boards.is_empty() || !arena.is_pairing_due(now) {
            return Ok(());
        }
        let pair = |arena: &mut Arena| block_in_place(|| arena.pair(&boards, now)).ok_or_else(String::new);
        self.hall.arena.change_from(seen, "hall", pair).await.map(drop)
    }
}

/// The game that was on the same board before.
fn before(arena: &Arena, number: usize) -> Option<&Game> {
    arena.games[..number - 1].iter().rfind(|game| game.board == arena.games[number - 1].board)
}
