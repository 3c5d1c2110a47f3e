//! A list with no columns: a name on each line, perhaps with its number before it and a rating after it.

use std::collections::HashSet;

use super::{List, TITLES, headings};
use crate::table::rating;
use crate::{Import, MOST_PLAYERS, Person, quoted};

/// In bytes, and far above the longest name.
const LONGEST_LINE: usize = 1000;
const MOST_TITLES: usize = 20;
const NEEDS_HEADER: &str = "a list with several columns needs a header, such as Name,Rating";

pub fn read(text: &str, list: &mut List, import: &mut Import) -> Result<(), String> {
    // A spreadsheet may pad every line with empty cells.
    let lines =
        (1..).zip(text.lines()).map(|(number, line)| (number, line.trim().trim_end_matches([';', ','])));
    let mut lines: Vec<(usize, &str)> =
        lines.filter(|(_, line)| !line.is_empty()).take(MOST_PLAYERS + MOST_TITLES + 1).collect();
    if let Some((number, _)) = lines.iter().find(|(_, line)| line.len() > LONGEST_LINE) {
        return Err(format!("line {number}: it is too long for a name"));
    }
    let titles = titles_in(&lines);
    let says_rating = lines[..titles].last().is_some_and(|(_, line)| headings::is_heading(line));
    for (number, line) in lines.drain(..titles) {
        import.note_ignored(format!("line {number}"), format!("{} is taken for a heading", quoted(line)));
    }
    for (number, line) in lines.extract_if(.., |(_, line)| headings::is_label(line)) {
        import.note_ignored(format!("line {number}"), format!("{} is no player", quoted(line)));
    }
    note_odd_first_line(&lines, import);
    if 2 * lines.iter().filter(|(_, line)| without_marker(line).is_some()).count() > lines.len() {
        for (_, line) in &mut lines {
            *line = without_marker(line).unwrap_or(line);
        }
    }
    let has_ratings = has_ratings(&lines, says_rating)?;
    import.note_used(
        "each line",
        if has_ratings { "a name, and any number after it as the rating" } else { "a name" },
    );
    for &(number, line) in &lines {
        let (name, rating) = with_rating(line).filter(|_| has_ratings).unwrap_or((line, 0));
        let name = name.trim_matches('"');
        if has_columns(name) {
            return Err(format!(
                "line {number}: {NEEDS_HEADER}. No heading for names is found in {}",
                quoted(lines[0].1)
            ));
        }
        let (title, name) =
            name.split_once(' ').filter(|(title, _)| TITLES.contains(title)).unwrap_or(("", name));
        let person = Person { name: name.into(), title: title.into(), rating, ..Person::default() };
        list.add(person).map_err(|why| format!("line {number}: {why}"))?;
    }
    Ok(())
}

/// How many of the first lines stand above the players.
fn titles_in(lines: &[(usize, &str)]) -> usize {
    let above_last = &lines[..lines.len().saturating_sub(1).min(MOST_TITLES)];
    let to_heading =
        above_last.iter().rposition(|(_, line)| headings::is_heading(line)).map_or(0, |last| last + 1);
    let by_words = above_last.iter().take_while(|(_, line)| headings::is_title(line)).count();
    let rated = lines.iter().filter(|(_, line)| with_rating(line).is_some()).count();
    let is_unlike_rest = stands_apart(lines) && with_rating(lines[0].1).is_none() && 2 * rated > lines.len();
    to_heading.max(by_words).max(is_unlike_rest.into())
}

/// Whether the list's only gap follows its first line.
fn stands_apart(lines: &[(usize, &str)]) -> bool {
    matches!(lines, [(first, _), (second, _), _, .., (last, _)] if second - first > 1 && last - second == lines.len() - 2)
}

fn note_odd_first_line(lines: &[(usize, &str)], import: &mut Import) {
    let [(number, first), others @ ..] = lines else { return };
    let is_lone_word =
        others.len() > 2 && !first.contains(' ') && others.iter().all(|(_, line)| line.contains(' '));
    if is_lone_word || stands_apart(lines) {
        import.note(format!(
            "Line {number}, {}, is taken for a player. If it is a heading, delete it",
            quoted(first)
        ));
    }
}

/// Without `12.`, `12)` or a bullet before it.
fn without_marker(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let marks: &[char] =
        if after_number.len() < line.len() { &['.', ')', ' ', '\t'] } else { &['-', '–', '*', '•'] };
    after_number.strip_prefix(marks).map(str::trim_start).filter(|name| {
        name.contains(char::is_alphabetic)
            && (after_number.contains(". ") || name.starts_with(char::is_alphabetic))
    })
}

fn with_rating(line: &str) -> Option<(&str, u32)> {
    let is_gap = |letter: char| letter.is_whitespace() || ",;|-–(".contains(letter);
    let (name, last) = line.trim_end_matches(')').rsplit_once(is_gap)?;
    let rating = rating(last.trim_matches('"')).ok().filter(|&rating| {
        (400..=3500).contains(&rating) || rating == 0 && ["0", "unrated", "unr."].contains(&last)
    })?;
    Some((name.trim_end_matches(is_gap), rating))
}

/// Whether the numbers that end the lines are ratings.
fn has_ratings(lines: &[(usize, &str)], has_heading: bool) -> Result<bool, String> {
    let rated: Vec<_> =
        lines.iter().filter_map(|&(number, line)| Some((number, with_rating(line)?))).collect();
    if rated.iter().all(|(_, (_, rating))| *rating == 0) {
        return Ok(false);
    }
    let mut names = HashSet::new();
    // As in "Guest 1001" and "Guest 1002", where they tell the names apart.
    if rated.iter().all(|(_, (name, _))| names.insert(*name)) || names.len() > 1 {
        let are_years = rated.len() > 2 && rated.iter().all(|(_, (_, number))| (1920..2040).contains(number));
        return match rated.first() {
            Some((line, _)) if are_years && !has_heading => Err(format!(
                "line {line}: the numbers could be ratings or years of birth; add a header, such as Name,Rating"
            )),
            first => Ok(first.is_some()),
        };
    }
    Ok(false)
}

fn has_columns(name: &str) -> bool {
    let is_number = |word: &str| word.trim().trim_matches('"').parse::<u32>().is_ok();
    let has_inner_number =
        name.split_whitespace().rev().skip(1).any(|word| word.len() > 2 && is_number(word));
    has_inner_number
        || name.contains([';', '\t'])
        || name.matches(',').count() > 1
        || name.contains(',') && name.split(',').any(is_number)
}
