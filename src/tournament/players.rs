//! Lists of players, as spreadsheets save them.

use std::collections::HashSet;

use super::{MOST_PLAYERS, Person};

/// In the order in which they rank players of equal rating.
pub(super) const TITLES: [&str; 8] = ["GM", "IM", "WGM", "FM", "WIM", "CM", "WFM", "WCM"];
/// What older programs write for the same.
const OLD_TITLES: [&str; 8] = ["G", "M", "WG", "F", "WM", "C", "WF", "WC"];
/// A title may stand above the header.
const HEADER_WITHIN: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Name,
    Last,
    First,
    Rating,
    Title,
    Federation,
    FideId,
    Sex,
    Birth,
}

/// Without spaces or punctuation. Of several for one column, the first here wins.
const HEADINGS: [(Column, &str); 9] = [
    (Column::Name, "name player playername fullname spieler participant"),
    (Column::Last, "lastname surname familyname nachname last"),
    (Column::First, "firstname givenname forename vorname first"),
    (Column::Rating, "rating elo fiderating rtg rtgi eloint irtg rtgn elonat nationalrating"),
    (Column::Title, "title titel tit"),
    (Column::Federation, "federation fed country nation"),
    (Column::FideId, "fideid fideno idfide fidenumber"),
    (Column::Sex, "sex gender"),
    (Column::Birth, "birth birthdate dateofbirth birthday born dob birthyear geburt"),
];

