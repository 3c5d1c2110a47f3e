//! What a reader tells of a file, so that nothing is dropped in silence.

use std::fmt::Write;

use serde::Serialize;
use utoipa::ToSchema;

use crate::Person;

const FIRST_PLAYERS: usize = 10;
/// Of the parts that are ignored, and of the notes.
const MOST_LISTED: usize = 50;
/// In a line of the log.
const MOST_NAMED: usize = 8;
const LONGEST_QUOTE: usize = 60;

/// What has been understood of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Import {
    /// The one that it was taken to be in.
    pub encoding: &'static str,
    pub players: usize,
    pub rated: usize,
    /// The first ten.
    pub first_players: Vec<Person>,
    /// Columns or records, each with what it was taken for.
    pub used: Vec<FilePart>,
    /// Columns, records or lines, each with the reason. Only the first 50 are listed.
    pub ignored: Vec<FilePart>,
    /// How many more there are.
    pub more_ignored: usize,
    /// The names of those who will not be paired again.
    pub withdrawn: Vec<String>,
    /// What else the arbiter might not expect.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct FilePart {
    pub part: String,
    pub remark: String,
}

impl Import {
    pub(crate) fn count<'a>(&mut self, people: impl Iterator<Item = &'a Person> + Clone) {
        self.players = people.clone().count();
        self.rated = people.clone().filter(|person| person.rating > 0).count();
        self.first_players = people.take(FIRST_PLAYERS).cloned().collect();
    }

    pub(crate) fn note_used(&mut self, part: impl Into<String>, remark: impl Into<String>) {
        let used = FilePart { part: part.into(), remark: remark.into() };
        if !self.used.contains(&used) {
            self.used.push(used);
        }
    }

    pub(crate) fn note_ignored(&mut self, part: impl Into<String>, remark: impl Into<String>) {
        let ignored = FilePart { part: part.into(), remark: remark.into() };
        match (self.ignored.contains(&ignored), self.ignored.len() < MOST_LISTED) {
            (true, _) => {}
            (false, true) => self.ignored.push(ignored),
            (false, false) => self.more_ignored += 1,
        }
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.len() < MOST_LISTED && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// A legacy code page can only be guessed, and a short file gives little to go on.
    pub fn in_encoding(mut self, encoding: &'static str) -> Self {
        if !encoding.starts_with("UTF") {
            self.notes.insert(0, format!("It is not in UTF-8, and is taken to be in {encoding}. If a name looks wrong, save it as UTF-8"));
        }
        Self { encoding, ..self }
    }

    /// What to add to the line of the log.
    pub(crate) fn remarks(&self) -> String {
        let mut remarks = String::new();
        if !self.withdrawn.is_empty() {
            let verb = if self.withdrawn.len() == 1 { "is" } else { "are" };
            write!(remarks, ". {} {verb} withdrawn", some_of(&self.withdrawn, 0)).ok();
        }
        self.notes.iter().take(MOST_NAMED).try_for_each(|note| write!(remarks, ". {note}")).ok();
        if !self.ignored.is_empty() {
            let parts: Vec<_> = self.ignored.iter().map(|ignored| &ignored.part).collect();
            write!(remarks, ". Ignored: {}", some_of(&parts, self.more_ignored)).ok();
        }
        remarks
    }
}

/// The first few, and how many more there are besides `unlisted` others.
pub(crate) fn some_of(names: &[impl AsRef<str>], unlisted: usize) -> String {
    let first = names.iter().take(MOST_NAMED).map(AsRef::as_ref).collect::<Vec<_>>().join("; ");
    match names.len().saturating_sub(MOST_NAMED) + unlisted {
        0 => first,
        more => format!("{first}; and {more} more"),
    }
}

/// A user's text for a message: on one line, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{:?}", text[..end].to_owned() + "…"),
        None => format!("{text:?}"),
    }
}
