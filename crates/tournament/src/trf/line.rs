//! One `001` record, by its columns.

use flagfall_engine::Color;

use super::{FIRST_ROUND, ROUND_WIDTH, record};
use crate::event::Tenths;
use crate::{MOST_ROUNDS, Person};

/// The columns, from 1, that part the fields.
const GAPS: [usize; 8] = [9, 48, 53, 57, 69, 80, 85, 90];

pub struct Line {
    pub number: u32,
    pub person: Person,
    pub points: Option<Tenths>,
    /// As written. The person has none yet.
    pub birth: String,
    pub rounds: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// 0 for none.
    pub opponent: u32,
    pub color: Option<Color>,
    /// In upper case. `None` where the whole round is blank.
    pub code: Option<char>,
}

impl Entry {
    pub const BLANK: Self = Self { opponent: 0, color: None, code: None };
}

/// Programs pad a name with accents by its letters or by its bytes, so both are tried.
pub fn read(line: &str) -> Result<Line, String> {
    if line.contains('\t') {
        return Err("it has a tab, and a TRF's columns are counted in spaces".into());
    }
    let letters: Vec<char> = line.trim_end().chars().collect();
    let by_bytes: Vec<char> = line
        .trim_end()
        .chars()
        .flat_map(|letter| std::iter::once(letter).chain(std::iter::repeat_n('\0', letter.len_utf8() - 1)))
        .collect();
    parse(&letters, true).or_else(|_| parse(&by_bytes, true)).or_else(|_| parse(&letters, false))
}

/// With `flush`, numbers must end at their last column, which tells a shifted line from a sound one.
fn parse(columns: &[char], flush: bool) -> Result<Line, String> {
    let at = |column: usize| columns.get(column - 1).copied().unwrap_or(' ');
    let text = |first: usize, last: usize| {
        (first..=last).map(at).filter(|&letter| letter != '\0').collect::<String>().trim().to_owned()
    };
    let number = |what: &str, first: usize, last: usize| match text(first, last) {
        blank if blank.is_empty() => Ok(0),
        digits => (digits.parse().ok().filter(|_| !flush || at(last) != ' '))
            .ok_or_else(|| format!("columns {first}-{last} should hold {what}, not {digits:?}")),
    };
    let count = columns.len().saturating_sub(FIRST_ROUND).div_ceil(ROUND_WIDTH);
    if count > MOST_ROUNDS as usize {
        return Err(format!("it has more than {MOST_ROUNDS} rounds"));
    }
    let starts = (0..count).map(|round| FIRST_ROUND + 1 + round * ROUND_WIDTH);
    let mut gaps =
        GAPS.into_iter().chain(starts.clone().flat_map(|start| [start - 1, start + 4, start + 6, start + 8]));
    if let Some(column) = gaps.find(|&column| at(column) != ' ') {
        return Err(format!("column {column} should be blank, so the columns are out of place"));
    }

    let entry = |start: usize| {
        let color = match at(start + 5).to_ascii_lowercase() {
            'w' => Some(Color::White),
            'b' => Some(Color::Black),
            '-' | ' ' => None,
            other => return Err(format!("column {} should hold w, b or -, not {other:?}", start + 5)),
        };
        let code = match at(start + 7).to_ascii_uppercase() {
            '−' | '–' => '-',
            '½' => '=',
            '*' | '?' => ' ',
            code if "10=+-WDLHFUZ ".contains(code) => code,
            other => return Err(format!("column {} should hold a result, not {other:?}", start + 7)),
        };
        let code = Some(code).filter(|_| !text(start, start + 7).is_empty());
        Ok(Entry { opponent: number("an opponent's number", start, start + 3)?, color, code })
    };
    let points = match text(81, 84) {
        blank if blank.is_empty() => None,
        points => Some(
            (record::tenths(&points).ok().filter(|_| !flush || at(84) != ' '))
                .ok_or_else(|| format!("columns 81-84 should hold the points, not {points:?}"))?,
        ),
    };
    let person = Person {
        name: text(15, 47),
        sex: text(10, 10),
        title: text(11, 14),
        rating: number("a rating", 49, 52)?,
        federation: text(54, 56),
        fide_id: text(58, 68),
        birth: String::new(),
    };
    let own = Some(number("the player's number", 5, 8)?)
        .filter(|&own| own > 0)
        .ok_or("columns 5-8 should hold the player's number, from 1")?;
    Ok(Line {
        number: own,
        person: person.checked()?,
        points,
        birth: text(70, 79),
        rounds: starts.map(entry).collect::<Result<_, _>>()?,
    })
}