fn folded(text: &str) -> String {
    deunicode::deunicode(text).chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

/// Whatever a trip through a TRF, which is ASCII and cuts names at 33 letters, may have done to one.
pub(super) fn same_name(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(folded);
    one == other || one.len().min(other.len()) >= 24 && (one.starts_with(&other) || other.starts_with(&one))
}

impl Person {
    pub fn checked(self) -> Result<Self, String> {
        let word = |text: &str| text.trim().to_uppercase();
        let (name, title) = (self.name.split_whitespace().collect::<Vec<_>>().join(" "), word(&self.title));
        let title =
            OLD_TITLES.iter().position(|&old| old == title).map_or(title, |index| TITLES[index].to_owned());
        let sex = match word(&self.sex).as_str() {
            "" | "-" | "X" => "",
            "M" | "MALE" | "MAN" => "m",
            "W" | "F" | "FEMALE" | "WOMAN" => "w",
            _ => return Err(format!("the sex is m, w or f, not {:?}", self.sex)),
        };
        // A spreadsheet may add decimals to any number.
        let fide_id = self.fide_id.trim().trim_end_matches(".0").trim_start_matches('0').to_owned();
        let (federation, birth) = (word(&self.federation), self.birth.trim().to_owned());
        let problem = match () {
            () if name.is_empty() => "a player needs a name".to_owned(),
            () if name.chars().count() > 100 || name.contains(char::is_control) => {
                "a name must be one line of 100 characters at most".to_owned()
            }
            () if title.len() > 3 || !title.bytes().all(|byte| byte.is_ascii_graphic()) => {
                format!("a title has three letters at most, unlike {title:?}")
            }
            () if federation.len() > 3 || !federation.bytes().all(|byte| byte.is_ascii_graphic()) => {
                format!("a federation is a code such as GER, not {:?}", self.federation)
            }
            () if self.rating > 4000 => format!("a rating is 4000 at most, not {}", self.rating),
            () if fide_id.len() > 11 || !fide_id.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("a FIDE id is up to 11 digits, not {:?}", self.fide_id)
            }
            () if birth.len() > 10 || birth.contains(char::is_control) => {
                format!("a date of birth is written as 1990/12/31 or 1990, not {birth:?}")
            }
            () => {
                return Ok(Self {
                    name,
                    sex: sex.into(),
                    title,
                    rating: self.rating,
                    federation,
                    fide_id,
                    birth,
                });
            }
        };
        Err(problem)
    }

    /// Namesakes are told apart by their ids or ratings.
    fn identity(&self) -> String {
        if self.fide_id.is_empty() {
            format!("{} {}", self.name.to_lowercase(), self.rating)
        } else {
            self.fide_id.clone()
        }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

type Rows = Vec<(u64, Vec<String>)>;

fn rows(text: &str, delimiter: u8) -> Rows {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // The reader counts a row as beginning where the blank lines before it do.
        let at = record.position().map_or((0, 0), |at| (at.line(), usize::try_from(at.byte()).unwrap_or(0)));
        let blank_lines = text.as_bytes()[at.1..].iter().take_while(|&&byte| byte == b'\n').count() as u64;
        (at.0 + blank_lines, record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>())
    };
    reader
        .records()
        .flatten()
        .map(row)
        .filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
        .collect()
}

fn columns(row: &[String]) -> Vec<(Column, usize)> {
    let row: Vec<_> = row.iter().map(|cell| folded(cell)).collect();
    let place = |&(column, headings): &(Column, &str)| {
        Some((column, headings.split(' ').find_map(|heading| row.iter().position(|cell| cell == heading))?))
    };
    Some(HEADINGS.iter().filter_map(place).collect::<Vec<_>>())
        .filter(|found| found.iter().any(|(column, _)| matches!(column, Column::Name | Column::Last)))
        .unwrap_or_default()
}

/// A table with a header, or a bare list with a name on each line.
pub fn read_players(text: &str) -> Result<Vec<Person>, String> {
    // A comma comes last, so that it wins when there is only one column.
    let tables = b";\t|,".iter().map(|&delimiter| rows(text, delimiter)).filter_map(|rows| {
        let header =
            (0..rows.len().min(HEADER_WITHIN)).rev().max_by_key(|&index| columns(&rows[index].1).len())?;
        let columns = columns(&rows[header].1);
        (!columns.is_empty()).then_some((columns, header, rows))
    });
    let people: Vec<_> =
        match tables.max_by_key(|(columns, header, rows)| (columns.len(), rows[*header].1.len())) {
            Some((columns, header, rows)) => {
                let (width, heading) = (rows[header].1.len(), &rows[header].1);
                let people = rows[header + 1..].iter().filter(|(_, row)| row != heading);
                people.map(|(line, row)| (*line, person(&columns, width, row))).collect()
            }
            None => (1..)
                .zip(text.lines())
                .filter(|(_, line)| !line.trim().is_empty())
                .map(|(line, name)| (line, bare_name(name)))
                .collect(),
        };
    if !(1..=MOST_PLAYERS).contains(&people.len()) {
        return Err(format!("the list must have from 1 to {MOST_PLAYERS} players"));
    }
    let mut seen = HashSet::new();
    let once = |(line, person): (u64, Result<Person, String>)| {
        let person = person.and_then(Person::checked).map_err(|problem| format!("line {line}: {problem}"))?;
        if seen.insert(person.identity()) {
            Ok(person)
        } else {
            Err(format!("line {line}: {} is on the list twice", person.name))
        }
    };
    people.into_iter().map(once).collect()
}

fn bare_name(line: &str) -> Result<Person, String> {
    let has_rating =
        line.rsplit_once(',').is_some_and(|(_, last)| last.trim().trim_matches('"').parse::<u32>().is_ok());
    if has_rating || line.contains([';', '\t']) || line.matches(',').count() > 1 {
        return Err("a list with several columns needs a header, such as Name,Rating".into());
    }
    Ok(Person { name: line.trim().trim_matches('"').to_owned(), ..Person::default() })
}

fn person(columns: &[(Column, usize)], width: usize, row: &[String]) -> Result<Person, String> {
    // With one column, a comma can only be part of the name.
    let whole = [row.join(", ")];
    let row = if width == 1 { &whole } else { row };
    if row.iter().skip(width).any(|cell| !cell.is_empty()) {
        return Err("it has more cells than the header; put a name with a comma in quotes".into());
    }
    let cell = |wanted| {
        columns
            .iter()
            .find(|&&(column, _)| column == wanted)
            .and_then(|&(_, index)| row.get(index))
            .cloned()
            .unwrap_or_default()
    };
    let (name, last, first) = (cell(Column::Name), cell(Column::Last), cell(Column::First));
    let name = match (last.is_empty(), first.is_empty()) {
        (true, true) => name,
        (false, true) if name.contains(&last) => name,
        (false, true) => [last, name].join(", ").trim_end_matches(", ").to_owned(),
        (true, false) if name.contains(&first) => name,
        (true, false) => [name, first].join(", ").trim_start_matches(", ").to_owned(),
        (false, false) => format!("{last}, {first}"),
    };
    let birth = cell(Column::Birth);
    let birth = super::date::readings(&birth)
        .first()
        .filter(|_| birth.len() > 8)
        .map_or(birth, |date| date.to_string().replace('-', "/"));
    let (title, federation, fide_id, sex) =
        (cell(Column::Title), cell(Column::Federation), cell(Column::FideId), cell(Column::Sex));
    Ok(Person { name, sex, title, rating: rating(&cell(Column::Rating))?, federation, fide_id, birth })
}

/// A spreadsheet may group the thousands, or add decimals.
fn rating(cell: &str) -> Result<u32, String> {
    if ["", "unrated", "unr", "none", "na"].contains(&folded(cell).as_str()) {
        return Ok(0);
    }
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    };
    let groups: Vec<_> = whole.split(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}']).collect();
    let grouped = matches!(groups[..], [_])
        || matches!(groups[..], [thousands, rest] if thousands.len() == 1 && rest.len() == 3);
    groups
        .concat()
        .parse()
        .ok()
        .filter(|_| grouped)
        .ok_or_else(|| format!("the rating is {cell:?}, which is not a whole number"))
}
