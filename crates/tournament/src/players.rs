//! Lists of players, as spreadsheets save them.

use std::collections::{BTreeSet, HashSet};

use super::table::{Row, Table, folded, rating};
use super::{MOST_PLAYERS, Person, name};

/// In the order in which they rank players of equal rating.
pub(super) const TITLES: [&str; 8] = ["GM", "IM", "WGM", "FM", "WIM", "CM", "WFM", "WCM"];
/// What older programs write for the same.
const OLD_TITLES: [&str; 8] = ["G", "M", "WG", "F", "WM", "C", "WF", "WC"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Name,
    Last,
    First,
    Rating,
    Title,
    Federation,
    Country,
    FideId,
    Sex,
    Birth,
}

const HEADINGS: [(Column, &str); 10] = [
    (Column::Name, "name player playername fullname spieler participant nom nombre nome naam imia fio"),
    (Column::Last, "lastname surname familyname nachname last apellidos cognome familiia"),
    (Column::First, "firstname givenname forename vorname first prenom"),
    (
        Column::Rating,
        "rating elo fiderating rtg rtgi eloint irtg rtgn elonat nationalrating standardrating dwz reiting",
    ),
    (Column::Title, "title titel tit"),
    (Column::Federation, "federation fed"),
    (Column::Country, "country nation"),
    (Column::FideId, "fideid fideno idfide fidenumber"),
    (Column::Sex, "sex gender"),
    (Column::Birth, "birth birthdate dateofbirth birthday born dob birthyear geburt"),
];

/// With the surname first or last, and whatever a TRF, which is ASCII and cuts names at 33 letters, has done to one.
pub(super) fn same_name(one: &str, other: &str) -> bool {
    let words = |name: &str| {
        name.split([' ', ',']).map(folded).filter(|word| !word.is_empty()).collect::<BTreeSet<_>>()
    };
    let (reordered, [one, other]) = (words(one) == words(other), [one, other].map(folded));
    reordered
        || one == other
        || one.len().min(other.len()) >= 24 && (one.starts_with(&other) || other.starts_with(&one))
}

impl Person {
    pub fn checked(self) -> Result<Self, String> {
        let word = |text: &str| text.trim().to_uppercase();
        let (name, title) = (name::tidied(&self.name)?, word(&self.title));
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

/// A table with a header, or a bare list with a name on each line.
pub fn read_players(text: &str) -> Result<Vec<Person>, String> {
    let mut seen = HashSet::new();
    let mut once = |person: Person| {
        let person = person.checked()?;
        if !person.name.contains(char::is_alphanumeric) {
            return Err(format!("{:?} is not a name", person.name));
        }
        let is_new = seen.insert(person.identity());
        if is_new { Ok(person) } else { Err(format!("{} is on the list twice", person.name)) }
    };
    let people =
        match Table::find(text, &HEADINGS, |table| table.has(Column::Name) || table.has(Column::Last)) {
            Some(table) => table.read(|row| once(person(row)?))?,
            None => (1..)
                .zip(text.lines())
                .filter(|(_, name)| !name.trim().is_empty())
                .map(|(line, name)| {
                    bare_name(name).and_then(&mut once).map_err(|why| format!("line {line}: {why}"))
                })
                .collect::<Result<_, _>>()?,
        };
    if !(1..=MOST_PLAYERS).contains(&people.len()) {
        return Err(format!("the list must have from 1 to {MOST_PLAYERS} players"));
    }
    Ok(people)
}

fn bare_name(line: &str) -> Result<Person, String> {
    let has_rating =
        line.rsplit_once(',').is_some_and(|(_, last)| last.trim().trim_matches('"').parse::<u32>().is_ok());
    if has_rating || line.contains([';', '\t']) || line.matches(',').count() > 1 {
        return Err("a list with several columns needs a header, such as Name,Rating".into());
    }
    Ok(Person { name: line.trim().trim_matches('"').to_owned(), ..Person::default() })
}

fn person(row: &Row<Column>) -> Result<Person, String> {
    let cell = |column| row.get(column).to_owned();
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
    if birth.len() == 5 && birth.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!(
            "the date of birth is {birth}, which is a spreadsheet's count of days; format that column as dates"
        ));
    }
    let birth = super::date::readings(&birth)
        .first()
        .filter(|_| birth.len() > 8)
        .map_or(birth, |date| date.to_string().replace('-', "/"));
    let (title, federation, fide_id, sex) =
        (cell(Column::Title), cell(Column::Federation), cell(Column::FideId), cell(Column::Sex));
    let country = Some(cell(Column::Country)).filter(|code| federation.is_empty() && code.len() == 3);
    let federation = country.unwrap_or(federation);
    Ok(Person { name, sex, title, rating: rating(&cell(Column::Rating))?, federation, fide_id, birth })
}
