//! Tables as spreadsheets and other programs save them.

mod cells;
mod json;
mod layout;

use std::cmp::Reverse;

use self::cells::FORMULA;
pub use self::cells::{as_text, folded, is_nothing, rating, whole_number, write_csv};
use self::layout::{Layout, Line};

/// A title may stand above the header.
const HEADER_WITHIN: usize = 20;
const MOST_COLUMNS: usize = 1000;
const LONGEST_HEADING: usize = 200;
/// A comma comes last, so that it wins when there is only one column.
const DELIMITERS: &[u8] = b";\t|,";

/// A column's headings, without spaces or punctuation. Of several that a table has, the first here wins.
pub type Headings<Column> = [(Column, &'static str)];

pub trait Heading: Copy + PartialEq {
    /// The column with that heading, and a rank. Of several that a table has, the lowest rank comes first.
    fn of(heading: &str) -> Option<(Self, usize)>;
}

pub fn listed<Column: Copy>(headings: &Headings<Column>, heading: &str) -> Option<(Column, usize)> {
    let heading = folded(heading);
    headings
        .iter()
        .find_map(|&(column, known)| Some((column, known.split(' ').position(|known| known == heading)?)))
}

pub struct Table<'a, Column> {
    text: &'a str,
    layout: Layout,
    /// Its cells are empty if the table has none.
    header: Line,
    /// By rank.
    columns: Vec<Found<Column>>,
}

#[derive(Clone, Copy)]
pub struct Found<Column> {
    pub column: Column,
    pub rank: usize,
    /// Among the row's cells.
    pub index: usize,
}

pub struct Row<'a, Column> {
    table: &'a Table<'a, Column>,
    /// From 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl<'a, Column: Heading> Table<'a, Column> {
    /// By the row that has the most of the headings, if that `suffices`.
    pub fn find(text: &'a str, suffices: impl Fn(&Self) -> bool) -> Result<Option<Self>, String> {
        if json::is_json(text) {
            let keys = json::keys(text)?;
            let header = Line { number: 0, cells: keys.clone() };
            return Ok(Some(Self::headed(text, Layout::Json(keys), header)).filter(suffices));
        }
        let best = |headers: &mut dyn Iterator<Item = Self>| {
            headers.filter(&suffices).min_by_key(|table| Reverse(table.columns.len()))
        };
        let by_delimiter = |&delimiter: &u8| {
            let layout = Layout::Delimited(delimiter);
            let lines = layout.lines(text).map_while(Result::ok).take(HEADER_WITHIN);
            best(&mut lines.map(|header| Self::headed(text, Layout::Delimited(delimiter), header)))
        };
        let readings =
            Self::lined_up(text, &suffices).into_iter().chain(DELIMITERS.iter().filter_map(by_delimiter));
        let is_spoilt = |heading: &String| {
            heading.contains(|letter: char| letter.is_control() && !letter.is_whitespace())
        };
        match readings.max_by_key(|table| (table.columns.len(), table.header.cells.len())) {
            Some(Self { header, .. }) if header.cells.iter().any(is_spoilt) => {
                Err(format!("line {}: the header has a control character", header.number))
            }
            table => Ok(table),
        }
    }

    /// In columns of a fixed width.
    fn lined_up(text: &'a str, suffices: impl Fn(&Self) -> bool) -> Option<Self> {
        let has_headings = |line: &str| {
            let line = line.chars().take(4 * MOST_COLUMNS).collect::<String>().replace('\u{a0}', " ");
            let words = line.split("  ").chain(line.split(' ')).take(MOST_COLUMNS);
            line.trim().contains("  ")
                && words.filter(|word| Self::column_of(word).is_some()).nth(1).is_some()
        };
        let candidates =
            text.lines().take(2 * HEADER_WITHIN).enumerate().filter(|(_, line)| has_headings(line));
        let table = |(above, _)| {
            let layout = Layout::lined_up_under(text, above, |heading| Self::column_of(heading).is_some())?;
            let header = layout.lines(text).next()?.ok()?;
            Some(Self::headed(text, layout, header))
        };
        candidates.filter_map(table).find(suffices)
    }

    /// With no header, and just these columns in this order.
    pub fn bare(text: &'a str, headings: &Headings<Column>) -> Option<Self> {
        let fits = |layout: &Layout| {
            let first = layout.lines(text).next().and_then(Result::ok).map(|line| line.cells);
            // A row with no digit is some other table's header.
            first.is_some_and(|cells| {
                cells.len() == headings.len() && cells.concat().contains(char::is_numeric)
            })
        };
        let layout = DELIMITERS.iter().map(|&delimiter| Layout::Delimited(delimiter)).find(fits)?;
        let columns = (0..).zip(headings).map(|(index, &(column, _))| Found { column, rank: 0, index });
        let header = Line { number: 0, cells: vec![String::new(); headings.len()] };
        Some(Self { text, layout, header, columns: columns.collect() })
    }

    fn column_of(heading: &str) -> Option<(Column, usize)> {
        Some(heading.trim())
            .filter(|heading| (1..=LONGEST_HEADING).contains(&heading.len()))
            .and_then(Column::of)
    }

    fn headed(text: &'a str, layout: Layout, header: Line) -> Self {
        let found = |(index, heading): (usize, &String)| {
            Self::column_of(heading).map(|(column, rank)| Found { column, rank, index })
        };
        let mut columns: Vec<_> =
            header.cells.iter().take(MOST_COLUMNS).enumerate().filter_map(found).collect();
        columns.sort_by_key(|found| found.rank);
        Self { text, layout, header, columns }
    }

    pub fn has(&self, wanted: Column) -> bool {
        self.columns.iter().any(|found| found.column == wanted)
    }

    pub fn headings(&self) -> &[String] {
        &self.header.cells
    }

    /// The best first.
    pub fn columns(&self) -> &[Found<Column>] {
        &self.columns
    }

    pub fn set_columns(&mut self, columns: Vec<Found<Column>>) {
        self.columns = columns;
    }

    /// Those above the header, with their numbers.
    pub fn titles(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..self.header.number)
            .zip(self.text.lines())
            .filter(|(_, line)| line.contains(char::is_alphanumeric))
    }

    /// Those below the header, which a printed list repeats on each page.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_, Column>, String>> {
        let is_row = |line: &Line| line.number > self.header.number && line.cells != self.header.cells;
        let row = |Line { number, cells }: Line| {
            // With one column, a comma can only be part of the text.
            let cells = if self.header.cells.len() == 1 { vec![cells.join(", ")] } else { cells };
            Row { table: self, line: number, cells }
        };
        self.layout
            .lines(self.text)
            .filter(move |line| line.as_ref().map_or(true, is_row))
            .map(move |line| line.map(row))
    }

    /// It stops at the first error, which gains its line.
    pub fn read(&self, mut read: impl FnMut(&Row<Column>) -> Result<(), String>) -> Result<(), String> {
        let unit = if json::is_array(self.text) { "row" } else { "line" };
        for row in self.rows() {
            let row = row?;
            let read = if row.cells.iter().skip(self.header.cells.len()).any(|cell| !cell.is_empty()) {
                Err("it has more cells than the header; put a name with a comma in quotes".into())
            } else if self.columns.iter().any(|found| row.at(found.index).contains('\n')) {
                Err("a cell runs on into the next line; is a closing quote missing?".into())
            } else {
                read(&row)
            };
            read.map_err(|problem| format!("{unit} {}: {problem}", row.line))?;
        }
        Ok(())
    }
}

impl<Column: Heading> Row<'_, Column> {
    /// Empty if the table has no such column.
    pub fn get(&self, wanted: Column) -> &str {
        self.all(wanted).next().unwrap_or_default()
    }

    /// From each such column, the best first.
    pub fn all(&self, wanted: Column) -> impl Iterator<Item = &str> {
        self.table
            .columns
            .iter()
            .filter(move |found| found.column == wanted)
            .map(|found| self.at(found.index))
    }

    pub fn at(&self, index: usize) -> &str {
        let cell = self.cells.get(index).map_or("", String::as_str);
        cell.strip_prefix('\'').filter(|text| text.starts_with(FORMULA)).unwrap_or(cell)
    }
}
