//! The table: points, and then the tie-breaks in the event's order.

use std::collections::BTreeMap;

use flagfall_engine::Color;
use jiff::civil::{Date, date};
use serde::Serialize;
use utoipa::ToSchema;

use super::scoresheet::Scoresheets;
use super::tie_breaks::by_direct_encounter;
use super::{Cell, Event, TieBreak, in_points};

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
    /// The event's tie-breaks that have no field here, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = BTreeMap<String, f64>, required = false)]
    pub other_tie_breaks: BTreeMap<TieBreak, f64>,
    /// `W`, `B`, or `-` for a round with no game played.
    pub colors: String,
    /// Such as `12w1`, `7b=`, `3-+` for a forfeit win, or `H`.
    pub rounds: Vec<String>,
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

impl Standing {
    /// Of a tie-break that has a field of its own, or that the event uses.
    pub fn value(&self, tie_break: TieBreak) -> f64 {
        match tie_break {
            TieBreak::Buchholz => self.buchholz,
            TieBreak::BuchholzCut1 => self.buchholz_cut1,
            TieBreak::SonnebornBerger => self.sonneborn_berger,
            TieBreak::DirectEncounter => u32::try_from(self.direct_encounter).map_or(0.0, f64::from),
            TieBreak::Wins => self.wins.into(),
            TieBreak::GamesWon => self.games_won.into(),
            other => self.other_tie_breaks.get(&other).copied().unwrap_or(0.0),
        }
    }
}

/// In the order of rank.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "those values are counts of rounds"
)]
pub fn standings(event: &Event) -> Vec<Standing> {
    let (sheets, counted) = (Scoresheets::of(event), event.rounds_counted());
    let points =
        |number: u32| in_points(sheets.by_number[&number].total + event.players[&number].bonus(counted));
    let (groups, places) = ranked(event, &sheets, points);
    let others: Vec<_> =
        event.settings.tie_break_order().into_iter().filter(|&each| each > TieBreak::GamesWon).collect();
    let mut rows = Vec::new();
    for group in groups {
        let rank = rows.len() + 1;
        rows.extend(group.into_iter().map(|number| {
            let (person, cells) = (&event.players[&number].person, &sheets.by_number[&number].cells);
            let value = |tie_break| sheets.value(number, tie_break);
            Standing {
                rank,
                number,
                name: person.name.clone(),
                title: person.title.clone(),
                rating: person.rating,
                federation: person.federation.clone(),
                points: points(number),
                buchholz: value(TieBreak::Buchholz),
                buchholz_cut1: value(TieBreak::BuchholzCut1),
                sonneborn_berger: value(TieBreak::SonnebornBerger),
                direct_encounter: places.get(&number).copied().unwrap_or(0),
                wins: value(TieBreak::Wins) as u32,
                games_won: value(TieBreak::GamesWon) as u32,
                other_tie_breaks: others.iter().map(|&other| (other, value(other))).collect(),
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
    sheets: &Scoresheets,
    points: impl Fn(u32) -> f64,
) -> (Vec<Vec<u32>>, BTreeMap<u32, usize>) {
    let split = |tied: Vec<u32>, value: &dyn Fn(u32) -> f64| -> Vec<Vec<u32>> {
        let mut valued: Vec<_> = tied.into_iter().map(|number| (value(number), number)).collect();
        valued.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        let parts = valued.chunk_by(|one, other| one.0.total_cmp(&other.0).is_eq());
        parts.map(|part| part.iter().map(|&(_, number)| number).collect()).collect()
    };
    let mut groups = split(event.players.keys().copied().collect(), &points);
    let mut places = BTreeMap::new();
    for tie_break in event.settings.tie_break_order() {
        let part = |tied: Vec<u32>| match tie_break {
            TieBreak::DirectEncounter => {
                let (mut parts, mut place) = (by_direct_encounter(tied, event, sheets), 1);
                let are_parted = parts.len() > 1;
                for part in &mut parts {
                    part.sort_unstable();
                    places.extend(part.iter().filter(|_| are_parted).map(|&number| (number, place)));
                    place += part.len();
                }
                parts
            }
            TieBreak::PairingNumber => tied.into_iter().map(|number| vec![number]).collect(),
            _ => split(tied, &|number| sheets.value(number, tie_break)),
        };
        groups = groups.into_iter().flat_map(part).collect();
    }
    (groups, places)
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
