//! Cuts a text into rows and cells, one row at a time.

use std::io::Read;

use super::json;

/// In bytes. A longer row has lost a closing quote, or is no table's.
const LONGEST_ROW: u64 = 64 * 1024;
/// In letters. A wider header is not one of columns that are lined up.
const WIDEST_HEADER: usize = 1000;

pub enum Layout {
    Delimited(u8),
    /// With where each column begins, in letters, and how many lines are above the header.
    LinedUp(Vec<usize>, usize),
    /// An array of objects, or an object on each line. With the keys.
    Json(Vec<String>),
}

pub struct Line {
    /// In the file, from 1. In a JSON array it is the row's.
    pub number: usize,
    pub cells: Vec<String>,
}

pub type Lines<'a> = Box<dyn Iterator<Item = Result<Line, String>> + 'a>;

impl Layout {
    /// Those that are not empty. Nothing sound follows an error.
    pub fn lines<'a>(&'a self, text: &'a str) -> Lines<'a> {
        match self {
            Self::Delimited(delimiter) => Box::new(delimited(text.trim_end(), *delimiter)),
            Self::LinedUp(starts, above) => Box::new(lined_up(text, starts, *above)),
            Self::Json(keys) => Box::new(json::lines(text, keys)),
        }
    }

    /// The columns of the header that has so many lines `above` it. They part where every line has a space.
    pub fn lined_up_under(text: &str, above: usize, is_heading: impl Fn(&str) -> bool) -> Option<Self> {
        let header: Vec<char> = text.lines().nth(above)?.trim_end().chars().take(WIDEST_HEADER + 1).collect();
        let mut is_used = vec![false; Some(header.len()).filter(|&width| width <= WIDEST_HEADER)?];
        // A footer would fill the gaps.
        for line in text.lines().skip(above).filter(|line| !is_ruler(line) && has_gap(line)) {
            is_used
                .iter_mut()
                .zip(line.chars())
                .for_each(|(is_used, letter)| *is_used |= !letter.is_whitespace());
        }
        let heading = |from: usize, to: usize| header[from..to].iter().collect::<String>();
        let (mut starts, mut end) = (Vec::new(), 0);
        for run in is_used.chunk_by(bool::eq) {
            let start = end;
            end += run.len();
            // A single space may lie within a heading, or within every name.
            let continues = |&last: &usize| {
                is_used[start - 2]
                    && (heading(start, end).trim().is_empty() || is_heading(&heading(last, end)))
            };
            if run[0] && !starts.last().is_some_and(continues) {
                starts.push(start);
            }
        }
        *starts.first_mut()? = 0;
        (starts.len() > 1).then_some(Self::LinedUp(starts, above))
    }
}

fn is_ruler(line: &str) -> bool {
    !line.contains(char::is_alphanumeric)
}

fn has_gap(line: &str) -> bool {
    let letters = line.trim().chars();
    letters.clone().zip(letters.skip(1)).any(|(one, next)| one.is_whitespace() && next.is_whitespace())
}

fn too_long(number: usize) -> String {
    format!(
        "line {number}: a row may be {} KiB long at most; is a closing quote missing?",
        LONGEST_ROW / 1024
    )
}

fn lined_up<'a>(
    text: &'a str,
    starts: &'a [usize],
    above: usize,
) -> impl Iterator<Item = Result<Line, String>> + 'a {
    let cut = move |(number, line): (usize, &str)| {
        if line.len() as u64 > LONGEST_ROW {
            return Err(too_long(number));
        }
        let letters: Vec<char> = line.chars().collect();
        let is_cut = |&start: &usize| {
            letters.get(start - 1..=start).is_some_and(|two| !two.iter().any(|letter| letter.is_whitespace()))
        };
        if starts.iter().skip(1).any(is_cut) {
            return Err(format!(
                "line {number}: it does not fit the header's columns; if it is no row of the table, delete it"
            ));
        }
        let ends = starts.iter().skip(1).chain([&usize::MAX]);
        let cell = |(&start, &end): (&usize, &usize)| {
            letters.iter().take(end).skip(start).collect::<String>().trim().to_owned()
        };
        Ok(Line { number, cells: starts.iter().zip(ends).map(cell).collect() })
    };
    (1..).zip(text.lines()).skip(above).filter(|(_, line)| !is_ruler(line)).map(cut)
}

fn delimited(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Line, String>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().take(0));
    let mut record = csv::ByteRecord::new();
    std::iter::from_fn(move || {
        loop {
            // Room for what the reader fetches ahead, and no more.
            reader.get_mut().set_limit(2 * LONGEST_ROW);
            let has_row = reader.read_byte_record(&mut record).ok()?;
            // The reader counts a row as beginning where the blank lines before it do.
            let [line, start] = record.position().map_or([0; 2], |at| [at.line(), at.byte()]);
            let [line, from] = [line, start].map(|number| usize::try_from(number).unwrap_or(0));
            if reader.position().byte() - start > LONGEST_ROW {
                return Some(Err(too_long(line)));
            } else if !has_row {
                return None;
            } else if !record.as_slice().trim_ascii().is_empty() {
                let number = line + text.as_bytes()[from..].iter().take_while(|&&byte| byte == b'\n').count();
                let cells: Vec<_> =
                    record.iter().map(|cell| unquoted(String::from_utf8_lossy(cell).trim())).collect();
                // Markdown has such a ruler under its header.
                if cells
                    .iter()
                    .any(|cell| !cell.is_empty() && !cell.trim_start_matches(':').starts_with("---"))
                {
                    return Some(Ok(Line { number, cells }));
                }
            }
        }
    })
}

/// The reader leaves the quotes on a cell that follows a space.
fn unquoted(cell: &str) -> String {
    let inner = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(cell).to_owned()
}
