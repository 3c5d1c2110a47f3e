//! Tables as spreadsheets save them.

use std::cmp::Reverse;

/// A title may stand above the header.
const HEADER_WITHIN: usize = 20;
/// A comma comes last, so that it wins when there is only one column.
const DELIMITERS: &[u8] = b";\t|,";
/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// A column's headings, without spaces or punctuation. Of several that a table has, the first here wins.
pub type Headings<Column> = [(Column, &'static str)];
/// A row's line in the file, and its cells.
type Line = (u64, Vec<String>);

pub struct Table<Column> {
    columns: Vec<(Column, usize)>,
    width: usize,
    lines: Vec<Line>,
}

pub struct Row<'a, Column> {
    table: &'a Table<Column>,
    cells: &'a [String],
}

impl<Column: Copy + PartialEq> Table<Column> {
    /// By the row that has the most of the headings, if that `suffices`.
    pub fn find(text: &str, headings: &Headings<Column>, suffices: impl Fn(&Self) -> bool) -> Option<Self> {
        let header_with = |&delimiter: &u8| {
            let headers = lines(text, delimiter).take(HEADER_WITHIN).enumerate();
            let headers = headers.map(|(index, (_, cells))| (Self::headed(&cells, headings), index, cells));
            let best = headers
                .filter(|(table, ..)| suffices(table))
                .min_by_key(|(table, ..)| Reverse(table.columns.len()));
            Some((best?, delimiter))
        };
        let readings = DELIMITERS.iter().filter_map(header_with);
        let ((table, index, header), delimiter) =
            readings.max_by_key(|((table, ..), _)| (table.columns.len(), table.width))?;
        let lines = lines(text, delimiter).skip(index + 1).filter(|(_, cells)| *cells != header).collect();
        Some(Self { lines, ..table })
    }

    /// With no header, and just these columns in this order.
    pub fn bare(text: &str, headings: &Headings<Column>) -> Option<Self> {
        let (columns, width) =
            (headings.iter().map(|&(column, _)| column).zip(0..).collect(), headings.len());
        let fits = |&&delimiter: &&u8| {
            let first = lines(text, delimiter).next();
            // A row with no digit is some other table's header.
            first.is_some_and(|(_, cells)| cells.len() == width && cells.concat().contains(char::is_numeric))
        };
        Some(Self { columns, width, lines: lines(text, *DELIMITERS.iter().find(fits)?).collect() })
    }

    fn headed(cells: &[String], headings: &Headings<Column>) -> Self {
        let cells: Vec<_> = cells.iter().map(|cell| folded(cell)).collect();
        let place = |&(column, headings): &(Column, &str)| {
            let mut headings = headings.split(' ');
            Some((column, headings.find_map(|heading| cells.iter().position(|cell| cell == heading))?))
        };
        Self { columns: headings.iter().filter_map(place).collect(), width: cells.len(), lines: Vec::new() }
    }

    pub fn has(&self, wanted: Column) -> bool {
        self.columns.iter().any(|&(column, _)| column == wanted)
    }

    /// An error gains its line.
    pub fn read<T>(&self, mut read: impl FnMut(&Row<Column>) -> Result<T, String>) -> Result<Vec<T>, String> {
        let row = |&(line, ref cells): &Line| {
            // With one column, a comma can only be part of the text.
            let whole = (self.width == 1).then(|| [cells.join(", ")]);
            let row = Row { table: self, cells: whole.as_ref().map_or(cells, |whole| whole) };
            let read = if row.cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
                Err("it has more cells than the header; put a name with a comma in quotes".into())
            } else if self.columns.iter().any(|&(column, _)| row.get(column).contains('\n')) {
                Err("a cell runs on into the next line; is a closing quote missing?".into())
            } else {
                read(&row)
            };
            read.map_err(|problem| format!("line {line}: {problem}"))
        };
        self.lines.iter().map(row).collect()
    }
}

impl<Column: Copy + PartialEq> Row<'_, Column> {
    /// Empty if the table has no such column.
    pub fn get(&self, wanted: Column) -> &str {
        let place = self.table.columns.iter().find(|&&(column, _)| column == wanted);
        let cell = place.and_then(|&(_, index)| self.cells.get(index)).map_or("", String::as_str);
        cell.strip_prefix('\'').filter(|text| text.starts_with(FORMULA)).unwrap_or(cell)
    }
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let line = |record: csv::StringRecord| {
        // The reader counts a row as beginning where the blank lines before it do.
        let at = record.position().map_or((0, 0), |at| (at.line(), usize::try_from(at.byte()).unwrap_or(0)));
        let blank_lines = text.as_bytes()[at.1..].iter().take_while(|&&byte| byte == b'\n').count() as u64;
        (at.0 + blank_lines, record.iter().map(|cell| unquoted(cell.trim())).collect::<Vec<_>>())
    };
    let lines = reader.into_records().flatten().map(line);
    lines.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

/// The reader leaves the quotes on a cell that follows a space.
fn unquoted(cell: &str) -> String {
    let inner = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(cell).to_owned()
}

/// Just the letters and digits, in lower-case ASCII.
pub fn folded(text: &str) -> String {
    deunicode::deunicode(text).chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

/// A spreadsheet may group the thousands, or add decimals.
pub fn whole_number(what: &str, cell: &str) -> Result<u32, String> {
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    };
    let groups: Vec<_> = whole.split(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}']).collect();
    let grouped = matches!(groups[..], [_])
        || matches!(groups[..], [thousands, rest] if thousands.len() == 1 && rest.len() == 3);
    let number = groups.concat().parse().ok().filter(|_| grouped);
    number.ok_or_else(|| format!("the {what} is {cell:?}, which is not a whole number"))
}

/// 0 for an unrated player.
pub fn rating(cell: &str) -> Result<u32, String> {
    if ["", "unrated", "unr", "none", "na"].contains(&folded(cell).as_str()) {
        return Ok(0);
    }
    // Lichess marks a provisional rating so.
    whole_number("rating", cell.trim_end_matches('?'))
}

/// Keeps a spreadsheet from running a user's text.
pub fn as_text(text: &str) -> String {
    if text.starts_with(FORMULA) { format!("'{text}") } else { text.to_owned() }
}

pub fn write_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    rows.into_iter().try_for_each(|row| writer.write_record(row)).ok();
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
