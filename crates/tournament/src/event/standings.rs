//! Points and tie-breaks, with FIDE's rules for unplayed games: Handbook C.07, article 16.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use flagfall_engine::Color;
use jiff::civil::{Date, date};
use serde::Serialize;
use utoipa::ToSchema;

use super::tie_breaks::by_direct_encounter;
use super::{Bye, Cell, Event, System, TieBreak};

/// From this day on, the dummy opponent of an unplayed round is capped.
pub(crate) const CAPPED_FROM: Date = date(2026, 3, 1);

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
    /// The place among those who were tied when direct encounter was applied. 0 if it parted none of them, or is not used.
    pub direct_encounter: usize,
    /// Rounds with a whole point, played or not.
    pub wins: u32,
    /// Over the board.
    pub games_won: u32,
    /// `W`, `B`, or `-` for a round with no game played.
    pub colors: String,
    /// Such as `12w1`, `7b=`, `3-+` for a forfeit win, or `H`.
    pub rounds: Vec<String>,
}

/// In half points, and Sonneborn-Berger in quarters.
#[derive(Clone, Copy, Default)]
struct Scores {
    points: u32,
    buchholz: u32,
    cut1: u32,
    berger: u32,
    wins: u32,
    games_won: u32,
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
    let scores: BTreeMap<_, _> =
        cells.iter().map(|(&number, own)| (number, scores(event, own, &adjusted))).collect();
    let (groups, places) = ranked(event, &cells, &scores);
    let mut rows = Vec::new();
    for group in groups {
        let rank = rows.len() + 1;
        rows.extend(group.into_iter().map(|number| {
            let (person, scores, cells) = (&event.players[&number].person, scores[&number], &cells[&number]);
            Standing {
                rank,
                number,
                name: person.name.clone(),
                title: person.title.clone(),
                rating: person.rating,
                federation: person.federation.clone(),
                points: f64::from(scores.points) / 2.0,
                buchholz: f64::from(scores.buchholz) / 2.0,
                buchholz_cut1: f64::from(scores.cut1) / 2.0,
                sonneborn_berger: f64::from(scores.berger) / 4.0,
                direct_encounter: places.get(&number).copied().unwrap_or(0),
                wins: scores.wins,
                games_won: scores.games_won,
                colors: cells.iter().map(|&cell| color(cell).to_ascii_uppercase()).collect(),
                rounds: cells.iter().map(|&cell| brief(cell)).collect(),
            }
        }));
    }
    rows
}

/// The players in groups that no tie-break parts, from the best down. With their places by direct encounter.
fn ranked(
    event: &Event,
    cells: &BTreeMap<u32, Vec<Cell>>,
    scores: &BTreeMap<u32, Scores>,
) -> (Vec<Vec<u32>>, BTreeMap<u32, usize>) {
    let split = |mut tied: Vec<u32>, value: fn(Scores) -> u32| -> Vec<Vec<u32>> {
        let value = |number: &u32| value(scores[number]);
        tied.sort_by_cached_key(|number| (Reverse(value(number)), *number));
        tied.chunk_by(|one, other| value(one) == value(other)).map(<[u32]>::to_vec).collect()
    };
    let (mut groups, mut places) =
        (split(scores.keys().copied().collect(), |scores| scores.points), BTreeMap::new());
    for tie_break in event.settings.tie_break_order() {
        let part = |tied: Vec<u32>| match tie_break {
            TieBreak::Buchholz => split(tied, |scores| scores.buchholz),
            TieBreak::BuchholzCut1 => split(tied, |scores| scores.cut1),
            TieBreak::SonnebornBerger => split(tied, |scores| scores.berger),
            TieBreak::Wins => split(tied, |scores| scores.wins),
            TieBreak::GamesWon => split(tied, |scores| scores.games_won),
            TieBreak::DirectEncounter => {
                let (mut parts, mut place) = (by_direct_encounter(tied, cells, event.settings.system), 1);
                let are_parted = parts.len() > 1;
                for part in &mut parts {
                    part.sort_unstable();
                    places.extend(part.iter().filter(|_| are_parted).map(|&number| (number, place)));
                    place += part.len();
                }
                parts
            }
        };
        groups = groups.into_iter().flat_map(part).collect();
    }
    (groups, places)
}

pub(crate) fn points(cells: &[Cell]) -> u32 {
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
        wins: cells.iter().map(|cell| cell.half_points() / 2).sum(),
        games_won: cells.iter().filter(|cell| cell.is_played()).map(|cell| cell.half_points() / 2).sum(),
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
