//! The Arena as its pages see it. It has no phone's secret.

use flagfall_tournament::Score;
use flagfall_tournament::arena::{Arena, ArenaGame, ArenaSettings, ArenaStanding, PlayerStatus};
use serde::Serialize;
use utoipa::ToSchema;

use crate::running::Viewed;

#[derive(Serialize, ToSchema)]
pub struct ArenaView<'a> {
    id: u32,
    version: u32,
    settings: &'a ArenaSettings,
    times: ArenaTimes,
    closed_boards: Vec<u32>,
    /// The boards whose clocks the hall leaves alone.
    by_hand: Vec<u32>,
    players: Vec<ArenaPlayerView<'a>>,
    games: Vec<ArenaGameView>,
    standings: Vec<ArenaStanding>,
}

/// In Unix time, like every other time of an Arena.
#[derive(Serialize, ToSchema)]
#[expect(clippy::struct_field_names, reason = "they are the names in JSON")]
pub struct ArenaTimes {
    starts_ms: Option<i64>,
    closes_ms: Option<i64>,
    ends_ms: Option<i64>,
}

#[derive(Serialize, ToSchema)]
struct ArenaPlayerView<'a> {
    number: u32,
    name: &'a str,
    rating: u32,
    status: PlayerStatus,
    since_ms: i64,
    pausing: bool,
    has_phone: bool,
}

/// One that has ended with no result is cancelled. A forfeit is a missed first move.
#[derive(Serialize, ToSchema)]
struct ArenaGameView {
    number: u32,
    board: u32,
    white: u32,
    black: u32,
    paired_ms: i64,
    on_clock: bool,
    move_by_ms: Option<i64>,
    ended_ms: Option<i64>,
    result: Option<Score>,
    plies: u32,
    white_berserk: bool,
    black_berserk: bool,
    late: bool,
    can_undo: bool,
}

impl Viewed for Arena {
    fn view(&self, id: u32, by_player: bool) -> impl Serialize {
        let mut view = of(self, id);
        if by_player {
            view.standings.sort_by_key(|row| row.player);
        }
        view
    }
}

fn of(arena: &Arena, id: u32) -> ArenaView<'_> {
    let players = (1..).zip(&arena.players).filter(|(_, player)| !player.name.is_empty());
    let players = players.map(|(number, player)| ArenaPlayerView {
        number,
        name: &player.name,
        rating: player.rating,
        status: player.status,
        since_ms: player.since_ms,
        pausing: player.pausing,
        has_phone: player.phone.is_some(),
    });
    ArenaView {
        id,
        version: arena.versions.current,
        settings: &arena.settings,
        times: times(arena),
        closed_boards: arena.closed_boards.iter().copied().collect(),
        by_hand: arena.by_hand.iter().copied().collect(),
        players: players.collect(),
        games: (1..).zip(&arena.games).map(game).collect(),
        standings: arena.standings(),
    }
}

pub fn times(arena: &Arena) -> ArenaTimes {
    ArenaTimes { starts_ms: arena.starts_ms, closes_ms: arena.closes_ms(), ends_ms: arena.ends_ms() }
}

fn game((number, game): (u32, &ArenaGame)) -> ArenaGameView {
    ArenaGameView {
        number,
        board: game.board,
        white: game.white,
        black: game.black,
        paired_ms: game.paired_ms,
        on_clock: game.link.on_clock().is_some(),
        move_by_ms: game.move_by_ms,
        ended_ms: game.ended_ms,
        result: game.result,
        plies: game.plies,
        white_berserk: game.white_berserk,
        black_berserk: game.black_berserk,
        late: game.late,
        can_undo: game.can_be_undone(),
    }
}
