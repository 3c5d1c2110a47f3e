//! The event as its pages see it. It has no phone's secret and no date of birth.

use std::collections::BTreeMap;

use flagfall_tournament::{Bye, Decider, Event, EventGame, EventSettings, Round, Score, Standing, standings};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct EventView<'a> {
    id: u32,
    version: u32,
    settings: &'a EventSettings,
    rounds_planned: u32,
    rounds_counted: usize,
    players: Vec<EventPlayerView<'a>>,
    rounds: Vec<RoundView<'a>>,
    standings: Vec<Standing>,
}

#[derive(Serialize, ToSchema)]
struct EventPlayerView<'a> {
    number: u32,
    name: &'a str,
    title: &'a str,
    rating: u32,
    federation: &'a str,
    /// Whether the player is not to be paired again.
    out: bool,
    /// By round.
    #[schema(value_type = BTreeMap<String, Bye>)]
    requested_byes: &'a BTreeMap<u32, Bye>,
    has_phone: bool,
}

#[derive(Serialize, ToSchema)]
struct RoundView<'a> {
    started_ms: Option<i64>,
    paused: bool,
    /// By player.
    #[schema(value_type = BTreeMap<String, Bye>)]
    byes: &'a BTreeMap<u32, Bye>,
    games: Vec<EventGameView>,
}

#[derive(Serialize, ToSchema)]
struct EventGameView {
    board: u32,
    white: u32,
    black: u32,
    result: Option<Score>,
    decided_by: Option<Decider>,
    claimed_by: Option<u32>,
    disputed: bool,
    on_clock: bool,
}

pub fn of(event: &Event, id: u32, version: u32) -> EventView<'_> {
    let out = event.out();
    let players = event.players.iter().map(|(&number, player)| EventPlayerView {
        number,
        name: &player.person.name,
        title: &player.person.title,
        rating: player.person.rating,
        federation: &player.person.federation,
        out: out.contains(&number),
        requested_byes: &player.requested_byes,
        has_phone: player.phone.is_some(),
    });
    EventView {
        id,
        version,
        settings: &event.settings,
        rounds_planned: event.rounds_planned(),
        rounds_counted: event.rounds_counted(),
        players: players.collect(),
        rounds: event.rounds.iter().map(round).collect(),
        standings: standings(event),
    }
}

fn round(round: &Round) -> RoundView<'_> {
    let games = (1..).zip(&round.games).map(game).collect();
    RoundView { started_ms: round.started_ms, paused: round.paused, byes: &round.byes, games }
}

fn game((board, game): (u32, &EventGame)) -> EventGameView {
    EventGameView {
        board,
        white: game.white,
        black: game.black,
        result: game.result,
        decided_by: game.result.and(game.decided_by),
        claimed_by: game.claim.map(|claim| claim.by),
        disputed: game.claim.is_some_and(|claim| claim.disputed),
        on_clock: game.on_clock.is_some(),
    }
}
