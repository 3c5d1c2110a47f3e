//! What happens in an Arena by itself: pairing, setting the clocks, and taking what they tell.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::sync::Arc;

use flagfall_engine::Moment;
use flagfall_engine::span::{MILLISECOND, units_down};
use flagfall_serve::broadcast::Players;
use flagfall_serve::http::ApiError;
use flagfall_serve::time::{now, wall_ms};
use flagfall_tournament::arena::{Arena, ArenaGame, Tally};
use tokio::task::block_in_place;

use super::clocks::GameFollower;
use crate::competition::Current;
use crate::{Hall, TICK};

/// The time of day has been set if it moves this far against the time since boot.
const STEP_MS: i64 = 5000;
/// Until one of its players says anything, a flagged game keeps its board this long, in case it was a draw.
const HELD_AFTER_FLAG_MS: i64 = 45_000;

type Seen = Current<Arena>;

/// What the watcher leaves for the arbiter's requests.
#[derive(Default)]
pub struct ArenaFindings {
    /// By board.
    pub troubles: BTreeMap<u32, String>,
    /// How far each game had got when its clock last showed it.
    pub tallies: HashMap<(u32, usize), Tally>,
}

struct Watcher {
    hall: Arc<Hall>,
    /// The version whose names are on the boards.
    named: u32,
    /// The time of day at boot, by the Arena's times.
    origin_ms: i64,
    /// By board.
    following: HashMap<u32, GameFollower>,
}

fn origin_ms() -> i64 {
    wall_ms().saturating_sub_unsigned(units_down(now().since(Moment::ZERO), MILLISECOND))
}

pub fn countdown_ms(arena: &Arena) -> Option<i64> {
    Some(i64::from(arena.settings.first_move_seconds) * 1000).filter(|&countdown| countdown > 0)
}

pub async fn watch(hall: Arc<Hall>) -> Infallible {
    // The players may not have seen their pairing while the hall was down.
    let count_again = |arena: &mut Arena| {
        let due = countdown_ms(arena).map(|countdown| wall_ms() + countdown);
        let counting = arena.games.iter_mut().filter(|game| game.move_by_ms.is_some());
        let count = counting.map(|game| game.move_by_ms = due).count();
        (count > 0).then(|| "The first-move countdowns begin again".into())
    };
    hall.troubles.note_failure("Arena", hall.arena.update(count_again).await);
    let mut watcher = Watcher { hall, named: 0, origin_ms: origin_ms(), following: HashMap::new() };
    loop {
        let outcome = watcher.look().await;
        watcher.hall.troubles.note_failure("Arena", outcome);
        tokio::time::sleep(TICK).await;
    }
}

impl Watcher {
    async fn look(&mut self) -> Result<(), ApiError> {
        self.follow_time_of_day().await?;
        let current = self.hall.arena.current()?;
        let (arena, mut outcome) = (&current.event, Ok(()));
        if std::mem::replace(&mut self.named, current.version) != current.version && arena.is_on(wall_ms()) {
            let names =
                |game: &ArenaGame| Players::tidied(arena.name_of(game.white), arena.name_of(game.black));
            self.hall
                .room
                .lock()
                .seat(arena.latest_games().map(|(_, game)| (game.board, names(game))).collect(), now());
        }
        self.following.retain(|_, following| following.game.0 == current.id);
        for (number, game) in arena.latest_games() {
            let following = self.following.entry(game.board).or_default();
            if following.game != (current.id, number) {
                *following = GameFollower::of((current.id, number));
            }
            // Afresh, as the game before may have changed it.
            let has_game = |seen: &Arc<Seen>| seen.id == current.id && seen.event.games.len() >= number;
            if let Some(seen) = self.hall.arena.current().ok().filter(has_game) {
                outcome = outcome.and(following.follow(&self.hall, &seen).await);
            }
        }
        outcome.and(self.pair(&*self.hall.arena.current()?).await)
    }

    async fn follow_time_of_day(&mut self) -> Result<(), ApiError> {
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

    async fn pair(&self, seen: &Seen) -> Result<(), ApiError> {
        let (arena, now) = (&seen.event, wall_ms());
        let latest: HashMap<_, _> = arena.latest_games().map(|(_, game)| (game.board, game)).collect();
        let (mut boards, mut findings) = (Vec::new(), ArenaFindings::default());
        for (&board, following) in &self.following {
            findings.troubles.extend(following.trouble.as_ref().map(|trouble| (board, trouble.to_string())));
            findings.tallies.extend(following.seen.map(|(_, tally)| (following.game, tally)));
        }
        let is_held = |game: &ArenaGame| {
            let flagged = self
                .hall
                .room
                .lock()
                .state_of(game.board, game.on_clock.as_ref())
                .is_some_and(|state| state.first_flag.is_some());
            let is_silent = |player: u32| Some(arena.players[player as usize - 1].since_ms) == game.ended_ms;
            let is_recent = game.ended_ms.is_some_and(|ended| now - ended < HELD_AFTER_FLAG_MS);
            flagged && is_recent && !game.by_arbiter && is_silent(game.white) && is_silent(game.black)
        };
        for board in
            arena.free_boards(now).into_iter().filter(|_| arena.ends_ms().is_none_or(|ends| now < ends))
        {
            let last = latest.get(&board).copied();
            match self.hall.why_unusable(board, last) {
                Some(why) => drop(findings.troubles.insert(board, format!("{why}, so it gets no game"))),
                None => boards.extend(Some(board).filter(|_| !last.is_some_and(is_held))),
            }
        }
        *self.hall.arena_findings.lock() = findings;
        if boards.is_empty() || !arena.is_pairing_due(now) {
            return Ok(());
        }
        let pair = |arena: &mut Arena| {
            self.hall.arena.is_at(seen).then(|| block_in_place(|| arena.pair(&boards, now)))?
        };
        self.hall.arena.update(pair).await
    }
}
