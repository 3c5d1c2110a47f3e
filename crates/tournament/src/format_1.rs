//! Events and Arenas as the first release stored them, when each followed a clock in its own way.

use flagfall_engine::Color;
use serde::Deserialize;
use serde_json::{Result, Value};

use crate::arena::Arena;
use crate::link::{Tally, Verdict};
use crate::{ClockGame, Decider, Event, EventResult, Link};

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldEvent {
    rounds: Vec<OldRound>,
}

/// An Arena has its games as a round has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OldRound {
    games: Vec<OldGame>,
    paused: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldGame {
    on_clock: Option<ClockGame>,
    begun: bool,
    held: bool,
    carried: Tally,
    clock_ended: bool,
    by_arbiter: bool,
}

/// `taken_back` if the clock may still show a result that the arbiter has taken back.
fn link(old: &OldGame, verdict: Verdict, seen: Tally, taken_back: bool) -> Link {
    let mut link = Link::default();
    (link.on_clock, link.carried, link.seen) = (old.on_clock.clone(), old.carried, seen);
    link.moved = [seen.plies > 0, seen.plies > 1];
    for outcome in flagfall_engine::Outcome::ALL.into_iter().filter(|_| taken_back) {
        link.rule(Some(outcome));
    }
    link.has_had_result |= verdict != Verdict::Open;
    link.verdict = verdict;
    link
}

pub fn event(json: &Value) -> Result<Event> {
    let (mut event, old) = (Event::deserialize(json)?, OldEvent::deserialize(json)?);
    event.seat_all();
    for (round, old_round) in event.rounds.iter_mut().zip(old.rounds) {
        // When it was paused was not stored, so the default time begins again.
        round.paused_ms = Some(round.started_ms.unwrap_or(0)).filter(|_| old_round.paused);
        for (game, old) in round.games.iter_mut().zip(old_round.games) {
            let verdict = match (game.result.and_then(EventResult::outcome), game.decided_by) {
                (None, _) => Verdict::Open,
                (Some(outcome), Some(Decider::Clock)) => Verdict::Shown(outcome),
                (Some(_), _) => Verdict::Closed,
            };
            let taken_back = game.result.is_none() && game.decided_by.take().is_some();
            game.link =
                link(&old, verdict, Tally { plies: old.begun.into(), ..Tally::default() }, taken_back);
            // It was not stored who had moved, and nobody who may have is to be forfeited.
            game.link.moved = Color::ALL.map(|_| old.begun);
            game.paused_with_room = old_round.paused && !old.held;
        }
    }
    event.give_ids();
    crate::trf::act_on_kept_records(&mut event);
    event.versions.current = 1;
    Ok(event)
}

pub fn arena(json: &Value) -> Result<Arena> {
    let (mut arena, old) = (Arena::deserialize(json)?, OldRound::deserialize(json)?);
    for (game, old) in arena.games.iter_mut().zip(old.games) {
        let verdict = match game.result {
            _ if game.ended_ms.is_none() => Verdict::Open,
            Some(score) if !old.by_arbiter && old.clock_ended => Verdict::Shown(score.0),
            Some(score) if !old.by_arbiter => Verdict::Called(score.0, game.plies),
            _ => Verdict::Closed,
        };
        game.link = link(&old, verdict, game.tally(), old.by_arbiter && game.ended_ms.is_none());
    }
    arena.versions.current = 1;
    Ok(arena)
}
