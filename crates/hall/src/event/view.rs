//! The event as its pages see it. It has no phone's secret and no date of birth.

use std::collections::BTreeMap;

use flagfall_engine::Color;

use flagfall_tournament::{
    Bye, Decider, Event, EventGame, EventResult, EventSettings, Round, Standing, TieBreak, standings,
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::running::Viewed;

#[derive(Serialize, ToSchema)]
pub struct EventView<'a> {
    id: u32,
    version: u32,
    settings: &'a EventSettings,
    rounds_planned: u32,
    rounds_counted: usize,
    /// Those that are in use, in order.
    tie_breaks: Vec<TieBreak>,
    /// The points for each kind of bye.
    #[schema(value_type = BTreeMap<String, f64>)]
    bye_points: BTreeMap<Bye, f64>,
    /// When the last round's default time ends, in Unix time.
    default_time_ends_ms: Option<i64>,
    /// The numbers of players who are not to meet.
    kept_apart: Vec<[u32; 2]>,
    /// The boards whose clocks the hall leaves alone.
    by_hand: Vec<u32>,
    players: Vec<EventPlayerView<'a>>,
    rounds: Vec<RoundView<'a>>,
    standings: Vec<Standing>,
}

#[derive(Serialize, ToSchema)]
struct EventPlayerView<'a> {
    /// Unlike the number, it never changes.
    id: u32,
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
    fixed_board: Option<u32>,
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
    result: Option<EventResult>,
    decided_by: Option<Decider>,
    claimed_by: Option<u32>,
    disputed: bool,
    on_clock: bool,
    /// Whether White and Black have been seen to press the clock.
    moved: [bool; 2],
    can_undo: bool,
}

impl Viewed for Event {
    fn view(&self, id: u32, by_player: bool) -> impl Serialize {
        let mut view = of(self, id);
        if by_player {
            view.standings.sort_by_key(|row| row.number);
        }
        view
    }
}

fn of(event: &Event, id: u32) -> EventView<'_> {
    let out = event.out();
    let players = event.players.iter().map(|(&number, player)| EventPlayerView {
        id: player.id,
        number,
        name: &player.person.name,
        title: &player.person.title,
        rating: player.person.rating,
        federation: &player.person.federation,
        out: out.contains(&number),
        requested_byes: &player.requested_byes,
        fixed_board: player.fixed_board,
        has_phone: player.phone.is_some(),
    });
    EventView {
        id,
        version: event.versions.current,
        settings: &event.settings,
        rounds_planned: event.rounds_planned(),
        rounds_counted: event.rounds_counted(),
        tie_breaks: event.settings.tie_break_order(),
        bye_points: [Bye::Zero, Bye::Half, Bye::Full, Bye::Pairing]
            .map(|bye| (bye, event.worth_of(bye)))
            .into(),
        default_time_ends_ms: event.default_time_ends_ms(),
        kept_apart: event.kept_apart(),
        by_hand: event.by_hand.iter().copied().collect(),
        players: players.collect(),
        rounds: event.rounds.iter().map(round).collect(),
        standings: standings(event),
    }
}

fn round(round: &Round) -> RoundView<'_> {
    let games = round.games.iter().map(game).collect();
    RoundView { started_ms: round.started_ms, paused: round.paused_ms.is_some(), byes: &round.byes, games }
}

fn game(game: &EventGame) -> EventGameView {
    EventGameView {
        board: game.board,
        white: game.white,
        black: game.black,
        result: game.result,
        decided_by: game.decided_by,
        claimed_by: game.claim.filter(|claim| !claim.rejected).map(|claim| claim.by),
        disputed: game.claim.is_some_and(|claim| claim.disputed),
        on_clock: game.link.on_clock().is_some(),
        moved: Color::ALL.map(|color| game.link.has_moved(color)),
        can_undo: game.can_be_undone(),
    }
}
