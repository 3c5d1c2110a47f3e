//! A season's table, from the final table of each event.

mod read;
mod write;

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

pub use read::read;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::name;

/// A table of some fifty thousand players.
pub const LIMIT_KIB: u64 = 16 * 1024;
/// Two a day for a year, and more.
pub const MOST_EVENTS: usize = 1000;
const MOST_PLAYERS: usize = 50_000;
/// In all its events together. It is a weekly event of two thousand players, for two years.
const MOST_RESULTS: usize = 200_000;
/// Its players times its events, which is the size of the table that is written.
const MOST_CELLS: usize = 2_000_000;
const POINTS: [u32; 15] = [30, 24, 19, 15, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
const BEST: usize = 24;
const MOST_ALIASES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SeriesRules {
    /// The points for each place. Later places get the last of them.
    pub points: Vec<u32>,
    /// How many of a player's events count.
    pub best: usize,
    /// For each other name of a player, such as one on Lichess, the name to count it under.
    pub aliases: BTreeMap<String, String>,
}

impl Default for SeriesRules {
    fn default() -> Self {
        Self { points: POINTS.into(), best: BEST, aliases: BTreeMap::new() }
    }
}

impl SeriesRules {
    pub fn checked(self) -> Result<Self, String> {
        if !(1..=MOST_EVENTS).contains(&self.best) {
            Err(format!("from 1 to {MOST_EVENTS} events may count, not {}", self.best))
        } else if !(1..=200).contains(&self.points.len())
            || self.points.iter().any(|&points| points > 100_000)
        {
            Err("the points are for 1 to 200 places, and 100000 at most".into())
        } else if !self.points.is_sorted_by_key(Reverse) {
            Err("a place cannot earn more points than the one before it".into())
        } else {
            Ok(Self { aliases: checked_aliases(self.aliases)?, ..self })
        }
    }

    fn points_for(&self, place: u32) -> u32 {
        self.points.get(place as usize - 1).or(self.points.last()).copied().unwrap_or(0)
    }
}

fn checked_aliases(given: BTreeMap<String, String>) -> Result<BTreeMap<String, String>, String> {
    if given.len() > MOST_ALIASES {
        return Err(format!("a series has {MOST_ALIASES} other names at most"));
    }
    let (mut aliases, mut by_key) = (BTreeMap::new(), HashMap::new());
    for (alias, own) in given {
        let (alias, own) = (name::tidied(&alias)?, name::tidied(&own)?);
        if by_key.insert(name::key(&alias), name::key(&own)).is_some() {
            return Err(format!("the other name {alias} is given twice"));
        }
        aliases.insert(alias, own);
    }
    let is_alias =
        |own: &&String| by_key.get(&name::key(own)).is_some_and(|further| *further != name::key(own));
    match aliases.values().find(is_alias) {
        Some(own) => Err(format!("{own} is both a player's name and another name of somebody")),
        None => Ok(aliases),
    }
}

/// One event's final table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FinalTable {
    pub title: String,
    /// The place, from 1, and the name of each who played a game.
    pub places: Vec<(u32, String)>,
    /// If the table has them. No two events have the same, as two might have the same places.
    pub performances: Vec<i64>,
}

/// Keeps count as tables are read, so that a series that is too large is refused before it fills the memory.
#[derive(Default)]
pub struct Size {
    players: HashSet<String>,
    events: usize,
    results: usize,
}

impl Size {
    pub fn add(&mut self, table: &FinalTable) -> Result<(), String> {
        self.players.extend(table.places.iter().map(|(_, player)| name::key(player)));
        self.events += 1;
        self.results += table.places.len();
        let fits = self.results <= MOST_RESULTS
            && self.players.len() <= MOST_PLAYERS
            && self.players.len() * self.events <= MOST_CELLS;
        fits.then_some(()).ok_or_else(|| {
            format!("a series may have {MOST_PLAYERS} players and {MOST_RESULTS} results at most, and its players times its events may come to {MOST_CELLS}")
        })
    }
}

#[derive(Debug)]
pub struct Series {
    pub title: String,
    rules: SeriesRules,
    events: Vec<String>,
    /// In the order of rank.
    pub rows: Vec<SeriesRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct SeriesRow {
    /// Shared by those with the same points and the same places.
    pub rank: usize,
    /// As first spelt.
    pub name: String,
    pub points: u32,
    /// In the order of the events.
    pub results: Vec<Finish>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Finish {
    /// From 1.
    pub event: usize,
    pub title: String,
    pub place: u32,
    pub points: u32,
    pub dropped: bool,
}

impl Series {
    pub fn of(title: &str, rules: SeriesRules, nights: &[FinalTable]) -> Self {
        let mut players = HashMap::<String, SeriesRow>::new();
        let aliases: HashMap<_, _> =
            rules.aliases.iter().map(|(alias, own)| (name::key(alias), own)).collect();
        for (event, night) in (1..).zip(nights) {
            let mut places: Vec<_> = night.places.iter().collect();
            places.sort_by_key(|(place, _)| place);
            for &(place, ref name) in places {
                let name = aliases.get(&name::key(name)).copied().unwrap_or(name);
                let row = players
                    .entry(name::key(name))
                    .or_insert_with(|| SeriesRow { name: name.clone(), ..SeriesRow::default() });
                // Under two names in one event, only the better place counts.
                if row.results.last().is_some_and(|finish| finish.event == event) {
                    continue;
                }
                let (title, points) = (night.title.clone(), rules.points_for(place));
                row.results.push(Finish { event, title, place, points, dropped: false });
            }
        }
        let with_merit = |(key, mut row): (String, SeriesRow)| {
            let mut best_first: Vec<_> = row.results.iter_mut().collect();
            best_first.sort_by_key(|finish| finish.place);
            // Sorted places compare as the counts of firsts, seconds and so on do, if having run out is worst.
            let places: Vec<_> = best_first.iter().map(|finish| finish.place).chain([u32::MAX]).collect();
            for (index, finish) in best_first.into_iter().enumerate() {
                finish.dropped = index >= rules.best;
                row.points += if finish.dropped { 0 } else { finish.points };
            }
            ((Reverse(row.points), places), (name::alphabetical(&row.name), key), row)
        };
        let mut ranked: Vec<_> = players.into_iter().map(with_merit).collect();
        ranked.sort_by(|one, other| (&one.0, &one.1).cmp(&(&other.0, &other.1)));
        for index in 0..ranked.len() {
            ranked[index].2.rank = ranked.partition_point(|other| other.0 < ranked[index].0) + 1;
        }
        let (events, rows) =
            (nights.iter().map(|night| night.title.clone()), ranked.into_iter().map(|(.., row)| row));
        Self { title: title.to_owned(), rules, events: events.collect(), rows: rows.collect() }
    }
}
