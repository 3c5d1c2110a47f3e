//! Lists of players, as programs export them and clubs type them.

pub(crate) mod births;
mod headings;
mod person;
mod plain_list;
mod table_list;

#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub(crate) use self::headings::Column;
pub(crate) use self::person::{TITLES, same_name, whole_name};
use crate::table::Table;
use crate::{Import, MOST_PLAYERS, Person, quoted};

/// What is wanted of each player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// With the present year, which tells the century of a birth.
    Everything(i16),
    NameAndRating,
}

/// A table with a header, or a plain list with a name on each line.
pub fn read_players(text: &str, wanted: Wanted) -> Result<(Vec<Person>, Import), String> {
    if text.trim_start().starts_with('<') {
        return Err("it is XML or a web page, and a list must be CSV or plain text".into());
    }
    let (mut list, mut import) = (List::default(), Import::default());
    match Table::find(text, |table| table.has(Column::Name) || table.has(Column::Last))? {
        Some(table) => table_list::read(table, wanted, &mut list, &mut import)?,
        None => plain_list::read(text, &mut list, &mut import)?,
    }
    if list.people.is_empty() {
        return Err(wrong_length());
    }
    import.count(list.people.iter());
    Ok((list.people, import))
}

#[derive(Default)]
struct List {
    people: Vec<Person>,
    identities: HashSet<String>,
}

impl List {
    fn add(&mut self, person: Person) -> Result<(), String> {
        let person = person.checked()?;
        if !person.name.contains(char::is_alphanumeric) {
            Err(format!("{} is not a name", quoted(&person.name)))
        } else if self.people.len() == MOST_PLAYERS {
            Err(wrong_length())
        } else if !self.identities.insert(person.identity()) {
            Err(format!("{} is on the list twice", person.name))
        } else {
            self.people.push(person);
            Ok(())
        }
    }
}

fn wrong_length() -> String {
    format!("the list must have from 1 to {MOST_PLAYERS} players")
}
