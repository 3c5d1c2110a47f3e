//! An event's final table: CSV, Lichess's CSV or NDJSON, or anything that `flagfall arena standings` prints.

use std::collections::HashSet;

use serde_json::Value;

use super::FinalTable;
use crate::name;
use crate::table::{Table, folded, whole_number};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Rank,
    Name,
    Score,
    Performance,
    Games,
}

const HEADINGS: [(Column, &str); 5] = [
    (Column::Rank, "rank place position pos rk"),
    (Column::Name, "name username player playername"),
    (Column::Score, "score points"),
    (Column::Performance, "performance"),
    (Column::Games, "games"),
];

struct Entrant {
    rank: u32,
    name: String,
    performance: Option<i64>,
    has_no_score: bool,
    games: Option<u32>,
}

pub fn read(title: &str, text: &str) -> Result<FinalTable, String> {
    let mut seen = HashSet::new();
    let mut entrant = |cell: &dyn Fn(Column) -> String| {
        let rank = cell(Column::Rank);
        let digits = rank.trim_start_matches(['=', '#']).trim_end_matches(['.', '=']);
        let digits =
            ["st", "nd", "rd", "th"].iter().find_map(|end| digits.strip_suffix(end)).unwrap_or(digits);
        let place = whole_number("rank", digits).ok().filter(|place| (1..=1_000_000).contains(place));
        let place =
            place.ok_or_else(|| format!("a rank is a whole number from 1 to a million, not {rank:?}"))?;
        let name = name::tidied(&cell(Column::Name))?;
        if !seen.insert(name::key(&name)) {
            return Err(format!("{name} is in this table twice"));
        }
        let is_zero = |column| whole_number("", &cell(column)) == Ok(0);
        let performance =
            folded(&cell(Column::Performance)).parse().ok().filter(|&performance| performance != 0);
        Ok(Entrant {
            rank: place,
            name,
            performance,
            has_no_score: is_zero(Column::Score),
            games: whole_number("", &cell(Column::Games)).ok(),
        })
    };
    if text.trim_start().starts_with("[Event ") {
        return Err("it is a PGN; `flagfall arena standings --csv` makes a final table of that".into());
    }
    let mut tells_performances = text.contains("\"username\"");
    let entrants = if text.trim_start().starts_with(['[', '{']) {
        let row = |(place, row): (String, Value)| {
            entrant(&|column| json_cell(&row, column)).map_err(|problem| format!("{place}: {problem}"))
        };
        json_rows(text)?.into_iter().map(row).collect::<Result<_, _>>()?
    } else {
        let text = printed_as_tabs(text).unwrap_or_else(|| text.to_owned());
        let table = Table::find(&text, &HEADINGS, |table| table.has(Column::Rank) && table.has(Column::Name))
            .or_else(|| Table::bare(&text, &HEADINGS[..2]))
            .ok_or("it is not a final table: that needs the columns rank and name")?;
        tells_performances = table.has(Column::Performance);
        table.read(|row| entrant(&|column| row.get(column).to_owned()))?
    };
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

/// Each with its place in the file.
fn json_rows(text: &str) -> Result<Vec<(String, Value)>, String> {
    if text.trim_start().starts_with('[') {
        let rows: Vec<Value> =
            serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"))?;
        return Ok((1..).map(|number| format!("row {number}")).zip(rows).collect());
    }
    let (mut stream, mut rows) = (serde_json::Deserializer::from_str(text).into_iter(), Vec::new());
    let (mut line, mut counted) = (1, 0);
    while let Some(row) = stream.next() {
        let row = row.map_err(|error| format!("it is not NDJSON: {error}"))?;
        line += text[std::mem::replace(&mut counted, stream.byte_offset())..counted].matches('\n').count();
        rows.push((format!("line {line}"), row));
    }
    Ok(rows)
}

fn json_cell(row: &Value, wanted: Column) -> String {
    let mut keys =
        HEADINGS.iter().filter(|&&(column, _)| column == wanted).flat_map(|(_, keys)| keys.split(' '));
    match keys.find_map(|key| row.as_object()?.iter().find(|(each, _)| each.eq_ignore_ascii_case(key))) {
        None | Some((_, Value::Null)) => String::new(),
        Some((_, Value::String(text))) => text.trim().to_owned(),
        Some((_, Value::Array(games))) => games.len().to_string(),
        Some((_, other)) => other.to_string(),
    }
}

/// The table that is printed for people parts its columns by two spaces or more, which no name has.
fn printed_as_tabs(text: &str) -> Option<String> {
    let quoted = |cell: &str| format!("\"{}\"", cell.trim().replace('"', "\"\""));
    let line = |line: &str| {
        line.split("  ").filter(|cell| !cell.trim().is_empty()).map(quoted).collect::<Vec<_>>().join("\t")
            + "\n"
    };
    text.starts_with("Rank  Name  ").then(|| text.lines().map(line).collect())
}
