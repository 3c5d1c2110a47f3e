//! Points and tie-breaks, with FIDE's rules for unplayed games: Handbook C.07, article 16.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use flagfall_engine::Color;
use jiff::civil::{Date, date};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Bye, Cell, Event, System};

/// From this day on, the dummy opponent of an unplayed round is capped.
pub(super) const CAPPED_FROM: Date = date(2026, 3, 1);

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Standing {
    /// Shared by those whom no tie-break parts.
    pub rank: usize,
    pub number: u32,
    pub name: String,
    pub title: String,
    pub rating: u32,
    pub federation: String,
    pub points: f64,
    pub buchholz: f64,
    pub buchholz_cut1: f64,
    pub sonneborn_berger: f64,
    /// `W`, `B`, or `-` for a round with no game played.
    pub colors: String,
    /// Such as `12w1`, `7b=`, `3-+` for a forfeit win, or `H`.
    pub rounds: Vec<String>,
}

/// In half points, and the last in quarters.
#[derive(Clone, Copy, Default)]
struct Scores {
    points: u32,
    buchholz: u32,
    cut1: u32,
    berger: u32,
}

impl Event {
    /// The rounds that count: up to the last in which any game has a result.
    pub fn rounds_counted(&self) -> usize {
        self.rounds
            .iter()
            .rposition(|round| round.games.iter().any(|game| game.result.is_some()))
            .map_or(0, |index| index + 1)
    }

    /// An event with no date is taken to be a present one.
    pub fn caps_dummies(&self) -> bool {
        self.settings.start.is_none_or(|start| start >= CAPPED_FROM)
    }
}

/// In the order of rank.
pub fn standings(event: &Event) -> Vec<Standing> {
    let (mut cells, counted) = (event.cells(), event.rounds_counted());
    for own in cells.values_mut() {
        own.truncate(counted);
    }
    let is_swiss = event.settings.system == System::Swiss;
    let adjusted = cells
        .iter()
        .map(|(&number, cells)| (number, if is_swiss { as_opponents_see(cells) } else { points(cells) }))
        .collect();
    let order = |scores: &Scores| {
        let [first, second] = match (is_swiss, event.settings.cut1_first) {
            (false, _) => [0, 0],
            (true, false) => [scores.buchholz, scores.cut1],
            (true, true) => [scores.cut1, scores.buchholz],
        };
        Reverse([scores.points, first, second, scores.berger])
    };
    let mut rows: Vec<_> = event
        .players
        .iter()
        .zip(cells.values())
        .map(|(player, cells)| (player, cells, scores(event, cells, &adjusted)))
        .collect();
    rows.sort_by_key(|(_, _, scores)| order(scores));
    let standing =
        |&((&number, player), cells, scores): &((&u32, &super::EventPlayer), &Vec<Cell>, Scores)| Standing {
            rank: rows.partition_point(|(_, _, other)| order(other) < order(&scores)) + 1,
            number,
            name: player.person.name.clone(),
            title: player.person.title.clone(),
            rating: player.person.rating,
            federation: player.person.federation.clone(),
            points: f64::from(scores.points) / 2.0,
            buchholz: f64::from(scores.buchholz) / 2.0,
            buchholz_cut1: f64::from(scores.cut1) / 2.0,
            sonneborn_berger: f64::from(scores.berger) / 4.0,
            colors: cells.iter().map(|&cell| color(cell).to_ascii_uppercase()).collect(),
            rounds: cells.iter().map(|&cell| brief(cell)).collect(),
        };
    rows.iter().map(standing).collect()
}

pub(super) fn points(cells: &[Cell]) -> u32 {
    cells.iter().map(|cell| cell.half_points()).sum()
}

fn is_voluntarily_unplayed(cell: Cell) -> bool {
    matches!(cell, Cell::Bye(Bye::Zero | Bye::Half)) || cell.is_forfeit_loss()
}

/// A requested bye counts as a draw if the player was never available again.
fn as_opponents_see(cells: &[Cell]) -> u32 {
    let gone_from = cells.iter().rposition(|&cell| !is_voluntarily_unplayed(cell)).map_or(0, |last| last + 1);
    let (present, gone) = cells.split_at(gone_from);
    points(present) + gone.iter().map(|cell| u32::from(matches!(cell, Cell::Bye(_)))).sum::<u32>()
}

fn scores(event: &Event, cells: &[Cell], adjusted: &BTreeMap<u32, u32>) -> Scores {
    let (own, all_draws) = (points(cells), u32::try_from(cells.len()).unwrap_or(u32::MAX));
    let is_swiss = event.settings.system == System::Swiss;
    let dummy = |cap: u32| if event.caps_dummies() { own.min(cap) } else { own };
    let opponent = |&cell: &Cell| match cell {
        Cell::Game { opponent, .. } => {
            let theirs = adjusted.get(&opponent).copied().unwrap_or(0);
            Some((cell, if cell.is_forfeit() && is_swiss { dummy(theirs) } else { theirs }))
        }
        Cell::Bye(_) => is_swiss.then(|| (cell, dummy(all_draws))),
    };
    let opponents: Vec<_> = cells.iter().filter_map(opponent).collect();
    let buchholz = opponents.iter().map(|&(_, score)| score).sum();
    let cut =
        opponents.iter().min_by_key(|&&(cell, score)| (!(is_swiss && is_voluntarily_unplayed(cell)), score));
    Scores {
        points: own,
        buchholz,
        cut1: buchholz - cut.map_or(0, |&(_, score)| score),
        berger: opponents.iter().map(|&(cell, score)| cell.half_points() * score).sum(),
    }
}

fn color(cell: Cell) -> char {
    match cell {
        _ if cell.is_forfeit() => '-',
        Cell::Game { color: Color::White, .. } => 'w',
        Cell::Game { color: Color::Black, .. } => 'b',
        Cell::Bye(_) => '-',
    }
}

fn brief(cell: Cell) -> String {
    match cell {
        Cell::Game { opponent, .. } => {
            format!("{opponent}{}{}", color(cell), cell.code()).trim_end().to_owned()
        }
        Cell::Bye(_) => cell.code().to_string(),
    }
}
