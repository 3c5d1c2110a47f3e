//! An event's final table: CSV, Lichess's CSV or NDJSON, or anything that `flagfall arena standings` prints.

use std::collections::HashSet;

use super::{FinalTable, MOST_PLAYERS};
use crate::table::{Heading, Row, Table, folded, listed, whole_number};
use crate::{name, players, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Rank,
    Name,
    Last,
    First,
    Score,
    Performance,
    Games,
}

const HEADINGS: [(Column, &str); 5] = [
    (
        Column::Rank,
        "rank place position pos rk platz rang puesto posizione plaats miejsce poradi mesto mjesto thesi",
    ),
    (Column::Name, "name username player playername"),
    (Column::Score, "score points"),
    (Column::Performance, "performance"),
    (Column::Games, "games"),
];

impl Heading for Column {
    fn of(heading: &str) -> Option<(Self, usize)> {
        listed(&HEADINGS, heading).or_else(|| match players::Column::of(heading)? {
            (players::Column::Name, rank) => Some((Self::Name, HEADINGS.len() + rank)),
            (players::Column::Last, rank) => Some((Self::Last, rank)),
            (players::Column::First, rank) => Some((Self::First, rank)),
            _ => None,
        })
    }
}

struct Entrant {
    rank: u32,
    name: String,
    performance: Option<i64>,
    has_no_score: bool,
    games: Option<u32>,
}

/// A table may leave the rank out for a player who is tied with the one `above`.
fn entrant(row: &Row<Column>, above: Option<u32>) -> Result<Entrant, String> {
    let rank = row.get(Column::Rank);
    let digits = rank.trim_start_matches(['=', '#']).trim_end_matches(['.', '=']);
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| digits.strip_suffix(end)).unwrap_or(digits);
    let place = whole_number("rank", digits).ok().filter(|place| (1..=1_000_000).contains(place));
    let place = place.or(above.filter(|_| rank.is_empty()));
    Ok(Entrant {
        rank: place
            .ok_or_else(|| format!("a rank is a whole number from 1 to a million, not {}", quoted(rank)))?,
        name: name::tidied(&players::whole_name(
            row.get(Column::Name),
            row.get(Column::Last),
            row.get(Column::First),
        ))?,
        performance: folded(row.get(Column::Performance))
            .parse()
            .ok()
            .filter(|&performance| performance != 0),
        has_no_score: whole_number("", row.get(Column::Score)) == Ok(0),
        games: whole_number("", row.get(Column::Games)).ok(),
    })
}

pub fn read(title: &str, text: &str) -> Result<FinalTable, String> {
    if text.trim_start().starts_with("[Event ") {
        return Err("it is a PGN; `flagfall arena standings --csv` makes a final table of that".into());
    }
    let table = Table::find(text, |table| {
        table.has(Column::Rank) && (table.has(Column::Name) || table.has(Column::Last))
    })?
    .or_else(|| Table::bare(text, &HEADINGS[..2]))
    .ok_or("it is not a final table: that needs the columns rank and name")?;
    let is_json = text.trim_start().starts_with(['{', '[']);
    // Lichess's NDJSON leaves the key out for those who have none.
    let tells_performances = table.has(Column::Performance)
        || text.trim_start().starts_with('{') && table.headings().iter().any(|key| key == "username");
    let (mut entrants, mut seen) = (Vec::new(), HashSet::new());
    table.read(|row| {
        let entrant = entrant(row, entrants.last().map(|above: &Entrant| above.rank).filter(|_| !is_json))?;
        if !seen.insert(name::key(&entrant.name)) {
            return Err(format!("{} is in this table twice", entrant.name));
        } else if entrants.len() == MOST_PLAYERS {
            return Err(format!("a table may have {MOST_PLAYERS} players at most"));
        }
        entrants.push(entrant);
        Ok(())
    })?;
    if entrants.is_empty() {
        return Err("it has no players".into());
    }
    let performances: Vec<_> = entrants.iter().filter_map(|entrant| entrant.performance).collect();
    // Lichess shows that an entrant played no game only by giving them no performance.
    let has_played = |entrant: &Entrant| match entrant.games {
        Some(games) => games > 0,
        None => !entrant.has_no_score || entrant.performance.is_some() || !tells_performances,
    };
    let places =
        entrants.into_iter().filter(has_played).map(|entrant| (entrant.rank, entrant.name)).collect();
    Ok(FinalTable { title: title.to_owned(), places, performances })
}
